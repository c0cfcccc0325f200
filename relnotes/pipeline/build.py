"""Running both halves, for the commands that do so once."""

from collections.abc import Mapping
from dataclasses import dataclass

from relnotes.edits.store import ReleaseEdits
from relnotes.model import Release
from relnotes.pipeline.collect import collect, collect_all
from relnotes.pipeline.collected import Collected
from relnotes.pipeline.compose import compose
from relnotes.pipeline.outline import with_warnings
from relnotes.records import RangeCommits, ResolvedRange
from relnotes.rendering.template_check import template_warnings
from relnotes.workspace import Workspace


@dataclass(frozen=True)
class Built:
    """A release, with what it was made from."""

    collected: Collected
    stored: ReleaseEdits
    release: Release


def build(workspace: Workspace, resolved: ResolvedRange) -> Built:
    """Build one release, and hand its warnings to the reporter."""
    stored = workspace.store.load(resolved)
    collected = collect(workspace, resolved, stored)
    release = _compose(collected, stored, workspace)
    workspace.reporter.warn(*release.messages)
    workspace.reporter.check()
    return Built(collected, stored, release)


def build_release(workspace: Workspace, resolved: ResolvedRange) -> Release:
    return build(workspace, resolved).release


def build_releases(
    workspace: Workspace, walks: Mapping[ResolvedRange, RangeCommits]
) -> list[Release]:
    """Build many releases. Their warnings repeat, so reporting them is left to the caller."""
    stored = workspace.store.load_all(walks)
    return [
        _compose(collected, stored[collected.range], workspace)
        for collected in collect_all(workspace, walks, stored)
    ]


def _compose(collected: Collected, stored: ReleaseEdits, workspace: Workspace) -> Release:
    """The template is checked here, since that reads files and `compose` reads none."""
    release = compose(collected, stored, workspace.run_settings)
    return with_warnings(release, template_warnings(release))
