"""Highlights: the Markdown above a release's sections, and the closing part below them."""

import re

from relnotes.errors import UsageError
from relnotes.model import ANY_LANGUAGE
from relnotes.text import one_line
from relnotes.versions import parse_version

_DIVIDER = re.compile(r"^[ \t]*<!--\s*changes\s*-->[ \t]*$", re.MULTILINE | re.IGNORECASE)
_MARKER = re.compile(r"^\s*<!--\s*relnotes:(?:begin|end)", re.MULTILINE)
_SIGNATURE = re.compile(r"^-----BEGIN [A-Z ]*(?:SIGNATURE|MESSAGE)-----$", re.MULTILINE)
_TRAILER = re.compile(r"(?:[A-Za-z]+(?:-[A-Za-z]+)+: .*|\(cherry picked from .*|\s*)")
_WORD = re.compile(r"[A-Za-z0-9@][\w@/.+-]*", re.ASCII)
_FILLER = re.compile(
    r"\b(?:release[ds]?|version|tag(?:ged|ging)?|bump(?:ed)?|new|chore|for|of|the|to|candidate)\b"
    r"|发布|版本|正式|版|\W",
    re.IGNORECASE,
)


def split_prose(text: str, where: str) -> tuple[str, str]:
    """The parts above and below a line `<!-- changes -->`."""
    if marker := _MARKER.search(text):
        line = text.count("\n", 0, marker.end()) + 1
        raise UsageError(f"{where}:{line}: this marker belongs to generated notes; delete the line")
    above, below, *_ = (*_DIVIDER.split(text, maxsplit=1), "")
    return above.strip("\n").rstrip(), below.strip("\n").rstrip()


def tag_highlights(message: str) -> dict[str, str]:
    """An annotated tag's message, without its signature, its trailers, and a mere name."""
    lines = _SIGNATURE.split(message.replace("\r\n", "\n"))[0].strip().split("\n")
    while lines and _TRAILER.fullmatch(lines[-1]):
        lines.pop()
    if lines and _only_names_a_version(lines[0]):
        lines.pop(0)
    # Anyone who can push a tag wrote it, so it gets no say over markers, terminals or runners.
    text = "\n".join(" " * (len(line) - len(line.lstrip())) + one_line(line) for line in lines)
    text = re.sub(r"^( *)::", r"\1: :", text, flags=re.MULTILINE).replace("##[", "## [")
    text = text.replace("<!--", "&lt;!--").strip("\n")
    return {ANY_LANGUAGE: text} if text.strip() else {}


def _only_names_a_version(line: str) -> bool:
    """`Release 1.0`, or `Widget v1.0`: the project's name may stand before the number."""
    versions = [word for word in _WORD.finditer(line) if parse_version(word[0].rstrip("."))]
    start, end = versions[-1].span() if versions else (0, 0)
    names = _FILLER.sub(" ", line[:start]).split()
    return not _FILLER.sub("", line[end:]) and len(names) <= 2 and all(map(str.isascii, names))
