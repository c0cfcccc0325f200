"""Which changes undo which, and what is left when they cancel."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from relnotes.changes.access import HistoryAccess
from relnotes.conventions.backports import picked_from
from relnotes.conventions.reverts import Revert
from relnotes.records import Change, Commit

_SHORTEST_ID = 7

# For a revert and its target, the copies of the target that the revert takes away too.
CopiesUnder = Callable[[Change, Change], Iterable[Change]]


class Reverts(NamedTuple):
    undone: dict[str, str]
    """For each commit that is reverted for good, the commit that landed the revert."""
    spent: dict[Change, str]
    """For each revert that only cancels changes beside it, one commit that it reverts."""
    doubtful: list[tuple[Change, Change]]
    """Each says that it reverts the other, but they change different files."""


def find_reverts(
    changes: Sequence[Change],
    reverts: Mapping[str, Revert],
    sources: HistoryAccess,
    copies_under: CopiesUnder = lambda _revert, _target: (),
) -> Reverts:
    """Cancel the reverts against their targets among `changes`, which run newest first.

    A revert that is itself reverted undoes nothing, so its target stands again.
    """
    result = Reverts({}, {}, [])
    if not reverts:
        return result
    index = _Index(changes)
    aims = _aim(changes, reverts, index, sources, result.doubtful)
    for change, targets in aims.items():
        if change.head.id not in result.undone:
            for target in filter(None, targets):
                owner = index.owner[target.id]
                if _undo(target, owner, change, result.undone):
                    for copy in copies_under(change, owner):
                        _undo(copy.head, copy, change, result.undone)
    for change, targets in aims.items():
        owners = [index.owner[target.id] if target else None for target in targets]
        is_whole = owners and all(owner and owner.head.id in result.undone for owner in owners)
        if is_whole and change.head.id not in result.undone:
            result.spent[change] = next(owner.head.id for owner in owners if owner)
    return result


def _aim(
    changes: Sequence[Change],
    reverts: Mapping[str, Revert],
    index: "_Index",
    sources: HistoryAccess,
    doubtful: list[tuple[Change, Change]],
) -> dict[Change, list[Commit | None]]:
    """Each revert's targets. One in prose must also change just the files that they did."""
    missing = {id_ for r in reverts.values() for id_ in r.commits if not index.by_id(id_)}
    elsewhere = sources.commits.find(sorted(missing))
    aims = {
        change: list(index.opened_up(index.targets(change, revert, elsewhere)))
        for change in changes
        if (revert := reverts.get(change.head.id))
    }
    in_prose = {
        change: found
        for change, targets in aims.items()
        if reverts[change.head.id].in_prose and (found := list(filter(None, targets)))
    }
    diffs = sources.diffs.diffs(
        c for change, found in in_prose.items() for c in (change.head, *found)
    )
    for change, found in in_prose.items():
        if set(diffs[change.head.id].paths) != {path for c in found for path in diffs[c.id].paths}:
            doubtful.append((change, index.owner[found[0].id]))
            del aims[change]
    return aims


def _undo(target: Commit, owner: Change, revert: Change, undone: dict[str, str]) -> bool:
    """Whether that leaves nothing of the change that the commit is in."""
    undone.setdefault(target.id, revert.head.id)
    is_whole = target is owner.head or bool(owner.work and all(c.id in undone for c in owner.work))
    for commit in owner.commits if is_whole else ():
        undone.setdefault(commit.id, revert.head.id)
    return is_whole


class _Index:
    """Finds a commit by any of the ways in which a revert can name it."""

    def __init__(self, changes: Sequence[Change]) -> None:
        self.owner = {commit.id: change for change in changes for commit in change.commits}
        self._age = {change: age for age, change in enumerate(changes)}
        self._named: dict[Hashable, list[Commit]] = defaultdict(list)  # each list newest first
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
        self, change: Change, revert: Revert, elsewhere: Mapping[str, Commit]
    ) -> list[Commit | None]:
        """What the revert undoes; None for each target that is not here."""
        found = [self._commit(change, id_, elsewhere) for id_ in revert.commits]
        # Reverts of the change's own commits are only how it was written.
        found = [c for c in found if c is None or self.owner[c.id] is not change]
        # A number or a title is proof only when the id is lost, as after a rewrite: they repeat.
        if any(found) or any(id_ in elsewhere for id_ in revert.commits):
            return found
        if revert.prs:
            return [commit for pr in revert.prs for commit in self._of_pr(change, pr, revert.title)]
        return [self._before(change, revert.title)] if revert.title else found

    def opened_up(self, targets: Iterable[Commit | None]) -> Iterator[Commit | None]:
        """A merge that only joins branches stands for all that it brought in."""
        pending = list(targets)
        while pending:
            yield (target := pending.pop())
            for brought in self.owner[target.id].brought if target else ():
                pending.append(brought.head if brought.head.id in self.owner else None)

    def _commit(self, change: Change, id_: str, elsewhere: Mapping[str, Commit]) -> Commit | None:
        """The commit itself, else a cherry-picked or rewritten copy of it."""
        if id_ not in elsewhere and (found := self.by_id(id_)):
            return found[0]
        rewritten = self._before(change, elsewhere[id_].identity) if id_ in elsewhere else None
        return self._before(change, ("picked", id_)) or rewritten

    def _of_pr(self, change: Change, pr: int, title: str | None) -> list[Commit | None]:
        """Every earlier part of the PR, else its backport."""
        age = self._age[change]
        parts = [c for c in self._named.get(pr, ()) if self._age[self.owner[c.id]] > age]
        backports = (self._before(change, f"{title} ({pr_prefix}{pr})") for pr_prefix in "#!")
        return [*parts] or [next(filter(None, backports), None)]

    def _before(self, change: Change, name: Hashable) -> Commit | None:
        """The newest commit of that name that is older than the change."""
        named = self._named.get(name, [])
        place = bisect_left(named, self._age[change] + 1, key=lambda c: self._age[self.owner[c.id]])
        return named[place] if place < len(named) else None
