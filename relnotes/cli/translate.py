"""`relnotes translate`: the PO file that translators or a model fill in."""

from collections.abc import Iterator
from pathlib import Path
from typing import Unpack

import click

from relnotes import limits
from relnotes.cli import console
from relnotes.cli.common import APPEARANCE, hiding, open_run, range_argument, release_options
from relnotes.cli.edit import build_to_edit
from relnotes.cli.next_steps import review_hint
from relnotes.cli.writer_options import WriterChoice, open_writer, writer_options
from relnotes.commands.translate import Catalog
from relnotes.drafting.writer import without_thinking
from relnotes.files import read_text, short_path
from relnotes.messages import Message
from relnotes.model import Style
from relnotes.options import Options
from relnotes.rendering.languages import file_code, load_languages
from relnotes.writing import write_atomically


@hiding(*APPEARANCE)
@click.command()
@range_argument
@click.option("--to", "language", required=True, metavar="LANG", help="The language, such as zh.")
@writer_options
@release_options
def translate(
    range_: str | None, language: str, writer: WriterChoice, **options: Unpack[Options]
) -> None:
    """Write or update the PO file of the release's texts, and print its path.

    With a writer, a model translates what is missing or outdated, for you to review.
    """
    language = file_code(language)
    remarks: list[Message] = []
    with (
        open_run(options) as workspace,
        open_writer(writer, options.get("offline", False), workspace.reporter) as model,
    ):
        built = build_to_edit(workspace, range_)
        catalog = Catalog(workspace, built, language)
        workspace.reporter.check()
        catalog.update()
        if writer.brief:
            remarks += _save_brief(catalog, writer.brief, writer.part_size)
        elif writer.answer:
            remarks += _take_answer(catalog, writer.answer)
        elif model:
            catalog.ask(model, writer.part_size)
    if not _is_printed(language, built.release.style):
        remarks.append(
            Message(
                "the notes are not printed in {language}",
                hint="add it to 'languages' in the config, or name it with --lang",
                language=language,
            )
        )
    console.write_out(f"{short_path(catalog.path)}\n")
    for message in (*_progress(catalog), *remarks):
        console.say(message)


def _is_printed(code: str, style: Style) -> bool:
    languages = load_languages(style.languages, style.catalogs)
    return any(language.find({code: code}) for language in languages)


def _save_brief(catalog: Catalog, path: Path, part_size: int | None) -> Iterator[Message]:
    brief = catalog.brief(part_size)
    if brief is None:
        yield Message("nothing is left to translate, so {file} is not written", file=path)
        return
    write_atomically(path, brief.encode())
    yield Message(
        "saved the prompt in {file}",
        hint="paste it into a chat, save the answer, and pass that with --answer",
        file=path,
    )


def _take_answer(catalog: Catalog, path: Path) -> Iterator[Message]:
    answer = without_thinking(read_text(path, limits.WRITER_OUTPUT))
    unused = catalog.take_answer(answer, str(path))
    if unused:
        yield Message(
            "{count:,} answer is not used, since its text has changed or is translated",
            plural="{count:,} answers are not used, since their texts have changed or are "
            "translated",
            count=unused,
        )
    counts = catalog.counts()
    if counts.missing or counts.outdated:
        yield Message("run with --brief again for a prompt with only the texts that are left")


def _progress(catalog: Catalog) -> Iterator[Message]:
    counts = catalog.counts()
    yield Message(
        "{done:,} translated, {to_review:,} to review, {missing:,} missing",
        done=counts.done,
        to_review=counts.to_review,
        missing=counts.missing,
    )
    yield from catalog.rejections()
    if counts.outdated:
        yield Message(
            "{count:,} translation is outdated, since its text has changed, and is not printed",
            plural="{count:,} translations are outdated, since their texts have changed, "
            "and are not printed",
            count=counts.outdated,
        )
    if counts.by_machine:
        yield Message(
            "{count:,} translation that a model made is unreviewed",
            plural="{count:,} translations that a model made are unreviewed",
            hint=review_hint(),
            count=counts.by_machine,
        )
