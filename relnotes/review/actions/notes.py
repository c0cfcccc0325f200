"""The written notes while one action changes them."""

import re
from collections.abc import Collection, Iterable, Sequence

from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.model import Entry, Rest
from relnotes.review.actions import nesting, typed
from relnotes.review.actions.context import Context, StaleError
from relnotes.review.actions.pieces import Piece, read_pieces, write_pieces
from relnotes.review.actions.wording import Wording
from relnotes.review.ids import digest_of, numbered
from relnotes.written import marks
from relnotes.written.document import continuation
from relnotes.written.front_matter import WrittenFile, keys_of, with_front_matter

_NUMBER_OR_LINK = re.compile(r"[0-9a-f]{7}|[0-9]+|\]")
_COMPARED = 30


class Notes:
    def __init__(self, context: Context, file: WrittenFile) -> None:
        self.file = file
        self.wording = Wording(context.reader, file.document.definitions)
        self.rest: Rest | None = None
        """A new value for the front matter."""
        self.pieces, self._last_lines = read_pieces(file.document)
        self._context = context
        self._top_gap = self.pieces[0].gap if self.pieces else ()
        self._digests = {piece: digest_of(piece.kind, piece.text) for piece in self.blocks()}
        self._by_id = dict(zip(numbered(self._digests.values()), self._digests, strict=True))
        self._covered: list[Entry] = []

    def blocks(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.is_block]

    def row(self, id_: str) -> Piece:
        if id_ not in self._by_id:
            raise StaleError(
                Message("that text has changed meanwhile", hint="look at it, and try again")
            )
        return self._by_id[id_]

    def rows(self, ids: Iterable[str]) -> list[Piece]:
        return [self.row(id_) for id_ in ids]

    def ids(self, pieces: Iterable[Piece]) -> list[str]:
        """Return the ids that these blocks will have in the new text."""
        blocks = self.blocks()
        ids = dict(zip(blocks, numbered(self._digests[block] for block in blocks), strict=True))
        return [ids[piece] for piece in pieces if piece in ids]

    def citing(self, keys: Collection[str]) -> list[Piece]:
        """Return the blocks that cite any of these changes."""
        wanted = set(keys)
        others = {str(entry.pr) for entry in self._context.release.entries} - wanted
        found = []
        for piece in self.blocks():
            # Reading citations is slow, and most blocks hold only other changes' numbers.
            may_cite = not others.issuperset(_NUMBER_OR_LINK.findall(piece.text))
            if may_cite and wanted & self.wording.keys(piece.text):
                found.append(piece)
        return found

    def in_use(self, message_ids: Collection[str]) -> set[str]:
        """Return those of the message ids that a block has."""
        starts = tuple({text.partition("{")[0][:-1][:_COMPARED].strip() for text in message_ids})
        found = set()
        for piece in self.blocks():
            if piece.kind == "row" or " ".join(piece.text.split()).startswith(starts):
                found.update(self.wording.message_ids(piece))
        return found.intersection(message_ids)

    def cover(self, entries: Iterable[Entry]) -> None:
        """Note that the text has dealt with these changes, so that none counts as later."""
        self._covered += filter(self.file.is_later, entries)

    def write(self, piece: Piece, text: str) -> None:
        """Give a block new text, with the marks that its fields ask for."""
        if not text:
            raise UsageError(Message("the text cannot be empty", hint="delete it instead"))
        if piece.kind == "heading":
            _write_heading(piece, " ".join(text.split()))
        else:
            _write_text(piece, text)
        self._digests[piece] = digest_of(piece.kind, piece.text)
        self.cover(self.wording.entries(text))

    def text(self) -> str:
        """Return the file's text as it is now."""
        document = self.file.document
        front = "\n".join(document.lines[: document.body_start]) + "\n"
        if self._covered or self.rest:
            covers = keys_of(self._covered).union(self.file.covers or ()) if self._covered else None
            front = with_front_matter(front, rest=self.rest, covers=covers)
        nesting.mend_lists(self.pieces)
        lines = write_pieces(self.pieces, self._top_gap)
        return "\n".join([front.removesuffix("\n"), *lines, *self._last_lines])


def _write_heading(piece: Piece, text: str) -> None:
    is_underlined = len(piece.lines) > 1
    piece.text = typed.as_paragraph_line(text) if is_underlined else typed.as_title(text)
    line = piece.text
    if piece.is_unreviewed:
        line = marks.mark_unreviewed(line, piece.flags)
    if piece.has_fold_mark:
        line += f" {marks.FOLD}"
    piece.lines = [line, piece.lines[-1]] if is_underlined else [piece.prefix + line]


def _write_text(piece: Piece, text: str) -> None:
    if piece.kind != "row":
        old = {line.strip() for line in piece.text.split("\n")[1:]}
        first, *others = (line.lstrip() for line in text.split("\n") if line.strip())
        others = [one if one.strip() in old else typed.as_paragraph_line(one) for one in others]
        text = "\n".join([typed.as_paragraph_line(first), *others]).strip()
    piece.text = text
    border = ""
    if piece.kind == "row" and text.endswith("|") and not text.endswith("\\|"):
        border = " |" if text.endswith(" |") else "|"  # After it, a mark would add a cell.
        text = text.removesuffix(border)
    if piece.is_unreviewed:
        text = marks.mark_unreviewed(text, piece.flags)
    if piece.warns:
        text += f" {marks.WARNS}"
    text += border
    rule = piece.lines[1:] if piece.is_header else []
    piece.lines = [*_lines(piece, text.split("\n")), *rule]


def _lines(piece: Piece, texts: Sequence[str]) -> list[str]:
    """A wrapped line that says the same keeps its indent."""
    old = {line.lstrip(" \t>"): line for line in piece.lines[1:]}
    indent = continuation(piece.prefix)
    return [piece.prefix + texts[0], *(old.get(text, indent + text) for text in texts[1:])]
