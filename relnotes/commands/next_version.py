"""The next tag for what is unreleased."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

from relnotes.commands.next_level import level_of, level_reasons
from relnotes.commands.next_tag import as_pre_release, raised
from relnotes.commands.release_as import requested_tag
from relnotes.errors import RelnotesError, UsageError
from relnotes.history import previous
from relnotes.history.ranges import resolve_range
from relnotes.history.schemes import Released
from relnotes.messages import Message, joined, listing
from relnotes.model import Release
from relnotes.options import parse_date
from relnotes.pipeline.build import build_release
from relnotes.pipeline.ranges import check_package, note_package_folders, with_package_folders
from relnotes.records import Tag
from relnotes.settings.schema import Level
from relnotes.settings.scope import find_scope
from relnotes.versions import next_counted, parse_version, split_tag
from relnotes.workspace import Workspace

_FIRST = "0.1.0"


@dataclass(frozen=True)
class NextRelease:
    """The next tag, and why it is that one."""

    tag: str
    reason: Message


def find_next(workspace: Workspace, *, pre: bool, stage: str | None) -> NextRelease:
    """Choose the next tag.

    After a candidate, that is its final release, unless the changes ask for a higher one.
    """
    repository = workspace.repository
    scope = find_scope(workspace.options, workspace.settings)
    releases = previous.project_releases(repository, scope.tag_prefix)
    whole = resolve_range(repository, "HEAD", None, scope.tag_prefix)
    check_package(workspace, whole)
    last = previous.before_commit(repository, releases, whole.head)
    finals = [one for one in releases if one.version.is_final]
    final = previous.before_commit(repository, finals, whole.head)
    base = final.commit if final else None
    name = final.name if final else None
    unreleased = replace(whole, name=None, tag=None, base=base, previous=name)
    unreleased = with_package_folders(workspace, unreleased)
    note_package_folders(workspace, unreleased)
    release = build_release(workspace, unreleased)

    is_counted = final is not None and parse_version(final.name) is None
    requested = None
    if not is_counted:
        prefix = split_tag(last.name).prefix if last else _first_prefix(workspace)
        commits = workspace.commits.walk(base, whole.head).commits
        requested = requested_tag(workspace, commits, release, prefix, releases, last)
        workspace.reporter.check()
    if not (release.entries or requested) or (pre and last and last.commit == whole.head):
        if last:
            raise RelnotesError(Message("nothing to release since {tag}", tag=last.name))
        raise RelnotesError(Message("nothing to release since the start"))
    if is_counted:
        if pre:
            raise UsageError(
                Message("tags like {tag} have no pre-releases", hint="drop --pre", tag=name)
            )
        return NextRelease(next_counted(releases[0].tag.name), Message("the tags are counted"))

    if requested:
        tag, commit = requested
        reasons = [Message("{commit} asks for it with Release-As", commit=commit.id[:7])]
    else:
        announcing = _work_marker(workspace, last, whole.head) or last
        tag, reasons = _from_changes(workspace, release, releases, final, announcing)
    version = parse_version(tag)
    if pre and version and version.is_final:
        tag = as_pre_release(tag, stage, [one.tag.name for one in releases])
        if last and _precedes(tag, last.name):
            raise UsageError(
                Message(
                    "{tag} would come before {last}",
                    hint="name a later stage",
                    tag=tag,
                    last=last.name,
                )
            )
    return NextRelease(tag, joined(reasons, "; "))


def _work_marker(workspace: Workspace, last: Tag | None, head: str) -> Tag | None:
    """Return a tag like `v3.5.dev0` since the last release. It announces the next one."""
    start = parse_version(last.name) if last else None
    tags = workspace.repository.tags
    markers = [
        one.tag
        for one in previous.releases(tags.with_prefix(start.tag_prefix if start else ""))
        if tags.is_no_release(one.tag.name) and not one.version.is_final
        if start is None or start.precedes(one.version)
    ]
    passed = workspace.repository.tags_before(head, [tag.name for tag in markers])
    return next((tag for tag in markers if tag.name in passed), None)


def _from_changes(
    workspace: Workspace,
    release: Release,
    releases: Sequence[Released],
    final: Tag | None,
    last: Tag | None,
) -> tuple[str, list[Message]]:
    """Return the next final release that the changes ask for, and the reasons."""
    rules = workspace.settings.bump
    level, deciding = level_of(release.entries, rules, workspace.label_set)
    reasons = level_reasons(release, level, deciding, rules)
    hidden = [item for item in release.left_out if item.breaking]
    breaking = [entry.reference for entry in release.entries if entry.breaking]
    if breaking and level != "major":
        reasons.append(
            Message("breaking, but only labels count: {changes}", changes=listing(breaking))
        )
    if hidden and not rules.labels_only:
        level = "major"
        reasons = [
            Message("'{title}' is breaking, though the notes leave it out", title=hidden[0].title)
        ]
    tag = _first_prefix(workspace) + _FIRST
    if final:
        tag = raised(final, level, _today(workspace), leaves_zero=rules.labels_only)
    if last and last != final:
        planned = split_tag(last.name)
        promised = planned.with_numbers([int(number) for number in planned.numbers])
        if final is None or not _precedes(promised, tag):
            tag = promised
            reasons.insert(0, Message("{tag} announced it", tag=last.name))
    while final:
        taken = next((one.tag for one in releases if one.version == parse_version(tag)), None)
        if taken is None:
            break
        reasons.append(Message("{tag} exists on another branch", tag=taken.name))
        tag = _instead_of(taken, tag, final, level, workspace)
    return tag, reasons


def _instead_of(taken: Tag, wanted: str, final: Tag, level: Level, workspace: Workspace) -> str:
    """Return the tag to try next, since `taken` has the version of `wanted`."""
    today = _today(workspace)
    if workspace.repository.is_on_default_branch():
        return raised(taken, level, today)
    # A stable branch keeps to its series.
    next_patch = raised(final, "patch", today)
    if wanted != next_patch:
        return next_patch
    return raised(taken, "patch", today)


def _today(workspace: Workspace) -> datetime.date:
    given = workspace.options.get("date")
    return parse_date(given) if given else datetime.datetime.now(workspace.settings.timezone).date()


def _first_prefix(workspace: Workspace) -> str:
    package = workspace.settings.packages.get(workspace.options.get("package") or "")
    prefixes = (
        workspace.options.get("tag_prefix"),
        package.tag_prefix if package else None,
        workspace.settings.tag_prefix,
    )
    return next((prefix for prefix in prefixes if prefix is not None), "v")


def _precedes(one: str, other: str) -> bool:
    first, second = parse_version(one), parse_version(other)
    if first is None or second is None or first.is_date != second.is_date:
        return False
    return first.precedes(second)
