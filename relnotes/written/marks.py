"""The comments that relnotes reads in written notes."""

import hashlib
import re
from collections.abc import Sequence

from relnotes.rendering.markdown import split_code

FOLD = "<!-- fold -->"
CHANGES = "<!-- changes -->"
WARNS = "<!-- warns -->"

_FOLD = re.compile(r"[ \t]?<!--\s*fold\s*-->", re.IGNORECASE)
_CHANGES = re.compile(r"\s*<!--\s*changes\s*-->\s*", re.IGNORECASE)
_PLACING = re.compile(r"[ \t]?<!--\s*(?:fold|changes|warns)\s*-->", re.IGNORECASE)
_WARNS = re.compile(r"[ \t]?<!--\s*warns\s*-->", re.IGNORECASE)
_UNREVIEWED = re.compile(
    r"[ \t]?<!--\s*unreviewed\s+(?P<checksum>[0-9a-f]{6})(?:, check: (?P<flags>[^<>\n]*?))?\s*-->",
    re.IGNORECASE,
)
_FLAG_SEPARATOR = "; "


def is_changes_line(text: str) -> bool:
    """Return whether this is the line at which the uncited changes go."""
    return _CHANGES.fullmatch(text) is not None


def split_fold(heading: str) -> tuple[str, bool]:
    """Return a heading without its fold comment, and whether it had one."""
    title = _without(_FOLD, heading)
    return title.strip(), title != heading


def without_marks(text: str) -> str:
    """Return a text without any comment of relnotes'. In code, those are text."""
    return without_unreviewed(_without(_PLACING, text))


def split_warns(text: str) -> tuple[str, bool]:
    """Return a bullet without the comment that it says all of its breaking changes itself."""
    words = _without(_WARNS, text)
    return words, words != text


def mark_unreviewed(text: str, flags: Sequence[str] = ()) -> str:
    """Mark a model's text. The mark holds a checksum, so that any edit of the text lifts it.

    `flags` are words of the text that no cited change bears out.
    """
    listed = _FLAG_SEPARATOR.join(re.sub(r"[<>|\n]|-(?=-)", "", flag) for flag in flags)
    check = f", check: {listed}" if listed else ""
    return f"{text} <!-- unreviewed {_checksum(text)}{check} -->"


def split_unreviewed(text: str) -> tuple[str, bool, tuple[str, ...]]:
    """Return a text without its mark, whether it is still as the model wrote it, and its flags."""
    mark = _UNREVIEWED.search(text)
    if mark is None:
        return text, False, ()
    words = without_unreviewed(text)
    if mark["checksum"].lower() != _checksum(words):
        return words, False, ()
    flags = mark["flags"].split(_FLAG_SEPARATOR) if mark["flags"] else []
    return words, True, tuple(flags)


def without_unreviewed(text: str) -> str:
    return _UNREVIEWED.sub("", text)


def _without(mark: re.Pattern[str], text: str) -> str:
    if "<!--" not in text:
        return text
    return "".join(part if is_code else mark.sub("", part) for part, is_code in split_code(text))


def _checksum(text: str) -> str:
    # A formatter that wraps lines or pads a table has reviewed nothing.
    return hashlib.sha256("".join(text.split()).strip("|").encode()).hexdigest()[:6]
