"""What the converters share: reading nodes while noting the unused keys, and building sections."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from relnotes.errors import suggest
from relnotes.settings.labels import LabelSet
from relnotes.settings.loading import load_settings
from relnotes.text import normalize
from relnotes.yamlfile.decode import pairs, scalar_text
from relnotes.yamlfile.nodes import Node

Config = dict[str, Any]


@dataclass
class Conversion:
    config: Config = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)
    """The keys that have no effect."""
    remarks: list[str] = field(default_factory=list)

    def finish(self, sections: Sequence[Config], **more: Any) -> None:
        """The categories are the author's whole intent, so nothing is guessed into them."""
        label_set = LabelSet(load_settings())
        for number, section in enumerate(sections):
            taken = {other["id"] for other in sections[:number]}
            words = "-".join(re.findall(r"[^\W_]+", section["title"].lower())) or "section"
            own = {"id": f"{words}-{number + 1}" if words in taken else words, **section}
            section.clear()
            section.update(own)
            if any(map(label_set.is_breaking, _labels([section]))):
                section["breaking"] = True
        self.config = {"extends": "base", "labels": {"show": "all"}}
        self.config["replace"] = ["sections"] * bool(sections) + ["bump.minor"] * bool(
            more.get("bump")
        )
        if sections:
            rest = [] if any(s.get("breaking") for s in sections) else [_BREAKING]
            self.config |= {"sections": [*rest, *sections], "guess": {"mode": "off"}}
        # Labels that the preset takes for one are different labels here.
        names = list(dict.fromkeys(_labels(sections)))
        keys = [label_set.key(name) for name in names]
        if apart := {
            name: [] for name, key in zip(names, keys, strict=True) if keys.count(key) > 1
        }:  # type: ignore[var-annotated]
            self.config["labels"]["aliases"] = apart
        self.config |= {key: value for key, value in more.items() if value}


_BREAKING = {
    "id": "breaking-first",
    "title": {"zh": "不兼容变更", "en": "Breaking changes"},
    "breaking": True,
}


def _labels(sections: Sequence[Config]) -> Iterator[str]:
    for section in sections:
        for holder in (section, *section.get("when", ())):
            yield from holder.get("labels", ())


def filled(**values: Any) -> Config:
    """Without the keys that are empty."""
    return {key: value for key, value in values.items() if value not in (None, [], {}, "")}


class Reader:
    """One mapping. Each key that is never asked for is noted when the reader is closed."""

    def __init__(self, node: Node, path: str, conversion: Conversion) -> None:
        self.node, self._path, self._conversion = node, path, conversion
        self._unread = {
            normalize(k): (k, v) for _, k, v in pairs(node, path or "the file", "title")
        }
        self._asked: list[str] = []

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *_: object) -> None:
        self._conversion.unused += [self._name(key) for key, _ in self._unread.values()]

    def refuse_the_rest(self) -> None:
        """Where a misspelt key would widen a condition, as `lables` does."""
        for key, node in self._unread.values():
            raise node.error(f"unknown key '{key}' in {self._path}; {suggest(key, self._asked)}")

    def take(self, key: str) -> Node:
        self._asked.append(key)
        return self._unread.pop(normalize(key), (key, Node(None, False, self.node.where)))[1]

    def text(self, key: str) -> str | None:
        node = self.take(key)
        return scalar_text(node, key) if node.value else None

    def choice(self, key: str, choices: Sequence[str]) -> str | None:
        node = self.take(key)
        if node.value and (text := scalar_text(node, key).lower()) not in choices:
            raise node.error(f"{key}: cannot be '{text}'; {suggest(text, choices)}")
        return scalar_text(node, key).lower() if node.value else None

    def texts(self, *keys: str) -> list[str]:
        return [scalar_text(item, key) for key in keys for item in _items(self.take(key))]

    def child(self, key: str) -> "Reader":
        return self.within(key, self.take(key))

    def within(self, key: str, node: Node) -> "Reader":
        return Reader(node, self._name(key), self._conversion)

    def children(self, key: str) -> list["Reader"]:
        return [self.within(f"{key}[]", item) for item in _items(self.take(key))]

    def _name(self, key: str) -> str:
        return f"{self._path}.{key}" if self._path else key


def _items(node: Node) -> list[Node]:
    if isinstance(node.value, list) and not node.is_mapping:
        return cast(list[Node], node.value)
    return [node] if node.value else []
