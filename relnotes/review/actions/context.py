"""What an action is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from relnotes.errors import RelnotesError
from relnotes.model import Release
from relnotes.settings.schema import Settings
from relnotes.written.citations import CitationReader
from relnotes.written.front_matter import WrittenFile

NOTES = "notes"
EDITS = "edits"
PO = "po:"


class StaleError(RelnotesError):
    """The action names a block or a change that is no longer there."""


@dataclass(frozen=True, kw_only=True)
class Context:
    release: Release
    """From `compose_entries`."""
    reader: CitationReader
    config: Settings
    language: str
    """That of the written file's words."""
    notes: WrittenFile | None
    texts: Mapping[str, str]
    """By role: `notes`, `edits` and `po:LANG`. They end lines in `\\n`; a missing file is empty."""
    names: Mapping[str, str]
    """The files' shown names, by role."""


@dataclass(frozen=True, kw_only=True)
class Outcome:
    texts: Mapping[str, str]
    """The new text of each role that changed."""
    select: Sequence[str] = ()
    """The row ids or change keys to select next."""
