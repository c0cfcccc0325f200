"""What a schema is made of: keys, and the types of their values."""

from collections.abc import Mapping
from dataclasses import field
from pathlib import Path
from typing import Any, NewType

# One text for every language, or a text for each.
Translated = NewType("Translated", Mapping[str, str])
# A short name. Several may share one YAML value, with commas between them.
Name = NewType("Name", str)
DateFormats = NewType("DateFormats", Mapping[str, str])
# A path or a glob from the repository's top.
RepoPath = NewType("RepoPath", str)
# A file's path, or the name of a built-in template.
TemplatePath = NewType("TemplatePath", Path)
# A PR's number, or a commit's id.
Reference = NewType("Reference", str)
ForgeName = NewType("ForgeName", str)


def key(doc: str, default: Any = (), *, adds: bool = False) -> Any:
    """Declare a key. A list that `adds` goes before the inherited one instead of replacing it."""
    metadata = {"doc": doc, "adds": adds}
    if callable(default):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)
