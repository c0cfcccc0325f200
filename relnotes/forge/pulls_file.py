"""PR data from a file: what `gh pr list --json` or the REST API prints, or JSON Lines of it."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from relnotes.errors import UsageError
from relnotes.files import read_text
from relnotes.forge.base import NUMBER
from relnotes.patterns import lazy_pattern
from relnotes.records import Pull
from relnotes.text import fold, split_list

_CURE = "save it with `gh pr list --state merged --limit N --json number,title,labels,author,body`"
_SPACE = lazy_pattern(r"[\s\ufeff]*")
_NUMBER = lazy_pattern(rf"#?({NUMBER})(?:\.0)?")


def read_pulls(path: Path) -> dict[int, Pull]:
    pulls: dict[int, Pull] = {}
    for position, item in enumerate(_items(read_text(path), path), start=1):
        try:
            pull = parse_pull(item)
        except ValueError as error:
            raise UsageError(f"{path}: item {position}: {error}; {_CURE}") from None
        if pulls.setdefault(pull.number, pull) != pull:
            raise UsageError(
                f"{path}: item {position}: PR {pull.number} is given twice, differently; keep one"
            )
    return pulls


def parse_pull(item: object) -> Pull:
    """Raises ValueError, naming the field, for anything that is not a pull request."""
    if not isinstance(item, dict):
        raise ValueError("this is not an object with a 'number'")
    fields = {fold(key): value for key, value in item.items()}
    if "number" not in fields:
        raise ValueError("'number' is missing")
    number = _NUMBER.fullmatch(str(fields["number"]).strip())
    if not number:
        raise ValueError(f"'number' is {str(fields['number'])[:40]!r}, not a PR's number")
    merge_commit = _member(fields.get("mergecommit") or fields.get("mergecommitsha"), "oid")
    return Pull(
        number=int(number[1]),
        title=_text(fields, "title").strip() or None,
        labels=_labels(fields.get("labels")),
        author=_login(fields.get("author") or fields.get("user")),
        body=_text(fields, "body").replace("\r\n", "\n"),
        merge_commit=merge_commit if isinstance(merge_commit, str) else None,
    )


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


def _text(fields: Mapping[str, Any], key: str) -> str:
    value = fields.get(key)
    if value is not None and not isinstance(value, str):
        raise ValueError(f"'{key}' is not text")
    return value or ""


def _member(value: object, key: str) -> object:
    """`value[key]` in any case for an object, else the value itself."""
    if not isinstance(value, dict):
        return value
    return next((member for name, member in value.items() if fold(name) == key), None)


def _labels(value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        return tuple(split_list(value))
    if isinstance(value, dict) and "nodes" in value:
        value = value["nodes"]
    if value is None:
        return ()
    names = [_member(label, "name") for label in value] if isinstance(value, list) else [None]
    if not all(isinstance(name, str) for name in names):
        raise ValueError("'labels' is not a list of names, or of objects with a 'name'")
    return tuple(str(name).strip() for name in names)


def _login(value: object) -> str | None:
    """One spelling for a bot, which is `app/x` to gh, `x` to GraphQL and `x[bot]` to REST."""
    login = _member(value, "login")
    if login is not None and not isinstance(login, str):
        raise ValueError("'author' is not a login, or an object with a 'login'")
    if not login or login in ("ghost", "app/"):
        return None
    if login.startswith("app/") or _member(value, "typename") == "Bot":
        return login.removeprefix("app/").removesuffix("[bot]") + "[bot]"
    return login.strip()
