"""How our files and the review page name a change: by its PR's number, else by a commit's id."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from relnotes.model import Entry, LeftOut

T = TypeVar("T")
C = TypeVar("C", bound=Entry | LeftOut)

KEY_ID_LENGTH = 10  # Editing files and `covers` store it.
SHORTEST_ID = 7


def change_key(change: Entry | LeftOut) -> str:
    """Return the PR's number, which outlives a rebase, else the start of the commit's id."""
    return str(change.pr or change.commits[0][:KEY_ID_LENGTH])


class ByReference(Generic[T]):
    """Finds a thing by its PR's number, or by the start of one of its commits' ids."""

    def __init__(self, things: Iterable[tuple[T, int | None, Iterable[str]]]) -> None:
        self._numbers: dict[str, T] = {}
        self._commits: dict[str, list[tuple[str, T]]] = {}
        for thing, pr, commits in things:
            self._numbers.setdefault(str(pr), thing)
            for commit in commits:
                self._commits.setdefault(commit[:SHORTEST_ID], []).append((commit, thing))

    def get(self, reference: str) -> T | None:
        """Return the thing that has this number or commit."""
        if reference in self._numbers:
            return self._numbers[reference]
        found = self.find_commit(reference)
        return found[1] if found else None

    def find_commit(self, start: str) -> tuple[str, T] | None:
        """Return the whole id that starts so, and the thing that has that commit."""
        for commit, thing in self._commits.get(start[:SHORTEST_ID], ()):
            if commit.startswith(start):
                return commit, thing
        return None


def index_changes(changes: Iterable[C]) -> ByReference[C]:
    """Index entries or left-out changes by their numbers and commits."""
    return ByReference((change, change.pr, change.commits) for change in changes)
