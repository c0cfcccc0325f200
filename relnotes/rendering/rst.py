"""Untrusted text as reStructuredText that renders as it was typed."""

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
    """One line of text. Its code spans become literals."""
    parts = split_code(text)
    return join(
        [literal(code_content(p)) if is_code else (escape_plain(p), False) for p, is_code in parts]
    )


def escape_plain(text: str, *, keep_addresses: bool = False) -> str:
    return (_PLAIN if keep_addresses else _PLAIN_OR_ADDRESS).sub(r"\\\g<0>", text)


def literal(code: str) -> tuple[str, bool]:
    """The text, and whether it is markup. Some code cannot be written as a literal."""
    if not code.strip() or "`" in code or "##[" in code or code != code.strip():
        return escape_plain(code), False
    return f"``{code}``", True


def link(text: str, address: str) -> str:
    words = re.sub(r"[\\`<>]", r"\\\g<0>", text.strip())
    return f"`{words} <{re.sub(r'_$', '%5F', address)}>`__"


def join(pieces: Sequence[tuple[str, bool]]) -> str:
    """Inline markup needs a space at each side, and an escaped one shows as nothing."""
    line, after_markup = "", False
    for text, is_markup in (piece for piece in pieces if piece[0]):
        if line and (is_markup or after_markup) and not line.endswith(" ") and text[0] != " ":
            line += _NOTHING
        line, after_markup = line + text, is_markup
    line = line.strip()
    return line if not line or _STARTS_SAFELY.match(line) or line[:2] == "``" else _NOTHING + line


def heading(title: str, level: int) -> str:
    """`level` counts as Markdown's does, from 2 for the release."""
    title = title.strip() or _NOTHING
    return f"{title}\n{_UNDERLINES[min(level, len(_UNDERLINES)) - 1] * max(width(title), 4)}"


def width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
