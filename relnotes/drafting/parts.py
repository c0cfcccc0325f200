"""Which changes go into one prompt."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from posixpath import dirname
from statistics import mode

from relnotes.drafting.facts import ChangeFacts
from relnotes.files import cache_folder, read_text
from relnotes.writing import write_atomically


def next_part(changes: Sequence[ChangeFacts], size: int | None) -> list[ChangeFacts]:
    """Return at most `size` related changes, oldest first. The parts come out about as large."""
    if size is None or len(changes) <= size:
        return list(changes)
    parts = -(-len(changes) // size)
    related = sorted(changes, key=lambda change: (change.entry.section, _main_folder(change)))
    chosen = {change.id for change in related[: -(-len(changes) // parts)]}
    return [change for change in changes if change.id in chosen]


def remember_part(written_file: Path, part: Sequence[ChangeFacts]) -> None:
    """Note in the cache what a saved brief asks about, since more may land before its answer."""
    write_atomically(_note_for(written_file), "\n".join(map(_key, part)).encode())


def remembered_part(written_file: Path, changes: Sequence[ChangeFacts]) -> list[ChangeFacts]:
    """Return those of the changes that the last saved brief asked about."""
    note = _note_for(written_file)
    keys = set(read_text(note).split()) if note.exists() else set()
    return [change for change in changes if _key(change) in keys]


def _main_folder(change: ChangeFacts) -> str:
    return mode(map(dirname, change.paths)) if change.paths else ""


def _key(change: ChangeFacts) -> str:
    return change.entry.reference


def _note_for(written_file: Path) -> Path:
    """It is named for the folder, since tagging the release renames the file."""
    name = hashlib.sha256(os.fsencode(written_file.resolve().parent)).hexdigest()[:16]
    return cache_folder() / "briefs" / name
