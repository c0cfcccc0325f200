"""Write the table of keys in docs/config.md, and the JSON Schema, from the definition."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args, get_origin

from relnotes.resources import PRESETS
from relnotes.settings.json_schema import json_schema
from relnotes.settings.schema import Condition, Settings
from relnotes.yamlfile.decode import field_types

PAGE = Path(__file__).parent.parent / "docs" / "config.md"
HEADING = "## Keys\n"


def values(field: dataclasses.Field, kind: object) -> str:
    """The choices and the default, unless the key's own words or an option's page give them."""
    doc, inner = field.metadata["doc"], next(iter(get_args(kind)), None)
    if doc.startswith("As `"):
        return ""
    literal = next((hint for hint in (kind, inner) if get_origin(hint) is Literal), None)
    choices = [f"`{word}`" for word in get_args(literal)]
    listed = f" Of {', '.join(choices)}." if choices and choices[0] not in doc else ""
    is_plain = field.default and isinstance(field.default, str | int | float)
    return listed + (f" Default: `{field.default}`." if is_plain and "efault" not in doc else "")


def rows(schema: type, prefix: str = "") -> Iterator[str]:
    for field in dataclasses.fields(schema):
        kind = field_types(schema)[field.name]
        mark = " (+)" if field.metadata["adds"] else ""
        yield f"| `{prefix}{field.name}`{mark} | {field.metadata['doc']}{values(field, kind)} |\n"
        item = next(filter(dataclasses.is_dataclass, get_args(kind)), None)
        if dataclasses.is_dataclass(kind):
            yield from rows(kind, f"{prefix}{field.name}.")
        elif item not in (None, schema, Condition):
            each = "[]" if get_origin(kind) is tuple else ".NAME"
            yield from rows(item, f"{prefix}{field.name}{each}.")


def page() -> str:
    prose = PAGE.read_text(encoding="utf-8").partition(HEADING)[0]
    head = "\n| Key | Meaning |\n|---|---|\n"
    conditions = f"\nA condition, in `when` or `unless`:\n{head}{''.join(rows(Condition))}"
    return f"{prose}{HEADING}{head}{''.join(rows(Settings))}{conditions}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    (PRESETS / "relnotes.schema.json").write_text(json_schema(), encoding="utf-8")
