"""The lines of a draft, before related ones are gathered on one bullet."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from relnotes.drafting.by_title import title_in
from relnotes.drafting.facts import ChangeFacts
from relnotes.drafting.title_words import mentions, split_area
from relnotes.model import Bullet, Entry, group_bullets
from relnotes.text import normalize

DAY = 24 * 60 * 60
_LAST_STEP = re.compile(
    r" ?[(（](?:\d{1,3}/(?:n|\d{1,3})|(?:part|batch|step) ?#?\d{1,3})[)）]$| part ?\d{1,3}$",
    re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class Line:
    """Changes that one title tells of: a single change, a series or a family."""

    title: str
    scope: str
    """Where the change is, if its author's tag or prefix says so and its section does not."""
    changes: tuple[ChangeFacts, ...]

    @property
    def entries(self) -> list[Entry]:
        return [change.entry for change in self.changes]

    @property
    def wording(self) -> tuple[str, str]:
        """Equal for lines that read alike."""
        return normalize(self.scope), normalize(self.title.rstrip(".。"))

    @property
    def landed(self) -> int:
        return self.changes[0].landed


def read_lines(
    changes: Sequence[ChangeFacts], is_scope: Callable[[str], bool], language: str
) -> list[Line]:
    """Return a line for each bullet that the plain notes would print, oldest first."""
    by_id = {change.id: change for change in changes}
    lines = []
    for bullet in group_bullets(tuple(change.entry for change in changes)):
        title = _title(bullet, language)
        own = tuple(by_id[entry.commits[0]] for entry in bullet.entries)
        tags = _tags(own[0].entry, title, is_scope)
        area, title = split_area(title)
        lines.append(Line(title=title, scope=": ".join(filter(None, [tags, area])), changes=own))
    return _join_steps(sorted(lines, key=lambda line: line.landed))


def join_repeats(lines: Sequence[Line]) -> list[Line]:
    """Join a section's lines that read alike, however many. No reader could tell them apart."""
    alike: dict[tuple[str, ...], list[Line]] = defaultdict(list)
    for line in lines:
        alike[line.entries[0].section, *line.wording].append(line)
    return [_joined(repeats, repeats[0].title) for repeats in alike.values()]


def _joined(lines: Sequence[Line], title: str) -> Line:
    changes = tuple(change for line in lines for change in line.changes)
    return replace(lines[0], title=title, changes=changes)


def _join_steps(lines: Sequence[Line]) -> list[Line]:
    """Join titles that differ only in a step's number, even if the config prints no series."""
    series: dict[tuple[str, str] | int, list[Line]] = defaultdict(list)
    for index, line in enumerate(lines):
        title, is_step = _LAST_STEP.subn("", line.title)
        if is_step and title and not any(entry.breaking for entry in line.entries):
            series[line.scope, normalize(title)].append(line)
        else:
            series[index].append(line)
    joined = []
    for steps in series.values():
        title = steps[0].title
        joined.append(_joined(steps, _LAST_STEP.sub("", title) if len(steps) > 1 else title))
    return joined


def _title(bullet: Bullet, language: str) -> str:
    if not bullet.is_shared:
        return title_in(bullet.entries[0], language)
    details = dict.fromkeys(entry.step.detail for entry in bullet.entries if entry.step)
    listed = ", ".join(filter(None, details))
    title = bullet.titles.get(language, bullet.title)
    return f"{title} ({listed})" if listed else title


def _tags(entry: Entry, title: str, is_scope: Callable[[str], bool]) -> str:
    names = []
    for label in entry.extra_labels:
        is_place = label.origin == "title" and is_scope(label.name)
        if is_place and not mentions(title, label.name):
            names.append(label.name)
    return ", ".join(names)
