"""A document as a flat list of pieces, and the list as text again.

A piece keeps its lines until an action changes it, and the blank lines above it for as long as
it follows the same piece.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from relnotes.written.document import Block, Document, Kind

_FENCE = re.compile(r"[ \t>]*(`{3,}(?!.*`)|~{3,})")
_QUOTES = re.compile(r"(?:[ \t]*>)*")


@dataclass(eq=False, slots=True, kw_only=True)
class Piece:
    """A block, or lines between blocks. Its fields mean what those of `Block` do."""

    kind: Kind | Literal["code", "markup", "changes"]
    level: int
    lines: list[str]
    prefix: str = ""
    text: str = ""
    is_unreviewed: bool = False
    flags: tuple[str, ...] = ()
    warns: bool = False
    has_fold_mark: bool = False
    is_header: bool = False
    """It is a table's first row. The rule below it is its second line."""
    is_loose: bool = False
    """It is an item of a list that has blank lines between its items."""
    began_list: bool = False
    gap: Sequence[str] = ()
    follows: "Piece | None" = field(default=None, repr=False)
    """The blank lines and the piece that stood above it in the file."""

    @property
    def is_block(self) -> bool:
        return self.kind not in ("code", "markup", "changes")

    @property
    def lists(self) -> int:
        """How many lists it is in."""
        return 0 if self.kind == "heading" else self.level

    @property
    def depth(self) -> int:
        """How many items it is inside."""
        return self.level - 1 if self.kind == "item" else self.lists


def read_pieces(document: Document) -> tuple[list[Piece], list[str]]:
    """Return the body's pieces, and the blank lines after the last."""
    reader = _Reader(document)
    for block in document.blocks:
        reader.add_block(block)
    reader.add_lines_up_to(len(document.lines))
    return reader.pieces, list(document.lines[reader.done :])


def write_pieces(pieces: Sequence[Piece], top_gap: Sequence[str]) -> list[str]:
    """Return the pieces' lines, with the blank lines that each needs above it."""
    lines: list[str] = []
    above = None
    for piece in pieces:
        if above is None:
            lines += top_gap
        elif piece.follows is above:
            lines += piece.gap
        else:
            lines += _gap_between(above, piece)
        lines += piece.lines
        above = piece
    return lines


def _gap_between(above: Piece, piece: Piece) -> list[str]:
    if piece.kind == "row" and not piece.is_header:
        return []
    is_in_list = above.lists > 0 and piece.lists > 0
    is_tight = piece.kind == "item" and not piece.is_loose
    quotes = _quotes(piece)
    if quotes != _quotes(above):
        return [""]
    if is_in_list and is_tight and above.kind not in ("markup", "row"):
        return []
    was_one_quote = any(">" in line for line in (*piece.gap, *above.gap))
    return [quotes if is_in_list or was_one_quote else ""]


def _quotes(piece: Piece) -> str:
    found = _QUOTES.match(piece.lines[0])
    return found[0] if found else ""


def _is_blank(line: str) -> bool:
    return not line.strip(" \t>")


class _Reader:
    def __init__(self, document: Document) -> None:
        self.pieces: list[Piece] = []
        self.done = document.body_start
        self._document = document
        self._lines = document.lines
        self._item_ends: dict[int, int] = {}
        self._last_items: dict[int, Piece] = {}

    def add_block(self, block: Block) -> None:
        if block.start > self.done:
            self.add_lines_up_to(block.start)
        piece = Piece(
            kind=block.kind,
            level=block.level,
            lines=list(self._lines[block.start : block.stop]),
            prefix=block.prefix,
            text=block.text,
            is_unreviewed=block.is_unreviewed,
            flags=block.flags,
            warns=block.warns,
            has_fold_mark=block.has_fold_mark,
        )
        self._add(piece, block.start)
        above = piece.follows
        if block.kind == "item":
            self._item_ends[block.level] = block.end
            self._join_list(piece)
        elif block.kind == "row" and (piece.gap or above is None or above.kind != "row"):
            piece.is_header = True
            piece.lines.append(self._lines[self.done])
            self.done += 1

    def add_lines_up_to(self, stop: int) -> None:
        start = self.done
        while start < stop:
            line = self._lines[start]
            if _is_blank(line):
                start += 1
                continue
            level = max((n for n, end in self._item_ends.items() if start < end), default=0)
            piece = Piece(kind="markup", level=level, lines=[])
            fence = _FENCE.match(line)
            end = self._fence_end(fence[1], start, stop) if fence else self._run_end(start, stop)
            if start == self._document.changes_line:
                piece.kind = "changes"
                end = start + 1
            elif fence or (level == 0 and line.startswith(("    ", "\t"))):
                piece.kind = "code"
            piece.lines = list(self._lines[start:end])
            self._add(piece, start)
            start = end

    def _add(self, piece: Piece, start: int) -> None:
        piece.gap = self._lines[self.done : start]
        piece.follows = self.pieces[-1] if self.pieces else None
        self.pieces.append(piece)
        self.done = start + len(piece.lines)

    def _join_list(self, item: Piece) -> None:
        before = self._last_items.get(item.level)
        self._last_items[item.level] = item
        if before is None or item.follows is None or item.follows.lists < item.level:
            item.began_list = True
            return
        item.is_loose = bool(item.gap)
        if before.began_list:
            before.is_loose = item.is_loose

    def _fence_end(self, fence: str, start: int, stop: int) -> int:
        for number in range(start + 1, stop):
            line = self._lines[number].strip(" \t>")
            if line.startswith(fence) and not line.strip(fence[0]):
                return number + 1
        while _is_blank(self._lines[stop - 1]):
            stop -= 1
        return stop

    def _run_end(self, start: int, stop: int) -> int:
        for number in range(start + 1, stop):
            if _is_blank(self._lines[number]) or number == self._document.changes_line:
                return number
        return stop
