"""How a tag's numbers go on: raised by a level, by the date, or as a candidate."""

import datetime
import re
from collections.abc import Iterable

from relnotes.records import Tag
from relnotes.settings.schema import Level
from relnotes.versions import TagParts, parse_version, split_tag

_DEFAULT_STAGE = "-rc.1"


def raised(tag: Tag, level: Level, today: datetime.date, *, leaves_zero: bool = False) -> str:
    """Return the next final release. Before 1.0, `major` raises the minor, unless `leaves_zero`."""
    old = split_tag(tag.name)
    numbers = [int(number) for number in old.numbers]
    is_short_date = old.numbers[:2] == [f"{tag.date:%y}", f"{tag.date:%m}"]  # as 24.04
    if old.is_date or is_short_date:
        return _next_date(old, tag.date.day, today)
    if level == "major":
        place = 1 if numbers[0] == 0 and not leaves_zero else 0
    elif level == "minor":
        place = 1
    else:
        place = max(2, len(numbers) - 1)
    place = min(place, len(numbers) - 1)
    numbers[place:] = [numbers[place] + 1] + [0] * (len(numbers) - place - 1)
    # `.RELEASE` is part of the scheme; `.post1`, `-hotfix` and `+build.5` are not.
    version = parse_version(tag.name)
    is_scheme = version and version.order.post < 0 and old.suffix[1:].isalpha()
    return old.with_numbers(numbers) + (old.suffix if is_scheme else "")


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
