"""The next tag for what is unreleased."""

import datetime
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

from relnotes.errors import RelnotesError, UsageError
from relnotes.history import previous
from relnotes.history.ranges import resolve_range
from relnotes.messages import listing
from relnotes.model import Entry, Release
from relnotes.options import parse_date
from relnotes.pipeline import build_release, check_package
from relnotes.records import Tag
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import BumpRules, Level
from relnotes.settings.scope import find_scope
from relnotes.text import count
from relnotes.versions import TagParts, parse_version, split_tag
from relnotes.workspace import Workspace

_FIRST = "0.1.0"


_LEVELS: tuple[Level, ...] = get_args(Level)
_DEFAULT_STAGE = "-rc.1"


class NextRelease(NamedTuple):
    tag: str
    reason: str
    warnings: tuple[str, ...]


def find_next(workspace: Workspace, *, pre: bool, stage: str | None) -> NextRelease:
    """After a candidate, that is its final release, unless the changes ask for a higher one."""
    repository, scope = workspace.repository, find_scope(workspace.options, workspace.settings)
    tag_prefix = previous.main_releases(
        previous.releases(repository.tags.values()), scope.tag_prefix
    )
    whole = resolve_range(repository, "HEAD", None, scope.tag_prefix)
    check_package(workspace, whole)
    last = previous.before_commit(repository, tag_prefix, whole.head)
    final = previous.before_commit(
        repository, [r for r in tag_prefix if r.version.is_final], whole.head
    )
    base, name = (final.commit, final.name) if final else (None, None)
    release = build_release(
        workspace, replace(whole, name=None, tag=None, base=base, previous=name)
    )
    if not release.entries or (pre and last and last.commit == whole.head):
        raise RelnotesError(f"nothing to release since {last.name if last else 'the start'}")

    level, deciding = level_of(release.entries, workspace.settings.bump, workspace.label_set)
    if hidden := [item for item in release.left_out if item.breaking]:
        level = "major"
    tag = raised(final, level, _today(workspace)) if final else _first_tag(workspace)
    reason = _reason(release, level, deciding)
    if hidden:
        reason = f"'{hidden[0].title}' is breaking, though the notes leave it out"
    if last and last != final:
        planned = split_tag(last.name)
        promised = planned.with_numbers([int(number) for number in planned.numbers])
        if final is None or not _precedes(promised, tag):
            tag, reason = promised, f"{last.name} announced it; {reason}"
    while final and (
        taken := next((r.tag for r in tag_prefix if r.version == parse_version(tag)), None)
    ):
        reason += f"; {taken.name} exists on another branch"
        # A stable branch keeps to its series; the main line goes on to the next free number.
        stays = not repository.is_on_default_branch()
        after = final if stays and tag != raised(final, "patch", _today(workspace)) else taken
        tag = raised(after, "patch" if stays else level, _today(workspace))
    if pre:
        tag = as_pre_release(tag, stage, [r.tag.name for r in tag_prefix])
        if last and _precedes(tag, last.name):
            raise UsageError(f"{tag} would come before {last.name}; name a later stage")
    return NextRelease(tag, reason, release.warnings)


def _today(workspace: Workspace) -> datetime.date:
    given = workspace.options.get("date")
    return parse_date(given) if given else datetime.datetime.now(workspace.settings.timezone).date()


def _first_tag(workspace: Workspace) -> str:
    package = workspace.settings.packages.get(workspace.options.get("package") or "")
    prefixes = (
        workspace.options.get("tag_prefix"),
        package.tag_prefix if package else None,
        workspace.settings.tag_prefix,
    )
    return next((prefix for prefix in prefixes if prefix is not None), "v") + _FIRST


def _precedes(one: str, other: str) -> bool:
    first, second = parse_version(one), parse_version(other)
    return first is not None and second is not None and first.precedes(second)


def _reason(release: Release, level: Level, deciding: list[Entry]) -> str:
    changes = count(len(release.entries), "change")
    if release.previous is None:
        return f"the first release, with {changes}"
    since = f"{changes} since {release.previous}"
    if split_tag(release.previous).is_date:
        return f"{since}; the tags are dates"
    if level == "patch":
        return f"{since}, none of them breaking or a feature"

    def named(entry: Entry) -> str:
        is_guess = level == "minor" and all(label.origin == "guessed" for label in entry.labels)
        return entry.reference + (" (guessed)" if is_guess else "")

    kind = "breaking" if all(entry.breaking for entry in deciding) else level
    is_early = level == "major" and split_tag(release.previous).numbers[0] == "0"
    early = "; before 1.0, that raises the minor number" if is_early else ""
    return f"{since}; {kind}: {listing([named(entry) for entry in deciding])}{early}"


def level_of(
    entries: Sequence[Entry], rules: BumpRules, label_set: LabelSet
) -> tuple[Level, list[Entry]]:
    """What the changes raise, and those that decide it. A guess never raises the major number."""
    major, minor = ({label_set.key(name) for name in names} for names in (rules.major, rules.minor))

    def level(entry: Entry) -> Level:
        real = {label_set.key(label.name) for label in entry.labels if label.origin != "guessed"}
        if entry.breaking or real & major:
            return "major"
        is_minor = any(label_set.key(label.name) in minor for label in entry.labels)
        return max("minor" if is_minor else "patch", rules.default, key=_LEVELS.index)

    highest = max(map(level, entries), key=_LEVELS.index)
    return highest, [entry for entry in entries if level(entry) == highest]


def raised(tag: Tag, level: Level, today: datetime.date) -> str:
    """The next final release. Before 1.0, a breaking change raises the minor number."""
    old = split_tag(tag.name)
    numbers = [int(number) for number in old.numbers]
    is_short_date = old.numbers[:2] == [f"{tag.date:%y}", f"{tag.date:%m}"]  # as 24.04
    if old.is_date or is_short_date:
        return _next_date(old, tag.date.day, today)
    place = {"major": int(numbers[0] == 0), "minor": 1, "patch": max(2, len(numbers) - 1)}[level]
    place = min(place, len(numbers) - 1)
    numbers[place:] = [numbers[place] + 1] + [0] * (len(numbers) - place - 1)
    # `.RELEASE` is part of the scheme; `.post1` and `+build.5` are not.
    return old.with_numbers(numbers) + (old.suffix if old.suffix[1:].isalpha() else "")


def as_pre_release(final: str, stage: str | None, tags: Iterable[str]) -> str:
    """The next candidate for a version. `tags` run highest first, and show how one is spelt."""
    version = parse_version(final)
    assert version is not None
    known = [
        (v, split_tag(tag).suffix) for tag in tags if (v := parse_version(tag)) and not v.is_final
    ]
    same = [suffix for other, suffix in known if other.order.release == version.order.release]
    model = next(iter(same or [suffix for _, suffix in known]), _DEFAULT_STAGE)
    shape = re.fullmatch(r"([-._]?)([A-Za-z]*)([-._]?)(\d*).*", model)
    assert shape is not None
    stage = stage or shape[2]
    counts = (re.fullmatch(rf"[-._]?{re.escape(stage)}[-._]?(\d*)", suffix) for suffix in same)
    number = max((int(count[1] or 1) for count in counts if count), default=0) + 1
    return f"{final}{shape[1] or ('' if stage else '-')}{stage}{shape[3] if stage else ''}{number}"


def _next_date(old: TagParts, day_tagged: int, today: datetime.date) -> str:
    """`2025.08.01` takes the day. In `2025.8.3` and `2025.3`, the last number may be a counter."""
    numbers = [int(number) for number in old.numbers]
    is_day = len(numbers) > 2 and (
        (old.is_padded and len(old.numbers[2]) == 2) or numbers[2] == day_tagged
    )
    has_month = len(numbers) > 2 or len(old.numbers[1]) == 2
    date = [today.year if old.is_date else today.year % 100, today.month, today.day][
        : 1 + has_month + is_day
    ]
    counter = numbers[len(date) :]
    if date <= numbers[: len(date)]:
        return old.with_numbers([*numbers[: len(date)], (counter or [0])[0] + 1])
    restart = [] if is_day else [0 if has_month else 1] * len(counter)
    return old.with_numbers([*date, *restart])
