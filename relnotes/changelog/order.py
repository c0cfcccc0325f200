"""The order of a changelog's releases, and where a new one goes."""

import re
from collections.abc import Sequence
from itertools import pairwise

from relnotes.changelog.headings import UNRELEASED, comparable, rough_key
from relnotes.changelog.outline import Outline, ReleaseSection, between
from relnotes.versions import parse_version

_INSERTION_MARKER = re.compile(
    r"\s*(?:<!--|\.\.|%|\[//\]: # \()?\s*"
    r"(?:insertion marker|towncrier release notes start|version list|scriv-insert-here"
    r"|next[- ](?:header|version[- ]placeholder))"
    r"\s*(?:-->|\))?\s*",
    re.IGNORECASE,
)


def insertion_marker(lines: Sequence[str], outline: Outline) -> int | None:
    """Return the line of the comment below which another tool would add a release."""
    for number in reversed(range(len(lines))):
        if _INSERTION_MARKER.fullmatch(lines[number]) and number not in outline.scan.code:
            return number
    return None


class Order:
    """`history` names the releases, oldest first, where their versions do not tell that order."""

    def __init__(self, lines: Sequence[str], outline: Outline, history: Sequence[str]) -> None:
        self._lines = lines
        self._outline = outline
        self._ranks = {rough_key(name): rank for rank, name in enumerate(history)}
        self._levels = {heading.lines: heading.level for heading in outline.scan.headings}
        self.is_oldest_first = self._mostly_rises([section.name for section in outline.sections])

    def is_later(self, heading: str, name: str) -> bool | None:
        """Return whether a heading's release came after the named one, or None if nothing tells."""
        ranks = self._ranks
        if rough_key(heading) in ranks and rough_key(name) in ranks:
            return ranks[rough_key(heading)] > ranks[rough_key(name)]
        versions = comparable(heading, name)
        return versions[0].order > versions[1].order if versions else None

    def place(self, name: str) -> int:
        """Return the line that the new section goes before."""
        sections = self._outline.sections
        has_comparable = False
        for section, following in zip(sections, [*sections[1:], None], strict=False):
            is_later = self.is_later(section.name, name)
            if is_later is None:
                continue
            has_comparable = True
            if is_later == self.is_oldest_first and not self._heads_series(
                section, following, name
            ):
                return section.start
        if self.is_oldest_first:
            unreleased = (section.start for section in sections if section.name == UNRELEASED)
            return next(unreleased, self._after_the_releases())
        released = [section for section in sections if section.name != UNRELEASED]
        if not released:
            return self._first_place()
        # With nothing to compare it with, it is the newest thing in the file.
        return self._after_the_releases() if has_comparable else released[0].start

    def _heads_series(
        self, section: ReleaseSection, following: ReleaseSection | None, name: str
    ) -> bool:
        """Return whether it is like `## 2.2` over `### 2.2.1`, and the release belongs under it."""
        if following is None or not section.heading or not following.heading:
            return False
        if self._levels[following.heading] <= self._levels[section.heading]:
            return False
        versions = [parse_version(one) for one in (section.name, following.name, name)]
        return len({version.series if version else None for version in versions}) == 1

    def _first_place(self) -> int:
        marker = insertion_marker(self._lines, self._outline)
        if marker is None:
            return self._outline.end
        if any(section.start > marker for section in self._outline.sections):
            return self._outline.sections[-1].stop
        below = marker + 1
        is_blank = below < len(self._lines) and not self._lines[below].strip()
        return below + is_blank

    def _after_the_releases(self) -> int:
        """They end at a heading that is higher than theirs, or with the file."""
        last = self._outline.sections[-1]
        level = self._levels[last.heading] if last.heading else 0
        below = between(self._outline.scan.headings, last.stop, self._outline.end)
        higher = (heading.lines.start for heading in below if heading.level < level)
        return next(higher, self._outline.end)

    def _mostly_rises(self, names: Sequence[str]) -> bool:
        """Return whether most releases in the file are followed by a later one."""
        ranks = self._ranks
        releases = [name for name in names if parse_version(name) or rough_key(name) in ranks]
        rises = []
        for above, below in pairwise(releases):
            first, second = parse_version(above), parse_version(below)
            if rough_key(above) in ranks and rough_key(below) in ranks:
                rises.append(ranks[rough_key(above)] < ranks[rough_key(below)])
            elif first and second and first.is_date == second.is_date:
                heads_series = first.written == second.series  # As `2.2` over `2.2.1`.
                if not heads_series:
                    rises.append(first.order < second.order)
        return sum(rises) > len(rises) / 2
