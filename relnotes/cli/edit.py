"""`relnotes edit`: the editing file that people fill in."""

from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import open_run, range_argument, release_options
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


@click.command()
@range_argument
@release_options
def edit(range_: str | None, **options: Unpack[Options]) -> None:
    """Create or extend the release's editing file, and print its path.

    It lists as comments what needs attention, and never changes a line that is there.
    """
    with open_run(options) as workspace:
        built = build_to_edit(workspace, range_)
    resolved, release = built.collected.range, built.release
    path = workspace.store.folder.path_for(resolved, ANY_LANGUAGE, "yml")
    with locked(path):
        edits = workspace.store.load(resolved).edits
        comments, total = to_append(release, edits, workspace.settings)
        append_comments(path, comments, opening=opening(release))
    console.write_out(f"{short_path(path)}\n")
    console.say(Message("added {entries} to look at", entries=count_entries(total)))


def build_to_edit(workspace: Workspace, range_: str | None) -> Built:
    """Build the release whose files are about to be written, and then rename `unreleased` ones."""
    resolved = find_range(workspace, range_)
    built = build(workspace, resolved)
    workspace.reporter.flush()
    for message in workspace.store.folder.settle_unreleased(resolved):
        console.say(message)
    return built
