"""Markdown as blocks of text that know their lines, so that all other bytes can be kept."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from relnotes.commonmark import block_parser
from relnotes.written import marks

if TYPE_CHECKING:
    from markdown_it.token import Token

Kind = Literal["heading", "item", "paragraph", "row"]
DEEPEST_HEADING = 6
_CELL_BORDER = re.compile(r"((?:^|(?<!\\)\|)[ \t]*|[ \t]+(?=\||$))")


@dataclass(frozen=True, kw_only=True)
class Block:
    """A heading, a paragraph, the first paragraph of a list item, or a table's row."""

    kind: Kind
    start: int
    stop: int
    """Its lines, counted from 0."""
    end: int
    """The line after all that belongs to it. For an item, that is after its inner items."""
    prefix: str
    """What stands before the text on its first line, such as `- `."""
    text: str
    """Inline Markdown, without relnotes' comments."""
    level: int
    """A heading's level; else the number of lists that it is in."""
    topic: tuple[str, ...]
    """The headings above it. A heading's own is the last."""
    is_folded: bool
    """It is in a folded topic, or is the heading of one."""
    has_fold_mark: bool = False
    is_unreviewed: bool = False
    flags: tuple[str, ...] = ()
    warns: bool = False
    """Its breaking changes need no other bullet, and no upgrade note."""


@dataclass(frozen=True, kw_only=True)
class Document:
    lines: Sequence[str]
    body_start: int
    """The first line after the front matter."""
    blocks: Sequence[Block]
    changes_line: int | None
    """Where `<!-- changes -->` stands."""
    definitions: Mapping[str, str]
    """The address of each link definition, by its label in capitals."""
    idle_marks: frozenset[int] = frozenset()
    """The lines that hold only a comment of relnotes', in a place where it does nothing."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @cached_property
    def headings(self) -> Sequence[Block]:
        return [block for block in self.blocks if block.kind == "heading"]

    def headings_between(self, start: int, stop: int) -> Sequence[Block]:
        """Return the headings that begin on these lines."""
        return self.headings[self._first_heading_from(start) : self._first_heading_from(stop)]

    def own_end(self, line: int) -> int:
        """Return the first heading or `<!-- changes -->` after a line, else the end."""
        return self._end(line, DEEPEST_HEADING)

    def topic_end(self, heading: Block) -> int:
        """Return the line after a topic and the topics inside it."""
        return self._end(heading.start, heading.level)

    def _first_heading_from(self, line: int) -> int:
        return bisect_left(self.headings, line, key=lambda heading: heading.start)

    def _end(self, line: int, level: int) -> int:
        end = len(self.lines)
        if self.changes_line is not None and self.changes_line > line:
            end = self.changes_line
        for index in range(self._first_heading_from(line + 1), len(self.headings)):
            if self.headings[index].level <= level:
                return min(self.headings[index].start, end)
        return end


def parse_document(text: str, body_start: int = 0) -> Document:
    """Parse Markdown with `\\n` line ends. The lines before `body_start` are passed over."""
    lines = text.split("\n")
    body = "\n" * body_start + "\n".join(lines[body_start:])
    found: dict[str, dict[str, dict[str, str]]] = {}
    reader = _BlockReader(lines)
    reader.read(block_parser().parse(body, found))
    definitions = {label: link["href"] for label, link in found.get("references", {}).items()}
    return Document(
        lines=lines,
        body_start=body_start,
        blocks=reader.blocks,
        changes_line=reader.changes_line,
        definitions=definitions,
        idle_marks=frozenset(reader.idle_marks),
    )


def continuation(prefix: str) -> str:
    """Return what stands before the later lines of a block with this prefix."""
    return re.sub(r"[^>\t]", " ", prefix)


def block_lines(prefix: str, text: str) -> list[str]:
    """Return the lines of a block with this prefix and text."""
    first, *others = text.split("\n")
    return [prefix + first, *(continuation(prefix) + line.lstrip() for line in others)]


def cells(row: str) -> list[str]:
    """Split a table's row. Every other piece is a border."""
    return _CELL_BORDER.split(row)


def as_unreviewed(kind: Kind, text: str, flags: Sequence[str]) -> str:
    """Mark a block's text as a model's. After a row's last border, the mark would add a cell."""
    if kind == "row" and text.endswith(" |"):
        return f"{marks.mark_unreviewed(text.removesuffix(' |'), flags)} |"
    return marks.mark_unreviewed(text, flags)


class _BlockReader:
    def __init__(self, lines: Sequence[str]) -> None:
        self.blocks: list[Block] = []
        self.changes_line: int | None = None
        self.idle_marks: set[int] = set()
        self._lines = lines
        self._headings: list[Block] = []
        self._depth = 0

    def read(self, tokens: Sequence["Token"]) -> None:
        for index, token in enumerate(tokens):
            if token.type in ("list_item_open", "list_item_close"):
                self._depth += token.nesting
            if token.map is None:
                continue
            start, stop = token.map
            if token.type == "heading_open" and token.level == 0:
                self._add_heading(token, tokens[index + 1].content, start, stop)
            elif token.type in ("paragraph_open", "heading_open"):
                item = tokens[index - 1]
                end = item.map[1] if item.type == "list_item_open" and item.map else None
                self._add_paragraph(tokens[index + 1], end)
            elif token.type == "tr_open":
                row = self._lines[start].lstrip(" \t>")
                self._add("row", row.rstrip(), self._lines[start].removesuffix(row), start, stop)
            elif token.type == "html_block":
                self._add_mark(token.content, start, stop)

    def _add_mark(self, html: str, start: int, stop: int) -> None:
        if self.changes_line is None and marks.is_changes_line(html):
            self.changes_line = start
            start += 1
        if not marks.without_marks(html).strip():
            self.idle_marks.update(range(start, stop))

    def _add_heading(self, token: "Token", content: str, start: int, stop: int) -> None:
        level = int(token.tag[1])
        content, has_mark = marks.split_fold(content)
        title, is_unreviewed, flags = marks.split_unreviewed(content)
        title = " ".join(title.split())
        while self._headings and self._headings[-1].level >= level:
            self._headings.pop()
        heading = Block(
            kind="heading",
            start=start,
            stop=stop,
            end=stop,
            prefix="#" * level + " ",
            text=title,
            level=level,
            topic=(*self._topic, title),
            is_folded=has_mark or self._is_folded,
            has_fold_mark=has_mark,
            is_unreviewed=is_unreviewed,
            flags=flags,
        )
        self._headings.append(heading)
        self.blocks.append(heading)

    def _add_paragraph(self, inline: "Token", item_end: int | None) -> None:
        start, stop = inline.map or (0, 0)
        line = self._lines[start]
        first_words = inline.content.partition("\n")[0].strip()
        prefix = line[: max(line.rfind(first_words), 0)]
        kind: Kind = "paragraph" if item_end is None else "item"
        self._add(kind, inline.content, prefix, start, stop, item_end)

    def _add(
        self, kind: Kind, content: str, prefix: str, start: int, stop: int, end: int | None = None
    ) -> None:
        end = end or stop
        while end > stop and not self._lines[end - 1].strip():
            end -= 1
        content, warns = marks.split_warns(content)
        text, is_unreviewed, flags = marks.split_unreviewed(content)
        block = Block(
            kind=kind,
            start=start,
            stop=stop,
            end=end,
            prefix=prefix,
            text=text,
            level=self._depth,
            topic=self._topic,
            is_folded=self._is_folded,
            is_unreviewed=is_unreviewed,
            flags=flags,
            warns=warns,
        )
        self.blocks.append(block)

    @property
    def _topic(self) -> tuple[str, ...]:
        return self._headings[-1].topic if self._headings else ()

    @property
    def _is_folded(self) -> bool:
        return bool(self._headings) and self._headings[-1].is_folded
