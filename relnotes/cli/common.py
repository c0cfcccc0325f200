"""What the commands share: their argument and options, and opening a run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from relnotes.cli import console
from relnotes.cli.reporter import TerminalReporter
from relnotes.errors import RelnotesError
from relnotes.history.repository import Repository
from relnotes.model import Format
from relnotes.options import Options
from relnotes.workspace import Workspace, open_workspace
from relnotes.writing import write_atomically

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


_FORMAT_BY_ENDING: dict[str, Format] = {
    ".json": "json",
    ".html": "html",
    ".htm": "html",
    ".rst": "rst",
    ".txt": "text",
}


@contextmanager
def open_run(options: Options, *, needs_forge: bool = False) -> Iterator[Workspace]:
    """Open a command's workspace. The warnings that are still unprinted come last."""
    reporter = TerminalReporter(strict=options.get("strict", False))
    with open_workspace(options, reporter, needs_forge=needs_forge) as workspace:
        yield workspace
    reporter.flush()


def format_of(output: Path | None) -> Format:
    """Return the format that the file's ending implies."""
    ending = output.suffix.lower() if output else ""
    return _FORMAT_BY_ENDING.get(ending, "markdown")


def print_to(output: Path | None, text: str) -> None:
    if output is None or str(output) == "-":
        console.write_out(text)
    else:
        write_atomically(output, text.encode())


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def _complete_range(context: click.Context, _: click.Parameter, begun: str) -> list[str]:
    commands = [name for name in getattr(context.command, "commands", ()) if name.startswith(begun)]
    folder = Path(context.params.get("repo_dir") or ".")
    try:
        tags = list(Repository(folder, offline=True).tags)
    except RelnotesError:
        tags = []
    start, dots, end = begun.rpartition("..")
    return [*commands, *(start + dots + tag for tag in tags if tag.startswith(end))]


range_argument = click.argument(
    "range_", metavar="[RANGE]", required=False, shell_complete=_complete_range
)


def _option(*flags: str, **settings: Any) -> Callable[..., Callable[[F], F]]:
    return partial(click.option, *flags, **settings)


_OPTIONS = {
    "repo_dir": _option(
        "-C",
        "repo_dir",
        metavar="DIR",
        type=click.Path(readable=False),
        help="The repository.  [default: the current folder]",
    ),
    "repo": _option(
        "--repo",
        metavar="URL|OWNER/NAME",
        help="The repository on the forge, if no remote names it.",
    ),
    "config": _option("--config", type=FILE, help="The config file.  [default: .relnotes.yml]"),
    "preset": _option(
        "--preset",
        metavar="NAME",
        help="The style: oneflow (default), paddle, conventional, keep-a-changelog, github "
        "or base.",
    ),
    "lang": _option(
        "--lang", metavar="zh|en|zh,en", help="The languages of the notes.  [default: zh,en]"
    ),
    "bilingual": _option(
        "--bilingual",
        type=choice("paired", "stacked"),
        help="Pair the headings (default), or print one whole language after the other.",
    ),
    "layout": _option(
        "--layout", type=choice("sections", "flat"), help="Print sections (default), or one list."
    ),
    "template": _option(
        "--template", type=FILE, help="Your own Jinja template, which may extend a built-in one."
    ),
    "contributors": _option(
        "--contributors/--no-contributors", default=None, help="List the contributors, or do not."
    ),
    "pulls": _option(
        "--pulls",
        type=FILE,
        help="Read PR data from the output of `gh pr list --json`, not from the forge.",
    ),
    "guess": _option(
        "--guess",
        type=choice("off", "place", "show"),
        help="Guess no labels, guess only to choose sections (default), or print guesses too.",
    ),
    "path": _option(
        "--path",
        metavar="DIR",
        multiple=True,
        help="Take only the changes in this folder. Can be repeated.",
    ),
    "tag_prefix": _option(
        "--tag-prefix", metavar="PREFIX", help="Take only the tags with this prefix."
    ),
    "package": _option(
        "--package",
        metavar="NAME",
        help="Take the folders and tags of a package that the config names.",
    ),
    "name": _option("--name", metavar="VERSION", help="The name of a release not yet tagged."),
    "date": _option("--date", metavar="YYYY-MM-DD", help="The date of a release not yet tagged."),
    "offline": _option("--offline", is_flag=True, help="Use no network, only git and the cache."),
    "refresh": _option("--refresh", is_flag=True, help="Ask the forge again, whatever is cached."),
    "strict": _option("--strict", is_flag=True, help="Fail if there is a warning."),
}


# What changes only how the notes look, and so means nothing to a command that prints none.
APPEARANCE = "bilingual layout template contributors date"


def some_options(names: str, *, unused: str = "") -> Callable[[F], F]:
    """Add these keys of `Options` as flags. The unused ones are accepted, but not in the help."""

    def add(command: F) -> F:
        for name in reversed(names.split()):
            command = _OPTIONS[name](hidden=name in unused.split())(command)
        return command

    return add


def release_options(*, unused: str = "") -> Callable[[F], F]:
    return some_options(" ".join(_OPTIONS), unused=unused)
