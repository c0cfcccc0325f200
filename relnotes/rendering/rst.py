"""Untrusted text as reStructuredText that renders as it was written."""

import re
import unicodedata
from collections.abc import Sequence

from relnotes.rendering.markdown import code_content, split_code

_UNDERLINES = "==-~^+"
_SPECIAL = r"[\\*`|]|_(?![^\W_])|(?<=##)\[|:(?=:|$)"
_PLAIN = re.compile(_SPECIAL)
_PLAIN_OR_ADDRESS = re.compile(rf"{_SPECIAL}|:(?=\S)|@")
# A line that starts with a word is a paragraph, unless that word could number a list.
_STARTS_SAFELY = re.compile(r"(?!\w+[.)](?: |$))[^\W_]|\[\w")
_NOTHING = "\\ "


def escape(text: str) -> str:
    """Escape one line of text. Its code spans become literals."""
    pieces = []
    for part, is_code in split_code(text):
        if is_code:
            pieces.append(literal(code_content(part)))
        else:
            pieces.append((escape_plain(part), False))
    return join(pieces)


def escape_plain(text: str, *, keep_addresses: bool = False) -> str:
    """Escape text that has no code span. An address is not linked unless it is kept."""
    special = _PLAIN if keep_addresses else _PLAIN_OR_ADDRESS
    return special.sub(r"\\\g<0>", text)


def literal(code: str) -> tuple[str, bool]:
    """Return the code as a literal if it can be one, else as text, and whether it is markup."""
    if not code.strip() or "`" in code or "##[" in code or code != code.strip():
        return escape_plain(code), False
    return f"``{code}``", True


def link(text: str, address: str) -> str:
    """Write an anonymous link."""
    words = re.sub(r"[\\`<>]", r"\\\g<0>", text.strip())
    return f"`{words} <{re.sub(r'_$', '%5F', address)}>`__"


def join(pieces: Sequence[tuple[str, bool]]) -> str:
    """Join pieces into one line. Each is a text, and whether it is markup."""
    line = ""
    after_markup = False
    for text, is_markup in pieces:
        if not text:
            continue
        # Inline markup needs a space at each side, and an escaped one shows as nothing.
        if line and (is_markup or after_markup) and not line.endswith(" ") and text[0] != " ":
            line += _NOTHING
        line += text
        after_markup = is_markup
    line = line.strip()
    if not line or _STARTS_SAFELY.match(line) or line.startswith("``"):
        return line
    return _NOTHING + line


def heading(title: str, level: int) -> str:
    """Underline a title. `level` counts as Markdown's does, from 2 for the release."""
    title = title.strip() or _NOTHING
    return f"{title}\n{_UNDERLINES[min(level, len(_UNDERLINES)) - 1] * max(width(title), 4)}"


def width(text: str) -> int:
    """Count the columns that the text takes: two for a Chinese character."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
