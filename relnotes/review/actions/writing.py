"""The actions on the words: reword, insert, delete, merge, fold and rest."""

import re
from collections.abc import Sequence
from typing import get_args

from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.model import Rest
from relnotes.review.actions import nesting, placing, typed
from relnotes.review.actions.fields import Fields
from relnotes.review.actions.files import Files
from relnotes.review.actions.notes import Notes
from relnotes.review.actions.pieces import Piece
from relnotes.review.actions.wording import joined
from relnotes.text import one_line
from relnotes.written.document import DEEPEST_HEADING, Kind

_DEFINITION = re.compile(r" {0,3}\[[^\]]+\]:")


def reword(files: Files, fields: Fields) -> None:
    wording = files.notes.wording
    piece = files.notes.row(fields.line("row"))
    # A line end is kept only where the text is wrapped already.
    words = fields.text("text") if "\n" in piece.text else fields.line("text")
    words = typed.without_comments(words, piece.text)
    if piece.kind == "row":
        text = typed.as_row(words, piece.text)
        text = wording.cited(text, wording.entries(piece.text), is_row=True)
    else:
        text = words and wording.reworded(piece.text, words)
    files.select = [piece]
    if piece.is_unreviewed or text != piece.text:
        piece.is_unreviewed = False
        files.write(piece, text)


def insert(files: Files, fields: Fields) -> None:
    notes = files.notes
    kind: Kind = fields.choice("kind", get_args(Kind))
    anchor = notes.row(fields.line("after")) if fields.has("after") else None
    text = typed.without_comments(fields.line("text"))
    if kind == "row" and anchor:
        text = typed.as_row(text, anchor.text)
    entries = files.entries(fields.names("cites"))
    text = notes.wording.cited(text, entries, is_row=kind == "row")
    if kind == "heading":
        piece = _insert_heading(notes, text, anchor, fields)
    else:
        piece = new_block(notes, kind, text)
        placing.put(notes.pieces, [[piece]], "after", anchor)
    files.select = [piece]


def delete(files: Files, fields: Fields) -> None:
    pieces = files.notes.pieces
    chosen = set(files.notes.rows(fields.names("rows")))
    first = next((place for place, piece in enumerate(pieces) if piece in chosen), 0)
    if fields.flag("with_content"):
        for start, end in reversed(nesting.spans(pieces, chosen)):
            pieces[start:end] = filter(_serves_others, pieces[start:end])
    else:
        placing.remove(pieces, chosen)
    nearest_first = [*pieces[first:], *reversed(pieces[:first])]
    files.select = [piece for piece in nearest_first if piece.is_block][:1]


def merge(files: Files, fields: Fields) -> None:
    notes = files.notes
    rows = notes.rows(fields.names("rows"))
    kinds = {piece.kind for piece in rows}
    if len(rows) < 2 or not (kinds <= {"item", "paragraph"} or kinds == {"heading"}):
        raise UsageError(
            Message("these cannot be merged", hint="select two or more bullets, or topics")
        )
    first, *others = rows
    texts = [piece.text for piece in rows]
    words = joined(" ".join(notes.wording.words(text).split()) for text in texts)
    is_reworded = fields.has("text") and fields.line("text") not in ("", one_line(words))
    if is_reworded:
        words = typed.without_comments(fields.line("text"), words)
    first.is_unreviewed = not is_reworded and any(piece.is_unreviewed for piece in rows)
    first.flags = tuple(dict.fromkeys(flag for piece in rows for flag in piece.flags))
    first.warns = all(piece.warns for piece in rows)
    files.write(first, notes.wording.merged(texts, words), replaces=others)
    if first.kind == "heading":
        _merge_topics(notes.pieces, first, others)
    else:
        _merge_contents(notes.pieces, first, others)
    files.select = [first]


def fold(files: Files, fields: Fields) -> None:
    folded = fields.choice("folded", (True, False))
    files.select = files.notes.rows(fields.names("rows"))
    for piece in files.select:
        if piece.kind != "heading":
            raise UsageError(Message("that is no topic", hint="choose a heading"))
        if piece.has_fold_mark != folded:
            piece.has_fold_mark = folded
            files.notes.write(piece, piece.text)


def rest(files: Files, fields: Fields) -> None:
    files.notes.rest = fields.choice("value", get_args(Rest))


def new_block(notes: Notes, kind: Kind, text: str, level: int = 1) -> Piece:
    """Return a block that is not in the document yet. `level` is for a heading."""
    piece = Piece(kind=kind, level=0, lines=[])
    if kind == "heading":
        piece.level = level
        piece.prefix = "#" * level + " "
    elif kind == "item":
        piece.level = 1
        piece.prefix = "- "
    notes.write(piece, text)
    return piece


def _insert_heading(notes: Notes, text: str, anchor: Piece | None, fields: Fields) -> Piece:
    """After text, a heading takes the text below it. After a heading, it takes none."""
    pieces = notes.pieces
    level = placing.top_level(pieces)
    if fields.has("level"):
        level = fields.choice("level", range(1, DEEPEST_HEADING + 1))
    if anchor is None:
        place = nesting.next_topic(pieces, 0)
    elif anchor.kind != "heading":
        place = nesting.end_of(pieces, nesting.outermost(pieces, pieces.index(anchor)))
    elif level > anchor.level:
        place = nesting.next_topic(pieces, pieces.index(anchor) + 1)
    else:
        place = nesting.end_of(pieces, pieces.index(anchor))
    pieces.insert(place, new_block(notes, "heading", text, level))
    return pieces[place]


def _serves_others(piece: Piece) -> bool:
    if piece.kind == "markup":
        return bool(_DEFINITION.match(piece.lines[0]))
    return piece.kind == "changes"


def _merge_contents(pieces: list[Piece], first: Piece, others: Sequence[Piece]) -> None:
    """Remove the merged blocks, and give their code and inner items to the first."""
    merged = set(others)
    contents: list[list[placing.Unit]] = []
    around_first = []
    for start in reversed(range(len(pieces))):
        if pieces[start] in merged:
            end = nesting.end_of(pieces, start)
            if first in pieces[start:end]:
                around_first.append(pieces[start])
                end = nesting.code_end(pieces, start)
            contents.append([*nesting.units(pieces[start + 1 : end])])
            del pieces[start + 1 : end]
            if pieces[start] not in around_first:
                del pieces[start]
    placing.remove(pieces, around_first)
    placing.put_inside(pieces, [unit for units in reversed(contents) for unit in units], first)


def _merge_topics(pieces: list[Piece], first: Piece, others: Sequence[Piece]) -> None:
    merged = set(others)
    contents: list[list[placing.Unit]] = []
    for start in reversed(range(len(pieces))):
        if pieces[start] in merged:
            end = nesting.end_of(pieces, start)
            if first in pieces[start:end]:
                end = nesting.next_topic(pieces, start + 1)
            contents.append([*nesting.units(pieces[start + 1 : end])])
            del pieces[start:end]
    placing.put(pieces, [unit for units in reversed(contents) for unit in units], "into", first)
