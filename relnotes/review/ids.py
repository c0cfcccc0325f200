"""The names by which the page and its actions mean a block."""

import hashlib
from collections.abc import Iterable
from functools import cache

from relnotes.written.document import Document

_ID_LENGTH = 10


def row_ids(document: Document) -> list[str]:
    """Return an id for each block. It names the words, so it outlives a move and an accept."""
    return numbered(digest_of(block.kind, block.text) for block in document.blocks)


@cache
def digest_of(kind: str, text: str) -> str:
    """Return the part of a block's id that its words give, however they are wrapped."""
    words = " ".join([kind, *text.split()])
    return hashlib.sha256(words.encode()).hexdigest()[:_ID_LENGTH]


def numbered(digests: Iterable[str]) -> list[str]:
    """Return the ids of the blocks with these digests. A count tells repeats apart."""
    seen: dict[str, int] = {}
    ids = []
    for digest in digests:
        count = seen.get(digest, 0)
        ids.append(f"r{digest}-{count}")
        seen[digest] = count + 1
    return ids
