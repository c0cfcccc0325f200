"""The range that a run is about, from its argument, its options and the editing file."""

import os

from relnotes.errors import UsageError
from relnotes.forge.events import tag_of_event
from relnotes.history.all_releases import every_release
from relnotes.history.ranges import resolve_range
from relnotes.messages import Message, joined
from relnotes.records import RangeCommits, ResolvedRange
from relnotes.settings.scope import find_scope
from relnotes.text import one_line
from relnotes.versions import parse_version
from relnotes.workspace import Workspace


def find_range(workspace: Workspace, argument: str | None) -> ResolvedRange:
    """Resolve RANGE. Without one it is the tag that CI was started for, else what HEAD is."""
    name = one_line(workspace.options.get("name") or "") or None
    wanted = argument
    if not wanted and not name:
        wanted = tag_of_event(os.environ)
    tag_prefix = find_scope(workspace.options, workspace.settings).tag_prefix
    resolved = resolve_range(workspace.repository, wanted or None, name, tag_prefix)
    if argument is None or workspace.options.get("package"):
        check_package(workspace, resolved)

    edits = workspace.store.load(resolved).edits
    if edits.base is None or resolved.has_given_base:
        return resolved
    try:
        return resolve_range(workspace.repository, wanted or None, name, tag_prefix, edits.base)
    except UsageError as error:
        message = Message("base: {error}", at=edits.base_place, error=error.message)
        raise UsageError(message) from None


def check_package(workspace: Workspace, resolved: ResolvedRange) -> None:
    """Refuse a monorepo's package that is chosen by chance, or mixed with another's tag."""
    options, settings = workspace.options, workspace.settings
    asked = find_scope(options, settings)
    package = options.get("package")
    tag = resolved.name or resolved.previous
    version = parse_version(tag or "")
    if version and package and asked.tag_prefix not in (None, version.tag_prefix):
        raise UsageError(
            Message("{tag} is no tag of {package}", hint="drop --package", tag=tag, package=package)
        )
    is_open = asked.tag_prefix is None and resolved.name is None and len(settings.packages) > 1
    if is_open and find_scope(options, settings, resolved.previous) != asked:
        raise UsageError(
            Message("name a package with --package: {names}", names=joined(settings.packages))
        )


def walk_every_release(workspace: Workspace) -> dict[ResolvedRange, RangeCommits]:
    """Return the commits of each release, highest first, from one reading of the history."""
    tag_prefix = find_scope(workspace.options, workspace.settings).tag_prefix
    walks = {}
    with workspace.reporter.working(Message("Reading the history")):
        ranges, snapshot = every_release(workspace.repository, workspace.commits, tag_prefix)
        for resolved, stored in workspace.store.load_all(ranges).items():
            if stored.edits.base:
                resolved = find_range(workspace, resolved.tag)
            if snapshot.has(resolved.base or resolved.head):
                walks[resolved] = snapshot.walk(resolved.base, resolved.head)
            else:
                walks[resolved] = workspace.commits.walk(resolved.base, resolved.head)
    return walks
