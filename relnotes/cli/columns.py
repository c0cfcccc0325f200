"""Lining text up in a terminal, where a Chinese character takes two columns."""

import re

from rich.cells import cell_len

from relnotes.messages import Table
from relnotes.ui_language import localized

_GAP = "  "
# A line may end after a word or a wide character, but not before closing punctuation.
_UNBREAKABLE = re.compile(r"[（“]*(?:[!-~]+|\S)[，。、；：？）”]*\s*")


def table_lines(table: Table) -> list[str]:
    """Return the lines, with the names at the left and the figures at the right."""
    rows = [list(map(localized, row)) for row in (table.heading, *table.rows)]
    for row in rows[1:]:
        row[0] = _GAP + row[0]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *figures in rows:
        line = name + _padding(name, widths[0])
        for figure, width in zip(figures, widths[1:], strict=True):
            line += _GAP + _padding(figure, width) + figure
        lines.append(line)
    return lines


def wrap(text: str, width: int) -> list[str]:
    """Break one paragraph into lines of at most that many columns."""
    lines = [""]
    for piece in _UNBREAKABLE.findall(" ".join(text.split())):
        if lines[-1] and cell_len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _padding(text: str, width: int) -> str:
    return " " * (width - cell_len(text))
