"""Laying a config over what it extends, and turning the result into settings."""

import dataclasses
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any, TypeVar, cast, get_args

from relnotes.errors import suggest
from relnotes.settings.decoding import Fields, field_types
from relnotes.settings.schema import Settings
from relnotes.settings.sections import inherit_sections

T = TypeVar("T")


def extend(parent: Fields, child: Fields) -> Fields:
    replaced = (*child.get("replace", ()), "suits")  # Signs speak of one preset alone.
    for name in replaced:
        if name not in (known := list(_dotted_keys(Settings))):
            raise child.error(f"replace: unknown key '{name}'; {suggest(name, known)}", "replace")
    merged = _merge(parent, child, Settings, frozenset(replaced), prefix="")
    if "sections" in child:
        inherited = () if "sections" in replaced else parent.get("sections", ())
        merged["sections"] = inherit_sections(child["sections"], inherited)
    return merged


def build(fields: Fields, schema: type[T]) -> T:
    """The frozen settings for decoded fields."""
    values = {}
    for name, value in fields.items():
        kind = field_types(cast(type, schema))[name]
        if isinstance(value, Fields):
            value = build(value, kind)
        elif isinstance(value, dict):
            items = {
                k: build(v, get_args(kind)[1]) if isinstance(v, Fields) else v
                for k, v in value.items()
            }
            value = MappingProxyType(items)
        elif isinstance(value, tuple) and value and isinstance(value[0], Fields):
            value = tuple(build(item, get_args(kind)[0]) for item in value)
        values[name] = value
    return schema(**values)


def _merge(
    parent: Fields, child: Fields, schema: Any, replaced: frozenset[str], prefix: str
) -> Fields:
    merged = Fields(child.where or parent.where)
    merged.places = parent.places | child.places
    for field in dataclasses.fields(schema):
        name, kind = field.name, field_types(schema)[field.name]
        old = None if prefix + name in replaced else parent.get(name)
        new = child.get(name)
        if dataclasses.is_dataclass(kind):
            merged[name] = _merge(old or Fields(), new or Fields(), kind, replaced, f"{name}.")
        elif old is not None and new is not None and field.metadata["adds"]:
            merged[name] = _add(new, old)
        elif old is not None or new is not None:
            merged[name] = old if new is None else new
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
