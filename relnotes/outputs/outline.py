"""Where a changelog's releases are, by a real Markdown parser: a regex is fooled by a fence."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt

from relnotes.outputs import marked
from relnotes.versions import Version, parse_version

UNRELEASED = "Unreleased"

_LINK_TARGET = re.compile(r"\]\([^)]*\)|<[^>]*>|\\")
_WORD = re.compile(r"[A-Za-z0-9@][A-Za-z0-9@/._+-]*")
_DATE = re.compile(r"\d{4}[-.]\d\d?[-.]\d\d?|\d\d?\.\d\d?\.\d{4}")
_UNRELEASED = re.compile(r"unreleased|未发布|upcoming|next release", re.IGNORECASE)
_INTRODUCES = {"version", "release", "hotfix", "in"}
# What belongs to the heading under it, and what closes a file.
_ANCHOR = re.compile(r"\s*<a (?:name|id)=[^>]*>(?:</a>)?\s*")
_FOOT = re.compile(r"\s*|\s{0,3}\[[^\]]+\]:\s.*\s*|\s*<!--(?!\s*relnotes:).*-->\s*")


@dataclass(frozen=True, kw_only=True)
class Part:
    """One release's place in the file. It has a heading, a generated block, or both."""

    version: Version | None
    """None for what is unreleased, and for a name that is no version."""
    name: str
    start: int
    heading: range | None = None
    block: marked.Block | None = None


@dataclass(frozen=True)
class Outline:
    parts: list[Part]
    end: int
    """Where the last part stops: before the link definitions that close the file."""


def read_outline(lines: Sequence[str], where: str) -> Outline:
    front = _front_matter(lines)
    source = "".join(["\n" * front, *map(_simplified, lines[front:])])
    tokens = MarkdownIt("commonmark").disable("inline").parse(source)
    code = {n for t in tokens if t.type in ("fence", "code_block") and t.map for n in range(*t.map)}
    blocks = marked.find_blocks(lines, where, code)
    generated = {number for block in blocks for number in range(block.start, block.stop)}

    parts: list[Part] = []
    top = 6
    for token, content in zip(tokens, tokens[1:], strict=False):  # noqa: RUF007
        if token.type == "heading_open" and token.level == 0 and token.map:
            level = int(token.tag[1])
            name = _release_name(content.content, is_inner=bool(parts) and level > top)
            if name and token.map[0] not in generated:
                top = min(top, level)
                start = _with_anchor(lines, token.map[0])
                heading = range(*token.map)
                parts.append(
                    Part(version=parse_version(name), name=name, start=start, heading=heading)
                )

    end = len(lines)
    while end > front and end - 1 not in code and _FOOT.fullmatch(lines[end - 1]):
        end -= 1
    return Outline(_attach(parts, blocks), end)


def is_same_release(part: Part, name: str) -> bool:
    version = parse_version(name)
    if part.version is None or version is None:
        return part.name == name
    return is_comparable(part.version, version) and part.version.order == version.order


def is_comparable(heading: Version, version: Version) -> bool:
    """A heading often drops the tag's prefix."""
    return heading.family in ("", version.family)


def _attach(parts: list[Part], blocks: list[marked.Block]) -> list[Part]:
    """A block belongs to the heading above it, if that is its release's."""
    result: list[Part] = []
    for item in sorted([*parts, *blocks], key=lambda item: item.start):  # type: ignore[attr-defined]
        if isinstance(item, Part):
            result.append(item)
            continue
        assert isinstance(item, marked.Block)
        own = Part(version=parse_version(item.name), name=item.name, start=item.start, block=item)
        if result and result[-1].block is None and is_same_release(result[-1], item.name):
            above = result.pop()
            own = replace(own, start=above.start, heading=above.heading)
        result.append(own)
    return result


def _release_name(heading: str, *, is_inner: bool) -> str | None:
    """The version in `[1.0.0] - 2023-11-14` or `Version 1.0`, but not in `Drop Python 3.8`."""
    text = _LINK_TARGET.sub(" ", unicodedata.normalize("NFKC", heading))
    words = [word.rstrip("._-") for word in _WORD.findall(text)]
    versions = [word for word in words if parse_version(word)]
    name = next((word for word in versions if not _DATE.fullmatch(word)), None)
    name = name or next(iter(versions), None)
    if name is None or _UNRELEASED.match(text.lstrip("[【 ")):
        return UNRELEASED if _UNRELEASED.search(text) and not is_inner else None
    before = [word for word in words[: words.index(name)] if not _DATE.fullmatch(word)]
    is_full = name.count(".") > 1 or not name[0].isdigit()
    if is_inner:  # Some tools put patch releases a level down.
        return name if is_full and not before else None
    is_introduced = bool(before) and before[-1].lower() in _INTRODUCES
    is_alone = not any(word.isalpha() for word in words[words.index(name) + 1 :])
    return (
        name
        if not before or is_introduced or (len(before) == 1 and (is_full or is_alone))
        else None
    )


def _front_matter(lines: Sequence[str]) -> int:
    """How many lines it has. Its closing `---` would make its last line a heading."""
    fence = lines[0].strip() if lines else ""
    if fence not in ("---", "+++"):
        return 0
    closing = (n for n, line in enumerate(lines) if n and line.strip() in (fence, "..."))
    return next(closing, -1) + 1


def _simplified(line: str) -> str:
    """The line with one kind of end. `\\r` before a blank `\\n` line would read as one end."""
    return line.rstrip("\r\n") + "\n"


def _with_anchor(lines: Sequence[str], heading: int) -> int:
    above = heading - 1
    while above > 0 and not lines[above].strip():
        above -= 1
    return above if above >= 0 and _ANCHOR.fullmatch(lines[above]) else heading
