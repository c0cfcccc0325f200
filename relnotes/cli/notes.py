"""`relnotes [RANGE]`: print the notes."""

from pathlib import Path
from typing import TYPE_CHECKING

from relnotes.cli import console, startup
from relnotes.errors import UsageError

if TYPE_CHECKING:
    from relnotes.model import Format
    from relnotes.options import Options

_FORMAT_BY_ENDING: "dict[str, Format]" = {".json": "json"}
# Markdown in one of these files would not be what its name says.
_OTHER_ENDINGS = {".html", ".htm", ".rst", ".txt"}


def print_notes(
    range_: str | None, format_: "Format | None", output: Path | None, options: "Options"
) -> None:
    from relnotes.api import render
    from relnotes.cli.summary import report
    from relnotes.files import write_atomically
    from relnotes.pipeline import build_release, find_span
    from relnotes.workspace import open_workspace

    if format_ == "json" and options.get("template"):
        raise UsageError("JSON has no template; drop --template or --format json")
    format_ = format_ or ("markdown" if options.get("template") else _implied_format(output))
    with open_workspace(options, console.Terminal()) as space:
        span = find_span(space, range_)
        startup.warm_up_renderer(space.style)
        release = build_release(space, span)
    text = render(release, format_)
    if output is None or str(output) == "-":
        console.write_out(text)
    else:
        write_atomically(output, text.encode())
    report(release)


def _implied_format(output: Path | None) -> "Format":
    ending = output.suffix.lower() if output else ""
    if ending in _OTHER_ENDINGS:
        raise UsageError(f"there is no {ending} format; end -o in .md or .json, or pass --format")
    return _FORMAT_BY_ENDING.get(ending, "markdown")
