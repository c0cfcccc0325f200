"""Changes that share a bullet: the steps of a series, the bumps of one dependency, and repeats."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from relnotes.entries.describe import PendingEntry
from relnotes.model import Step
from relnotes.settings.schema import TitleRules
from relnotes.text import normalize
from relnotes.yamlfile.keys import Regex

_LIKENESS = 0.65  # One word of five may differ.
_TOKEN = re.compile(r"[a-z0-9]+|[^\W\da-z_]")
_SEPARATORS = " -–—:：,，"
_CHINESE_DIGITS = "一二三四五六七八九"
_MOST_SERIES_TRIED = 200


class _Member(NamedTuple):
    item: PendingEntry
    order: int
    title: str
    detail: str = ""


def share_bullets(items: Sequence[PendingEntry], rules: TitleRules) -> list[PendingEntry]:
    """The items, newest first, with a step for each that has company."""
    # What someone reworded, or what breaks users, keeps a line of its own.
    plain = [item for item in reversed(items) if not item.is_reworded and not item.breaking]
    steps: dict[str, Step] = {}
    repeats = _repeats(plain) if rules.fold_repeats else []
    for group in (*_series(plain, rules.series), *_bumps(plain, rules.bumps), *repeats):
        group = [member for member in group if member.item.change.head.id not in steps]
        if len(group) > 1:
            last = max(group, key=lambda member: member.order)
            for item, order, _, detail in group:
                step = Step(
                    bullet=last.item.change.head.id, title=last.title, order=order, detail=detail
                )
                steps[item.change.head.id] = step
    return [replace(i, step=s) if (s := steps.get(i.change.head.id)) else i for i in items]


def _repeats(items: Sequence[PendingEntry]) -> list[list[_Member]]:
    by_title: dict[str, list[_Member]] = defaultdict(list)
    for item in items:
        if item.title:
            group = by_title[item.typed_title]
            group.append(_Member(item, len(group) + 1, item.title))
    return list(by_title.values())


def _series(items: Sequence[PendingEntry], markers: Sequence[Regex]) -> list[list[_Member]]:
    series: list[tuple[set[str], list[_Member]]] = []
    for member in filter(None, (_as_step(item, markers) for item in items)):
        words = set(_TOKEN.findall(member.title.lower()))
        for stem, group in reversed(series[-_MOST_SERIES_TRIED:]):
            is_like = len(words & stem) >= _LIKENESS * len(words | stem) > 0
            # `mv` and `move` are one verb; `add` and `remove` are not.
            is_like = is_like and member.title[:1].lower() == group[0].title[:1].lower()
            if is_like and all(other.order != member.order for other in group):
                group.append(member)
                break
        else:
            series.append((words, [member]))
    return [group for _, group in series]


def _as_step(item: PendingEntry, markers: Sequence[Regex]) -> _Member | None:
    for marker in markers:
        for tag in item.tags:
            if found := marker.fullmatch(unicodedata.normalize("NFKC", tag)):
                return _Member(item, _ordinal(found[1]), item.title)
        if found := marker.search(item.title):
            before = item.title[: found.start()].rstrip(_SEPARATORS + "(（[【")
            after = item.title[found.end() :].lstrip(_SEPARATORS + ")）]】")
            return _Member(item, _ordinal(found[1]), before or after, after if before else "")
    return None


def _ordinal(text: str | None) -> int:
    if text and text.isdecimal():
        return int(text[:9])
    tens, ten, ones = (text or "").rpartition("十")
    tens_value = (_CHINESE_DIGITS.find(tens) + 1) * 10 if ten else 0
    return tens_value + (_CHINESE_DIGITS.find(ones) + 1 if ones else 0)


def _bumps(items: Sequence[PendingEntry], patterns: Sequence[Regex]) -> Iterator[list[_Member]]:
    by_name: dict[str, list[tuple[PendingEntry, re.Match[str]]]] = defaultdict(list)
    for item in items:
        if bump := next(filter(None, (pattern.search(item.title) for pattern in patterns)), None):
            start = bump.start("old" if bump.groupdict().get("old") else "new")
            # The words after the version count too: `in /docs` is another dependency.
            by_name[normalize(f"{item.title[:start]}|{item.title[bump.end('new') :]}")].append(
                (item, bump)
            )
    for bumps in by_name.values():
        (_, first), (newest, last) = bumps[0], bumps[-1]
        title = newest.title
        if first.groupdict().get("old") and last.groupdict().get("old"):
            title = title[: last.start("old")] + first["old"] + title[last.end("old") :]
        yield [_Member(item, order, title) for order, (item, _) in enumerate(bumps, start=1)]
