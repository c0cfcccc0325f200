"""Highlights: the Markdown above a release's sections, and the closing part below them."""

import re
from collections.abc import Sequence

from relnotes.conventions.trailers import is_added_by_tool
from relnotes.edits.copied_lists import without_copied_list
from relnotes.entries.release_titles import ReleaseTitles, is_same_release
from relnotes.errors import UsageError
from relnotes.messages import Location, Message
from relnotes.model import ANY_LANGUAGE
from relnotes.rendering.sanitize import sanitize
from relnotes.text import one_line, without_controls

_DIVIDER = re.compile(r"^[ \t]*<!--\s*changes\s*-->[ \t]*$", re.MULTILINE | re.IGNORECASE)
_MARKER = re.compile(r"^[ \t]*<!--\s*relnotes:(?:begin|end)", re.MULTILINE)
_DEFINITION = re.compile(r"^(\[[^\]\n]+\]): \S.*", re.MULTILINE)
_SIGNATURE = re.compile(r"^-----BEGIN [A-Z ]*(?:SIGNATURE|MESSAGE)-----$", re.MULTILINE)
_WORD = re.compile(r"[A-Za-z0-9@][\w@/.+-]*", re.ASCII)
_FILLER = re.compile(
    r"\b(?:release[ds]?|version|tag(?:ged|ging)?|bump(?:ed)?|new|chore|for|of|the|to|candidate)\b"
    r"|发布|版本|正式|版|\W",
    re.IGNORECASE,
)


def checked_prose(text: str, file: str) -> str:
    """Return a person's Markdown without control characters, and refuse our markers in it."""
    text = without_controls(text)
    marker = _MARKER.search(text)
    if marker:
        at = Location(file, text.count("\n", 0, marker.end()) + 1)
        raise UsageError(
            Message("this marker belongs to generated notes", hint="delete the line", at=at)
        )
    return text


def split_prose(text: str) -> tuple[str, str]:
    """Return the parts above and below a line `<!-- changes -->`."""
    above, *rest = _DIVIDER.split(text, maxsplit=1)
    below = "".join(rest)
    # Each part is rendered by itself, so it needs the link definitions that stand in the other.
    return _with_definitions(above, below), _with_definitions(below, above)


def _with_definitions(part: str, other: str) -> str:
    used = [d[0] for d in _DEFINITION.finditer(other) if d[1].lower() in part.lower()]
    return "\n\n".join([part.strip("\n").rstrip(), *used])


def tag_highlights(
    message: str, tag: str, subjects: Sequence[str], release_titles: ReleaseTitles
) -> dict[str, str]:
    """Return what a tag's message says beyond the release's name and its commits' subjects."""
    lines = _SIGNATURE.split(message.replace("\r\n", "\n"))[0].strip().split("\n")
    while lines and (not lines[-1].strip() or is_added_by_tool(lines[-1])):
        lines.pop()
    if lines and (_only_names(lines[0], tag) or release_titles.only_names(lines[0], tag)):
        lines.pop(0)
    lines = without_copied_list(lines, subjects)
    if not any(map(str.strip, lines)):
        return {}
    # Anyone who can push a tag wrote it, so it gets no say over markers, terminals or runners.
    text = "\n".join(" " * (len(line) - len(line.lstrip())) + one_line(line) for line in lines)
    text = sanitize(text).replace("<!--", "&lt;!--").strip("\n")
    return {ANY_LANGUAGE: text} if text.strip() else {}


def _only_names(line: str, tag: str) -> bool:
    """`Release 1.0`, or `Widget v1.0`: the project's name may stand before the number."""

    def is_own(word: str) -> bool:
        return word == tag or is_same_release(word, tag)

    versions = [word for word in _WORD.finditer(line) if is_own(word[0].rstrip("."))]
    start, end = versions[-1].span() if versions else (0, 0)
    names = _FILLER.sub(" ", line[:start]).split()
    return not _FILLER.sub("", line[end:]) and len(names) <= 1 and all(map(str.isascii, names))
