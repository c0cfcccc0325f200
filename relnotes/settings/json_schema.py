"""The config's JSON Schema, for editors, from the definition that validates it."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any, Literal, cast, get_args, get_origin

from relnotes.settings.schema import Settings
from relnotes.yamlfile.decode import field_types
from relnotes.yamlfile.keys import DateFormats, Translated

Schema = dict[str, Any]

# relnotes reads `1.10` and `no` as text, but an editor's YAML parser does not.
_TEXT: Schema = {"type": ["string", "number", "boolean"]}
_SCALARS: dict[object, Schema] = {
    bool: {"type": "boolean"},
    int: {"type": "integer", "minimum": 0},
    float: {"type": ["number", "string"], "minimum": 0, "maximum": 1},
}


def json_schema() -> str:
    """Return the schema as the text of a JSON file."""
    definitions: dict[str, Schema] = {}
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "relnotes config",
        **_object(Settings, definitions),
        "definitions": definitions,
    }
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


def _object(kind: Any, definitions: dict[str, Schema]) -> Schema:
    properties = {
        field.name: {
            "description": field.metadata["doc"],
            **_of(field_types(kind)[field.name], definitions),
        }
        for field in dataclasses.fields(kind)
    }
    return {"type": ["object", "null"], "properties": properties, "additionalProperties": False}


def _of(kind: Any, definitions: dict[str, Schema]) -> Schema:
    if dataclasses.is_dataclass(kind):
        name = cast(type, kind).__name__
        if name not in definitions:
            definitions[name] = {}  # Sections hold sections.
            definitions[name] = _object(kind, definitions)
        by_id = [{"type": "string"}] if "id" in field_types(cast(type, kind)) else []
        return {"anyOf": [{"$ref": f"#/definitions/{name}"}, *by_id]}
    if kind in (Translated, DateFormats):
        return {"anyOf": [_TEXT, {"type": "object", "additionalProperties": _TEXT}]}
    if get_origin(kind) is tuple:
        item = _of(get_args(kind)[0], definitions)
        return {"anyOf": [{"type": "array", "items": item}, item]}
    if get_origin(kind) is Mapping:
        return {"type": "object", "additionalProperties": _of(get_args(kind)[1], definitions)}
    if get_origin(kind) is Literal:
        choices = list(get_args(kind))
        if "off" in choices:
            choices.append(False)
        return {"enum": choices}
    return _SCALARS.get(kind, _TEXT)
