"""Which commits of the range are copies of commits in the base.

The evidence is tried from cheap to dear: identity, what the messages say, then the patch.
"""

from collections import defaultdict
from collections.abc import Container, Hashable, Mapping, Sequence
from typing import NamedTuple

from relnotes.core.ancestry import Ancestry
from relnotes.core.origins import OriginReader, picked_from
from relnotes.core.ports import Conventions, Diffs
from relnotes.core.revert_messages import RevertReader
from relnotes.core.rewrites import is_later_copy, pair_by_identity, take_parallel
from relnotes.core.titles import gist
from relnotes.records import Change, Commit


class _Unit(NamedTuple):
    commit: Commit
    change: Change


class _Names(NamedTuple):
    """What a commit goes by. Each name is a commit id, a PR's number, or a number and a title."""

    own: list[Hashable]
    copies: list[list[Hashable]]
    """Each list names, in one way, all that it says it is a copy of."""


class TwinFinder:
    """A commit of the base is used up by its oldest copy: a later reapplication is a new change."""

    def __init__(self, conventions: Conventions, ancestry: Ancestry, diffs: Diffs) -> None:
        self._conventions = conventions
        self._origins = OriginReader(conventions)
        self._reverts = RevertReader(conventions)
        self._ancestry = ancestry
        self._diffs = diffs

    def find(
        self, changes: Sequence[Change], shipped: Sequence[Change], withdrawn: Container[str]
    ) -> dict[str, Commit]:
        """The base's copy of each commit that has one. The `withdrawn` commits are no copies."""
        ours = _oldest_first(changes)
        theirs = [unit for unit in _oldest_first(shipped) if unit.commit.id not in withdrawn]
        if not theirs:
            return {}
        twins = self._by_identity(ours, theirs)
        twins = self._by_name(ours, theirs) | twins
        taken = {twin.id for twin in twins.values()}
        return twins | self._by_patch(_with_patch(ours, twins), _with_patch(theirs, taken))

    def _by_identity(self, ours: list[_Unit], theirs: list[_Unit]) -> dict[str, Commit]:
        commits = [unit.commit for unit in ours]
        pairs = pair_by_identity(commits, (unit.commit for unit in theirs), self._ancestry)
        return {
            c.id: pairs[c.id] for c in commits if c.id in pairs and is_later_copy(c, pairs[c.id])
        }

    def _by_name(self, ours: list[_Unit], theirs: list[_Unit]) -> dict[str, Commit]:
        index = self._index(theirs)
        twins: dict[str, Commit] = {}
        for unit in ours:
            commit, change = unit
            names = self._names(unit)
            cited = [("cited", change.pr)] if commit is change.head else []
            for way in (*([name] for name in (*names.own, *cited)), *names.copies):
                found = [self._parallel(commit, index.get(name, ())) for name in way]
                if found and found[0] and all(found):
                    twins.setdefault(commit.id, found[0])
                    for name in way:
                        index.pop(name, None)
        return twins

    def _index(self, units: list[_Unit]) -> dict[Hashable, list[Commit]]:
        index: dict[Hashable, list[Commit]] = defaultdict(list)
        for unit in units:
            names = self._names(unit)
            for name in names.own:
                index[name].append(unit.commit)
            # Two fixes may cite one issue, so a cited number matches only the PR that has it.
            for name in (name for way in names.copies for name in way):
                index[("cited", name) if isinstance(name, int) else name].append(unit.commit)
            for number, title in self._origins.squashed(unit.commit.body):
                index[number, gist(title)].append(unit.commit)
        return index

    def _names(self, unit: _Unit) -> _Names:
        commit, change = unit
        own: list[Hashable] = [commit.id]
        copies: list[list[Hashable]] = [[*picked_from(commit)]]
        if commit is not change.head:
            # Inside a PR a number may be a fork's own, so it counts only with its title.
            if (mark := self._conventions.read_mark(commit)) and mark.number:
                own.append((mark.number, gist(mark.title)))
            return _Names(own, copies)
        title, numbers = self._origins.split_title(change.title)
        if change.pr is not None:
            own += [change.pr, (change.pr, gist(title))]
        copies.append([(number, gist(title)) for number in numbers])
        if not change.only_joins and not self._reverts.read(change):
            copies.append([*(numbers | self._origins.declared(title, commit.body)) - {change.pr}])
        return _Names(own, copies)

    def _by_patch(self, ours: list[Commit], theirs: list[Commit]) -> dict[str, Commit]:
        if not ours or not theirs:
            return {}
        diffs = self._diffs.diffs([*ours, *theirs])
        # An empty patch matches nothing.
        twins = self._pair({id_: d.digest for id_, d in diffs.items() if d.paths}, ours, theirs)
        taken = {twin.id for twin in twins.values()}
        by_paths: dict[Hashable, list[Commit]] = defaultdict(list)
        for commit in theirs:
            if commit.id not in taken and diffs[commit.id].paths:
                by_paths[diffs[commit.id].paths].append(commit)
        ours = [
            commit
            for commit in ours
            if commit.id not in twins
            and self._parallel(commit, by_paths.get(diffs[commit.id].paths, ()))
        ]
        theirs = [c for paths in {diffs[c.id].paths for c in ours} for c in by_paths[paths]]
        return twins | self._pair(self._diffs.patch_ids([*ours, *theirs]), ours, theirs)

    def _pair(
        self, keys: Mapping[str, Hashable], ours: list[Commit], theirs: list[Commit]
    ) -> dict[str, Commit]:
        waiting: dict[Hashable, list[Commit]] = defaultdict(list)
        for commit in theirs:
            if commit.id in keys:
                waiting[keys[commit.id]].append(commit)
        return {
            commit.id: twin
            for commit in ours
            if (twin := take_parallel(commit, waiting.get(keys.get(commit.id)), self._ancestry))
        }

    def _parallel(self, commit: Commit, shipped: Sequence[Commit]) -> Commit | None:
        return next((c for c in shipped if not self._ancestry.builds_on(commit, c)), None)


def _oldest_first(changes: Sequence[Change]) -> list[_Unit]:
    """A PR's merge comes before its commits, since a match for the whole settles more."""
    return [
        _Unit(commit, change)
        for change in reversed(changes)
        for commit in (change.head, *reversed(change.commits[1:]))
    ]


def _with_patch(units: list[_Unit], matched: Container[str]) -> list[Commit]:
    """The unmatched commits whose patch is a change: all work, and each PR's merge as a whole."""
    return [
        commit
        for commit, change in units
        if commit.id not in matched
        and change.head.id not in matched
        and not change.only_joins
        and (commit is change.head or not commit.is_merge)
    ]
