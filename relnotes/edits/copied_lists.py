"""A list in a tag's message that only repeats the release's commits."""

import re
from collections.abc import Sequence

from relnotes.text import normalize

# A bullet, a line of `git log --oneline`, or one of `git shortlog`.
_ITEM = re.compile(r" {0,8}(?:[*+-] +(?:[0-9a-f]{7,40} )?|[0-9a-f]{7,40} )| {6}(?=\S)")
# Headings, and an author's name that was wrapped onto a line of its own.
_AROUND_LIST = re.compile(r"#+ .*|.{0,80}[:：]|[=-]{3,}|\(.{1,80}\)")
# What tools put after a subject: its author, number or commit.
_AFTER_SUBJECT = re.compile(r" \(| by @| #\d")
_MOST_ENDINGS = 8


def without_copied_list(lines: Sequence[str], subjects: Sequence[str]) -> list[str]:
    """Return the lines without the copied items, if most items are copies.

    Headings go too, unless something else is left to stand under them.
    """
    blocks = _blocks(lines)
    items = [block for block in blocks if _ITEM.match(block[0])]
    if not items:
        return list(lines)
    known = set(map(normalize, subjects))
    copies = {block for block in items if _is_copy(block, known)}
    if len(copies) * 2 <= len(items):
        return list(lines)
    # The few items that are not found are commits too: reworded, or of another branch.
    is_all_copied = len(copies) * 5 >= len(items) * 4
    dropped = set(items) if is_all_copied else copies
    kept: list[str] = []
    for block in blocks:
        is_second_blank = not block[0].strip() and not (kept and kept[-1].strip())
        if block not in dropped and not is_second_blank:
            kept += block
    if not is_all_copied:
        return kept
    while kept and (not kept[-1].strip() or _AROUND_LIST.fullmatch(kept[-1].strip())):
        kept.pop()
    return kept


def _blocks(lines: Sequence[str]) -> list[tuple[str, ...]]:
    """Return each line by itself, but an item together with the lines that it is wrapped over."""
    blocks: list[list[str]] = []
    for line in lines:
        is_wrapped = line.startswith(" ") and line.strip() and not _ITEM.match(line)
        if is_wrapped and blocks and _ITEM.match(blocks[-1][0]):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return list(map(tuple, blocks))


def _is_copy(item: Sequence[str], known: set[str]) -> bool:
    text = " ".join([_ITEM.sub("", item[0], count=1), *map(str.strip, item[1:])])
    ends = [ending.start() for ending in _AFTER_SUBJECT.finditer(text)]
    return any(normalize(text[:end]) in known for end in [len(text), *ends[:_MOST_ENDINGS]])
