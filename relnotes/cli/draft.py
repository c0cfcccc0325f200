"""`relnotes draft`."""

from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import open_run, range_argument, release_options
from relnotes.cli.edit import build_to_edit
from relnotes.commands.draft import draft_from_titles, prepare_draft
from relnotes.files import short_path
from relnotes.messages import Message
from relnotes.options import Options


@click.command()
@range_argument
@release_options
def draft(range_: str | None, **options: Unpack[Options]) -> None:
    """Draft the release's written notes, or add what has landed since, and print their path."""
    with open_run(options) as workspace:
        job = prepare_draft(workspace, build_to_edit(workspace, range_))
        added = draft_from_titles(job)
        console.write_out(f"{short_path(job.target.path)}\n")
        console.say(
            Message("added {count:,} change", plural="added {count:,} changes", count=added)
        )
