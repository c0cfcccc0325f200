"""`relnotes edit` and `relnotes translate`: the files that people fill in."""

from contextlib import ExitStack, closing
from typing import Unpack
from urllib.parse import urlsplit

import click

from relnotes.cli import console
from relnotes.cli.common import range_argument, release_options
from relnotes.cli.terminal import TerminalReporter
from relnotes.commands.translate import write_catalog
from relnotes.edits.hints import opening, to_append
from relnotes.edits.write import append_comments
from relnotes.errors import UsageError
from relnotes.files import short_path
from relnotes.model import ANY_LANGUAGE, Release
from relnotes.net.chat import Translator
from relnotes.options import Options
from relnotes.pipeline import build_release, find_range
from relnotes.records import ResolvedRange
from relnotes.rendering.languages import file_code
from relnotes.text import count
from relnotes.workspace import Workspace, open_workspace
from relnotes.writing import locked


@click.command()
@range_argument
@release_options
def edit(range_: str | None, **options: Unpack[Options]) -> None:
    """Create or extend the release's editing file, and print its path.

    It lists as comments what needs attention, and never changes a line that is there.
    """

    with open_workspace(options, TerminalReporter()) as workspace:
        resolved, release = _release(workspace, range_)
    path = workspace.store.folder.path_for(resolved, ANY_LANGUAGE, "yml")
    with locked(path):
        comments, total = to_append(
            release, workspace.store.load(resolved).edits, workspace.settings
        )
        append_comments(path, comments, opening=opening(release))
    console.write_out(f"{short_path(path)}\n")
    console.say(f"added {count(total, 'entry', 'entries')} to look at")


@click.command()
@range_argument
@click.option("--to", "language", required=True, metavar="LANG", help="The language, such as zh.")
@click.option("--endpoint", metavar="URL", help="An OpenAI-compatible server to fill the gaps.")
@click.option("--model", metavar="NAME", help="That server's model.")
@release_options
def translate(
    range_: str | None,
    language: str,
    endpoint: str | None,
    model: str | None,
    **options: Unpack[Options],
) -> None:
    """Write or update the PO file of the release's titles, and print its path."""

    if bool(endpoint) != bool(model):
        raise UsageError("--endpoint and --model go together; give both, or neither")
    language = file_code(language)
    with open_workspace(options, TerminalReporter()) as workspace, ExitStack() as stack:
        translator = None
        if endpoint and model:
            _refuse_offline(endpoint, options)
            translator = stack.enter_context(
                closing(Translator(endpoint, model, workspace.reporter))
            )
        resolved, release = _release(workspace, range_)
        path = workspace.store.folder.path_for(resolved, language, "po")
        tally = write_catalog(workspace, release, path, language, translator)
    console.write_out(f"{short_path(path)}\n")
    console.say(
        f"{tally.done:,} translated, {tally.to_review:,} to review, {tally.missing:,} missing"
    )
    for fault, number in tally.rejected.items():
        console.say(f"rejected {count(number, 'answer')} that {fault}")


def _refuse_offline(endpoint: str, options: Options) -> None:

    if options.get("offline") and urlsplit(endpoint).hostname not in (
        "localhost",
        "127.0.0.1",
        "::1",
    ):
        raise UsageError("--offline allows only an --endpoint on this machine; drop one of them")


def _release(workspace: Workspace, range_: str | None) -> tuple[ResolvedRange, Release]:

    for message in workspace.store.folder.settle_unreleased(workspace.options.get("name")):
        console.say(message)
    resolved = find_range(workspace, range_)
    release = build_release(workspace, resolved)
    for warning in release.warnings:
        console.warn(warning)
    return resolved, release
