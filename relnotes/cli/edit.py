"""`relnotes edit` and `relnotes translate`: the files that people fill in."""

from contextlib import ExitStack, closing
from typing import Unpack
from urllib.parse import urlsplit

import click

from relnotes.cli import console
from relnotes.cli.common import open_run, range_argument, release_options
from relnotes.cli.summary import count_entries
from relnotes.commands.translate import write_catalog
from relnotes.edits.hints import opening, to_append
from relnotes.edits.write import append_comments
from relnotes.errors import UsageError
from relnotes.files import short_path
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE, Release
from relnotes.net.chat import Translator
from relnotes.options import Options
from relnotes.pipeline.build import build_release
from relnotes.pipeline.ranges import find_range
from relnotes.records import ResolvedRange
from relnotes.rendering.languages import file_code
from relnotes.workspace import Workspace
from relnotes.writing import locked

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@click.command()
@range_argument
@release_options
def edit(range_: str | None, **options: Unpack[Options]) -> None:
    """Create or extend the release's editing file, and print its path.

    It lists as comments what needs attention, and never changes a line that is there.
    """
    with open_run(options) as workspace:
        resolved, release = _release(workspace, range_)
    path = workspace.store.folder.path_for(resolved, ANY_LANGUAGE, "yml")
    with locked(path):
        edits = workspace.store.load(resolved).edits
        comments, total = to_append(release, edits, workspace.settings)
        append_comments(path, comments, opening=opening(release))
    console.write_out(f"{short_path(path)}\n")
    console.say(Message("added {entries} to look at", entries=count_entries(total)))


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
        raise UsageError(
            Message("--endpoint and --model go together", hint="give both, or neither")
        )
    language = file_code(language)
    with open_run(options) as workspace, ExitStack() as stack:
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
        Message(
            "{done:,} translated, {to_review:,} to review, {missing:,} missing",
            done=tally.done,
            to_review=tally.to_review,
            missing=tally.missing,
        )
    )
    for reason, number in tally.rejected.items():
        console.say(
            Message(
                "rejected {count:,} answer that {reason}",
                plural="rejected {count:,} answers that {reason}",
                count=number,
                reason=reason,
            )
        )


def _refuse_offline(endpoint: str, options: Options) -> None:
    if options.get("offline") and urlsplit(endpoint).hostname not in _THIS_MACHINE:
        raise UsageError(
            Message("--offline allows only an --endpoint on this machine", hint="drop one of them")
        )


def _release(workspace: Workspace, range_: str | None) -> tuple[ResolvedRange, Release]:
    for message in workspace.store.folder.settle_unreleased(workspace.options.get("name")):
        console.say(message)
    resolved = find_range(workspace, range_)
    release = build_release(workspace, resolved)
    workspace.reporter.flush()
    return resolved, release
