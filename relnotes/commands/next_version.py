"""The next tag for what is unreleased."""

import datetime
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from relnotes.commands.release_as import requested_tag
from relnotes.errors import RelnotesError, UsageError
from relnotes.history import previous
from relnotes.history.ranges import resolve_range
from relnotes.history.schemes import Released
from relnotes.messages import Message, joined, listing
from relnotes.model import Entry, Release
from relnotes.options import parse_date
from relnotes.pipeline.build import build_release
from relnotes.pipeline.ranges import check_package, note_package_folders, with_package_folders
from relnotes.records import Tag
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import BumpRules, Level
from relnotes.settings.scope import find_scope
from relnotes.versions import TagParts, next_counted, parse_version, split_tag
from relnotes.workspace import Workspace

_FIRST = "0.1.0"
_LEVELS: tuple[Level, ...] = get_args(Level)
_DEFAULT_STAGE = "-rc.1"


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
    level, deciding = level_of(release.entries, workspace.settings.bump, workspace.label_set)
    reasons = _reasons(release, level, deciding)
    hidden = [item for item in release.left_out if item.breaking]
    if hidden:
        level = "major"
        reasons = [
            Message("'{title}' is breaking, though the notes leave it out", title=hidden[0].title)
        ]
    tag = raised(final, level, _today(workspace)) if final else _first_prefix(workspace) + _FIRST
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


def _reasons(release: Release, level: Level, deciding: list[Entry]) -> list[Message]:
    count = len(release.entries)
    if release.previous is None:
        return [
            Message(
                "the first release, with {count:,} change",
                plural="the first release, with {count:,} changes",
                count=count,
            )
        ]
    parts = split_tag(release.previous)
    since = Message(
        "{count:,} change since {tag}",
        plural="{count:,} changes since {tag}",
        count=count,
        tag=release.previous,
    )
    if parts.is_date:
        return [since, Message("the tags are dates")]
    if level == "patch":
        return [
            Message(
                "{count:,} change since {tag}, none of them breaking or a feature",
                plural="{count:,} changes since {tag}, none of them breaking or a feature",
                count=count,
                tag=release.previous,
            )
        ]
    changes = listing([_reference(entry, level) for entry in deciding])
    reasons = [since]
    if all(entry.breaking for entry in deciding):
        reasons.append(Message("breaking: {changes}", changes=changes))
    elif level == "major":
        reasons.append(Message("major: {changes}", changes=changes))
    else:
        reasons.append(Message("minor: {changes}", changes=changes))
    if level == "major" and parts.numbers[0] == "0":
        reasons.append(Message("before 1.0, that raises the minor number"))
    return reasons


def _reference(entry: Entry, level: Level) -> Message | str:
    if level == "minor" and all(label.origin == "guessed" for label in entry.labels):
        return Message("{change} (guessed)", change=entry.reference)
    return entry.reference


def level_of(
    entries: Sequence[Entry], rules: BumpRules, label_set: LabelSet
) -> tuple[Level, list[Entry]]:
    """Return the level to raise, and the entries that decide it. A guess never gives `major`."""
    major = {label_set.key(name) for name in rules.major}
    minor = {label_set.key(name) for name in rules.minor}

    def level(entry: Entry) -> Level:
        real = {label_set.key(label.name) for label in entry.labels if label.origin != "guessed"}
        if entry.breaking or real & major:
            return "major"
        is_minor = any(label_set.key(label.name) in minor for label in entry.labels)
        return max("minor" if is_minor else "patch", rules.default, key=_LEVELS.index)

    highest = max(map(level, entries), key=_LEVELS.index)
    return highest, [entry for entry in entries if level(entry) == highest]


def raised(tag: Tag, level: Level, today: datetime.date) -> str:
    """Return the next final release. Before 1.0, a breaking change raises the minor number."""
    old = split_tag(tag.name)
    numbers = [int(number) for number in old.numbers]
    is_short_date = old.numbers[:2] == [f"{tag.date:%y}", f"{tag.date:%m}"]  # as 24.04
    if old.is_date or is_short_date:
        return _next_date(old, tag.date.day, today)
    if level == "major":
        place = 1 if numbers[0] == 0 else 0
    elif level == "minor":
        place = 1
    else:
        place = max(2, len(numbers) - 1)
    place = min(place, len(numbers) - 1)
    numbers[place:] = [numbers[place] + 1] + [0] * (len(numbers) - place - 1)
    # `.RELEASE` is part of the scheme; `.post1` and `+build.5` are not.
    return old.with_numbers(numbers) + (old.suffix if old.suffix[1:].isalpha() else "")


def as_pre_release(final: str, stage: str | None, tags: Iterable[str]) -> str:
    """Return a version's next candidate. `tags` run highest first, and show how one is spelt."""
    version = parse_version(final)
    assert version is not None
    suffixes = []
    own_suffixes = []
    for tag in tags:
        other = parse_version(tag)
        if other and not other.is_final:
            suffixes.append(split_tag(tag).suffix)
            if other.order.release == version.order.release:
                own_suffixes.append(suffixes[-1])
    example = (own_suffixes or suffixes or [_DEFAULT_STAGE])[0]
    shape = re.fullmatch(r"([-._]?)([A-Za-z]*)([-._]?)\d*.*", example)
    assert shape is not None
    before_stage, usual_stage, after_stage = shape.groups()
    stage = stage or usual_stage

    highest = 0
    for suffix in own_suffixes:
        numbered = re.fullmatch(rf"[-._]?{re.escape(stage)}[-._]?(\d*)", suffix)
        if numbered:
            highest = max(highest, int(numbered[1] or 1))
    if not stage:
        return f"{final}{before_stage or '-'}{highest + 1}"
    return f"{final}{before_stage}{stage}{after_stage}{highest + 1}"


def _next_date(old: TagParts, day_tagged: int, today: datetime.date) -> str:
    """`2025.08.01` takes the day. In `2025.8.3` and `2025.3`, the last number may be a counter."""
    numbers = [int(number) for number in old.numbers]
    is_day = len(numbers) > 2 and (
        (old.is_padded and len(old.numbers[2]) == 2) or numbers[2] == day_tagged
    )
    has_month = len(numbers) > 2 or len(old.numbers[1]) == 2
    year = today.year if old.is_date else today.year % 100
    date = [year]
    if has_month:
        date.append(today.month)
    if is_day:
        date.append(today.day)
    counter = numbers[len(date) :]
    if date <= numbers[: len(date)]:
        return old.with_numbers([*numbers[: len(date)], (counter or [0])[0] + 1])
    restart = [] if is_day else [0 if has_month else 1] * len(counter)
    return old.with_numbers([*date, *restart])
