"""`relnotes edit`: the editing file that people fill in."""

from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import APPEARANCE, hiding, open_run, range_argument, release_options
from relnotes.cli.summary import count_entries
from relnotes.edits.hints import opening, to_append
from relnotes.edits.write import append_comments
from relnotes.files import short_path
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE
from relnotes.options import Options
from relnotes.pipeline.build import Built, build
from relnotes.pipeline.ranges import find_range
from relnotes.workspace import Workspace
from relnotes.writing import locked


@hiding(*APPEARANCE, "lang")
@click.command()
@range_argument
@click.option("--all", "is_complete", is_flag=True, help="List every entry that may need a look.")
@release_options
def edit(range_: str | None, is_complete: bool, **options: Unpack[Options]) -> None:
    """Create or extend the release's editing file, and print its path.

    It lists as comments what most needs a person, and never changes a line that is there.
    """
    with open_run(options) as workspace:
        built = build_to_edit(workspace, range_)
    resolved, release = built.collected.range, built.release
    path = workspace.store.folder.path_for(resolved, ANY_LANGUAGE, "yml")
    with locked(path):
        edits = workspace.store.load(resolved).edits
        hints = to_append(release, edits, workspace.settings, is_complete=is_complete)
        append_comments(path, hints.comments, opening=opening(release))
    console.write_out(f"{short_path(path)}\n")
    console.say(Message("added {entries} to look at", entries=count_entries(hints.added)))
    if hints.unlisted:
        console.say(
            Message(
                "left {entries} unlisted, {guessed:,} of them with no fault but a guessed label",
                hint="--all lists them",
                entries=count_entries(hints.unlisted),
                guessed=hints.only_guessed,
            )
        )


def build_to_edit(workspace: Workspace, range_: str | None) -> Built:
    """Build the release whose files are about to be written, and then rename `unreleased` ones."""
    resolved = find_range(workspace, range_)
    built = build(workspace, resolved)
    workspace.reporter.flush()
    for message in workspace.store.folder.settle_unreleased(resolved):
        console.say(message)
    return built
