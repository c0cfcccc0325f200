"""What the converters share: reading nodes while noting the unused keys, and building sections."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from relnotes.errors import suggest
from relnotes.messages import Message
from relnotes.settings.labels import LabelSet
from relnotes.settings.loading import load_settings
from relnotes.text import normalize
from relnotes.yamlfile.decode import WHOLE_FILE, pairs, scalar_text, unknown_key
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
            normalize(k): (k, v) for _, k, v in pairs(node, path or WHOLE_FILE, "title")
        }
        self._asked: list[str] = []

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *_: object) -> None:
        self._conversion.unused += [self._name(key) for key, _ in self._unread.values()]

    def refuse_the_rest(self) -> None:
        """Where a misspelt key would widen a condition, as `lables` does."""
        for key, node in self._unread.values():
            raise node.error(unknown_key(key, self._path, self._asked))

    def take(self, key: str) -> Node:
        self._asked.append(key)
        _, node = self._unread.pop(normalize(key), (key, Node(None, self.node.where)))
        return node

    def text(self, key: str) -> str | None:
        node = self.take(key)
        return scalar_text(node, key) if node.value else None

    def choice(self, key: str, choices: Sequence[str]) -> str | None:
        node = self.take(key)
        if not node.value:
            return None
        text = scalar_text(node, key).lower()
        if text not in choices:
            hint = suggest(text, choices)
            raise node.error(Message("{key}: cannot be '{text}'", hint=hint, key=key, text=text))
        return text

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
    return node.items if node.value else []
