"""Running both halves, for the commands that do so once."""

from collections.abc import Mapping

from relnotes.model import Release
from relnotes.pipeline.collect import collect, collect_all
from relnotes.pipeline.compose import compose
from relnotes.records import RangeCommits, ResolvedRange
from relnotes.workspace import Workspace


def build_release(workspace: Workspace, resolved: ResolvedRange) -> Release:
    """Build one release, and hand its warnings to the reporter."""
    stored = workspace.store.load(resolved)
    collected = collect(workspace, resolved, stored.edits)
    release = compose(collected, stored, workspace.run_settings)
    workspace.reporter.warn(*release.messages)
    workspace.reporter.check()
    return release


def build_releases(
    workspace: Workspace, walks: Mapping[ResolvedRange, RangeCommits]
) -> list[Release]:
    """Build many releases. Their warnings repeat, so reporting them is left to the caller."""
    stored = workspace.store.load_all(walks)
    edits = {resolved: own.edits for resolved, own in stored.items()}
    return [
        compose(collected, stored[collected.range], workspace.run_settings)
        for collected in collect_all(workspace, walks, edits)
    ]
