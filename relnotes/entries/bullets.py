"""Changes that share a bullet: the steps of a series, the bumps of one dependency, and repeats."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from relnotes.entries.describe import PendingEntry
from relnotes.model import Step
from relnotes.regex import Regex
from relnotes.settings.schema import TitleRules
from relnotes.text import normalize

_LEAST_SIMILARITY = 0.65  # One word of five may differ.
_TOKEN = re.compile(r"[a-z0-9]+|[^\W\da-z_]")
_SEPARATORS = " -–—:：,，"
_CHINESE_DIGITS = "一二三四五六七八九"
_MOST_SERIES_TRIED = 200


@dataclass(frozen=True)
class _Member:
    """An item that may share a bullet, and the title that it would give that bullet."""

    item: PendingEntry
    order: int
    title: str
    detail: str = ""


def share_bullets(items: Sequence[PendingEntry], rules: TitleRules) -> list[PendingEntry]:
    """Return the items, newest first, with a step on each that shares a bullet."""
    # What someone reworded, or what breaks users, keeps a line of its own.
    plain = [item for item in reversed(items) if not item.is_reworded and not item.breaking]
    groups = [*_series(plain, rules.series), *_bumps(plain, rules.bumps)]
    if rules.fold_repeats:
        groups += _repeats(plain)

    with_step: dict[str, PendingEntry] = {}
    for group in groups:
        members = [member for member in group if _id(member.item) not in with_step]
        if len(members) < 2:
            continue
        last = max(members, key=lambda member: member.order)
        for member in members:
            step = Step(
                bullet=_id(last.item), title=last.title, order=member.order, detail=member.detail
            )
            with_step[_id(member.item)] = replace(member.item, step=step)
    return [with_step.get(_id(item), item) for item in items]


def _id(item: PendingEntry) -> str:
    return item.change.head.id


def _repeats(items: Sequence[PendingEntry]) -> list[list[_Member]]:
    by_title: dict[str, list[_Member]] = defaultdict(list)
    for item in items:
        if item.title:
            group = by_title[item.raw_title]
            group.append(_Member(item, len(group) + 1, item.title))
    return list(by_title.values())


def _series(items: Sequence[PendingEntry], markers: Sequence[Regex]) -> list[list[_Member]]:
    """Group the items that have a step's number and nearly the same title."""
    series: list[tuple[set[str], list[_Member]]] = []
    for item in items:
        member = _as_step(item, markers)
        if member is None:
            continue
        words = set(_TOKEN.findall(member.title.lower()))
        for first_words, group in reversed(series[-_MOST_SERIES_TRIED:]):
            if _are_similar(words, first_words) and _can_join(member, group):
                group.append(member)
                break
        else:
            series.append((words, [member]))
    return [group for _, group in series]


def _are_similar(words: set[str], other: set[str]) -> bool:
    common = words & other
    return bool(common) and len(common) >= _LEAST_SIMILARITY * len(words | other)


def _can_join(member: _Member, group: Sequence[_Member]) -> bool:
    # `mv` and `move` are one verb; `add` and `remove` are not.
    has_same_initial = member.title[:1].lower() == group[0].title[:1].lower()
    return has_same_initial and all(other.order != member.order for other in group)


def _as_step(item: PendingEntry, markers: Sequence[Regex]) -> _Member | None:
    """Find a step's number in the item's brackets or in its title."""
    for marker in markers:
        for tag in item.tags:
            if found := marker.fullmatch(unicodedata.normalize("NFKC", tag)):
                return _Member(item, _ordinal(found[1]), item.title)
        if found := marker.search(item.title):
            before = item.title[: found.start()].rstrip(_SEPARATORS + "(（[【")
            after = item.title[found.end() :].lstrip(_SEPARATORS + ")）]】")
            if before:
                return _Member(item, _ordinal(found[1]), before, detail=after)
            return _Member(item, _ordinal(found[1]), after)
    return None


def _ordinal(text: str | None) -> int:
    """Read `12` or `十二`."""
    if not text:
        return 0
    if text.isdecimal():
        return int(text[:9])
    tens, ten, ones = text.rpartition("十")
    value = 0
    if ten:
        value += (_CHINESE_DIGITS.find(tens) + 1) * 10  # With no digit before it, 十 is ten.
    if ones:
        value += _CHINESE_DIGITS.find(ones) + 1
    return value


def _bumps(items: Sequence[PendingEntry], patterns: Sequence[Regex]) -> Iterator[list[_Member]]:
    """Group the bumps of each dependency, under a title from its first version to its last."""
    by_dependency: dict[str, list[tuple[PendingEntry, re.Match[str]]]] = defaultdict(list)
    for item in items:
        for pattern in patterns:
            if bump := pattern.search(item.title):
                by_dependency[_dependency(item.title, bump)].append((item, bump))
                break
    for bumps in by_dependency.values():
        _, first = bumps[0]
        newest, last = bumps[-1]
        title = newest.title
        if _has_old_version(first) and _has_old_version(last):
            title = title[: last.start("old")] + first["old"] + title[last.end("old") :]
        yield [_Member(item, order, title) for order, (item, _) in enumerate(bumps, start=1)]


def _dependency(title: str, bump: re.Match[str]) -> str:
    before = title[: bump.start("old" if _has_old_version(bump) else "new")]
    # The words after the version count too: `in /docs` is another dependency.
    after = title[bump.end("new") :]
    return normalize(f"{before}|{after}")


def _has_old_version(bump: re.Match[str]) -> bool:
    return bool(bump.groupdict().get("old"))
