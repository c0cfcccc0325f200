"""A release's editing file: what it may say, and reading it. docs/editing.md describes it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import cast

from relnotes.errors import UsageError
from relnotes.settings.inherit import build
from relnotes.settings.schema import Name, Reference, Translated, key
from relnotes.yamlfile.decode import Decoder, Fields, pairs
from relnotes.yamlfile.nodes import Node, outside_block_text, read_yaml
from relnotes.yamlfile.scalars import reference

FORMAT_VERSION = 1

_COMMENTED_NUMBER = re.compile(r"^\s*(?:- +)?#(\d+)\s*(?:[:：]|$)")
# What `relnotes edit` writes for a change. It keeps the title that a person saw.
_STUB = re.compile(r'^# *"?(\w+)"?: \{was: ("(?:[^"\\]|\\.)*")', re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Edit:
    was: Translated = key("The title when this was written.", dict)
    title: Translated = key("Its new wording.", dict)
    labels: tuple[Name, ...] | None = key("Its labels, in place of all others.", None)
    add_labels: tuple[Name, ...] = key("Labels to add.")
    remove_labels: tuple[Name, ...] = key("Labels to take away.")
    section: str | None = key("The id or the title of the section to move it to.", None)
    hide: bool = key("Leave it out.", False)
    show: bool = key("List it, whatever left it out.", False)
    breaking: bool | None = key("It is breaking, or is not.", None)
    note: Translated = key("How to upgrade. It marks the change as breaking.", dict)
    where: str = ""


@dataclass(frozen=True, kw_only=True)
class Bullet:
    title: Translated = key("The bullet's wording.", dict)
    changes: tuple[Reference, ...] = key("The PRs and commits on it.")
    where: str = ""


@dataclass(frozen=True, kw_only=True)
class Topic:
    title: Translated = key("Its heading.", dict)
    intro: Translated = key("Markdown under the heading.", dict)
    section: str | None = key("The section that it is inside. Default: above the sections.", None)
    changes: tuple[Reference, ...] = key("The PRs and commits under it.")
    topics: tuple["Topic", ...] = key("Topics inside it.")
    where: str = ""


@dataclass(frozen=True, kw_only=True)
class _File:
    version: int = key("The format of this file.", FORMAT_VERSION)
    name: Translated = key("The release's name.", dict)
    base: str | None = key("The release that it follows.", None)
    bullets: tuple[Bullet, ...] = key("Bullets that several changes share.")
    topics: tuple[Topic, ...] = key("Headings of your own.")


@dataclass(frozen=True, kw_only=True)
class Edits:
    name: Mapping[str, str] = field(default_factory=dict)
    base: str | None = None
    base_place: str = ""
    changes: Mapping[str, Edit] = field(default_factory=dict)
    bullets: tuple[Bullet, ...] = ()
    topics: tuple[Topic, ...] = ()
    seen: Mapping[str, str] = field(default_factory=dict)
    """The titles that `relnotes edit` noted."""
    inherited_files: frozenset[str] = frozenset()
    """Files of a neighbouring release, which may well name changes that this one lacks."""


def read_edits(text: str, name: str) -> Edits:

    for number, line in outside_block_text(text):
        if lost := _COMMENTED_NUMBER.match(line):
            raise UsageError(
                f"{name}:{number}: YAML reads this as a comment; write {lost[1]} without the #"
            )
    root, decoder = read_yaml(text, name), Decoder(Path(), Path())
    general, changes = [], {}
    for key_node, typed, value in pairs(root, "the file", example="1234"):
        try:
            target = reference(typed)
        except ValueError:
            general.append((key_node, value))
            continue
        edit = _located(decoder.fields(value, Edit, typed), key_node.where)
        if edit.get("hide") and edit.get("show"):
            raise key_node.error("'hide' and 'show' contradict each other; keep one")
        changes[target] = build(edit, Edit)
    own = decoder.fields(Node(general, True, root.where), _File, "the file")
    if own.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise own.error("this file is from a later relnotes; upgrade relnotes", "version")
    for group in (*own.get("bullets", ()), *own.get("topics", ())):
        _check_group(group)
    file = build(own, _File)
    return Edits(
        name=dict(file.name),
        base=file.base,
        base_place=own.places.get("base", ""),
        changes=changes,
        bullets=file.bullets,
        topics=file.topics,
        seen={
            stub[1]: cast(str, read_yaml(stub[2], name).value or "")
            for stub in _STUB.finditer(text)
        },
    )


def combine(files: Sequence[Edits]) -> Edits:
    """Oldest first. A later file's word on a change, a bullet or a topic wins."""
    changes: dict[str, Edit] = {}
    unedited = Edit()
    for target, edit in (item for file in files for item in file.changes.items()):
        said = {
            f.name: v
            for f in fields(Edit)
            if (v := getattr(edit, f.name)) != getattr(unedited, f.name)
        }
        undone = {"hide": edit.hide, "show": edit.show} if edit.hide or edit.show else {}
        said.update(undone)
        changes[target] = replace(changes.get(target, edit), **said)
    pinned = next((file for file in reversed(files) if file.base), Edits())
    return Edits(
        name=next((file.name for file in reversed(files) if file.name), {}),
        base=pinned.base,
        base_place=pinned.base_place,
        changes=changes,
        bullets=tuple(bullet for file in files for bullet in file.bullets),
        topics=tuple(topic for file in files for topic in file.topics),
        seen={target: title for file in files for target, title in file.seen.items()},
        inherited_files=frozenset(name for file in files for name in file.inherited_files),
    )


def _located(item: Fields, where: str) -> Fields:
    item["where"] = where
    return item


def _check_group(group: Fields) -> None:
    if "title" not in _located(group, group.where):
        raise group.error("this has no 'title'; add one")
    for inner in group.get("topics", ()):
        _check_group(inner)
