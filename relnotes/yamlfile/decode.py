"""Checking YAML nodes against the schema's types."""

import dataclasses
import re
import types
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from relnotes.errors import UsageError, suggest
from relnotes.files import is_inside
from relnotes.messages import Location, Message
from relnotes.model import ANY_LANGUAGE
from relnotes.regex import Regex
from relnotes.resources import TEMPLATES, template_path
from relnotes.text import normalize, split_list, without_controls
from relnotes.yamlfile import scalars
from relnotes.yamlfile.keys import DateFormats, Name, Reference, TemplatePath, Translated
from relnotes.yamlfile.nodes import Node
from relnotes.yamlfile.scalars import InvalidValueError, wrong_value

_REFERENCE_SEPARATOR = re.compile(r"[\s,，、]+")
_WHOLE_CONFIG = Message("the config")
WHOLE_FILE = Message("the file")


class Fields(dict[str, Any]):
    """The keys that one mapping sets, and where, for checks that need the merged config."""

    def __init__(self, where: Location | None = None) -> None:
        super().__init__()
        self.where = where
        self.places: dict[str, Location] = {}

    def error(self, message: Message, key: str = "") -> UsageError:
        """Return the error to raise for a mistake in that key, or in the whole mapping."""
        return UsageError(message.placed(self.places.get(key, self.where)))


@cache
def field_types(schema: type) -> dict[str, Any]:
    """Return the type of each key, without its `| None`."""
    kinds = {}
    for name, kind in get_type_hints(schema).items():
        is_optional = get_origin(kind) in (Union, types.UnionType)
        kinds[name] = get_args(kind)[0] if is_optional else kind
    return kinds


@cache
def _keys(schema: type) -> dict[str, str]:
    """The keys that a file may set, by their normalized spelling."""
    return {normalize(name): name for name in field_types(schema) if name != "where"}


class Decoder:
    """Decodes one file. Paths in it start at `folder` and must stay inside `root`."""

    def __init__(self, folder: Path, root: Path, *, is_ours: bool = False) -> None:
        """A built-in file `is_ours`, and its patterns need no check."""
        self._folder = folder
        self._root = root
        self._scalars = scalars.READERS | {Path: self.path, TemplatePath: self._template}
        if is_ours:
            self._scalars[Regex] = Regex

    def fields(self, node: Node, schema: type, key: str | Message = _WHOLE_CONFIG) -> Fields:
        """Check a mapping against a schema, and return the values that it sets."""
        known = _keys(schema)
        result = Fields(node.where)
        for name_node, raw, value in pairs(node, key, example=next(iter(known.values()))):
            name = known.get(normalize(raw))
            if name is None:
                raise name_node.error(unknown_key(raw, key, known.values()))
            if value.value is not None:
                result[name] = self._value(value, field_types(schema)[name], name)
                result.places[name] = name_node.where
        return result

    def path(self, text: str) -> Path:
        """Read the path of a file or folder that exists in the repository."""
        path = self._folder / text.replace("\\", "/")
        if not is_inside(path, self._root):
            raise InvalidValueError(
                Message("'{text}' is outside the repository's files", hint="move it in", text=text)
            )
        if not path.exists():
            raise InvalidValueError(
                Message(
                    "'{text}' does not exist", hint="paths start at this file's folder", text=text
                )
            )
        return path

    def _template(self, text: str) -> Path:
        path = template_path(Path(text), self._folder)
        return path if path.parent == TEMPLATES else self.path(text)

    def _value(self, node: Node, kind: Any, key: str) -> object:
        if dataclasses.is_dataclass(kind):
            return self.fields(node, cast(type, kind), key)
        if kind is Translated:
            return _translated(node, key, str)
        if kind is DateFormats:
            return _translated(node, key, scalars.date_pattern)
        origin = get_origin(kind)
        if origin is tuple:
            return self._list(node, get_args(kind)[0], key)
        if origin is Mapping:
            return {
                name: self._value(value, get_args(kind)[1], name)
                for _, name, value in pairs(node, key, example="name")
            }
        text = scalar_text(node, key)
        try:
            if origin is Literal:
                return scalars.choice(text, get_args(kind))
            return self._scalars[kind](text)
        except ValueError as error:
            raise node.error(wrong_value(key, error)) from None

    def _list(self, node: Node, kind: Any, key: str) -> tuple[object, ...]:
        if node.value is None:
            return ()
        values: list[object] = []
        for item in node.items:
            if kind is Name:
                values += split_list(_shown_text(item, key))
            elif kind is Reference:
                words = filter(None, _REFERENCE_SEPARATOR.split(scalar_text(item, key)))
                values += [self._value(Node(word, item.where), kind, key) for word in words]
            elif dataclasses.is_dataclass(kind):
                values.append(self._item(item, cast(type, kind), key))
            else:
                values.append(self._value(item, kind, key))
        return tuple(values)

    def _item(self, node: Node, schema: type, key: str) -> Fields:
        """A list item with an `id` may be written as that id alone."""
        if isinstance(node.value, str) and "id" in field_types(schema):
            node = Node([(Node("id", node.where), node)], node.where, is_mapping=True)
        return self.fields(node, schema, key)


def unknown_key(name: str, parent: str | Message, known: Iterable[str]) -> Message:
    """Say that a mapping has a key that it may not have."""
    return Message(
        "unknown key '{name}' in {parent}", hint=suggest(name, known), name=name, parent=parent
    )


def already_set(name: str, first: Location) -> Message:
    """Say that a mapping has a key twice, in any spelling."""
    return Message(
        "'{name}' is already set at {first}", hint="keep one of them", name=name, first=first
    )


def pairs(node: Node, key: str | Message, example: str) -> Iterator[tuple[Node, str, Node]]:
    """Yield the node and the text of each key of a mapping, and its value. No key may repeat."""
    if node.value is None:
        return
    if not node.is_mapping:
        raise node.error(
            Message(
                "{key} takes 'key: value' lines, such as '{example}: ...'", key=key, example=example
            )
        )
    seen: dict[str, Node] = {}
    for name_node, value in node.pairs:
        name = scalar_text(name_node, Message("a key"))
        first = seen.setdefault(normalize(name), name_node)
        if first is not name_node:
            raise name_node.error(already_set(name, first.where))
        yield name_node, name, value


def scalar_text(node: Node, key: str | Message) -> str:
    """Return the node's text, and refuse a list, a mapping or nothing."""
    if isinstance(node.value, list):
        hint = Message("put text that holds [ ] or ': ' in quotes")
        if node.is_mapping:
            raise node.error(Message("{key} takes text, not a mapping", hint=hint, key=key))
        raise node.error(Message("{key} takes text, not a list", hint=hint, key=key))
    if not node.value:
        raise node.error(
            Message("{key} has an empty value", hint="fill it in or remove it", key=key)
        )
    return node.value


def _shown_text(node: Node, key: str) -> str:
    """A text that the notes will print. In double quotes, YAML can spell any control character."""
    text = without_controls(scalar_text(node, key))
    return scalar_text(Node(text, node.where), key)


def _translated(node: Node, key: str, check: Callable[[str], str]) -> dict[str, str]:
    texts = [node]
    if node.is_mapping:
        texts = [value for _, _, value in pairs(node, key, example="en")]
    for text in texts:
        if text.may_be_cut:
            raise text.error(
                Message(
                    "{key}: YAML drops the '#' and all after it",
                    hint="put the text in quotes",
                    key=key,
                )
            )
    try:
        if not node.is_mapping:
            return {ANY_LANGUAGE: check(_shown_text(node, key))}
        given = pairs(node, key, example="en")
        return {scalars.language(name): check(_shown_text(value, key)) for _, name, value in given}
    except ValueError as error:
        raise node.error(wrong_value(key, error)) from None
