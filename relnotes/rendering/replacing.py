"""The config's replacements in Markdown notes.

They search titles as these were typed. So text from PRs is only marked while the notes are
rendered, each character keeps its mark through the replacements, and the escaping comes last.
"""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass

from relnotes.rendering.markdown import escape
from relnotes.settings.replacements import expand, read_search
from relnotes.settings.schema import Replacement

_OPEN = "\x02"
_CLOSE = "\x03"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_MARKUP = "m"
_TEXT = "t"
_RUN = re.compile(f"{_MARKUP}+|{_TEXT}+")


@dataclass(frozen=True)
class _Notes:
    characters: str
    kinds: str
    """For each character, whether it is markup or text."""


def mark(text: str) -> str:
    """Mark text that `replaced` is to escape."""
    return _OPEN + text.replace(_OPEN, "").replace(_CLOSE, "") + _CLOSE


def replaced(marked: str, replacements: Sequence[Replacement]) -> str:
    """Make the replacements in their order, and escape what is left of the marked text."""
    parts = _MARKED.split(marked)
    kinds = [(_MARKUP, _TEXT)[index % 2] * len(part) for index, part in enumerate(parts)]
    notes = _Notes("".join(parts), "".join(kinds))
    for replacement in replacements:
        notes = _replace(notes, replacement)
    lines = []
    start = 0
    for line in notes.characters.split("\n"):
        lines.append(_escape_line(line, notes.kinds[start : start + len(line)]))
        start += len(line) + 1
    return "\n".join(lines)


def _replace(notes: _Notes, replacement: Replacement) -> _Notes:
    pieces: list[str | slice] = []
    done = 0
    for match in read_search(replacement.search).matches(notes.characters):
        pieces.append(slice(done, match.start()))
        pieces += expand(replacement.replace, match)
        done = match.end()
    pieces.append(slice(done, None))
    characters = []
    kinds = []
    for piece in pieces:
        if isinstance(piece, slice):
            characters.append(notes.characters[piece])
            kinds.append(notes.kinds[piece])
        else:
            characters.append(piece)
            kinds.append(_MARKUP * len(piece))
    return _Notes("".join(characters), "".join(kinds))


def _escape_line(line: str, kinds: str) -> str:
    runs = [(line[run.start() : run.end()], run[0][0]) for run in _RUN.finditer(kinds)]
    markup = "".join(part for part, kind in runs if kind == _MARKUP)
    with_backticks = sum("`" in part for part, _ in runs)
    may_be_enclosed = "`" in markup or "<" in markup or with_backticks > 1
    pieces: list[str] = []
    for part, kind in runs:
        if kind == _TEXT and pieces and part[0] in string.punctuation:
            pieces[-1] = _without_last_escape(pieces[-1])
        if kind == _MARKUP:
            pieces.append(part)
        elif may_be_enclosed:
            # A backtick could end the config's code span, and a quote its tag's attribute.
            plain = "\\`".join(map(_escape_part, part.split("`")))
            pieces.append(plain.replace('"', "&quot;").replace("'", "&#39;"))
        else:
            pieces.append(_escape_part(part))
    # Two parts can join into a command of GitHub Actions.
    return "".join(pieces).replace("##[", "##\\[")


def _without_last_escape(markup: str) -> str:
    """The config's own backslash before text would cancel ours."""
    backslashes = len(markup) - len(markup.rstrip("\\"))
    return markup[:-1] if backslashes % 2 else markup


def _escape_part(text: str) -> str:
    """Escape a part of a line, whatever comes to stand before and after it."""
    core = text.strip()
    escaped = escape(core)
    if text.endswith("<"):
        escaped = escaped[:-1] + "&lt;"
    return text.replace(core, escaped, 1)
