"""Putting pieces into the document, and taking them out."""

from collections.abc import Iterable, Sequence
from typing import Literal

from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.review.actions import nesting, typed
from relnotes.review.actions.pieces import Piece
from relnotes.written.document import continuation

Side = Literal["before", "after", "into"]
Unit = Sequence[Piece]
"""A block with all that it takes along."""


def take(pieces: list[Piece], chosen: Iterable[Piece]) -> list[Unit]:
    """Take the chosen pieces out, each with what it takes along."""
    taken: list[Unit] = [pieces[start:end] for start, end in nesting.spans(pieces, chosen)]
    gone = {piece for unit in taken for piece in unit}
    pieces[:] = [piece for piece in pieces if piece not in gone]
    return taken


def remove(pieces: list[Piece], chosen: Iterable[Piece]) -> None:
    """Remove blocks with their code. What else is inside an item takes its place."""
    wanted = set(chosen)
    for place in reversed(range(len(pieces))):
        piece = pieces[place]
        if piece not in wanted:
            continue
        if piece.kind == "heading":
            del pieces[place]
            continue
        code_end = nesting.code_end(pieces, place)
        inner = pieces[code_end : nesting.end_of(pieces, place)]
        if piece.is_header and inner:
            raise UsageError(
                Message("a table needs its first row", hint="select all its rows to delete it")
            )
        for unit in nesting.units(inner):
            if unit[0].kind == "item":
                nesting.fit_item(unit, piece)
            elif unit[0].level > 0:
                nesting.reindent(unit, piece.prefix, nesting.indent_of(piece), -1)
            unit[0].follows = None
        del pieces[place:code_end]


def put(pieces: list[Piece], units: Sequence[Unit], side: Side, anchor: Piece | None) -> None:
    """Put units beside a block or at the end of a topic. Without an anchor they go at the top."""
    rows = [unit[0] for unit in units if nesting.is_body_row(unit[0])]
    topics = [unit for unit in units if unit[0].kind == "heading"]
    texts = [u for u in units if u[0].kind != "heading" and not nesting.is_body_row(u[0])]
    if side == "into" and anchor and anchor.kind != "heading":
        raise UsageError(Message("that is no topic", hint="choose a heading"))
    if rows:
        _put_rows(pieces, rows, side, anchor)
    if topics:
        _put_topics(pieces, topics, side, anchor)
    if texts:
        only_items = all(unit[0].kind == "item" for unit in texts)
        place, depth = _text_place(pieces, side, anchor, only_items)
        near = anchor if only_items and anchor and anchor.kind == "item" else None
        put_at(pieces, texts, place, near or nesting.item_near(pieces, place, depth))


def put_at(pieces: list[Piece], units: Sequence[Unit], place: int, near: Piece | None) -> None:
    """Insert items, paragraphs and tables. The items join the list of `near`."""
    for unit in units:
        if unit[0].kind == "item":
            nesting.fit_item(unit, near)
            near = near or unit[0]
        else:
            nesting.bring_out(unit)
        unit[0].follows = None
    pieces[place:place] = [piece for unit in units for piece in unit]


def put_inside(pieces: list[Piece], units: Sequence[Unit], owner: Piece) -> None:
    """Add what stood inside other items to the end of an item, or below a paragraph."""
    start = pieces.index(owner)
    end = nesting.end_of(pieces, start)
    is_item = owner.kind == "item"
    if is_item and units:
        nesting.take_code_in(pieces[start:end])
    near = nesting.item_near(pieces, end, owner.level)
    for unit in units:
        first = unit[0]
        if first.kind == "item":
            nesting.fit_item(unit, near, owner)
            near = near or first
        else:
            line = first.lines[0]
            indent = line.removesuffix(line.lstrip(" \t>")) if first.level else ""
            nesting.reindent(unit, indent, continuation(owner.prefix), owner.level - first.level)
        first.follows = None
    pieces[end:end] = [piece for unit in units for piece in unit]


def _text_place(
    pieces: Sequence[Piece], side: Side, anchor: Piece | None, only_items: bool
) -> tuple[int, int]:
    """Return the place and the depth for text. Only an item can stand beside an inner item."""
    if anchor is None:
        return 0, 0
    place = pieces.index(anchor)
    if anchor.kind == "heading" and side != "before":
        end = nesting.text_end(pieces, place)
        place += 1
        while place < end and (side == "into" or pieces[place].kind == "code"):
            place += 1
        return place, 0
    if not (only_items and anchor.kind == "item"):
        place = nesting.outermost(pieces, place)
    depth = pieces[place].depth
    if side == "before" and pieces[place] is anchor:
        return place, depth
    return nesting.end_of(pieces, place), depth


def _put_topics(
    pieces: list[Piece], topics: Sequence[Unit], side: Side, anchor: Piece | None
) -> None:
    if anchor and anchor.kind != "heading":  # A topic amid text would take the rest of it.
        above = [piece for piece in pieces[: pieces.index(anchor)] if piece.kind == "heading"]
        anchor = above[-1] if above else None
        side = "after"
    if anchor is None:
        place = nesting.next_topic(pieces, 0)
        level = top_level(pieces)
    else:
        place = pieces.index(anchor)
        place = place if side == "before" else nesting.end_of(pieces, place)
        level = anchor.level + 1 if side == "into" else anchor.level
    for topic in topics:
        nesting.set_level(topic, level)
    pieces[place:place] = [piece for topic in topics for piece in topic]


def _put_rows(pieces: list[Piece], rows: Sequence[Piece], side: Side, anchor: Piece | None) -> None:
    if anchor is None or anchor.kind != "row":
        raise UsageError(Message("a table's row can stand only in a table"))
    place = pieces.index(anchor)
    header = next(piece for piece in reversed(pieces[: place + 1]) if piece.is_header)
    for row in rows:
        if len(typed.row_cells(row.text)) > len(typed.row_cells(header.text)):
            raise UsageError(Message("that table has too few columns for this row"))
        row.lines = [anchor.prefix + row.lines[0].removeprefix(row.prefix)]
        row.prefix = anchor.prefix
        row.level = anchor.level
    if side == "after" or anchor.is_header:
        place += 1
    pieces[place:place] = rows


def top_level(pieces: Iterable[Piece]) -> int:
    """Return the level of the outermost headings."""
    return min((piece.level for piece in pieces if piece.kind == "heading"), default=1)
