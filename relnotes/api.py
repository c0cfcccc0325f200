"""The Python API. It never prints and never exits; it raises RelnotesError."""

from typing import Unpack, get_args

from relnotes.errors import UsageError, suggest
from relnotes.messages import Message
from relnotes.model import Format, Release
from relnotes.options import Options, StyleOptions, check_options
from relnotes.pipeline.build import build_release
from relnotes.pipeline.ranges import find_range
from relnotes.rendering.as_json import render_json
from relnotes.rendering.document import render_document
from relnotes.rendering.formats import FORMATS
from relnotes.reporter import Reporter
from relnotes.workspace import open_workspace, restyle


def generate(range: str | None = None, **options: Unpack[Options]) -> Release:
    """The release for `A..B`, `A..` or `B`. The options are those of the command line."""
    check_options(options, Options)
    reporter = Reporter(strict=options.get("strict", False))
    with open_workspace(options, reporter) as workspace:
        return build_release(workspace, find_range(workspace, range))


def render(release: Release, format: Format = "markdown", **style: Unpack[StyleOptions]) -> str:
    """The notes as text, in the style that the release was generated with unless one is given."""
    check_options(style, StyleOptions)
    if format == "json":
        return render_json(release)
    if format in get_args(Format):
        return render_document(release, restyle(release.style, style), FORMATS[format])
    hint = suggest(format, get_args(Format))
    raise UsageError(Message("there is no format '{name}'", hint=hint, name=format))
