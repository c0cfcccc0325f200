"""Which commits of the range are copies of commits in the base.

The evidence is tried from cheap to dear: identity, what the messages say, then the patch.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from relnotes.core.ancestry import Ancestry
from relnotes.core.changes import find_changes
from relnotes.core.origins import OriginReader, picked_from
from relnotes.core.ports import Conventions, Diffs
from relnotes.core.revert_messages import RevertReader
from relnotes.core.titles import gist
from relnotes.records import Change, Commit, Walk

# For a commit of the range, the commits of the base that are the same change.
Twins = dict[str, list[Commit]]


class _Unit(NamedTuple):
    commit: Commit
    change: Change


class _Names(NamedTuple):
    """What a commit goes by. Each name is a commit id, a PR's number, or a number and a title."""

    own: list[Hashable]
    copies: list[list[Hashable]]
    """Each list names, in one way, all that it says it is a copy of."""


class TwinFinder:
    def __init__(
        self, conventions: Conventions, long_lived: Sequence[str], ancestry: Ancestry, diffs: Diffs
    ) -> None:
        self._long_lived = long_lived
        self._conventions = conventions
        self._origins = OriginReader(conventions)
        self._reverts = RevertReader(conventions)
        self._ancestry = ancestry
        self._diffs = diffs

    def find(self, walk: Walk, changes: Sequence[Change]) -> tuple[Twins, list[Change]]:
        """The twins, and the changes of the base that are not merely the range, rewritten."""
        if not walk.shipped:
            return {}, []
        twins, rewritten = self._by_identity(walk)
        rest = [commit for commit in walk.shipped if commit.id not in rewritten]
        shipped = find_changes(rest, self._conventions, self._long_lived)
        ours, theirs = _oldest_first(changes), _oldest_first(shipped)
        self._by_name(ours, theirs, twins)
        taken = {twin.id for found in twins.values() for twin in found}
        self._by_patch(_with_patch(ours, set(twins)), _with_patch(theirs, taken), twins)
        return twins, shipped

    def _by_identity(self, walk: Walk) -> tuple[Twins, set[str]]:
        """The twins, and those of them that lie in a run of twins, as a rewrite leaves them."""
        waiting: dict[Hashable, list[Commit]] = defaultdict(list)
        for commit in reversed(walk.shipped):
            waiting[commit.identity].append(commit)
        pairs: dict[str, Commit] = {}
        in_run: set[str] = set()
        twins: Twins = {}
        for commit in reversed(walk.commits):
            if twin := self._take_oldest(commit, waiting.get(commit.identity)):
                pairs[commit.id] = twin
                if is_later_copy(commit, twin):
                    twins[commit.id] = [twin]
                for parent in commit.parents:
                    if (before := pairs.get(parent)) and before.id in twin.parents:
                        in_run.update((twin.id, before.id))
        return twins | {id_: [twin] for id_, twin in pairs.items() if twin.id in in_run}, in_run

    def _by_name(self, ours: list[_Unit], theirs: list[_Unit], twins: Twins) -> None:
        index = self._index(theirs)
        for unit in ours:
            commit, change = unit
            pr = change.pr if commit is change.head else None
            # A commit that has a twin goes on only to use up a name, or find a second backport.
            if commit.id in twins and index.keys().isdisjoint((commit.id, pr, ("cited", pr))):
                continue
            names = self._names(unit)
            for way in (*([name] for name in (*names.own, ("cited", pr))), *names.copies):
                found = [self._parallel(commit, index.get(name, ())) for name in way]
                if found and all(found):
                    twins.setdefault(commit.id, []).extend(c for group in found for c in group)
                    # The base shipped it once: a later reapplication is a change of its own.
                    for name in way:
                        index.pop(name, None)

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

    def _by_patch(self, ours: list[Commit], theirs: list[Commit], twins: Twins) -> None:
        if not ours or not theirs:
            return
        diffs = self._diffs.diffs([*ours, *theirs])
        # An empty patch matches nothing.
        self._pair({id_: d.digest for id_, d in diffs.items() if d.paths}, ours, theirs, twins)
        taken = {twin.id for found in twins.values() for twin in found}
        by_paths: dict[Hashable, list[Commit]] = defaultdict(list)
        for commit in theirs:
            if commit.id not in taken and diffs[commit.id].paths:
                by_paths[diffs[commit.id].paths].append(commit)
        ours = [
            commit
            for commit in ours
            if commit.id not in twins
            and any(self._is_parallel(commit, c) for c in by_paths.get(diffs[commit.id].paths, ()))
        ]
        theirs = [c for paths in {diffs[c.id].paths for c in ours} for c in by_paths[paths]]
        self._pair(dict(self._diffs.patch_ids([*ours, *theirs])), ours, theirs, twins)

    def _pair(
        self, keys: dict[str, Hashable], ours: list[Commit], theirs: list[Commit], twins: Twins
    ) -> None:
        waiting: dict[Hashable, list[Commit]] = defaultdict(list)
        for commit in theirs:
            if commit.id in keys:
                waiting[keys[commit.id]].append(commit)
        last: dict[Hashable, Commit] = {}
        for commit in ours:
            if twin := self._take_oldest(commit, waiting.get(keys.get(commit.id))):
                twins[commit.id] = [twin]
                last[keys[commit.id]] = commit
        # The base may have applied it again after a revert.
        for key, commit in last.items():
            twins[commit.id] += self._parallel(commit, waiting[key])

    def _is_parallel(self, commit: Commit, shipped: Commit) -> bool:
        return not self._ancestry.builds_on(commit, shipped)

    def _parallel(self, commit: Commit, shipped: Sequence[Commit]) -> list[Commit]:
        return [other for other in shipped if self._is_parallel(commit, other)]

    def _take_oldest(self, commit: Commit, waiting: list[Commit] | None) -> Commit | None:
        for position, other in enumerate(waiting or ()):
            if waiting and self._is_parallel(commit, other):
                return waiting.pop(position)
        return None


def is_later_copy(one: Commit, other: Commit) -> bool:
    """For two commits of one identity: whether that alone shows them to be one change.

    A bot can make two different commits of one subject in one second, on two branches.
    """
    same_author = one.author == other.author or one.email == other.email
    return same_author and one.committed != other.committed


def _oldest_first(changes: Sequence[Change]) -> list[_Unit]:
    return [_Unit(c, change) for change in reversed(changes) for c in reversed(change.commits)]


def _with_patch(units: list[_Unit], matched: set[str]) -> list[Commit]:
    """The unmatched commits whose patch is a change: all work, and each PR's merge as a whole."""
    return [
        commit
        for commit, change in units
        if commit.id not in matched
        and change.head.id not in matched
        and not change.only_joins
        and (commit is change.head or not commit.is_merge)
    ]
