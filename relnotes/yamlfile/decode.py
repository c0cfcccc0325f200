"""Checking YAML nodes against the schema's types."""

import dataclasses
import re
import types
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from relnotes.errors import UsageError, suggest
from relnotes.files import is_inside
from relnotes.model import ANY_LANGUAGE
from relnotes.resources import PRESETS, TEMPLATES, template_path
from relnotes.settings.schema import DateFormats, Name, Reference, Regex, TemplatePath, Translated
from relnotes.text import normalize, split_list
from relnotes.yamlfile import scalars
from relnotes.yamlfile.nodes import Node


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


@cache
def _keys(schema: type) -> tuple[dict[str, Any], dict[str, str]]:
    """The type of each key that a file may set, and the key for each folded spelling."""
    known = {name: kind for name, kind in field_types(schema).items() if name != "where"}
    return known, {normalize(name): name for name in known}


class Decoder:
    """Decodes one file. Paths in it start at `folder` and must stay inside `root`."""

    def __init__(self, folder: Path, root: Path) -> None:
        self._folder = folder
        self._root = root
        self._scalars = scalars.READERS | {Path: self.path, TemplatePath: self._template}
        if root == PRESETS:  # The tests check ours, and a run uses only some.
            self._scalars[Regex] = partial(re.compile, flags=re.IGNORECASE)

    def fields(self, node: Node, schema: type, key: str = "the config") -> Fields:
        known, by_spelling = _keys(schema)
        result = Fields(node.where)
        for name_node, typed, value in pairs(node, key, example=next(iter(known))):
            name = by_spelling.get(normalize(typed))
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

    def _template(self, text: str) -> Path:
        path = template_path(Path(text), self._folder)
        return path if path.parent == TEMPLATES else self.path(text)

    def _value(self, node: Node, kind: Any, key: str) -> object:
        if dataclasses.is_dataclass(kind):
            return self.fields(node, cast(type, kind), key)
        if kind in (Translated, DateFormats):
            return _translated(node, key, scalars.date_pattern if kind is DateFormats else str)
        if get_origin(kind) is tuple:
            return self._list(node, get_args(kind)[0], key)
        if get_origin(kind) is Mapping:
            return {
                name: self._value(value, get_args(kind)[1], name)
                for _, name, value in pairs(node, key, example="name")
            }
        text = scalar_text(node, key)
        try:
            if get_origin(kind) is Literal:
                return scalars.choice(text, get_args(kind))
            return self._scalars[kind](text)
        except ValueError as error:
            raise node.error(f"{key}: {error}") from None

    def _list(self, node: Node, kind: Any, key: str) -> tuple[object, ...]:
        if node.value is None:
            return ()
        is_list = isinstance(node.value, list) and not node.is_mapping
        items = cast(list[Node], node.value) if is_list else [node]
        if kind is Name:
            return tuple(name for item in items for name in split_list(scalar_text(item, key)))
        if kind is Reference:
            words = (
                (item, w) for item in items for w in re.split(r"[\s,，、]+", scalar_text(item, key))
            )
            return tuple(
                self._value(Node(w, False, item.where), kind, key) for item, w in words if w
            )
        if dataclasses.is_dataclass(kind):
            return tuple(self._item(item, cast(type, kind), key) for item in items)
        return tuple(self._value(item, kind, key) for item in items)

    def _item(self, node: Node, schema: type, key: str) -> Fields:
        """A list item with an `id` may be written as that id alone."""
        if isinstance(node.value, str) and "id" in field_types(schema):
            node = Node([(Node("id", False, node.where), node)], True, node.where)
        return self.fields(node, schema, key)


def pairs(node: Node, key: str, example: str) -> Iterator[tuple[Node, str, Node]]:
    if node.value is None:
        return
    if not node.is_mapping:
        raise node.error(f"{key} takes 'key: value' lines, such as '{example}: ...'")
    seen: dict[str, Node] = {}
    for name_node, value in cast(list[tuple[Node, Node]], node.value):
        name = scalar_text(name_node, "a key")
        first = seen.setdefault(normalize(name), name_node)
        if first is not name_node:
            raise name_node.error(f"'{name}' is already set at {first.where}; keep one of them")
        yield name_node, name, value


def scalar_text(node: Node, key: str) -> str:
    if isinstance(node.value, list):
        raise node.error(
            f"{key} takes text, not a {'mapping' if node.is_mapping else 'list'}; "
            "put text that holds [ ] or ': ' in quotes"
        )
    if not node.value:
        raise node.error(f"{key} has an empty value; fill it in or remove it")
    return node.value


def _translated(node: Node, key: str, check: Callable[[str], str]) -> dict[str, str]:
    texts = [value for _, _, value in pairs(node, key, "en")] if node.is_mapping else [node]
    for text in (text for text in texts if text.may_be_cut):
        raise text.error(f"{key}: YAML drops the '#' and all after it; put the text in quotes")
    try:
        if not node.is_mapping:
            return {ANY_LANGUAGE: check(scalar_text(node, key))}
        given = pairs(node, key, example="en")
        return {scalars.language(name): check(scalar_text(value, key)) for _, name, value in given}
    except ValueError as error:
        raise node.error(f"{key}: {error}") from None
