"""`relnotes accept`: a person stands by what a model wrote."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import APPEARANCE, hiding, open_run, range_argument, release_options
from relnotes.commands.accept import Unreviewed, accept_texts, count_outdated, find_unreviewed
from relnotes.messages import Message, joined
from relnotes.options import Options
from relnotes.pipeline.build import build
from relnotes.pipeline.ranges import find_range
from relnotes.rendering.languages import file_code
from relnotes.text import split_list


@hiding(*APPEARANCE)
@click.command()
@range_argument
@click.option(
    "--change",
    "changes",
    multiple=True,
    metavar="N",
    help="Only the texts that cite this PR or commit. Can be repeated.",
)
@click.option("--list", "only_list", is_flag=True, help="Print the texts, and change nothing.")
@release_options
def accept(
    range_: str | None, changes: tuple[str, ...], only_list: bool, **options: Unpack[Options]
) -> None:
    """Accept the texts and translations that a model wrote, once you have read them.

    With --lang, only those in that language are accepted.
    """
    asked = options.get("lang") or ()
    codes = split_list(asked) if isinstance(asked, str) else asked
    languages = [file_code(code) for code in codes]
    with open_run(options) as workspace:
        built = build(workspace, find_range(workspace, range_))
        texts = find_unreviewed(workspace, built, changes, languages)
        outdated = count_outdated(workspace, built, languages)
        if not only_list:
            texts = accept_texts(workspace, texts, tidy=not changes)
    if not texts:
        console.say(Message("found no unreviewed text"))
    elif only_list:
        console.write_lines(map(_listed, texts))
    else:
        for message in _accepted(texts):
            console.say(message)
    if outdated:
        console.say(
            Message(
                "{count:,} translation is outdated, and is neither printed nor accepted",
                plural="{count:,} translations are outdated, and are neither printed nor accepted",
                hint="correct each in the PO file and remove its fuzzy flag, or translate again",
                count=outdated,
            )
        )


def _listed(text: Unreviewed) -> Message:
    if not text.flags:
        return Message("{place}: {text}", place=text.location, text=text.text)
    return Message(
        "{place}: {text} [check: {flags}]",
        place=text.location,
        text=text.text,
        flags=joined(text.flags),
    )


def _accepted(texts: Sequence[Unreviewed]) -> Iterator[Message]:
    for file, count in Counter(text.file.shown for text in texts).items():
        yield Message(
            "accepted {count:,} text in {file}",
            plural="accepted {count:,} texts in {file}",
            count=count,
            file=file,
        )
    for text in texts:
        if text.flags:
            yield Message(
                "accepted, though no cited change has {flags}: {text}",
                at=text.location,
                flags=joined(text.flags),
                text=text.text,
            )
