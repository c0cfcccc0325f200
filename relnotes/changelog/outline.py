"""Where a changelog's releases are, given its headings. The same for every syntax."""

import re
from bisect import bisect_left
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass, replace

from relnotes.changelog import markers
from relnotes.changelog.headings import (
    UNRELEASED,
    is_same_release,
    release_name,
    short_name,
    without_prefix,
    words_before,
)


@dataclass(frozen=True)
class Heading:
    """A heading, with its underline and overline."""

    lines: range
    level: int
    text: str
    mark: str = ""
    """The underline's character, twice if there is an overline too."""
    name: str | None = None
    """Its release, in a syntax where only that makes a line a heading."""


@dataclass(frozen=True, kw_only=True)
class Scan:
    """What a syntax finds in a text."""

    headings: list[Heading]
    code: Collection[int] = ()
    """The lines that are shown as they are."""
    end: int
    """The line where what closes the file begins, such as link definitions."""
    unclosed: int | None = None
    """The line of a code fence or of HTML that swallows the rest of the file."""


@dataclass(frozen=True, kw_only=True)
class ReleaseSection:
    """One release's place in the file. It has a heading, a generated block, or both."""

    name: str
    start: int
    stop: int = 0
    """The next release, or the next heading that is not below its own."""
    heading: range | None = None
    block: markers.Block | None = None


@dataclass(frozen=True)
class Outline:
    """The releases of a changelog, in the file's order."""

    sections: list[ReleaseSection]
    end: int
    """Where the last section stops: before the link definitions that close the file."""
    scan: Scan
    prefix: str = ""
    """The project's name, if the headings join it to the version."""


def outline_of(
    lines: Sequence[str],
    scan: Scan,
    blocks: Sequence[markers.Block],
    anchor: re.Pattern[str],
    prefix: str,
) -> Outline:
    """Find each release's section. An `anchor` line belongs to the heading under it."""
    generated: set[int] = set()
    for block in blocks:
        generated.update(range(block.start, block.stop))
    headings = [heading for heading in scan.headings if heading.lines.start not in generated]
    ours = {block.fields.get("heading") for block in blocks}  # The checksums of our own headings.
    named = _named_sections(headings, ours, lines, anchor)
    if not _all_have_prefix(named, ours, lines, prefix):
        prefix = ""
    named = [replace(section, name=without_prefix(section.name, prefix)) for section in named]
    sections = _attach_blocks(named, blocks, headings, lines)
    return Outline(_with_stops(sections, headings, scan.end), scan.end, scan, prefix)


def _all_have_prefix(
    sections: Sequence[ReleaseSection],
    ours: Container[str | None],
    lines: Sequence[str],
    prefix: str,
) -> bool:
    """Among headings of another form, one with the prefix may be a package's or a topic's."""
    for section in sections:
        is_plain = without_prefix(section.name, prefix) == section.name
        if (
            is_plain
            and section.name != UNRELEASED
            and _checksum(section.heading, lines) not in ours
        ):
            return False
    return True


def _with_stops(
    sections: Sequence[ReleaseSection], headings: Sequence[Heading], end: int
) -> list[ReleaseSection]:
    levels = {heading.lines: heading.level for heading in headings}
    limits = [section.start for section in sections[1:]] + [end]
    result = []
    for section, limit in zip(sections, limits, strict=False):
        level = levels[section.heading] if section.heading else 0
        inside = between(headings, _own_end(section), limit)
        closers = (heading.lines.start for heading in inside if heading.level <= level)
        result.append(replace(section, stop=next(closers, limit)))
    return result


def _named_sections(
    headings: Sequence[Heading],
    ours: Container[str | None],
    lines: Sequence[str],
    anchor: re.Pattern[str],
) -> list[ReleaseSection]:
    sections = []
    top = 6
    top_words: list[str] = []
    forms = set()
    unnamed = []
    for heading in headings:
        is_inner = heading.level > top
        name = heading.name or release_name(heading.text, is_inner=is_inner)
        if name is None and is_inner:
            name = _name_in_series(heading.text, top_words)
        if name is None:
            unnamed.append(heading)
            continue
        forms.add(_form(heading, name))
        start = _with_anchor(lines, heading.lines.start, anchor)
        sections.append(ReleaseSection(name=name, start=start, heading=heading.lines))
        # Our own headings say nothing of the level at which people wrote theirs.
        if not is_inner and _checksum(heading.lines, lines) not in ours:
            top = heading.level
            top_words = words_before(heading.text, name)
    for heading in unnamed:
        name = short_name(heading.text)
        if name and _form(heading, name) in forms:
            start = _with_anchor(lines, heading.lines.start, anchor)
            sections.append(ReleaseSection(name=name, start=start, heading=heading.lines))
    return sections


def _form(heading: Heading, name: str) -> tuple[int, tuple[str, ...]]:
    return heading.level, tuple(words_before(heading.text, name))


def _name_in_series(text: str, series_words: list[str]) -> str | None:
    """Find the release in `Shop 2.2.1`, which stands under `Shop 2.2`."""
    name = release_name(text, is_inner=False)
    if name and name.count(".") > 1 and words_before(text, name) == series_words:
        return name
    return None


def _checksum(heading: range | None, lines: Sequence[str]) -> str:
    return markers.checksum("".join(lines[number] for number in heading or ()))


def _attach_blocks(
    sections: list[ReleaseSection],
    blocks: Sequence[markers.Block],
    headings: Sequence[Heading],
    lines: Sequence[str],
) -> list[ReleaseSection]:
    """A block belongs to its release's heading above it, or to what that was renamed to."""
    everything: list[ReleaseSection | markers.Block] = [*sections, *blocks]
    result: list[ReleaseSection] = []
    for item in sorted(everything, key=lambda item: item.start):
        above = result[-1] if result else None
        if isinstance(item, ReleaseSection):
            result.append(item)
        elif above and above.block is None and _heads(above, item, lines):
            result[-1] = replace(above, name=item.name, block=item)
        else:
            floor = _own_end(above) if above else 0
            heading = _renamed_heading(item, between(headings, floor, item.start), lines)
            start = heading.start if heading else item.start
            result.append(ReleaseSection(name=item.name, start=start, heading=heading, block=item))
    return result


def _heads(section: ReleaseSection, block: markers.Block, lines: Sequence[str]) -> bool:
    """Return whether the section's heading names the block's release, or was written with it."""
    if is_same_release(section.name, block.name):
        return True
    return _checksum(section.heading, lines) == block.fields.get("heading")


def _renamed_heading(
    block: markers.Block, above: Sequence[Heading], lines: Sequence[str]
) -> range | None:
    if "heading" not in block.fields:
        return None
    level = block.fields.get("level", "2")
    for heading in reversed(above):
        if (
            str(heading.level) == level
            or _checksum(heading.lines, lines) == block.fields["heading"]
        ):
            return heading.lines
    return None


def between(headings: Sequence[Heading], start: int, stop: int) -> Sequence[Heading]:
    """Return the headings that begin in these lines."""
    first = bisect_left(headings, start, key=lambda heading: heading.lines.start)
    last = bisect_left(headings, stop, key=lambda heading: heading.lines.start)
    return headings[first:last]


def _own_end(section: ReleaseSection) -> int:
    """Return the line after the section's heading and its generated block."""
    if section.block:
        return section.block.stop
    if section.heading:
        return section.heading.stop
    return section.start


def _with_anchor(lines: Sequence[str], heading: int, anchor: re.Pattern[str]) -> int:
    above = heading - 1
    while above > 0 and not lines[above].strip():
        above -= 1
    return above if above >= 0 and anchor.fullmatch(lines[above]) else heading
