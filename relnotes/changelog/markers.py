"""Generated text between two markers, with a checksum that shows whether it was edited.

    <!-- relnotes:begin v1.2.0 sum=0123456789ab heading=0123456789ab -->
    ...
    <!-- relnotes:end -->

Later releases must go on reading this format. Fields that are not known are passed over.
"""

import hashlib
import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote

from relnotes.errors import RelnotesError
from relnotes.messages import Location, Message


@dataclass(frozen=True)
class Comment:
    """How a syntax writes a marker, and the pattern that finds one."""

    form: str
    marker: re.Pattern[str]


HTML_COMMENT = Comment("<!-- {} -->", re.compile(r"\s*<!--\s*relnotes:(begin|end)\b([^>]*)-->\s*"))
RST_COMMENT = Comment(".. {}", re.compile(r"\.\. +relnotes:(begin|end)\b(.*)\s*"))
END = HTML_COMMENT.form.format("relnotes:end")


@dataclass(frozen=True, kw_only=True)
class Block:
    """Generated text and its two markers."""

    name: str
    start: int
    stop: int
    """It spans `lines[start:stop]`, markers included."""
    fields: Mapping[str, str]
    text: str

    @property
    def is_edited(self) -> bool:
        return not self.was_made_from(self.text)

    def was_made_from(self, text: str) -> bool:
        """Return whether `text` is what relnotes wrote here."""
        return self.fields.get("sum") == checksum(text)


def split_lines(text: str) -> list[str]:
    """Split at Markdown's line ends only, and keep them; `str.splitlines` knows more."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def checksum(text: str) -> str:
    """Hash the text, ignoring what editors change: line ends, trailing spaces and blank lines."""
    lines = filter(None, map(str.rstrip, text.replace("\r", "\n").split("\n")))
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:12]


def wrap(name: str, text: str, comment: Comment = HTML_COMMENT, /, **fields: str) -> str:
    """Put the text between markers that hold its name, its checksum and `fields`."""
    extra = "".join(f" {key}={value}" for key, value in fields.items())
    begin = comment.form.format(f"relnotes:begin {quote(name)} sum={checksum(text)}{extra}")
    end = comment.form.format("relnotes:end")
    return f"{begin}\n\n{text.strip()}\n\n{end}\n"


def find_blocks(
    lines: Sequence[str], where: str, code: Container[int] = (), comment: Comment = HTML_COMMENT
) -> list[Block]:
    """Find the generated blocks. `code` numbers the lines that only quote a marker."""
    blocks = []
    start: int | None = None
    words: list[str] = []
    for number, line in enumerate(lines):
        if "relnotes:" not in line or number in code:
            continue
        marker = comment.marker.fullmatch(line)
        if not marker:
            continue
        if marker[1] == "begin":
            if start is not None:
                raise _unpaired(where, start)
            start = number
            words = marker[2].split()
            continue
        if start is None:
            raise _unpaired(where, number)
        fields = dict(word.split("=", 1) for word in words if "=" in word)
        name = next((unquote(word) for word in words if "=" not in word), "")
        text = "".join(lines[start + 1 : number])
        blocks.append(Block(name=name, start=start, stop=number + 1, fields=fields, text=text))
        start = None
    if start is not None:
        raise _unpaired(where, start)
    return blocks


def _unpaired(where: str, number: int) -> RelnotesError:
    return RelnotesError(
        Message(
            "this relnotes marker has lost its pair, so generated text cannot be told from yours",
            hint="put the other back on a line of its own, or delete this one",
            at=Location(where, number + 1),
        )
    )
