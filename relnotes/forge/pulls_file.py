"""PR data from a file: what `gh pr list --json` or the REST API prints, or JSON Lines of it."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from relnotes import limits
from relnotes.errors import UsageError
from relnotes.files import read_text
from relnotes.forge.parse import ItemError, parse_pull
from relnotes.messages import Location, Message
from relnotes.records import Pull

_SAVE_HINT = Message(
    "save it with `gh pr list --state merged --limit N --json number,title,labels,author,body`"
)
_SPACE = re.compile(r"[\s\ufeff]*")


def read_pulls(path: Path) -> dict[int, Pull]:
    """Read a file of PRs, by number."""
    text = read_text(path, limits.PULLS_FILE)
    if not text.strip():
        raise UsageError(Message("{path} is empty", hint=_SAVE_HINT, path=path))
    file = Location(str(path))
    pulls: dict[int, Pull] = {}
    for position, item in enumerate(_items(text, file), start=1):
        try:
            pull = parse_pull(item)
        except ItemError as error:
            message = Message(
                "item {position}: {problem}",
                hint=_SAVE_HINT,
                at=file,
                position=position,
                problem=error.message,
            )
            raise UsageError(message) from None
        if pulls.setdefault(pull.number, pull) != pull:
            message = Message(
                "item {position}: PR {number} is given twice, differently",
                hint="keep one",
                at=file,
                position=position,
                number=pull.number,
            )
            raise UsageError(message)
    return pulls


def _items(text: str, file: Location) -> Iterator[object]:
    """Yield the items of every JSON value: a search result, a list of pages, a list, or one."""
    for value in _json_values(text, file):
        if isinstance(value, dict) and isinstance(value.get("items"), list):
            value = value["items"]
        for page in _as_list(value):
            yield from _as_list(page)


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _json_values(text: str, file: Location) -> Iterator[object]:
    """Yield the JSON values that follow each other in the text."""
    decoder = json.JSONDecoder(strict=False)
    position = _skip_space(text, 0)
    while position < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            line = Location(file.file, error.lineno)
            message = Message("not JSON ({reason})", hint=_SAVE_HINT, at=line, reason=error.msg)
            raise UsageError(message) from None
        except (RecursionError, ValueError):
            message = Message("nested too deep, or a number too long", hint=_SAVE_HINT, at=file)
            raise UsageError(message) from None
        yield value
        position = _skip_space(text, position)


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position
