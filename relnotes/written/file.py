"""Changing a Markdown file in place. The lines that do not change keep their bytes."""

import re
from collections.abc import Callable
from pathlib import Path

from relnotes.files import clean_lines, decode_for_rewrite, line_end, read_bytes, short_path
from relnotes.writing import locked, write_atomically

_BOM = "\ufeff"
_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|$)")


def change_file(path: Path, change: Callable[[str], str]) -> bool:
    """Read the file under the lock, and save what `change` makes of it, if that differs.

    `change` takes and returns text with `\\n` line ends. A missing file is an empty text.
    """
    with locked(path):
        data = read_bytes(path) if path.exists() else b""
        raw, codec = decode_for_rewrite(data, short_path(path))
        old = clean_lines(raw)
        new = change(old)
        if new != old:
            write_atomically(path, with_line_ends_of(raw, new).encode(codec))
    return new != old


def with_line_ends_of(raw: str, text: str) -> str:
    """Return a text with the byte order mark and the line ends that `raw` has."""
    bom = _BOM if raw.startswith(_BOM) else ""
    if "\r" not in raw:
        return bom + text
    usual = line_end(raw)
    ends = {line: end for line, end in _LINE.findall(raw.removeprefix(bom)) if line and end}
    *lines, last = text.split("\n")
    return bom + "".join(line + ends.get(line, usual) for line in lines) + last
