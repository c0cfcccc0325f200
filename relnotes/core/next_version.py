"""The next tag, in the scheme and the spelling of the last one."""

import datetime
import re
from collections.abc import Iterable, Sequence
from typing import get_args

from relnotes.model import Entry
from relnotes.records import Tag
from relnotes.settings.schema import BumpRules, Level
from relnotes.settings.vocabulary import Vocabulary
from relnotes.versions import Spelling, parse_version, spell

_LEVELS: tuple[Level, ...] = get_args(Level)
_DEFAULT_STAGE = "-rc.1"


def level_of(
    entries: Sequence[Entry], rules: BumpRules, vocabulary: Vocabulary
) -> tuple[Level, list[Entry]]:
    """What the changes raise, and those that decide it. A guess never raises the major number."""
    major, minor = (
        {vocabulary.key(name) for name in names} for names in (rules.major, rules.minor)
    )

    def level(entry: Entry) -> Level:
        real = {vocabulary.key(label.name) for label in entry.labels if label.origin != "guessed"}
        if entry.breaking or real & major:
            return "major"
        is_minor = any(vocabulary.key(label.name) in minor for label in entry.labels)
        return max("minor" if is_minor else "patch", rules.default, key=_LEVELS.index)

    highest = max(map(level, entries), key=_LEVELS.index)
    return highest, [entry for entry in entries if level(entry) == highest]


def raised(tag: Tag, level: Level, today: datetime.date) -> str:
    """The next final release. Before 1.0, a breaking change raises the minor number."""
    old = spell(tag.name)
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
    known = [(v, spell(tag).suffix) for tag in tags if (v := parse_version(tag)) and not v.is_final]
    same = [suffix for other, suffix in known if other.order.release == version.order.release]
    model = next(iter(same or [suffix for _, suffix in known]), _DEFAULT_STAGE)
    shape = re.fullmatch(r"([-._]?)([A-Za-z]*)([-._]?)(\d*).*", model)
    assert shape is not None
    stage = stage or shape[2]
    counts = (re.fullmatch(rf"[-._]?{re.escape(stage)}[-._]?(\d*)", suffix) for suffix in same)
    number = max((int(count[1] or 1) for count in counts if count), default=0) + 1
    return f"{final}{shape[1] or ('' if stage else '-')}{stage}{shape[3] if stage else ''}{number}"


def _next_date(old: Spelling, day_tagged: int, today: datetime.date) -> str:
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
