"""A release's editing file: what it may say, and reading it. docs/editing.md describes it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path

from relnotes.errors import UsageError
from relnotes.messages import Location, Message
from relnotes.settings.inherit import build
from relnotes.text import one_line
from relnotes.yamlfile.decode import WHOLE_FILE, Decoder, Fields, already_set, pairs
from relnotes.yamlfile.keys import Name, Reference, Translated, key
from relnotes.yamlfile.nodes import Node, read_yaml
from relnotes.yamlfile.repair import outside_block_text
from relnotes.yamlfile.scalars import InvalidValueError, reference

FORMAT_VERSION = 1

_NOWHERE = Location("")
_COMMENTED_NUMBER = re.compile(r"^\s*(?:- +)?#(\d+)\s*(?:[:：]|$)")
# What `relnotes edit` writes for a change. It keeps the title that a person saw.
_STUB = re.compile(r'^# *"?(\w+)"?: \{was: ("(?:[^"\\]|\\.)*")', re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Edit:
    """What a person changed about one change."""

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
    where: Location = _NOWHERE


@dataclass(frozen=True, kw_only=True)
class BulletEdit:
    title: Translated = key("The bullet's wording.", dict)
    changes: tuple[Reference, ...] = key("The PRs and commits on it.")
    where: Location = _NOWHERE


@dataclass(frozen=True, kw_only=True)
class TopicEdit:
    title: Translated = key("Its heading.", dict)
    intro: Translated = key("Markdown under the heading.", dict)
    section: str | None = key("The section that it is inside. Default: above the sections.", None)
    changes: tuple[Reference, ...] = key("The PRs and commits under it.")
    topics: tuple["TopicEdit", ...] = key("Topics inside it.")
    where: Location = _NOWHERE


@dataclass(frozen=True, kw_only=True)
class _GeneralKeys:
    version: int = key("The format of this file.", FORMAT_VERSION)
    name: Translated = key("The release's name.", dict)
    base: str | None = key("The release that it follows.", None)
    bullets: tuple[BulletEdit, ...] = key("Bullets that several changes share.")
    topics: tuple[TopicEdit, ...] = key("Headings of your own.")


@dataclass(frozen=True, kw_only=True)
class Edits:
    """All that one or more editing files say."""

    name: Mapping[str, str] = field(default_factory=dict)
    base: str | None = None
    base_place: Location | None = None
    changes: Mapping[str, Edit] = field(default_factory=dict)
    bullets: tuple[BulletEdit, ...] = ()
    topics: tuple[TopicEdit, ...] = ()
    seen: Mapping[str, str] = field(default_factory=dict)
    """The titles that `relnotes edit` noted."""
    inherited_files: frozenset[str] = frozenset()
    """Files of a neighbouring release, which may well name changes that this one lacks."""


@lru_cache(maxsize=4)  # The review page reads the files again after each action.
def read_edits(text: str, name: str) -> Edits:
    """Read an editing file's text. A mistake raises a UsageError with its line."""
    _refuse_commented_numbers(text, name)
    root = read_yaml(text, name)
    decoder = Decoder(Path(), Path())
    general_pairs = []
    changes: dict[str, Edit] = {}
    for key_node, raw, value in pairs(root, WHOLE_FILE, example="1234"):
        try:
            target = reference(raw)
        except InvalidValueError:
            general_pairs.append((key_node, value))
            continue
        if target in changes:
            raise key_node.error(already_set(raw, changes[target].where))
        edit = build(decoder.fields(value, Edit, raw), Edit)
        if edit.hide and edit.show:
            raise key_node.error(
                Message("'hide' and 'show' contradict each other", hint="keep one")
            )
        changes[target] = replace(edit, where=key_node.where)

    given = decoder.fields(
        Node(general_pairs, root.where, is_mapping=True), _GeneralKeys, WHOLE_FILE
    )
    if given.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        message = Message("this file is from a later relnotes", hint="upgrade relnotes")
        raise given.error(message, "version")
    for group in (*given.get("bullets", ()), *given.get("topics", ())):
        _check_and_locate(group)
    general = build(given, _GeneralKeys)
    return Edits(
        name=_as_heading(general.name),
        base=general.base,
        base_place=given.places.get("base"),
        changes=changes,
        bullets=general.bullets,
        topics=general.topics,
        seen=_noted_titles(text),
    )


def combine(files: Sequence[Edits]) -> Edits:
    """Merge files, oldest first. What a later one says of a change, a bullet or a topic wins."""
    changes: dict[str, Edit] = {}
    seen: dict[str, str] = {}
    named = with_base = Edits()
    for file in files:
        for target, edit in file.changes.items():
            changes[target] = _overlay(changes[target], edit) if target in changes else edit
        seen.update(file.seen)
        if file.name:
            named = file
        if file.base:
            with_base = file
    return Edits(
        name=named.name,
        base=with_base.base,
        base_place=with_base.base_place,
        changes=changes,
        bullets=tuple(chain.from_iterable(file.bullets for file in files)),
        topics=tuple(chain.from_iterable(file.topics for file in files)),
        seen=seen,
        inherited_files=frozenset(chain.from_iterable(file.inherited_files for file in files)),
    )


def _overlay(earlier: Edit, later: Edit) -> Edit:
    defaults = vars(Edit())
    given = {name: value for name, value in vars(later).items() if value != defaults[name]}
    if later.hide or later.show:  # Each undoes an earlier file's other.
        given.update(hide=later.hide, show=later.show)
    return replace(earlier, **given)


def _refuse_commented_numbers(text: str, name: str) -> None:
    for number, line in outside_block_text(text):
        lost = _COMMENTED_NUMBER.match(line)
        if lost:
            raise UsageError(
                Message(
                    "YAML reads this as a comment",
                    hint="write {change} without the #",
                    at=Location(name, number),
                    change=lost[1],
                )
            )


def _noted_titles(text: str) -> dict[str, str]:
    titles = {}
    for target, quoted in _STUB.findall(text):
        try:
            titles[target] = json.loads(quoted)
        except ValueError:  # Someone changed it, and a comment may hold anything.
            titles[target] = quoted[1:-1]
    return titles


def _as_heading(texts: Mapping[str, str]) -> dict[str, str]:
    return {language: one_line(text) for language, text in texts.items()}


def _check_and_locate(group: Fields) -> None:
    if "title" not in group:
        raise group.error(Message("this has no 'title'", hint="add one"))
    group["title"] = _as_heading(group["title"])
    group["where"] = group.where
    for inner in group.get("topics", ()):
        _check_and_locate(inner)
