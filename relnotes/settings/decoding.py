"""Checking YAML nodes against the schema's types."""

import dataclasses
import re
import types
import unicodedata
import warnings
import zoneinfo
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from relnotes.errors import UsageError, closest, suggest
from relnotes.files import is_inside
from relnotes.model import ANY_LANGUAGE
from relnotes.settings.schema import Name, Regex, Translated
from relnotes.settings.yaml_source import Node
from relnotes.text import fold, split_list

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:_[a-z0-9]{2,4}){0,2}")


class Fields(dict[str, Any]):
    """The keys that one mapping sets, and where, for checks that need the merged config."""

    def __init__(self, where: str = "") -> None:
        super().__init__()
        self.where = where
        self.places: dict[str, str] = {}

    def error(self, message: str, key: str = "") -> UsageError:
        return UsageError(f"{self.places.get(key, self.where)}: {message}")


@cache
def field_types(schema: type) -> dict[str, Any]:
    """The type of each key, without its `| None`."""
    return {
        name: get_args(hint)[0] if get_origin(hint) in (Union, types.UnionType) else hint
        for name, hint in get_type_hints(schema).items()
    }


class Decoder:
    """Decodes one file. Paths in it start at `folder` and must stay inside `root`."""

    def __init__(self, folder: Path, root: Path) -> None:
        self._folder = folder
        self._root = root
        self._scalars: dict[object, Callable[[str], object]] = {
            str: str,
            Name: str,
            bool: _boolean,
            int: _whole_number,
            float: _share,
            Regex: _regex,
            zoneinfo.ZoneInfo: _zone,
            Path: self.path,
        }

    def fields(self, node: Node, schema: type, key: str = "the config") -> Fields:
        known = field_types(schema)
        by_spelling = {fold(name): name for name in known}
        result = Fields(node.where)
        for name_node, typed, value in _pairs(node, key, example=next(iter(known))):
            name = by_spelling.get(fold(typed))
            if name is None:
                raise name_node.error(f"unknown key '{typed}' in {key}; {suggest(typed, known)}")
            if value.value is not None:
                result[name] = self._value(value, known[name], name)
                result.places[name] = name_node.where
        return result

    def path(self, text: str) -> Path:
        path = self._folder / text.replace("\\", "/")
        if not is_inside(path, self._root):
            raise ValueError(f"'{text}' is outside the repository's files; move it in")
        if not path.exists():
            raise ValueError(f"'{text}' does not exist; paths start at this file's folder")
        return path

    def _value(self, node: Node, kind: Any, key: str) -> object:
        if dataclasses.is_dataclass(kind):
            return self.fields(node, cast(type, kind), key)
        if kind is Translated:
            return _translated(node, key)
        if get_origin(kind) is tuple:
            return self._list(node, get_args(kind)[0], key)
        if get_origin(kind) is Mapping:
            return {
                name: self._value(value, get_args(kind)[1], name)
                for _, name, value in _pairs(node, key, example="name")
            }
        text = _text(node, key)
        try:
            if get_origin(kind) is Literal:
                return _choice(text, get_args(kind))
            return self._scalars[kind](text)
        except ValueError as error:
            raise node.error(f"{key}: {error}") from None

    def _list(self, node: Node, kind: Any, key: str) -> tuple[object, ...]:
        if node.value is None:
            return ()
        is_list = isinstance(node.value, list) and not node.is_mapping
        items = cast(list[Node], node.value) if is_list else [node]
        if kind is Name:
            return tuple(name for item in items for name in split_list(_text(item, key)))
        if dataclasses.is_dataclass(kind):
            return tuple(self._item(item, cast(type, kind), key) for item in items)
        return tuple(self._value(item, kind, key) for item in items)

    def _item(self, node: Node, schema: type, key: str) -> Fields:
        """A list item with an `id` may be written as that id alone."""
        if isinstance(node.value, str) and "id" in field_types(schema):
            node = Node([(Node("id", False, node.where), node)], True, node.where)
        return self.fields(node, schema, key)


def _pairs(node: Node, key: str, example: str) -> Iterator[tuple[Node, str, Node]]:
    if node.value is None:
        return
    if not node.is_mapping:
        raise node.error(f"{key} takes 'key: value' lines, such as '{example}: ...'")
    seen: dict[str, Node] = {}
    for name_node, value in cast(list[tuple[Node, Node]], node.value):
        name = _text(name_node, "a key")
        first = seen.setdefault(fold(name), name_node)
        if first is not name_node:
            raise name_node.error(f"'{name}' is already set at {first.where}; keep one of them")
        yield name_node, name, value


def _text(node: Node, key: str) -> str:
    if isinstance(node.value, list):
        raise node.error(
            f"{key} takes text, not a {'mapping' if node.is_mapping else 'list'}; "
            "put text that holds [ ] or ': ' in quotes"
        )
    if not node.value:
        raise node.error(f"{key} has an empty value; fill it in or remove it")
    return node.value


def _translated(node: Node, key: str) -> dict[str, str]:
    if not node.is_mapping:
        return {ANY_LANGUAGE: _text(node, key)}
    texts = {}
    for name_node, name, value in _pairs(node, key, example="en"):
        language = name.lower().replace("-", "_")
        if not _LANGUAGE.fullmatch(language) or value.value is None:
            raise name_node.error(
                f"{key} takes a text for each language code, such as 'zh' or 'en', not '{name}'; "
                "put text that holds a comma or ': ' in quotes"
            )
        texts[language] = _text(value, key)
    return texts


def _choice(text: str, choices: tuple[str, ...]) -> str:
    if fold(text) in choices:
        return fold(text)
    if "off" in choices and _BOOLEANS.get(fold(text)) is False:
        return "off"
    raise ValueError(f"cannot be '{text}'; {suggest(text, choices)}")


def _boolean(text: str) -> bool:
    if fold(text) not in _BOOLEANS:
        raise ValueError(f"cannot be '{text}'; use true or false")
    return _BOOLEANS[fold(text)]


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise ValueError(f"cannot be '{text}'; use a whole number")
    return int(text)


def _share(text: str) -> float:
    typed = unicodedata.normalize("NFKC", text).replace(",", ".")
    match = re.fullmatch(r"(\d+(?:\.\d*)?|\.\d+) ?(%?)", typed)
    share = float(match[1]) / (100 if match[2] else 1) if match else -1
    if not 0 <= share <= 1:
        raise ValueError(f"cannot be '{text}'; use a number from 0 to 1, or a percentage")
    return share


def _regex(text: str) -> Regex:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            return re.compile(text, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(
            f"'{text}' is not a regular expression ({error}); put \\ before a literal ( [ * + or ?"
        ) from None


def _zone(text: str) -> zoneinfo.ZoneInfo:
    try:
        return zoneinfo.ZoneInfo(text)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        likely = closest(text, sorted(zoneinfo.available_timezones()))
    if likely and fold(likely) == fold(text):
        return zoneinfo.ZoneInfo(likely)
    # `UTC+8` is close to `Etc/GMT+8`, which is eight hours the other way.
    is_offset = re.search(r"[+-]\d", text)
    hint = f"did you mean '{likely}'?" if likely and not is_offset else "use one like Asia/Shanghai"
    raise ValueError(f"unknown time zone '{text}'; {hint}")
