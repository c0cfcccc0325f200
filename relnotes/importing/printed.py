"""What the written files held whenever notes were made from them.

A line that imported notes lack was either deleted from them, or added to the file since they were
printed. Only a record of that time tells which. It holds hashes, and lives in the cache: without
it, an import refuses more, and loses nothing.
"""

import contextlib
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from relnotes.changelog.markers import checksum
from relnotes.edits.store import ReleaseEdits
from relnotes.errors import RelnotesError
from relnotes.files import cache_folder
from relnotes.importing.lines import key_of, keys_in
from relnotes.writing import write_atomically
from relnotes.written.document import parse_document

_MOST_STATES = 50


@dataclass(frozen=True)
class State:
    source: str
    """A hash of the file or the release that was imported, or `-` for a printing."""
    keys: frozenset[str]


def stored_keys(stored: ReleaseEdits) -> frozenset[str]:
    """Return a key for each line and translation that was written for a release."""
    keys: set[str] = set()
    for file in stored.written:
        keys |= keys_in(file.document)
    for text in (*stored.highlights.values(), *stored.closing.values()):
        keys |= keys_in(parse_document(text))
    for done in (*stored.translations.values(), *stored.machine_translations.values()):
        keys.update(map(key_of, done.values()))
    return frozenset(keys)


def fingerprint(keys: Iterable[str]) -> str:
    return checksum(" ".join(sorted(keys)))


class PrintRecord:
    """The states of one release's files, oldest first."""

    def __init__(self, root: Path, previous: str | None) -> None:
        """The release before it names the record, since its own name may change."""
        self._path = cache_folder() / "printed" / checksum(f"{root}\n{previous}")

    def states(self) -> list[State]:
        try:
            text = self._path.read_text("ascii")
        except (OSError, ValueError):
            return []
        rows = filter(None, map(str.split, text.splitlines()))
        return [State(row[0], frozenset(row[1:])) for row in rows]

    def add(self, keys: Set[str], source: str = "-") -> None:
        """Note a state, if the cache can be written."""
        if not keys:
            return
        states = self.states()
        new = State(source, frozenset(keys))
        if states and states[-1] == new:
            return
        rows = (" ".join([s.source, *sorted(s.keys)]) for s in [*states, new][-_MOST_STATES:])
        with contextlib.suppress(OSError, RelnotesError):
            write_atomically(self._path, "\n".join(rows).encode())


def closest(states: Sequence[State], keys: Set[str], source: str) -> frozenset[str]:
    """Return the state that a text with these keys was most likely made from.

    In doubt it is the older one, so that a later line counts as a local edit.
    """
    sources = [state.source for state in states]
    first = max((n for n, one in enumerate(sources) if one == source), default=0)
    related = [state.keys for state in states[first:] if not state.keys.isdisjoint(keys)]
    if not related:
        return frozenset()
    return max(related, key=lambda state: len(state & keys))
