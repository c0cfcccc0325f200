"""What the commands share: their argument and options, and opening a run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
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

_OPTIONS = {
    "repo_dir": click.option(
        "-C",
        "repo_dir",
        metavar="DIR",
        type=click.Path(readable=False),
        help="The repository.  [default: the current folder]",
    ),
    "repo": click.option(
        "--repo",
        metavar="URL|OWNER/NAME",
        help="The repository on the forge, if no remote names it.",
    ),
    "config": click.option(
        "--config", type=FILE, help="The config file.  [default: .relnotes.yml]"
    ),
    "preset": click.option(
        "--preset",
        metavar="NAME",
        help="The style: oneflow (default), paddle, conventional, keep-a-changelog, github "
        "or base.",
    ),
    "lang": click.option(
        "--lang", metavar="zh|en|zh,en", help="The languages of the notes.  [default: zh,en]"
    ),
    "bilingual": click.option(
        "--bilingual",
        type=choice("paired", "stacked"),
        help="Pair the headings (default), or print one whole language after the other.",
    ),
    "layout": click.option(
        "--layout", type=choice("sections", "flat"), help="Print sections (default), or one list."
    ),
    "template": click.option(
        "--template", type=FILE, help="Your own Jinja template, which may extend a built-in one."
    ),
    "contributors": click.option(
        "--contributors/--no-contributors", default=None, help="List the contributors, or do not."
    ),
    "pulls": click.option(
        "--pulls",
        type=FILE,
        help="Read PR data from the output of `gh pr list --json`, not from the forge.",
    ),
    "guess": click.option(
        "--guess",
        type=choice("off", "place", "show"),
        help="Guess no labels, guess only to choose sections (default), or print guesses too.",
    ),
    "path": click.option(
        "--path",
        metavar="DIR",
        multiple=True,
        help="Take only the changes in this folder. Can be repeated.",
    ),
    "tag_prefix": click.option(
        "--tag-prefix", metavar="PREFIX", help="Take only the tags with this prefix."
    ),
    "package": click.option(
        "--package",
        metavar="NAME",
        help="Take the folders and tags of a package that the config names.",
    ),
    "name": click.option("--name", metavar="VERSION", help="The name of a release not yet tagged."),
    "date": click.option(
        "--date", metavar="YYYY-MM-DD", help="The date of a release not yet tagged."
    ),
    "offline": click.option(
        "--offline", is_flag=True, help="Use no network, only git and the cache."
    ),
    "refresh": click.option(
        "--refresh", is_flag=True, help="Ask the forge again, whatever is cached."
    ),
    "strict": click.option("--strict", is_flag=True, help="Fail if there is a warning."),
}


# What changes only how the notes look, and so means nothing to a command that prints none.
APPEARANCE = ("bilingual", "layout", "template", "contributors", "date")


def some_options(names: str) -> Callable[[F], F]:
    """These keys of `relnotes.options.Options`, as flags."""

    def add(command: F) -> F:
        for name in reversed(names.split()):
            command = _OPTIONS[name](command)
        return command

    return add


def release_options(command: F) -> F:
    return some_options(" ".join(_OPTIONS))(command)


def hiding(*names: str) -> Callable[[click.Command], click.Command]:
    """Keep options that a command accepts, but has no use for, out of its help."""

    def hide(command: click.Command) -> click.Command:
        for option in command.params:
            if isinstance(option, click.Option) and option.name in names:
                option.hidden = True
        return command

    return hide
