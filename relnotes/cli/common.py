"""The argument and the options that mean the same on every command."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from relnotes.errors import RelnotesError
from relnotes.history.repository import Repository

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def _complete_range(context: click.Context, _: click.Parameter, typed: str) -> list[str]:

    commands = [name for name in getattr(context.command, "commands", ()) if name.startswith(typed)]
    try:
        tags: Iterable[str] = Repository(
            Path(context.params.get("repo_dir") or "."), offline=True
        ).tags
    except RelnotesError:
        tags = ()
    start, dots, end = typed.rpartition("..")
    ranges = [start + dots + tag for tag in tags if tag.startswith(end)]
    return [*commands, *ranges]


range_argument = click.argument(
    "range_", metavar="[RANGE]", required=False, shell_complete=_complete_range
)

_OPTIONS = {
    "repo_dir": click.option(
        "-C", "repo_dir", metavar="DIR", type=click.Path(readable=False), help="The repository."
    ),
    "repo": click.option("--repo", metavar="URL|OWNER/NAME", help="Its forge, if no remote tells."),
    "config": click.option("--config", type=FILE, help="The config.  [default: .relnotes.yml]"),
    "preset": click.option(
        "--preset",
        metavar="NAME",
        help="oneflow (default), paddle, conventional, keep-a-changelog, github or base.",
    ),
    "lang": click.option("--lang", metavar="zh|en|zh,en", help="The languages.  [default: zh,en]"),
    "bilingual": click.option(
        "--bilingual",
        type=choice("paired", "stacked"),
        help="Paired headings, or one whole document after the other.",
    ),
    "layout": click.option(
        "--layout", type=choice("sections", "flat"), help="Sections, or one list."
    ),
    "template": click.option("--template", type=FILE, help="A Jinja template; it may extend ours."),
    "contributors": click.option(
        "--contributors/--no-contributors", default=None, help="List the people."
    ),
    "pulls": click.option("--pulls", type=FILE, help="PR data, as `gh pr list --json` prints it."),
    "guess": click.option(
        "--guess",
        type=choice("off", "place", "show"),
        help="Guess no labels, guess only to choose sections (default), or print guesses too.",
    ),
    "path": click.option(
        "--path", metavar="DIR", multiple=True, help="Only changes in this folder."
    ),
    "tag_prefix": click.option("--tag-prefix", metavar="PREFIX", help="Only tags that start so."),
    "package": click.option("--package", metavar="NAME", help="A package that the config names."),
    "name": click.option("--name", metavar="VERSION", help="The name of a release not yet tagged."),
    "date": click.option("--date", metavar="YYYY-MM-DD", help="Its date."),
    "offline": click.option(
        "--offline", is_flag=True, help="Use no network, only git and the cache."
    ),
    "refresh": click.option(
        "--refresh", is_flag=True, help="Ask the forge again, whatever is cached."
    ),
    "strict": click.option("--strict", is_flag=True, help="Fail on a warning."),
}


def some_options(names: str) -> Callable[[F], F]:
    """These keys of `relnotes.options.Options`, as flags."""

    def add(command: F) -> F:
        for name in reversed(names.split()):
            command = _OPTIONS[name](command)
        return command

    return add


def release_options(command: F) -> F:
    return some_options(" ".join(_OPTIONS))(command)
