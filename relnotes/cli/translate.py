"""`relnotes translate`: the PO file that translators fill in."""

from contextlib import ExitStack, closing
from typing import Unpack
from urllib.parse import urlsplit

import click

from relnotes.cli import console
from relnotes.cli.common import open_run, range_argument, release_options
from relnotes.cli.edit import build_to_edit
from relnotes.commands.translate import write_catalog
from relnotes.errors import UsageError
from relnotes.files import short_path
from relnotes.messages import Message
from relnotes.net.chat import Translator
from relnotes.options import Options
from relnotes.rendering.languages import file_code

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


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
        built = build_to_edit(workspace, range_)
        resolved, release = built.collected.range, built.release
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
                "rejected {count:,} answer: {reason}",
                plural="rejected {count:,} answers: {reason}",
                count=number,
                reason=reason,
            )
        )


def _refuse_offline(endpoint: str, options: Options) -> None:
    if options.get("offline") and urlsplit(endpoint).hostname not in _THIS_MACHINE:
        raise UsageError(
            Message("--offline allows only an --endpoint on this machine", hint="drop one of them")
        )
