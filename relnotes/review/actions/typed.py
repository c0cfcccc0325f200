"""Typed text as inline Markdown that cannot change the document's structure or forge a mark."""

import re

from relnotes.commonmark import block_parser
from relnotes.rendering.markdown import split_code

_COMMENT = re.compile(r"\\?<!--(?:[^<>]*-->)?")
# Alone on a line these are harmless, but not below another line or after a bullet.
_RULE_OR_DEFINITION = re.compile(r"[-=*_|: \t]+$|\[(?:[^\]\\]|\\.)*\]:")
_CLOSING_HASHES = re.compile(r"(?<!\S)#+$")
_BORDER = re.compile(r"(?<!\\)\|")


def without_comments(text: str, old: str = "") -> str:
    """Make text of each comment, except those that the `old` text had."""

    def as_text(comment: re.Match[str]) -> str:
        if comment[0].endswith("-->") and comment[0] in old:
            return comment[0]
        return "&lt;" + comment[0].partition("<")[2]

    parts = []
    for part, is_code in split_code(text):
        if is_code:  # This one mark is read even there.
            parts.append(re.sub(r"(?i)<!(?=--\s*unreviewed\s+[0-9a-f]{6})", "<! ", part))
        else:
            parts.append(_COMMENT.sub(as_text, part))
    return "".join(parts)


def as_paragraph_line(line: str) -> str:
    """Escape the start of a line that would begin a heading, a list or another block."""
    if line[:1].isalpha() or not line:
        return line
    kinds = [token.type for token in block_parser().parse(line)]
    if kinds[:1] == ["paragraph_open"] and not _RULE_OR_DEFINITION.match(line):
        return line
    digits = len(line) - len(line.lstrip("0123456789"))
    return f"{line[:digits]}\\{line[digits:]}"


def as_title(text: str) -> str:
    """Escape the signs at the end that a heading would drop."""
    return _CLOSING_HASHES.sub(r"\\\g<0>", text)


def row_cells(row: str) -> list[str]:
    """Return the cells of a table's row, with their padding."""
    row = row.strip().removeprefix("|")
    found = _BORDER.split(row)
    return found[:-1] if len(found) > 1 and not found[-1] else found


def as_row(text: str, old: str) -> str:
    """Return a row with as many cells as `old`. Any further `|` that was typed is text."""
    parts = [_BORDER.sub(r"\\|", part) if is_code else part for part, is_code in split_code(text)]
    text = "".join(parts)
    columns = len(row_cells(old))
    surplus = len(row_cells(text)) - columns
    if surplus > 0:
        pairs = enumerate(zip(text, old, strict=False))
        start = next((place for place, (new, was) in pairs if new != was), len(old))
        borders = [found.start() for found in _BORDER.finditer(text, max(start, 1))]
        for place in reversed(borders[:surplus]):
            text = f"{text[:place]}\\{text[place:]}"
    found = row_cells(text)
    found[columns - 1 :] = ["\\|".join(found[columns - 1 :])] if len(found) >= columns else []
    found += [""] * (columns - len(found))
    return "|" + "|".join(map(_padded, found)) + "|"


def _padded(cell: str) -> str:
    return cell if cell.startswith(" ") and cell.endswith(" ") else f" {cell.strip()} "
