"""The actions on the order: move, shift and indent."""

from collections.abc import Sequence

from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.review.actions import nesting, placing
from relnotes.review.actions.fields import Fields
from relnotes.review.actions.files import Files
from relnotes.review.actions.pieces import Piece


def move(files: Files, fields: Fields) -> None:
    pieces = files.notes.pieces
    sides: tuple[placing.Side, ...] = ("before", "after", "into")
    side = next(filter(fields.has, sides), sides[-1])
    anchor = files.notes.row(fields.line(side))
    files.select = files.notes.rows(fields.names("rows"))
    units = placing.take(pieces, files.select)
    if anchor not in pieces:
        raise UsageError(Message("nothing can move into itself", hint="choose another place"))
    placing.put(pieces, units, side, anchor)


def shift(files: Files, fields: Fields) -> None:
    pieces = files.notes.pieces
    is_up = fields.choice("by", (-1, 1)) < 0
    files.select = files.notes.rows(fields.names("rows"))
    chosen = set(files.select)
    spans = nesting.spans(pieces, chosen)
    # In this order, no shift changes the place of one that is still to come.
    for start, end in spans if is_up else reversed(spans):
        place = _place_above(pieces, start) if is_up else _place_below(pieces, start, end)
        if place is None:
            continue
        passed = pieces[place:start] if is_up else pieces[end:place]
        if chosen.isdisjoint(passed):
            _pass(pieces, pieces[start:end], passed, min(place, start), is_up)


def indent(files: Files, fields: Fields) -> None:
    pieces = files.notes.pieces
    by = fields.choice("by", (-1, 1))
    files.select = files.notes.rows(fields.names("rows"))
    for start, end in nesting.spans(pieces, files.select):
        unit = pieces[start:end]
        first = unit[0]
        if first.kind == "heading":
            nesting.set_level(unit, max(first.level + by, 1))
        elif first.kind == "item" and by < 0 and first.level > 1:
            nesting.fit_item(unit, _item_above(pieces, start, first.level - 1))
        elif first.kind == "item" and by > 0 and start and pieces[start - 1].lists >= first.level:
            near = nesting.item_near(pieces, start, first.level)
            parent = None if near else _item_above(pieces, start, first.level)
            nesting.fit_item(unit, near, parent)


def _item_above(pieces: Sequence[Piece], start: int, level: int) -> Piece | None:
    for place in reversed(range(start)):
        if pieces[place].kind == "item" and pieces[place].level <= level:
            return pieces[place]
    return None


def _pass(
    pieces: list[Piece], unit: list[Piece], passed: list[Piece], top: int, is_up: bool
) -> None:
    """Swap a unit with the pieces beside it. Both begin at `top`."""
    first, other = unit[0], passed[0]
    swapped = unit + passed if is_up else passed + unit
    pieces[top : top + len(swapped)] = swapped
    if first.kind != "item":
        return
    if other.kind == "item" and nesting.end_of(passed, 0) == len(passed):
        # They exchange their numbers.
        prefix = nesting.indent_of(first) + nesting.marker(first)
        nesting.set_prefix(unit, nesting.indent_of(other) + nesting.marker(other), first.level)
        nesting.set_prefix(passed, prefix, other.level)
        first.began_list, other.began_list = other.began_list, first.began_list
        return
    start = top if is_up else top + len(passed)
    del pieces[start : start + len(unit)]
    near = nesting.item_near(pieces, start, first.depth)
    if near or first.depth == 0:
        nesting.fit_item(unit, near)
    pieces[start:start] = unit


def _place_above(pieces: Sequence[Piece], start: int) -> int | None:
    """Return where the neighbour above begins. An inner item or a row stays where it is in."""
    first = pieces[start]
    if nesting.is_body_row(first):
        return None if pieces[start - 1].is_header else start - 1
    for place in reversed(range(start)):
        piece = pieces[place]
        if first.kind == "heading":
            if piece.kind == "heading" and piece.level <= first.level:
                is_first_topic = nesting.next_topic(pieces, 0) == place
                return None if is_first_topic and piece.level < first.level else place
        elif piece.depth < first.depth:
            return None
        elif piece.depth == first.depth and _is_neighbour(piece):
            return place
    return None


def _place_below(pieces: Sequence[Piece], start: int, end: int) -> int | None:
    """Return where the neighbour below ends."""
    first = pieces[start]
    if nesting.is_body_row(first):
        return end + 1 if end < len(pieces) and nesting.is_body_row(pieces[end]) else None
    for place in range(end, len(pieces)):
        piece = pieces[place]
        if first.kind == "heading":
            if piece.kind == "heading" and piece.level >= first.level:
                return nesting.end_of(pieces, place)
            if piece.kind in ("heading", "changes"):
                return nesting.next_topic(pieces, place + 1)
        elif piece.depth < first.depth:
            return None
        elif piece.kind in ("heading", "changes"):
            return place + 1
        elif _is_neighbour(piece):
            return nesting.end_of(pieces, place)
    return None


def _is_neighbour(piece: Piece) -> bool:
    return piece.kind not in ("code", "markup") and not nesting.is_body_row(piece)
