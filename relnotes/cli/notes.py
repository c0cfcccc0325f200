"""`relnotes [RANGE]`: print the notes."""

from pathlib import Path

from relnotes.api import render
from relnotes.cli import console
from relnotes.cli.summary import report
from relnotes.cli.terminal import TerminalReporter
from relnotes.errors import UsageError
from relnotes.model import Format
from relnotes.options import Options
from relnotes.pipeline import build_release, find_range
from relnotes.workspace import open_workspace
from relnotes.writing import write_atomically

_FORMAT_BY_ENDING: "dict[str, Format]" = {
    ".json": "json",
    ".html": "html",
    ".htm": "html",
    ".rst": "rst",
    ".txt": "text",
}


def print_notes(
    range_: str | None, format_: Format | None, output: Path | None, options: Options
) -> None:
    if format_ == "json" and options.get("template"):
        raise UsageError("JSON has no template; drop --template or --format json")
    implied = format_of(output)
    format_ = format_ or ("text" if implied == "json" and options.get("template") else implied)
    with open_workspace(options, TerminalReporter()) as workspace:
        release = build_release(workspace, find_range(workspace, range_))
    with workspace.reporter.working("Writing"):
        text = render(release, format_)
    print_to(output, text)
    report(release)


def format_of(output: Path | None) -> Format:
    return _FORMAT_BY_ENDING.get(output.suffix.lower() if output else "", "markdown")


def print_to(output: Path | None, text: str) -> None:

    if output is None or str(output) == "-":
        console.write_out(text)
    else:
        write_atomically(output, text.encode())
