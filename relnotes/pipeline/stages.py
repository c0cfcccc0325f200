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
from relnotes.pipeline.selecting import select_changes, telling_bodies
from relnotes.records import Span, Walk
from relnotes.workspace import Workspace


def build_releases(space: Workspace, walks: Mapping[Span, Walk]) -> list[Release]:
    """Each stage takes all the releases at once, so that git and the forge are asked in bulk."""
    guessers = prepare_guessers(space, walks)
    drafts = []
    for span, walk in walks.items():
        papers = space.desk.papers(span)
        with space.progress.working("Finding what is new"):
            members = select_changes(space, span, walk, papers, {})
        drafts.append(Draft(span, walk, papers, members))
    data = look_up_changes(space, drafts)
    with space.progress.working("Labelling"):
        for draft, guesser in zip(drafts, guessers, strict=True):
            if bodies := telling_bodies(draft.members, data):
                draft.members = select_changes(space, draft.span, draft.walk, draft.papers, bodies)
            describe_changes(space, draft, data)
            guess_labels(space, draft, guesser)
    with space.progress.working("Sorting into sections"):
        return [finish(space, draft, data.fault) for draft in drafts]
