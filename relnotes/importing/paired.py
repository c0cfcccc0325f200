"""Paired notes, taken back to one language and its translations."""

import re
from collections.abc import Container, Iterator, Mapping

from relnotes.importing.folds import folded_heading
from relnotes.importing.halves import Halves, label_length
from relnotes.importing.lines import Changes, changed, key_of
from relnotes.written.document import Block, block_lines, cells, parse_document

_DIVIDER = re.compile(r" / |\n")
_PAIRED_MARK = re.compile(r"^\*\*([^*/]+) / ([^*/]+)\*\*")
# A pair has few dividers, and each costs a reading of the whole text.
_MOST_DIVIDERS = 20


def unpair(text: str, halves: Halves, written: Container[str]) -> tuple[str, list[str]]:
    """Return the text in the file's language, and what looks like a pair but cannot be told.

    `written` has the keys of the lines that the file holds, which are no pairs.
    """
    document = parse_document(text)
    blocks = list(document.blocks)
    paragraphs = [block.text for block in blocks if block.kind == "paragraph"]
    splitter = _Splitter(halves, written, halves.in_whole_pairs(paragraphs))
    changes: Changes = {}
    done = 0
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.start < done:
            continue
        if following and block.kind == following.kind == "paragraph":
            between = "".join(document.lines[block.stop : following.start]).strip("> ")
            own = None if between else splitter.of_paragraphs(block.text, following.text)
            if own is not None:
                changes[range(block.start, following.stop)] = block_lines(block.prefix, own)
                done = following.stop
                continue
        own = splitter.of_block(block)
        if own != block.text:
            changes[range(block.start, block.stop)] = lines_with(block, own)
    return changed(document, changes), splitter.doubtful


def lines_with(block: Block, text: str) -> list[str]:
    """Return the block's lines, with another text."""
    if block.has_fold_mark:
        return [folded_heading(block).replace(block.text, text, 1)]
    return block_lines(block.prefix, text)


class _Splitter:
    def __init__(self, halves: Halves, written: Container[str], whole: Mapping[str, str]) -> None:
        self._halves = halves
        self._written = written
        self._whole = whole
        self.doubtful: list[str] = []

    def of_paragraphs(self, first: str, second: str) -> str | None:
        """Each of two paired paragraphs has all the citations."""
        if key_of(first) in self._written and key_of(second) in self._written:
            return None
        if self._halves.is_title(first) or self._halves.is_title(second):
            return None  # It stands in place of a heading.
        if self._whole.get(first) != self._whole.get(second):
            return None  # One of them has its other half elsewhere.
        cited = [{c.reference for c in self._halves.reader.find(t)} for t in (first, second)]
        for own, other in ((first, second), (second, first)):
            is_known = self._halves.is_own(own) and self._halves.source_of(other)
            if is_known or (key_of(other) not in self._written and self._is_edited(own, other)):
                if cited[0] and cited[1] and cited[0].isdisjoint(cited[1]):
                    return None
                self._halves.add(own, other)
                return own
        is_new = key_of(first) not in self._written and key_of(second) not in self._written
        look_right = self._halves.look_right
        if is_new and (look_right(first, second) or look_right(second, first)):
            self.doubtful.append(f"{first}\n{second}")
        return None

    def of_block(self, block: Block) -> str:
        if key_of(block.text) in self._written or block.kind == "paragraph":
            return block.text
        if block.kind != "row":
            return self._of_text(block.text)
        pieces = cells(block.text)
        pieces[::2] = map(self._of_text, pieces[::2])
        return "".join(pieces)

    def _of_text(self, text: str) -> str:
        halves = self._halves
        splits = list(self._splits(text))
        chosen = [s for s in splits if halves.is_own(s[0]) and halves.source_of(s[1])]
        if not chosen:
            chosen = [split for split in splits if self._is_edited(*split)]
        if len(chosen) > 1:
            chosen = [s for s in chosen if halves.is_own(s[0]) or halves.source_of(s[1])]
        if len(chosen) != 1:
            if any(halves.look_right(*split) for split in splits):
                self.doubtful.append(text)
            return text
        own, other = chosen[0]
        halves.add(own, other)
        return own

    def _splits(self, text: str) -> Iterator[tuple[str, str]]:
        """Yield each way to read the text as (own, other), with labels and citations on both."""
        start = label_length(text)
        for divider in list(_DIVIDER.finditer(text, start))[:_MOST_DIVIDERS]:
            first, second = text[: divider.start()].strip(), text[divider.end() :].strip()
            if first.count("`") % 2:
                continue
            if start and not label_length(second):
                second = _PAIRED_MARK.sub(r"**\2**", text[:start]) + second
                first = _PAIRED_MARK.sub(r"**\1**", first)
            last = self._halves.sentence(second)
            yield second, first
            cited = self._cited(first, second) if last.inner else last.cited(first)
            yield self._halves.as_written(cited), second

    def _cited(self, first: str, second: str) -> str:
        """The first half of a pair is printed with only the citations that its sentence needs."""
        find = self._halves.reader.find
        present = {citation.reference for citation in find(first)}
        missing = [c.markdown for c in find(second) if c.reference not in present]
        return " ".join([first, *missing])

    def _is_edited(self, own: str, other: str) -> bool:
        """Return whether these are a pair of which a person changed one half, or both."""
        halves = self._halves
        if not halves.look_right(own, other):
            return False
        if halves.is_own(own) or halves.source_of(other):
            return True
        return halves.cites_as_a_pair(own) or halves.resemble_a_pair(own, other)
