"""What belongs to a piece, and the indents and list markers that say so."""

import re
from collections.abc import Iterable, Sequence

from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.review.actions.pieces import Piece
from relnotes.written.document import DEEPEST_HEADING, continuation

_MARKER = re.compile(r"(?:[-*+]|(\d{1,9})([.)]))[ \t]+$")
_TAB = 4


def end_of(pieces: Sequence[Piece], start: int) -> int:
    """Return the place after a piece and all that it takes along: a topic, inner items, code."""
    first = pieces[start]
    if first.kind == "heading":
        return _topic_end(pieces, start)
    end = start + 1
    while end < len(pieces) and _belongs(pieces[end], first):
        end += 1
    return end


def code_end(pieces: Sequence[Piece], start: int) -> int:
    """Return the place after a piece and the code right below it."""
    end = start + 1
    while end < len(pieces) and not pieces[end].is_block:
        if not _belongs(pieces[end], pieces[start]):
            break
        end += 1
    return end


def next_topic(pieces: Sequence[Piece], start: int) -> int:
    """Return the first heading or `<!-- changes -->` from a place on, else the end."""
    while start < len(pieces) and pieces[start].kind not in ("heading", "changes"):
        start += 1
    return start


def text_end(pieces: Sequence[Piece], heading: int) -> int:
    """Return where a topic's own text ends, above any closing tag or link definition."""
    end = next_topic(pieces, heading + 1)
    while end > heading + 1 and pieces[end - 1].kind == "markup" and pieces[end - 1].level == 0:
        end -= 1
    return end


def outermost(pieces: Sequence[Piece], place: int) -> int:
    """Return the outermost item or the table that a piece is in, else its own place."""
    while place > 0 and (pieces[place].depth > 0 or is_body_row(pieces[place])):
        place -= 1
    return place


def is_body_row(piece: Piece) -> bool:
    return piece.kind == "row" and not piece.is_header


def spans(pieces: Sequence[Piece], chosen: Iterable[Piece]) -> list[tuple[int, int]]:
    """Return the start and the end of each chosen piece that is not inside another, in order."""
    wanted = set(chosen)
    found = []
    end = 0
    for place, piece in enumerate(pieces):
        if place >= end and piece in wanted:
            end = end_of(pieces, place)
            found.append((place, end))
    return found


def units(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Split pieces into the outermost ones, each with what it takes along."""
    return [list(pieces[start:end]) for start, end in spans(pieces, pieces)]


def item_near(pieces: Sequence[Piece], place: int, depth: int) -> Piece | None:
    """Return an item of the list that a new item at this place and depth would join."""
    above = place - 1
    while above >= 0 and (pieces[above].depth > depth or pieces[above].kind == "code"):
        above -= 1
    for near in (above, place):
        if 0 <= near < len(pieces) and pieces[near].kind == "item" and pieces[near].depth == depth:
            return pieces[near]
    return None


def marker(item: Piece) -> str:
    """Return an item's bullet or number, with the space after it."""
    found = _MARKER.search(item.prefix)
    return found[0] if found else "- "


def indent_of(item: Piece) -> str:
    """Return what stands before an item's marker."""
    return continuation(item.prefix.removesuffix(marker(item)))


def fit_item(unit: Sequence[Piece], near: Piece | None, parent: Piece | None = None) -> None:
    """Make an item one of the list of `near`, or else the first of a list in `parent`."""
    item = unit[0]
    if near:
        set_prefix(unit, indent_of(near) + marker(near), near.level)
        item.is_loose = near.is_loose
    elif parent:
        set_prefix(unit, continuation(parent.prefix) + marker(item), parent.level + 1)
        item.is_loose = False
    else:
        set_prefix(unit, marker(item), 1)
    item.began_list = False


def set_prefix(unit: Sequence[Piece], prefix: str, level: int) -> None:
    """Give an item another marker or indent. What is inside it follows."""
    item = unit[0]
    if (prefix, level) == (item.prefix, item.level):
        return
    if level > 1 or ">" in prefix:
        take_code_in(unit)
    first = item.lines[0].removeprefix(item.prefix)
    inside = [piece for piece in unit if piece.level > 0]
    reindent(inside, item.prefix, continuation(prefix), level - item.level)
    item.prefix = prefix
    item.lines[0] = prefix + first
    item.follows = None


def take_code_in(unit: Sequence[Piece]) -> None:
    """Indent the code that stands at the margin below an item, where it would end the list."""
    outside = [piece for piece in unit[1:] if piece.level == 0]
    reindent(outside, "", continuation(unit[0].prefix), unit[0].level)


def reindent(pieces: Sequence[Piece], old: str, new: str, levels: int) -> None:
    """Replace the indent `old` of each line by `new`."""
    width = len(old.expandtabs(_TAB))
    for piece in pieces:
        piece.level += levels
        if continuation(old) == new:
            continue
        words = piece.lines[0].removeprefix(piece.prefix)
        piece.lines = [_reindented(line, width, new) for line in piece.lines]
        piece.gap = [new.rstrip() + _outdented(line, width).rstrip() for line in piece.gap]
        if piece.is_block:
            piece.prefix = new + _outdented(piece.prefix.expandtabs(_TAB), width)
            piece.lines[0] = piece.prefix + words


def bring_out(unit: Sequence[Piece]) -> None:
    """Take a paragraph or a table out of the items that it is in."""
    first = unit[0]
    if first.level > 0:
        reindent(unit, first.prefix, "", -first.level)


def set_level(topic: Sequence[Piece], level: int) -> None:
    """Give a heading another level, and those inside its topic too."""
    by = level - topic[0].level
    for piece in topic:
        if piece.kind == "heading" and by:
            piece.level += by
            if piece.level > DEEPEST_HEADING:
                raise UsageError(Message("headings go only six levels deep"))
            piece.prefix = "#" * piece.level + " "
            title = " ".join(line.strip() for line in piece.lines[:-1])
            piece.lines = [piece.prefix + (title or piece.lines[0].lstrip().lstrip("#").lstrip())]


def mend_lists(pieces: Sequence[Piece]) -> None:
    """Mend each item that has a new neighbour, if Markdown would now read it otherwise."""
    last_items: dict[int, Piece] = {}
    above = None
    for place, piece in enumerate(pieces):
        if piece.kind == "item":
            begins = above is None or above.lists < piece.level
            before = None if begins else last_items.get(piece.level)
            if piece.follows is not above or above is None or begins != piece.began_list:
                _mend_item(pieces[place : end_of(pieces, place)], before)
            last_items[piece.level] = piece
        above = piece


def _mend_item(unit: Sequence[Piece], before: Piece | None) -> None:
    item = unit[0]
    number = _MARKER.search(item.prefix)
    if before and indent_of(item).startswith(continuation(before.prefix)):
        fit_item(unit, before)
    elif before is None and not item.began_list and number and number[1]:
        # The first number is where a list starts to count.
        set_prefix(unit, f"{indent_of(item)}1{number[2]} ", item.level)


def _belongs(piece: Piece, first: Piece) -> bool:
    if first.kind == "row":
        return first.is_header and is_body_row(piece)
    if piece.kind == "code" and piece.level == first.depth:
        return True
    return first.kind == "item" and piece.depth > first.depth


def _topic_end(pieces: Sequence[Piece], start: int) -> int:
    for place in range(start + 1, len(pieces)):
        piece = pieces[place]
        if piece.kind == "heading" and piece.level <= pieces[start].level:
            return place
        if piece.kind == "changes":  # Right under a heading, the changes are its content.
            return place + 1 if pieces[place - 1].kind == "heading" else place
    return len(pieces)


def _reindented(line: str, width: int, indent: str) -> str:
    rest = _outdented(line, width)
    return indent + rest if rest else indent.rstrip()


def _outdented(line: str, width: int) -> str:
    column = 0
    for place, character in enumerate(line):
        if column >= width or character not in " \t>":
            return " " * max(column - width, 0) + line[place:]
        column += _TAB - column % _TAB if character == "\t" else 1
    return ""
