"""From the commits to the releases, as a plain run of calls."""

from collections.abc import Mapping

from relnotes.model import Release
from relnotes.pipeline.describing import (
    describe_changes,
    guess_labels,
    look_up_changes,
    prepare_guessers,
)
from relnotes.pipeline.draft import Draft
from relnotes.pipeline.finishing import finish
from relnotes.pipeline.selecting import select_listed, telling_bodies
from relnotes.records import RangeCommits, ResolvedRange
from relnotes.workspace import Workspace


def build_releases(
    workspace: Workspace, walks: Mapping[ResolvedRange, RangeCommits]
) -> list[Release]:
    """Each stage takes all the releases at once, so that git and the forge are asked in bulk."""
    guessers = prepare_guessers(workspace, walks)
    drafts = []
    for resolved, walk in walks.items():
        stored = workspace.store.load(resolved)
        with workspace.reporter.working("Finding what is new"):
            selection = select_listed(workspace, resolved, walk, stored, {})
        drafts.append(Draft(resolved, walk, stored, selection))
    data = look_up_changes(workspace, drafts)
    with workspace.reporter.working("Labelling"):
        for draft, guesser in zip(drafts, guessers, strict=True):
            if bodies := telling_bodies(draft.selection, data):
                draft.selection = select_listed(
                    workspace, draft.resolved, draft.walk, draft.stored, bodies
                )
            describe_changes(workspace, draft, data)
            guess_labels(workspace, draft, guesser)
    with workspace.reporter.working("Sorting into sections"):
        return [finish(workspace, draft, data.error) for draft in drafts]
