"""The actions on the two usual topics: the highlights, and the folded internal work."""

from collections.abc import Mapping, Sequence

from relnotes.change_keys import change_key
from relnotes.drafting.by_title import heading_in
from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.review.actions import citing, nesting, placing
from relnotes.review.actions.fields import Fields
from relnotes.review.actions.files import Files
from relnotes.review.actions.pieces import Piece
from relnotes.review.actions.writing import new_block
from relnotes.text import normalize


def highlight(files: Files, fields: Fields) -> None:
    notes = files.notes
    files.select = notes.rows(fields.names("rows"))
    if not files.select or any(piece.kind in ("heading", "row") for piece in files.select):
        raise UsageError(Message("only bullets and paragraphs can be highlights"))
    title = files.context.config.headings.highlights
    topic = next((piece for piece in notes.pieces if _has_title(piece, title)), None)
    if topic is None:
        topic = _new_topic(files, title, nesting.next_topic(notes.pieces, 0))
    there = {" ".join(piece.text.split()) for piece in _content(notes.pieces, topic)}
    copies = []
    for piece in files.select:
        text = " ".join(piece.text.split())
        if text not in there:
            there.add(text)
            copy = new_block(notes, "item", text)
            copy.is_unreviewed = piece.is_unreviewed
            copy.flags = piece.flags
            notes.write(copy, text)
            copies.append([copy])
    placing.put(notes.pieces, copies, "into", topic)


def to_internal(files: Files, fields: Fields) -> None:
    notes = files.notes
    rows = notes.rows(fields.names("rows"))
    keys = set(fields.names("changes"))
    entries = files.entries(fields.names("changes"))
    if not rows and not entries:
        return
    topic = _internal_topic(files)
    inside = set(_content(notes.pieces, topic))

    # A bullet that speaks only for these changes moves as it is. Others lose the citation.
    shared = []
    places = {piece: place for place, piece in enumerate(notes.pieces)}
    for piece in notes.citing(keys) if keys else ():
        whole = notes.pieces[places[piece] : nesting.end_of(notes.pieces, places[piece])]
        if piece.kind == "item" and all(notes.wording.keys(one.text) <= keys for one in whole):
            rows.append(piece)
        elif piece not in inside:
            shared.append(piece)
    units = placing.take(notes.pieces, [piece for piece in rows if piece not in inside])
    if topic not in notes.pieces:
        raise UsageError(Message("nothing can move into itself", hint="choose another place"))
    placing.put(notes.pieces, units, "into", topic)
    for unit in units:
        inside.update(unit)
        notes.cover(entry for piece in unit for entry in notes.wording.entries(piece.text))
    citing.take_off(files, [piece for piece in shared if piece not in inside], keys)

    there = {key for piece in inside for key in notes.wording.keys(piece.text)} if keys else ()
    added = citing.by_title(files, [entry for entry in entries if change_key(entry) not in there])
    placing.put(notes.pieces, [[piece] for piece in added], "into", topic)
    notes.cover(entries)
    files.select = [*rows, *added]


def _internal_topic(files: Files) -> Piece:
    pieces = files.notes.pieces
    headings = files.context.config.headings
    words = headings.internal_words
    named = []
    for piece in pieces:
        is_internal = piece.kind == "heading" and words and words.search(piece.text)
        if is_internal or _has_title(piece, headings.internal):
            named.append(piece)
    if named:
        topic = min(named, key=lambda piece: (not piece.has_fold_mark, piece.level))
    else:
        topic = _new_topic(files, headings.internal, _end_of_topics(pieces))
    if not topic.has_fold_mark:
        topic.has_fold_mark = True
        files.notes.write(topic, topic.text)
    return topic


def _end_of_topics(pieces: Sequence[Piece]) -> int:
    """Return the place above the uncited changes and their heading, else the end."""
    for place, piece in enumerate(pieces):
        if piece.kind == "changes":
            return place - 1 if place and pieces[place - 1].kind == "heading" else place
    return len(pieces)


def _new_topic(files: Files, title: Mapping[str, str], place: int) -> Piece:
    notes = files.notes
    text = heading_in(title, files.context.language)
    topic = new_block(notes, "heading", text, placing.top_level(notes.pieces))
    notes.pieces.insert(place, topic)
    return topic


def _has_title(piece: Piece, title: Mapping[str, str]) -> bool:
    return piece.kind == "heading" and normalize(piece.text) in map(normalize, title.values())


def _content(pieces: Sequence[Piece], topic: Piece) -> Sequence[Piece]:
    start = pieces.index(topic)
    return pieces[start : nesting.end_of(pieces, start)]
