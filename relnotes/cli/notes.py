"""`relnotes [RANGE]`: print the notes."""

from pathlib import Path

from relnotes.api import render
from relnotes.cli.common import format_of, open_run, print_to
from relnotes.cli.summary import print_summary
from relnotes.errors import UsageError
from relnotes.importing.printed import PrintRecord, stored_keys
from relnotes.messages import Message
from relnotes.model import Format
from relnotes.options import Options
from relnotes.pipeline.build import build
from relnotes.pipeline.ranges import find_range


def print_notes(
    range_: str | None, format_: Format | None, output: Path | None, options: Options
) -> None:
    if format_ == "json" and options.get("template"):
        raise UsageError(Message("JSON has no template", hint="drop --template or --format json"))
    format_ = format_ or format_of(output)
    if format_ == "json" and options.get("template"):
        format_ = "text"  # The template writes the file that ends in .json.
    with open_run(options) as workspace:
        built = build(workspace, find_range(workspace, range_))
        release = built.release
        with workspace.reporter.working(Message("Writing")):
            text = render(release, format_)
        print_to(output, text)
        PrintRecord(workspace.repository.root, release.previous).add(stored_keys(built.stored))
        print_summary(release)
