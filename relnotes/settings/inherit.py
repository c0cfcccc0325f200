"""Laying a config over what it extends, and turning the result into settings."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeVar, cast, get_args

from relnotes.errors import closest, suggest
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE
from relnotes.settings.schema import CATCH_ALL, Settings
from relnotes.settings.section_titles import retitled
from relnotes.text import normalize
from relnotes.yamlfile.decode import Fields, field_types

T = TypeVar("T")


OTHER = "other"
# In a list of sections: every inherited section that the list does not name.
_THE_REST = "..."
# A config replaces these keys to have version bumps, or updates of the changelog, listed.
_REPLACED_TOO = {"exclude.titles": "exclude.releases", "exclude.when": "exclude.changelogs"}
# How a prefix is written, whatever its words. Only `titles.forms` by name replaces it.
TITLE_GRAMMAR = ("forms", "leads")


def extend(parent: Fields, child: Fields) -> Fields:
    """Return the child's keys, laid over its parent's."""
    replaced = (*child.get("replace", ()), "suits")  # `suits` describes one preset alone.
    known = list(_dotted_keys(Settings))
    for name in replaced:
        if name not in known:
            message = Message("replace: unknown key '{name}'", hint=suggest(name, known), name=name)
            raise child.error(message, "replace")
    replaced += tuple(_REPLACED_TOO[name] for name in replaced if name in _REPLACED_TOO)
    if "titles" in replaced:
        grammar = {"titles", *(f"titles.{name}" for name in TITLE_GRAMMAR)}
        others = [name for name in known if name.startswith("titles.") and name not in grammar]
        replaced = (*(name for name in replaced if name != "titles"), *others)
    merged = _merge(parent, child, Settings, frozenset(replaced), prefix="")
    if "sections" in child:
        inherited = () if "sections" in replaced else parent.get("sections", ())
        merged["sections"] = inherit_sections(child["sections"], inherited)
    if "section_titles" in child:
        merged["sections"] = retitled(merged.get("sections", ()), child)
    return merged


def build(fields: Fields, schema: type[T]) -> T:
    """Turn decoded fields into an instance of their schema."""
    kinds = field_types(cast(type, schema))
    return schema(**{name: _frozen(value, kinds[name]) for name, value in fields.items()})


def _frozen(value: Any, kind: Any) -> Any:
    if isinstance(value, Fields):
        return build(value, kind)
    if isinstance(value, dict):
        items = dict(value)
        for name, item in value.items():
            if isinstance(item, Fields):
                items[name] = build(item, get_args(kind)[1])
        return MappingProxyType(items)
    if isinstance(value, tuple) and value and isinstance(value[0], Fields):
        return tuple(build(item, get_args(kind)[0]) for item in value)
    return value


def _merge(
    parent: Fields, child: Fields, schema: Any, replaced: frozenset[str], prefix: str
) -> Fields:
    merged = Fields(child.where or parent.where)
    merged.places = parent.places | child.places
    for field in dataclasses.fields(schema):
        name = field.name
        kind = field_types(schema)[name]
        old = None if prefix + name in replaced else parent.get(name)
        new = child.get(name)
        if dataclasses.is_dataclass(kind):
            merged[name] = _merge(old or Fields(), new or Fields(), kind, replaced, f"{name}.")
        elif old is not None and new is not None and field.metadata["adds"]:
            merged[name] = _add(new, old)
        elif new is not None:
            merged[name] = new
        elif old is not None:
            merged[name] = old
    return merged


def _add(new: Any, old: Any) -> Any:
    """The child's items first, so that they win."""
    if isinstance(new, Mapping):
        return {name: new.get(name, ()) + old.get(name, ()) for name in (*new, *old)}
    return new + old


def _dotted_keys(schema: type, prefix: str = "") -> Iterator[str]:
    for name, kind in field_types(schema).items():
        yield prefix + name
        if dataclasses.is_dataclass(kind):
            yield from _dotted_keys(cast(type, kind), f"{name}.")


def inherit_sections(own: Sequence[Fields], inherited: Sequence[Fields]) -> tuple[Fields, ...]:
    """Return the config's list, where an inherited id brings that section's other keys along.

    The sections for breaking changes and for the rest stay, unless the list has its own.
    """
    sections = _complete_all(own, inherited)
    taken = {normalize(section["id"]) for section in sections}
    spare = [section for section in inherited if normalize(section["id"]) not in taken]
    if not any(section.get("breaking") for section in sections):
        sections[:0] = [section for section in spare if section.get("breaking")]
    if not any(CATCH_ALL in section["labels"] for section in sections):
        sections += [section for section in spare if CATCH_ALL in section["labels"]]
    return tuple(sections)


def _complete_all(own: Sequence[Fields], inherited: Sequence[Fields]) -> list[Fields]:
    named: dict[str, Fields] = {}
    for section in own:
        first = named.setdefault(normalize(_id(section)), section)
        if first is not section:
            raise section.error(
                Message(
                    "the section '{name}' is already at {first}",
                    hint="give each its own id",
                    name=_id(section),
                    first=first.where,
                )
            )
    sections = []
    for section in own:
        if _id(section) == _THE_REST:
            sections += [
                s for s in inherited if normalize(s["id"]) not in named and not s.get("breaking")
            ]
        else:
            sections.append(_complete(section, inherited))
    return sections


def _id(section: Fields) -> str:
    if "id" in section:
        return str(section["id"])
    if section.get("labels"):
        return OTHER if CATCH_ALL in section["labels"] else str(section["labels"][0])
    if section.get("breaking"):
        return "breaking"
    if ("sections" in section or "when" in section) and "title" in section:
        return str(section["title"].get("en") or next(iter(section["title"].values())))
    raise section.error(
        Message("nothing selects this section", hint="give it 'labels', 'when' or an 'id'")
    )


def _complete(section: Fields, inherited: Sequence[Fields]) -> Fields:
    name = _id(section)
    parent = next(
        (other for other in inherited if normalize(other["id"]) == normalize(name)), Fields()
    )
    merged = Fields(section.where)
    merged.update(parent | section, id=parent.get("id", name))
    if "title" not in merged:
        likely = closest(name, [other["id"] for other in inherited])
        hint = Message("add 'title: ...'")
        if likely:
            hint = Message("did you mean '{likely}'? If not, add 'title: ...'", likely=likely)
        raise section.error(Message("the section '{name}' has no title", hint=hint, name=name))
    if "title" in section and ANY_LANGUAGE not in section["title"]:
        merged["title"] = parent.get("title", {}) | section["title"]
    if "sections" in section:
        merged["sections"] = tuple(_complete_all(section["sections"], inherited))
    if "when" in section and "labels" not in section:
        merged["labels"] = ()
    elif "labels" not in merged:
        merged["labels"] = (name,) if "id" in section and not merged.get("breaking") else ()
    return merged
