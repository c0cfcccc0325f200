"""Joining two texts, of which the later may repeat a part of the earlier."""

import re
from dataclasses import dataclass

from relnotes.commonmark import block_parser
from relnotes.written import marks
from relnotes.written.document import parse_document
from relnotes.written.merge import add_topics

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|^\s*(?:[-*+]|\d+[.)])\s", re.MULTILINE)


@dataclass(frozen=True)
class _Piece:
    """A paragraph or a list's item, with the code and the tables that follow it."""

    start: int
    stop: int
    sentences: frozenset[str]


def join_texts(earlier: str, later: str) -> str:
    """Return both Markdown texts as one, with one topic for each heading and no repeat."""
    earlier = without_repeats(earlier, later)
    if not earlier or not later.strip():
        return earlier or later
    first, second = parse_document(earlier), parse_document(later)
    if first.changes_line is None and second.changes_line is not None:
        above = "\n".join(second.lines[: second.changes_line])
        below = "\n".join(second.lines[second.changes_line :])
        return f"{add_topics(first, parse_document(above))}\n{below}".strip("\n")
    return add_topics(first, second).strip("\n")


def without_repeats(text: str, other: str) -> str:
    """Return a text without what `other` says too, and without the headings that this empties."""
    said: set[str] = set()
    for piece in _pieces(other):
        said.update(piece.sentences)
    dropped: set[int] = set()
    for piece in _pieces(text):
        if piece.sentences <= said:
            dropped.update(range(piece.start, piece.stop))

    document = parse_document(text)
    lines = document.lines
    for heading in reversed(document.headings):
        under = range(heading.stop, document.topic_end(heading))
        filled = [number for number in under if lines[number].strip()]
        if filled and dropped.issuperset(filled):
            dropped.update(range(heading.start, under.stop))
    return "\n".join(line for number, line in enumerate(lines) if number not in dropped).strip("\n")


def _pieces(text: str) -> list[_Piece]:
    spans: list[list[int]] = []
    follows_words = False
    for token in block_parser().parse(text):
        is_item = token.type == "list_item_open" and token.level == 1
        if token.map is None or not (is_item or token.level == 0) or "_list_" in token.type:
            continue
        if token.type == "heading_open" or marks.is_changes_line(token.content):
            follows_words = False
        elif follows_words and not (is_item or token.type == "paragraph_open"):
            spans[-1][1] = token.map[1]
        else:
            spans.append(list(token.map))
            follows_words = True

    lines = text.split("\n")
    pieces = []
    for start, stop in spans:
        words = marks.without_unreviewed("\n".join(lines[start:stop]))
        sentences = {"".join(sentence.split()) for sentence in _SENTENCE_END.split(words)}
        pieces.append(_Piece(start, stop, frozenset(sentences - {""})))
    return pieces
