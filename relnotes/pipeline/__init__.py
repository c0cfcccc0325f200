"""From a range to its commits, and through the stages to a release."""

import os

from relnotes.errors import UsageError
from relnotes.forge.events import tag_of_event
from relnotes.history.ranges import resolve_range
from relnotes.history.series import every_release
from relnotes.model import Release
from relnotes.options import check_warnings
from relnotes.pipeline.stages import build_releases
from relnotes.records import Span, Walk
from relnotes.settings.scope import find_scope
from relnotes.text import one_line
from relnotes.versions import parse_version
from relnotes.workspace import Workspace

_FEW_COMMITS = 200  # Up to here, it costs little to read the paths of some that are no entries.


def find_span(space: Workspace, typed: str | None) -> Span:
    """Without a range: the tag that CI was started for, else what HEAD is."""
    name = one_line(space.options.get("name") or "") or None
    from_ci = None if name else tag_of_event(os.environ)
    family = find_scope(space.options, space.settings).family
    span = resolve_range(space.repository, typed or from_ci, name, family)
    if typed is None or space.options.get("package"):
        check_package(space, span)
    edits = space.desk.papers(span).edits
    if edits.base is None or span.has_typed_base:
        return span
    try:
        return resolve_range(space.repository, typed or from_ci, name, family, edits.base)
    except UsageError as error:
        raise UsageError(f"{edits.base_place}: base: {error}") from None


def check_package(space: Workspace, span: Span) -> None:
    """A monorepo's package is never chosen by chance, nor mixed with another's tag."""
    packages, options = space.settings.packages, space.options
    asked = find_scope(options, space.settings)
    version = parse_version(span.name or span.previous or "")
    if version and options.get("package") and asked.family not in (None, version.family):
        raise UsageError(
            f"{span.name or span.previous} is no tag of {options.get('package')}; drop --package"
        )
    is_chance = asked.family is None and span.name is None and len(packages) > 1
    if is_chance and find_scope(options, space.settings, span.previous) != asked:
        raise UsageError(f"name a package with --package: {', '.join(packages)}")


def walk_every_release(space: Workspace) -> dict[Span, Walk]:
    """Highest first, from one reading of the history."""

    family = find_scope(space.options, space.settings).family
    with space.progress.working("Reading the history"):
        spans, snapshot = every_release(space.repository, space.commits, family)
        spans = [find_span(space, s.tag) if space.desk.papers(s).edits.base else s for s in spans]
        return {
            s: (snapshot if snapshot.has(s.base or s.head) else space.commits).walk(s.base, s.head)
            for s in spans
        }


def build_release(space: Workspace, span: Span) -> Release:
    with space.progress.working("Reading the history"):
        walk = space.commits.walk(span.base, span.head)
    if len(walk.commits) + len(walk.shipped) <= _FEW_COMMITS:
        space.diffs.expect([*walk.commits, *walk.shipped])

    [release] = build_releases(space, {span: walk})
    check_warnings(space.options, release.warnings)
    return release
