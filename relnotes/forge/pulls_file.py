"""PR data from a file: what `gh pr list --json` or the REST API prints, or JSON Lines of it."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from relnotes import limits
from relnotes.errors import UsageError
from relnotes.files import read_text
from relnotes.forge.parse import parse_pull
from relnotes.records import Pull

_CURE = "save it with `gh pr list --state merged --limit N --json number,title,labels,author,body`"
_SPACE = re.compile(r"[\s\ufeff]*")


def read_pulls(path: Path) -> dict[int, Pull]:
    pulls: dict[int, Pull] = {}
    for position, item in enumerate(_items(read_text(path, limits.PULLS_FILE), path), start=1):
        try:
            pull = parse_pull(item)
        except ValueError as error:
            raise UsageError(f"{path}: item {position}: {error}; {_CURE}") from None
        if pulls.setdefault(pull.number, pull) != pull:
            raise UsageError(
                f"{path}: item {position}: PR {pull.number} is given twice, differently; keep one"
            )
    return pulls


def _items(text: str, path: Path) -> Iterator[object]:
    """The items of every JSON value in the text: pages and lines follow each other."""
    if not text.strip():
        raise UsageError(f"{path} is empty; {_CURE}")
    decoder, position = json.JSONDecoder(strict=False), 0
    while (position := _skip_space(text, position)) < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise UsageError(f"{path}:{error.lineno}: not JSON ({error.msg}); {_CURE}") from None
        except (RecursionError, ValueError):
            raise UsageError(f"{path}: nested too deep, or a number too long; {_CURE}") from None
        if isinstance(value, dict) and isinstance(value.get("items"), list):
            value = value["items"]
        for item in value if isinstance(value, list) else [value]:
            yield from item if isinstance(item, list) else [item]


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position
