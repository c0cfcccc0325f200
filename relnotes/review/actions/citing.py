"""The actions on which bullet speaks for a change: cite, uncite and split."""

from collections.abc import Collection, Sequence

from relnotes.change_keys import change_key
from relnotes.drafting.by_title import title_as_markdown, title_in
from relnotes.model import Entry
from relnotes.review.actions import nesting, placing, typed
from relnotes.review.actions.fields import Fields
from relnotes.review.actions.files import Files
from relnotes.review.actions.pieces import Piece
from relnotes.review.actions.wording import joined
from relnotes.review.actions.writing import new_block


def cite(files: Files, fields: Fields) -> None:
    """With `move`, the changes leave the blocks in `rows`, or without those, all others."""
    notes = files.notes
    keys = fields.names("changes")
    entries = files.entries(keys)
    target = notes.row(fields.line("row" if fields.has("row") else "into"))
    sources = set(notes.rows(fields.names("rows")))
    own = [target]
    if fields.has("row"):
        text = notes.wording.cited(target.text, entries, is_row=target.kind == "row")
        if text != target.text:
            files.write(target, text)
        files.select = [target]
    else:
        start = notes.pieces.index(target)
        own = notes.pieces[start : nesting.next_topic(notes.pieces, start + 1)]
        there = {key for piece in own for key in notes.wording.keys(piece.text)}
        files.select = by_title(files, [e for e in entries if change_key(e) not in there])
        placing.put(notes.pieces, [[piece] for piece in files.select], "into", target)
    notes.cover(entries)
    if fields.flag("move"):
        leaving = notes.citing(keys)
        if sources:
            leaving = [piece for piece in leaving if piece in sources]
        staying = {*own, *files.select}
        take_off(files, [piece for piece in leaving if piece not in staying], keys)


def uncite(files: Files, fields: Fields) -> None:
    piece = files.notes.row(fields.line("row"))
    # A PR that the release lacks has no key, and is named as the text names it.
    keys = {key.lstrip("#!") for key in fields.names("changes")}
    files.notes.cover(files.notes.wording.entries(piece.text))
    placing.remove(files.notes.pieces, drop_citations(files, [piece], keys))
    files.select = [piece]


def split(files: Files, fields: Fields) -> None:
    notes = files.notes
    piece = notes.row(fields.line("row"))
    keys = fields.names("changes")
    entries = files.entries(keys)
    if fields.flag("together") and entries:
        words = joined(_title(files, entry) for entry in entries)
        files.select = [new_block(notes, "item", notes.wording.cited(words, entries))]
    else:
        files.select = by_title(files, entries)
    placing.put(notes.pieces, [[new] for new in files.select], "after", piece)
    take_off(files, [piece], keys)


def by_title(files: Files, entries: Sequence[Entry]) -> list[Piece]:
    """Return a new bullet for each change."""
    texts = [f"{_title(files, entry)} {entry.reference}" for entry in entries]
    return [new_block(files.notes, "item", text) for text in texts]


def take_off(files: Files, pieces: Sequence[Piece], keys: Collection[str]) -> None:
    """Take changes off blocks. A bullet that was only their titles goes, unless it holds more."""
    notes = files.notes
    wanted = set(keys)
    places = {piece: place for place, piece in enumerate(notes.pieces)}
    spent = set()
    for piece in pieces:
        is_bare = nesting.end_of(notes.pieces, places[piece]) == places[piece] + 1
        if piece.kind == "item" and is_bare and notes.wording.keys(piece.text) <= wanted:
            titles = joined(_title(files, entry) for entry in notes.wording.entries(piece.text))
            if notes.wording.words(piece.text) == titles:
                spent.add(piece)
    emptied = drop_citations(files, [piece for piece in pieces if piece not in spent], wanted)
    placing.remove(notes.pieces, [*spent, *emptied])


def drop_citations(files: Files, pieces: Sequence[Piece], keys: Collection[str]) -> list[Piece]:
    """Take these changes' citations out, and return the blocks that had nothing else."""
    emptied = []
    for piece in pieces:
        text = files.notes.wording.uncited(piece.text, keys)
        if not text:
            emptied.append(piece)
        elif text != piece.text:
            files.write(piece, text)
    return emptied


def _title(files: Files, entry: Entry) -> str:
    return typed.without_comments(title_as_markdown(title_in(entry, files.context.language)))
