"""`relnotes draft`."""

from pathlib import Path
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import (
    APPEARANCE,
    hiding,
    open_run,
    print_to,
    range_argument,
    release_options,
)
from relnotes.cli.edit import build_to_edit
from relnotes.cli.next_steps import for_this_release
from relnotes.cli.writer_options import WriterChoice, open_writer, writer_options
from relnotes.commands.draft import draft_from_titles, prepare_draft
from relnotes.commands.draft_by_writer import WriterDraft
from relnotes.files import short_path
from relnotes.messages import Message
from relnotes.options import Options
from relnotes.pipeline.build import build
from relnotes.pipeline.ranges import find_range
from relnotes.workspace import Workspace


@hiding(*APPEARANCE)
@click.command()
@range_argument
@writer_options
@release_options
def draft(range_: str | None, writer: WriterChoice, **options: Unpack[Options]) -> None:
    """Draft the release's written notes, or add what has landed since, and print their path.

    The draft is in the language of most titles. To choose for yourself, give --lang just one.
    """
    with open_run(options) as workspace:
        if writer.brief:
            _save_brief(workspace, range_, writer.brief, writer.part_size)
        else:
            _draft(workspace, range_, writer, bool(options.get("offline")))


def _draft(workspace: Workspace, range_: str | None, choice: WriterChoice, offline: bool) -> None:
    left = 0
    with open_writer(choice, offline, workspace.reporter) as writer:
        job = prepare_draft(workspace, build_to_edit(workspace, range_))
        if writer or choice.answer:
            run = WriterDraft(job)
            if writer:
                run.ask(writer, choice.part_size)
            elif choice.answer:
                run.take_answer(choice.answer, choice.part_size)
            added = run.added
            left = len(run.left)
        else:
            added = draft_from_titles(job)
    console.write_out(f"{short_path(job.target.path)}\n")
    console.say(Message("added {count:,} change", plural="added {count:,} changes", count=added))
    if left:
        console.say(
            Message(
                "{count:,} change is left",
                plural="{count:,} changes are left",
                hint="run with --brief again for the next part",
                count=left,
            )
        )
    elif choice.answer:
        console.say(Message("no changes are left"))
    if added and not left:
        review = for_this_release("review")
        console.say(Message("next, read and edit the draft with `{review}`", review=review))


def _save_brief(workspace: Workspace, range_: str | None, path: Path, size: int | None) -> None:
    built = build(workspace, find_range(workspace, range_))
    run = WriterDraft(prepare_draft(workspace, built))
    if not run.left:
        console.say(Message("no change is left to draft, so no brief was saved"))
        return
    prompt, count = run.next_prompt(size)
    print_to(path, prompt)
    console.say(
        Message(
            "the brief has {count:,} of the {total:,} changes that are left",
            hint="give it to a model, save the answer, and run with --answer FILE",
            count=count,
            total=len(run.left),
        )
    )
