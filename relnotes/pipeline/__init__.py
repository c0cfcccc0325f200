"""From a range to its commits, and through the stages to a release."""

import os

from relnotes.errors import UsageError
from relnotes.forge.events import tag_of_event
from relnotes.history.all_releases import every_release
from relnotes.history.ranges import resolve_range
from relnotes.model import Release
from relnotes.options import check_warnings
from relnotes.pipeline.stages import build_releases
from relnotes.records import RangeCommits, ResolvedRange
from relnotes.settings.scope import find_scope
from relnotes.text import one_line
from relnotes.versions import parse_version
from relnotes.workspace import Workspace

_FEW_COMMITS = 200  # Up to here, it costs little to read the paths of some that are no entries.


def find_range(workspace: Workspace, typed: str | None) -> ResolvedRange:
    """Without a range: the tag that CI was started for, else what HEAD is."""
    name = one_line(workspace.options.get("name") or "") or None
    from_ci = None if name else tag_of_event(os.environ)
    tag_prefix = find_scope(workspace.options, workspace.settings).tag_prefix
    resolved = resolve_range(workspace.repository, typed or from_ci, name, tag_prefix)
    if typed is None or workspace.options.get("package"):
        check_package(workspace, resolved)
    edits = workspace.store.load(resolved).edits
    if edits.base is None or resolved.has_typed_base:
        return resolved
    try:
        return resolve_range(workspace.repository, typed or from_ci, name, tag_prefix, edits.base)
    except UsageError as error:
        raise UsageError(f"{edits.base_place}: base: {error}") from None


def check_package(workspace: Workspace, resolved: ResolvedRange) -> None:
    """A monorepo's package is never chosen by chance, nor mixed with another's tag."""
    packages, options = workspace.settings.packages, workspace.options
    asked = find_scope(options, workspace.settings)
    version = parse_version(resolved.name or resolved.previous or "")
    if version and options.get("package") and asked.tag_prefix not in (None, version.tag_prefix):
        raise UsageError(
            f"{resolved.name or resolved.previous} is no tag of {options.get('package')}; drop --package"
        )
    is_chance = asked.tag_prefix is None and resolved.name is None and len(packages) > 1
    if is_chance and find_scope(options, workspace.settings, resolved.previous) != asked:
        raise UsageError(f"name a package with --package: {', '.join(packages)}")


def walk_every_release(workspace: Workspace) -> dict[ResolvedRange, RangeCommits]:
    """Highest first, from one reading of the history."""

    tag_prefix = find_scope(workspace.options, workspace.settings).tag_prefix
    with workspace.reporter.working("Reading the history"):
        ranges, snapshot = every_release(workspace.repository, workspace.commits, tag_prefix)
        ranges = [
            find_range(workspace, s.tag) if workspace.store.load(s).edits.base else s
            for s in ranges
        ]
        return {
            s: (snapshot if snapshot.has(s.base or s.head) else workspace.commits).walk(
                s.base, s.head
            )
            for s in ranges
        }


def build_release(workspace: Workspace, resolved: ResolvedRange) -> Release:
    with workspace.reporter.working("Reading the history"):
        walk = workspace.commits.walk(resolved.base, resolved.head)
    if len(walk.commits) + len(walk.shipped) <= _FEW_COMMITS:
        workspace.diffs.expect([*walk.commits, *walk.shipped])

    [release] = build_releases(workspace, {resolved: walk})
    check_warnings(workspace.options, release.warnings)
    return release
