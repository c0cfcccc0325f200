"""The names by which the page and its actions mean a block or a change."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from relnotes.model import Entry, LeftOut
from relnotes.written.document import Document

_ID_LENGTH = 10


def row_ids(document: Document) -> list[str]:
    """Return an id for each block. It names the words, so it outlives a move and an accept."""
    return text_ids((block.kind, block.text) for block in document.blocks)


def text_ids(blocks: Iterable[tuple[str, str]]) -> list[str]:
    """Return the ids of a document's blocks, from the kind and the text of each."""
    seen: Counter[str] = Counter()
    ids = []
    for kind, text in blocks:
        words = " ".join([kind, *text.split()])
        digest = hashlib.sha256(words.encode()).hexdigest()[:_ID_LENGTH]
        ids.append(f"r{digest}-{seen[digest]}")
        seen[digest] += 1
    return ids


def change_key(change: Entry | LeftOut) -> str:
    """Return the PR's number, else the start of the commit's id."""
    return str(change.pr or change.commits[0][:_ID_LENGTH])
