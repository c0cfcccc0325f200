"""The front matter key `imported`: which text of the forge's release the file has taken.

It is in the file, so that `publish` knows of the import on any machine.
"""

import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass

from relnotes.changelog import markers
from relnotes.written.document import Document
from relnotes.written.front_matter import WrittenFile

_LINE = re.compile(r"imported:\s*[\"']?(\w+) (\w+) (\w+) (\w+)[\"']?\s*")
NOTHING = markers.checksum("")


@dataclass(frozen=True)
class Receipt:
    """The checksums of a release's text."""

    generated: str
    """That of its marker, which changes when other notes are published."""
    above: str
    between: str
    below: str


class ReleaseText:
    """A release's text, in three parts. Without markers, all is above."""

    def __init__(self, text: str, tag: str, url: str) -> None:
        lines = markers.split_lines(text)
        blocks = markers.find_blocks(lines, url)
        # A draft that was moved to this tag still has the old one in its marker.
        own = [block for block in blocks if block.name == tag] or blocks
        self.block = own[0] if own else None
        self.above = "".join(lines[: self.block.start]) if self.block else text
        self.between = self.block.text if self.block else ""
        self.below = "".join(lines[self.block.stop :]) if self.block else ""

    @property
    def receipt(self) -> Receipt:
        generated = self.block.fields.get("sum", "") if self.block else ""
        parts = (generated, self.above, self.between, self.below)
        return Receipt(*map(markers.checksum, parts))


def read_receipts(files: Iterable[WrittenFile]) -> tuple[Receipt, ...]:
    found = []
    for file in files:
        for line in file.document.lines[: file.document.body_start]:
            match = _LINE.fullmatch(line)
            if match:
                found.append(Receipt(*match.groups()))
    return tuple(found)


def front_matter_with(document: Document, receipt: Receipt | None) -> str:
    """Return the document's front matter, with this receipt in place of its own."""
    *lines, closing = document.lines[: document.body_start]
    if receipt:
        new = f'imported: "{" ".join(astuple(receipt))}"'
        is_there = any(map(_LINE.fullmatch, lines))
        lines = [new if _LINE.fullmatch(line) else line for line in lines]
        if not is_there:
            lines.append(new)
    return "\n".join([*lines, closing, ""])
