"""Which changes undo which, and what is left when they cancel."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from relnotes.core.origins import picked_from
from relnotes.core.ports import Commits
from relnotes.core.revert_messages import Revert
from relnotes.records import Change, Commit

_SHORTEST_ID = 7


class Undoing(NamedTuple):
    undone: dict[str, str]
    """For each commit that is reverted for good, the commit that landed the revert."""
    spent: dict[Change, str]
    """For each revert that only cancels changes beside it, one commit that it reverts."""


def find_undoing(
    changes: Sequence[Change],
    reverts: Mapping[str, Revert],
    history: Commits,
) -> Undoing:
    """Cancel the reverts against their targets among `changes`, which run newest first.

    A revert that is itself reverted undoes nothing, so its target stands again.
    """
    result = Undoing({}, {})
    if not reverts:
        return result
    index = _Index(changes)
    missing = {id_ for r in reverts.values() for id_ in r.commits if not index.by_id(id_)}
    elsewhere = history.find(sorted(missing))
    aims: dict[Change, list[Commit | None]] = {}
    for change in changes:
        revert = reverts.get(change.head.id)
        if revert is None or change.head.id in result.undone:
            continue
        aims[change] = index.targets(change, revert, elsewhere)
        for target in filter(None, aims[change]):
            _undo(target, index.owner[target.id], change, result.undone)
    for change, targets in aims.items():
        owners = [index.owner[target.id] if target else None for target in targets]
        if owners and all(owner and owner.head.id in result.undone for owner in owners):
            result.spent[change] = next(owner.head.id for owner in owners if owner)
    return result


def _undo(target: Commit, owner: Change, revert: Change, undone: dict[str, str]) -> None:
    undone.setdefault(target.id, revert.head.id)
    if target is owner.head or (owner.work and all(c.id in undone for c in owner.work)):
        for commit in owner.commits:
            undone.setdefault(commit.id, revert.head.id)


class _Index:
    """Finds a commit by any of the ways in which a revert can name it."""

    def __init__(self, changes: Sequence[Change]) -> None:
        self.owner = {commit.id: change for change in changes for commit in change.commits}
        self._age = {change: age for age, change in enumerate(changes)}
        self._named: dict[object, list[Commit]] = defaultdict(list)
        for change in changes:
            for key in {change.pr, change.title}:
                self._named[key].append(change.head)
            for commit in change.commits:
                picks = [("picked", source) for source in picked_from(commit)]
                for name in (("id", commit.id[:_SHORTEST_ID]), commit.identity, *picks):
                    self._named[name].append(commit)

    def by_id(self, id_: str) -> list[Commit]:
        return [c for c in self._named.get(("id", id_[:_SHORTEST_ID]), ()) if c.id.startswith(id_)]

    def targets(
        self, change: Change, revert: Revert, elsewhere: dict[str, Commit]
    ) -> list[Commit | None]:
        """What the revert undoes; None for each target that is not here."""
        found = [self._latest(change, self._copies(id_, elsewhere)) for id_ in revert.commits]
        # Reverts of the change's own commits are only how it was written.
        found = [c for c in found if c is None or self.owner[c.id] is not change]
        if any(found):
            return found
        if revert.pr is not None:
            backports = (f"{revert.title} ({sigil}{revert.pr})" for sigil in "#!")
            named = [c for key in (revert.pr, *backports) for c in self._named.get(key, ())]
            return [self._latest(change, named, earlier_only=True)]
        # A title is proof only when the id is lost, as after a rewrite: titles repeat.
        if revert.title is None or any(id_ in elsewhere for id_ in revert.commits):
            return found
        return [self._latest(change, self._named.get(revert.title, ()), earlier_only=True)]

    def _copies(self, id_: str, elsewhere: dict[str, Commit]) -> list[Commit]:
        """The commit itself, else a cherry-picked or rewritten copy of it."""
        original = elsewhere.get(id_)
        rewritten = self._named.get(original.identity, []) if original else []
        return self.by_id(id_) or self._named.get(("picked", id_), []) + rewritten

    def _latest(
        self, change: Change, commits: Iterable[Commit], *, earlier_only: bool = False
    ) -> Commit | None:
        youngest = self._age[change] + earlier_only
        ages = {c: age for c in commits if (age := self._age[self.owner[c.id]]) >= youngest}
        return min(ages, key=ages.__getitem__, default=None)
