"""What the converters share: reading nodes while noting the unused keys, and building sections."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from relnotes.errors import suggest
from relnotes.messages import Message
from relnotes.settings.labels import LabelSet
from relnotes.settings.loading import load_settings
from relnotes.settings.schema import Level
from relnotes.text import normalize
from relnotes.yamlfile.decode import WHOLE_FILE, pairs, scalar_text, unknown_key
from relnotes.yamlfile.nodes import Node

Config = dict[str, Any]


@dataclass
class Conversion:
    """A config of ours in the making, and what its user should know about it."""

    config: Config = field(default_factory=dict)
    unused: list[str | Message] = field(default_factory=list)
    """The keys that have no effect."""
    remarks: list[Message] = field(default_factory=list)

    def finish(self, sections: Sequence[Config], **more: Any) -> None:
        """Set the config. Its categories are the author's whole intent, so nothing is guessed."""
        label_set = LabelSet(load_settings())
        sections = _with_ids(sections)
        for section in sections:
            if any(map(label_set.is_breaking, _labels([section]))):
                section["breaking"] = True
        labels: Config = {"show": "all", "on_prs": True}
        config: Config = {"extends": "base", "labels": labels, "replace": []}
        if sections:
            config["replace"].append("sections")
            config.update(sections=sections, guess={"mode": "off"})
        bump = more.get("bump", {})
        if bump.get("labels_only"):
            config["replace"].append("bump.minor")
        names = list(_labels([*sections, more["exclude"]]))
        for level in get_args(Level):
            names += bump.get(level, ())
        # Labels that the preset takes for one are different labels here.
        distinct = {normalize(name): name for name in names}
        keys = {name: label_set.key(name) for name in distinct.values()}
        uses = Counter(keys.values())
        aliases: Config = {name: [] for name, key in keys.items() if uses[key] > 1}
        if aliases:
            config["labels"]["aliases"] = aliases
        self.config = config | {key: value for key, value in more.items() if value}


def id_for(title: str) -> str:
    """Return the id of a section with this title."""
    return "-".join(re.findall(r"[^\W_]+", title.lower())) or "section"


def _with_ids(sections: Sequence[Config]) -> list[Config]:
    result: list[Config] = []
    for number, section in enumerate(sections, start=1):
        name = section.get("id") or id_for(section["title"])
        if any(other["id"] == name for other in result):
            name = f"{name}-{number}"
        result.append({"id": name, **section})
    return result


def _labels(sections: Sequence[Config]) -> Iterator[str]:
    for section in sections:
        for holder in (section, *section.get("when", ())):
            yield from holder.get("labels", ())


def filled(**values: Any) -> Config:
    """Return the keywords whose values are not empty."""
    return {key: value for key, value in values.items() if value not in (None, [], {}, "")}


class Reader:
    """One mapping. Each key that is never asked for is noted when the reader is closed."""

    def __init__(self, node: Node, path: str, conversion: Conversion) -> None:
        self.node = node
        self._path = path
        self._conversion = conversion
        self._unread = {
            normalize(k): (k, v) for _, k, v in pairs(node, path or WHOLE_FILE, "title")
        }
        self._asked: list[str] = []

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *_: object) -> None:
        self._conversion.unused += [self._name(key) for key, _ in self._unread.values()]

    def refuse_the_rest(self) -> None:
        """Refuse the unread keys, where a misspelt one such as `lables` would widen a condition."""
        for key, node in self._unread.values():
            raise node.error(unknown_key(key, self._path, self._asked))

    def take(self, key: str) -> Node:
        """Return a key's value, and note that it was read."""
        self._asked.append(key)
        _, node = self._unread.pop(normalize(key), (key, Node(None, self.node.where)))
        return node

    def text(self, key: str) -> str | None:
        """Return a key's text, if it has one."""
        node = self.take(key)
        return scalar_text(node, key) if node.value else None

    def choice(self, key: str, choices: Sequence[str]) -> str | None:
        """Return a key's text in lower case, which must be one of the choices."""
        node = self.take(key)
        if not node.value:
            return None
        text = scalar_text(node, key).lower()
        if text not in choices:
            hint = suggest(text, choices)
            raise node.error(Message("{key}: cannot be '{text}'", hint=hint, key=key, text=text))
        return text

    def texts(self, *keys: str) -> list[str]:
        """Return the texts that these keys list."""
        return [scalar_text(item, key) for key in keys for item in _items(self.take(key))]

    def child(self, key: str) -> "Reader":
        """Return a reader of a key's mapping."""
        return self.within(key, self.take(key))

    def within(self, key: str, node: Node) -> "Reader":
        """Return a reader of a mapping that was taken already."""
        return Reader(node, self._name(key), self._conversion)

    def children(self, key: str) -> list["Reader"]:
        """Return a reader of each mapping that a key lists."""
        return [self.within(f"{key}[]", item) for item in _items(self.take(key))]

    def _name(self, key: str) -> str:
        return f"{self._path}.{key}" if self._path else key


def _items(node: Node) -> list[Node]:
    return node.items if node.value else []
