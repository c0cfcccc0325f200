"""The range that a run is about, from its argument, its options and the editing file."""

import os
from dataclasses import replace
from functools import cache, partial

from relnotes.errors import UsageError
from relnotes.forge.events import tag_of_event
from relnotes.history.all_releases import every_release
from relnotes.history.manifests import folders_by_name
from relnotes.history.packages import Layout, package_folders
from relnotes.history.ranges import resolve_range
from relnotes.messages import Message, joined
from relnotes.records import RangeCommits, ResolvedRange
from relnotes.settings.scope import find_scope
from relnotes.text import one_line
from relnotes.versions import parse_version
from relnotes.workspace import Workspace


def find_range(workspace: Workspace, argument: str | None) -> ResolvedRange:
    """Resolve RANGE. Without one it is the tag that CI was started for, else what HEAD is."""
    resolved = with_package_folders(workspace, _resolve(workspace, argument))
    note_package_folders(workspace, resolved)
    return resolved


def with_package_folders(workspace: Workspace, resolved: ResolvedRange) -> ResolvedRange:
    """Add the folders of the package that the range's tag names, unless the paths are given."""
    tag = resolved.name or resolved.previous
    scope = find_scope(workspace.options, workspace.settings, tag)
    # Unreleased work is no package's just because that package was tagged last.
    is_chosen = resolved.name or resolved.has_given_base or scope.tag_prefix is not None
    if not tag or scope.has_given_paths or not is_chosen:
        return resolved
    commits = [commit for commit in (resolved.head, resolved.base) if commit]
    folders = package_folders(workspace.repository, tag, commits, package_layout(workspace))
    return replace(resolved, folders=folders)


def package_layout(workspace: Workspace) -> Layout:
    """Return how this project's packages are found."""
    rules = workspace.settings.tags
    project = workspace.site.project
    return Layout(
        parents=rules.package_parents,
        manifests=rules.manifests,
        not_packages={name.casefold() for name in rules.not_packages},
        project=(project.name if project else workspace.repository.root.name).casefold(),
        folders_by_name=cache(partial(folders_by_name, workspace.repository)),
    )


def note_package_folders(workspace: Workspace, resolved: ResolvedRange) -> None:
    """Say which folders the range is narrowed to, if its tag alone has done that."""
    if resolved.folders:
        workspace.reporter.note(
            Message(
                "{tag} is a package's tag, so only the changes in {folders} count",
                hint="pass `--path .` for the whole repository",
                tag=resolved.name or resolved.previous,
                folders=joined(resolved.folders),
            )
        )


def _resolve(workspace: Workspace, argument: str | None) -> ResolvedRange:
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
    chosen = find_scope(options, settings, resolved.previous)
    if is_open and (chosen.paths, chosen.tag_prefix) != (asked.paths, None):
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
                resolved = _resolve(workspace, resolved.tag)
            resolved = with_package_folders(workspace, resolved)
            if snapshot.has(resolved.base or resolved.head):
                walks[resolved] = snapshot.walk(resolved.base, resolved.head)
            else:
                walks[resolved] = workspace.commits.walk(resolved.base, resolved.head)
    note_package_folders(workspace, next(iter(walks)))
    return walks
