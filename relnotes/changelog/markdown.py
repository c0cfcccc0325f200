"""Where a changelog's releases are, by a real Markdown parser: a regex is fooled by a fence."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from relnotes.changelog import markers
from relnotes.changelog.headings import is_same_release, release_name

# What belongs to the heading under it, and what closes a file.
_ANCHOR = re.compile(r"\s*<a (?:name|id)=[^>]*>(?:</a>)?\s*")
_FOOT = re.compile(r"\s*|\s{0,3}\[[^\]]+\]:\s.*\s*|\s*<!--(?!\s*relnotes:).*-->\s*")


@dataclass(kw_only=True)
class Part:
    """One release's place in the file. It has a heading, a generated block, or both."""

    name: str
    start: int
    stop: int = 0
    """The next release, or the next heading that is not below its own."""
    heading: range | None = None
    block: markers.Block | None = None


class Outline(NamedTuple):
    parts: list[Part]
    end: int
    """Where the last part stops: before the link definitions that close the file."""
    unclosed: int | None
    """The line of a code fence or of HTML that swallows the rest of the file."""


class _Heading(NamedTuple):
    lines: range
    level: int
    text: str


def read_outline(lines: Sequence[str], where: str) -> Outline:
    front = _front_matter(lines)
    # One kind of line end: `\r` before a blank `\n` line would read as a single end.
    source = "".join(["\n" * front, *(line.rstrip("\r\n") + "\n" for line in lines[front:])])
    tokens = MarkdownIt("commonmark").disable("inline").parse(f"{source}\nend")
    unclosed = tokens[-1].map if tokens[-1].type in ("fence", "html_block") else None
    code = {n for t in tokens if t.type in ("fence", "code_block") and t.map for n in range(*t.map)}
    blocks = markers.find_blocks(lines, where, code)
    generated = {number for block in blocks for number in range(block.start, block.stop)}
    headings = [
        _Heading(range(*token.map), int(token.tag[1]), content.content)
        for token, content in pairwise(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
        if token.map[0] not in generated
    ]
    end = len(lines)
    while end > front and end - 1 not in code and _FOOT.fullmatch(lines[end - 1]):
        end -= 1

    parts = _attach(_named_parts(headings, blocks, lines), blocks, headings)
    levels = {heading.lines: heading.level for heading in headings}
    for part, limit in zip(parts, [*(part.start for part in parts[1:]), end], strict=False):
        level = levels[part.heading] if part.heading else 0
        closers = (
            h.lines.start for h in _between(headings, _below(part), limit) if h.level <= level
        )
        part.stop = next(closers, limit)
    return Outline(parts, end, unclosed[0] if unclosed else None)


def _named_parts(
    headings: Sequence[_Heading], blocks: Sequence[markers.Block], lines: Sequence[str]
) -> list[Part]:
    parts, top = [], 6
    ours = {block.fields.get("heading") for block in blocks}
    for heading in headings:
        if name := release_name(heading.text, is_inner=heading.level > top):
            start = _with_anchor(lines, heading.lines.start)
            parts.append(Part(name=name, start=start, heading=heading.lines))
            # Our own headings say nothing of the level at which people wrote theirs.
            if markers.checksum(lines[heading.lines.start]) not in ours:
                top = min(top, heading.level)
    return parts


def _attach(
    parts: list[Part], blocks: Sequence[markers.Block], headings: Sequence[_Heading]
) -> list[Part]:
    """A block belongs to its release's heading above it, or to what that was renamed to."""
    everything: list[Part | markers.Block] = [*parts, *blocks]
    result: list[Part] = []
    for item in sorted(everything, key=lambda item: item.start):
        above = result[-1] if result else None
        if isinstance(item, Part):
            result.append(item)
        elif above and above.block is None and is_same_release(above.name, item.name):
            above.name, above.block = item.name, item
        else:
            floor = _below(above) if above else 0
            between = [h.lines for h in _between(headings, floor, item.start) if h.level == 2]
            heading = between[-1] if between and "heading" in item.fields else None
            start = heading.start if heading else item.start
            result.append(Part(name=item.name, start=start, heading=heading, block=item))
    return result


def _between(headings: Sequence[_Heading], start: int, stop: int) -> Sequence[_Heading]:
    first, last = (bisect_left(headings, n, key=lambda h: h.lines.start) for n in (start, stop))
    return headings[first:last]


def _below(part: Part) -> int:
    return part.block.stop if part.block else part.heading.stop if part.heading else part.start


def _front_matter(lines: Sequence[str]) -> int:
    """How many lines it has. Its closing `---` would make its last line a heading."""
    fence = lines[0].strip() if lines else ""
    if fence not in ("---", "+++"):
        return 0
    closing = (n for n, line in enumerate(lines) if n and line.strip() in (fence, "..."))
    return next(closing, -1) + 1


def _with_anchor(lines: Sequence[str], heading: int) -> int:
    above = heading - 1
    while above > 0 and not lines[above].strip():
        above -= 1
    return above if above >= 0 and _ANCHOR.fullmatch(lines[above]) else heading
