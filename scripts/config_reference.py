"""Write the table of keys in docs/config.md from the schema."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from relnotes.settings.decoding import field_types
from relnotes.settings.schema import Settings

PAGE = Path(__file__).parent.parent / "docs" / "config.md"
HEADING = "## Keys\n"


def rows(schema: type, prefix: str = "") -> Iterator[str]:
    for field in dataclasses.fields(schema):
        kind = field_types(schema)[field.name]
        mark = " (+)" if field.metadata["adds"] else ""
        yield f"| `{prefix}{field.name}`{mark} | {field.metadata['doc']} |\n"
        item = next(iter(get_args(kind)), None)
        if dataclasses.is_dataclass(kind):
            yield from rows(kind, f"{prefix}{field.name}.")
        elif dataclasses.is_dataclass(item) and item is not schema:
            yield from rows(item, f"{prefix}{field.name}[].")


def page() -> str:
    prose = PAGE.read_text(encoding="utf-8").partition(HEADING)[0]
    return f"{prose}{HEADING}\n| Key | Meaning |\n|---|---|\n{''.join(rows(Settings))}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
