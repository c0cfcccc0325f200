"""Comparing and changing the lines of Markdown, whichever way their citations are spelt."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from relnotes.conventions.references import PULL_FOLDER
from relnotes.written.document import Block, Document

Changes = dict[range, Sequence[str]]

_LINKED_REFERENCE = re.compile(r"\[([#!]\d+|[0-9a-f]{7})\]\(https?://[^()\s]{1,2000}\)")
_PAGE = re.compile(rf"https?://[^\s()]{{1,500}}/{PULL_FOLDER}/(?=\d)|[!＃](?=\d)")
_LONG_ID = re.compile(r"(?:https?://[^\s()]{1,500}/commits?/|\b)([0-9a-f]{7})[0-9a-f]{0,57}\b")


@dataclass(frozen=True)
class Line:
    """A block of text, or a line of code or HTML."""

    number: int
    """Counted from 0."""
    text: str
    key: str
    block: Block | None = None


def key_of(markdown: str) -> str:
    """Return a short hash that spaces, escapes and the spelling of citations do not change."""
    text = _LONG_ID.sub(r"\1", _PAGE.sub("#", _LINKED_REFERENCE.sub(r"\1", markdown)))
    words = "".join(text.replace("\\", "").split())
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:10]


def lines_of(document: Document) -> list[Line]:
    """Return all of the document that has words, in order."""
    blocks = {block.start: block for block in document.blocks}
    found = []
    number = document.body_start
    while number < len(document.lines):
        block = blocks.get(number)
        text = block.text if block else document.lines[number]
        if number != document.changes_line and any(map(str.isalnum, text)):
            found.append(Line(number, text, key_of(text), block))
        number = block.stop if block else number + 1
    return found


def keys_in(document: Document) -> set[str]:
    return {line.key for line in lines_of(document)}


def span_of(line: Line) -> range:
    return range(line.number, line.block.stop if line.block else line.number + 1)


def changed(document: Document, changes: Mapping[range, Sequence[str]]) -> str:
    """Return the text with these lines replaced. What is removed leaves no double blank line."""
    lines = list(document.lines)
    for span in sorted(changes, key=lambda span: (span.start, span.stop), reverse=True):
        start, stop = span.start, span.stop
        if not changes[span] and (start == 0 or not lines[start - 1].strip()):
            while stop < len(lines) and not lines[stop].strip():
                stop += 1
        lines[start:stop] = changes[span]
    return "\n".join(lines)


def joined(parts: Iterable[str]) -> str:
    """Return the parts that are not blank, with a blank line between them."""
    return "\n\n".join(part.rstrip().lstrip("\n") for part in parts if part.strip())
