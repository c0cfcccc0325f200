"""Where a changelog's releases are, by a real Markdown parser: a regex is fooled by a fence."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from relnotes.changelog import markers
from relnotes.changelog.headings import is_same_release, release_name

# What belongs to the heading under it, and what closes a file.
ANCHOR = re.compile(r"\s*<a (?:name|id)=[^>]*>(?:</a>)?\s*")
FOOT = re.compile(r"\s*|\s{0,3}\[[^\]]+\]:\s.*\s*|\s*<!--(?!\s*relnotes:).*-->\s*")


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
    unclosed: int | None
    """The line of a code fence or of HTML that swallows the rest of the file."""


@dataclass(frozen=True)
class _Heading:
    lines: range
    level: int
    text: str


def read_outline(lines: Sequence[str], where: str) -> Outline:
    """Find each release's section. `where` names the file in errors."""
    front = _front_matter(lines)
    # One kind of line end: `\r` before a blank `\n` line would read as a single end.
    source = "\n" * front + "".join(line.rstrip("\r\n") + "\n" for line in lines[front:])
    tokens = MarkdownIt("commonmark").disable("inline").parse(f"{source}\nend")
    unclosed = None
    if tokens[-1].type in ("fence", "html_block") and tokens[-1].map:
        unclosed = tokens[-1].map[0]

    code: set[int] = set()
    for token in tokens:
        if token.type in ("fence", "code_block") and token.map:
            code.update(range(*token.map))
    blocks = markers.find_blocks(lines, where, code)
    headings = _headings_outside(blocks, tokens)

    end = len(lines)
    while end > front and end - 1 not in code and FOOT.fullmatch(lines[end - 1]):
        end -= 1
    sections = _attach_blocks(_named_sections(headings, blocks, lines), blocks, headings)
    return Outline(_with_stops(sections, headings, end), end, unclosed)


def _headings_outside(blocks: Sequence[markers.Block], tokens: Sequence[Token]) -> list[_Heading]:
    generated: set[int] = set()
    for block in blocks:
        generated.update(range(block.start, block.stop))
    headings = []
    for token, content in pairwise(tokens):
        is_heading = token.type == "heading_open" and token.level == 0
        if is_heading and token.map and token.map[0] not in generated:
            headings.append(_Heading(range(*token.map), int(token.tag[1]), content.content))
    return headings


def _with_stops(
    sections: Sequence[ReleaseSection], headings: Sequence[_Heading], end: int
) -> list[ReleaseSection]:
    levels = {heading.lines: heading.level for heading in headings}
    limits = [section.start for section in sections[1:]] + [end]
    result = []
    for section, limit in zip(sections, limits, strict=False):
        level = levels[section.heading] if section.heading else 0
        inside = _between(headings, _own_end(section), limit)
        closers = (heading.lines.start for heading in inside if heading.level <= level)
        result.append(replace(section, stop=next(closers, limit)))
    return result


def _named_sections(
    headings: Sequence[_Heading], blocks: Sequence[markers.Block], lines: Sequence[str]
) -> list[ReleaseSection]:
    sections = []
    top = 6
    ours = {block.fields.get("heading") for block in blocks}
    for heading in headings:
        name = release_name(heading.text, is_inner=heading.level > top)
        if name:
            start = _with_anchor(lines, heading.lines.start)
            sections.append(ReleaseSection(name=name, start=start, heading=heading.lines))
            # Our own headings say nothing of the level at which people wrote theirs.
            if markers.checksum(lines[heading.lines.start]) not in ours:
                top = min(top, heading.level)
    return sections


def _attach_blocks(
    sections: list[ReleaseSection], blocks: Sequence[markers.Block], headings: Sequence[_Heading]
) -> list[ReleaseSection]:
    """A block belongs to its release's heading above it, or to what that was renamed to."""
    everything: list[ReleaseSection | markers.Block] = [*sections, *blocks]
    result: list[ReleaseSection] = []
    for item in sorted(everything, key=lambda item: item.start):
        above = result[-1] if result else None
        if isinstance(item, ReleaseSection):
            result.append(item)
        elif above and above.block is None and is_same_release(above.name, item.name):
            result[-1] = replace(above, name=item.name, block=item)
        else:
            floor = _own_end(above) if above else 0
            between = [h.lines for h in _between(headings, floor, item.start) if h.level == 2]
            heading = between[-1] if between and "heading" in item.fields else None
            start = heading.start if heading else item.start
            result.append(ReleaseSection(name=item.name, start=start, heading=heading, block=item))
    return result


def _between(headings: Sequence[_Heading], start: int, stop: int) -> Sequence[_Heading]:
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


def _front_matter(lines: Sequence[str]) -> int:
    """Count its lines. Its closing `---` would make its last line a heading."""
    fence = lines[0].strip() if lines else ""
    if fence not in ("---", "+++"):
        return 0
    closing = (n for n, line in enumerate(lines) if n and line.strip() in (fence, "..."))
    return next(closing, -1) + 1


def _with_anchor(lines: Sequence[str], heading: int) -> int:
    above = heading - 1
    while above > 0 and not lines[above].strip():
        above -= 1
    return above if above >= 0 and ANCHOR.fullmatch(lines[above]) else heading
