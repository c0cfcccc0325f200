"""Which of our commits are copies of theirs: of the base, or of another branch in the range.

The evidence is tried from cheap to costly: identity, what the messages say, then the patch.
"""

from collections import defaultdict
from collections.abc import Container, Hashable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from relnotes.changes.access import HistoryAccess
from relnotes.changes.ancestry import IsParallel
from relnotes.changes.rewrites import is_later_copy, pair_by_identity, take_parallel
from relnotes.conventions.backports import (
    BackportReader,
    count_bullets,
    numbers_in_branch,
    picked_from,
)
from relnotes.conventions.reverts import RevertReader
from relnotes.conventions.titles import title_key
from relnotes.records import Change, Commit

# Up to here it pays to ask git about their paths first, or to compare commits one by one.
_FEW = 50


class _Unit(NamedTuple):  # A tuple, like Commit: there is one for each.
    commit: Commit
    change: Change

    @property
    def is_head(self) -> bool:
        return self.commit is self.change.head


@dataclass(frozen=True)
class _Names:
    """What a commit goes by. Each name is a commit id, a PR's number, or a number and a title."""

    own: list[Hashable]
    copies: list[list[Hashable]]
    """Each list names, in one way, all that it says it is a copy of."""
    holds: list[Hashable]
    """What it has a copy of, among other work."""
    cites: Set[int] = frozenset()
    """Numbers that only stand at its title's end or in its branch's name, and may be issues."""

    @property
    def is_only_id(self) -> bool:
        return len(self.own) == 1 and self.copies == [[]] and not self.holds and not self.cites


def copy_of(change: Change, copies: Mapping[str, Commit]) -> Commit | None:
    """Return a change's copy. A PR has one if it has one as a whole, or each of its commits has."""
    whole = copies.get(change.head.id)
    if whole:
        return whole
    parts = [copies.get(commit.id) for commit in change.work]
    if parts and all(parts):
        return parts[0]
    return None


class CopyFinder:
    """Each of their commits is used up by its oldest copy: a reapplication is a new change."""

    def __init__(self, access: HistoryAccess, is_parallel: IsParallel) -> None:
        self._conventions = access.conventions
        self._backports = BackportReader(access.conventions, access.backports)
        self._reverts = RevertReader(access.conventions, access.reverts)
        self._diffs = access.diffs
        self._is_parallel = is_parallel

    def find(
        self, changes: Sequence[Change], others: Sequence[Change], ignored: Container[str] = ()
    ) -> dict[str, Commit]:
        """Return the others' copy of each commit that has one. `ignored` commits are no copies."""
        ours = _oldest_first(changes)
        theirs = [unit for unit in _oldest_first(others) if unit.commit.id not in ignored]
        if not theirs:
            return {}
        names = {unit.commit.id: self._names(unit) for unit in theirs}
        # Reading our messages is no use if they name nothing and have no number for us to name.
        is_nameless = all(not change.pr and names[c.id].is_only_id for c, change in theirs)
        named = [unit for unit in ours if not is_nameless or picked_from(unit.commit)]
        names |= {unit.commit.id: self._names(unit) for unit in named}

        copies = self._by_citation(named, theirs, names)
        copies |= self._by_name(named, theirs, names)
        copies |= self._by_identity(ours, theirs)
        taken = {copy.id for copy in copies.values()}
        return copies | self._by_patch(_with_patch(ours, copies), _with_patch(theirs, taken))

    def _by_identity(self, ours: list[_Unit], theirs: list[_Unit]) -> dict[str, Commit]:
        commits = [unit.commit for unit in ours]
        pairs = pair_by_identity(commits, (unit.commit for unit in theirs), self._is_parallel)
        return {
            c.id: pairs[c.id] for c in commits if c.id in pairs and is_later_copy(c, pairs[c.id])
        }

    def _by_name(
        self, ours: list[_Unit], theirs: list[_Unit], names: Mapping[str, _Names]
    ) -> dict[str, Commit]:
        index = _index_by_name(theirs, names)
        copies: dict[str, Commit] = {}
        for unit in ours:
            commit = unit.commit
            ways = [[name] for name in names[commit.id].own]
            if unit.is_head:
                ways.append([("named", unit.change.pr)])
            ways += names[commit.id].copies
            for way in ways:
                if not way or way[0] not in index:
                    continue
                found = self._parallel_in_each(commit, [index.get(name, []) for name in way])
                if found:
                    copies.setdefault(commit.id, found[0])
                    for name in way:
                        index.pop(name, None)
        return copies

    def _by_citation(
        self, ours: list[_Unit], theirs: list[_Unit], names: Mapping[str, _Names]
    ) -> dict[str, Commit]:
        """`Reworded (#12) (#14)` is a copy of PR 12 if they also change a file in common."""
        numbered: dict[int | None, list[Commit]] = defaultdict(list)
        citing: dict[int | None, list[Commit]] = defaultdict(list)
        for commit, change in theirs:
            if commit is change.head and change.pr:
                numbered[change.pr].append(commit)
            for number in names[commit.id].cites:
                citing[number].append(commit)

        claims = []
        for commit, change in ours:
            cites = names[commit.id].cites
            if change.pr not in citing and not cites:
                continue
            cited_by = [citing.pop(change.pr, [])] if commit is change.head else []
            cited = [numbered.get(number, []) for number in sorted(cites)]
            for groups in (cited_by, cited):
                found = self._parallel_in_each(commit, groups)
                if found:
                    claims.append((commit, found))

        diffs = self._diffs.diffs(c for commit, found in claims for c in (commit, *found))
        copies = {}
        for commit, found in claims:
            paths = set(diffs[commit.id].paths)
            if all(paths.intersection(diffs[other.id].paths) for other in found):
                copies[commit.id] = found[0]
        return copies

    def _names(self, unit: _Unit) -> _Names:
        commit, change = unit
        own: list[Hashable] = [commit.id]
        picks: list[Hashable] = [*picked_from(commit)]
        copies = []
        # A squash is a copy only if each commit that it lists is one.
        if picks and len(picks) >= count_bullets(commit.body):
            copies.append(picks)
        if not unit.is_head:
            # Inside a PR a number may be a fork's own, so it counts only with its title.
            info = self._conventions.parse_merge(commit)
            if info and info.number:
                own.append((info.number, title_key(info.title)))
            return _Names(own, copies, holds=picks)

        claim = self._backports.read(change.title, change.body)
        if change.pr is not None:
            own += [change.pr, (change.pr, title_key(claim.title))]
        numbers = claim.cited | claim.declared
        copies.append([(number, title_key(claim.title)) for number in numbers])
        # Neither a mention nor a title is proof, but the two together are.
        for number in self._backports.mentioned(change.body):
            copies.append([(number, title_key(claim.title))])
        holds = list(picks)
        for number, title in self._backports.squashed(commit.body):
            holds.append((number, title_key(title)))
        cites = claim.cited | self._named_by_branch(commit)
        if not (numbers or cites) or change.only_joins or self._reverts.read(change):
            return _Names(own, copies, holds)
        copies.append(list(claim.declared - {change.pr}))
        return _Names(own, copies, holds, cites=cites - {change.pr})

    def _named_by_branch(self, commit: Commit) -> set[int]:
        if not commit.is_merge:
            return set()
        info = self._conventions.parse_merge(commit)
        return numbers_in_branch(info.branch) if info and info.branch else set()

    def _by_patch(self, ours: list[Commit], theirs: list[Commit]) -> dict[str, Commit]:
        if not ours or not theirs:
            return {}
        if len(theirs) <= _FEW:  # A copy changes all of the same files, so one of each will do.
            paths = {diff.paths[0] for diff in self._diffs.diffs(theirs).values() if diff.paths}
            ours = self._diffs.may_touch(ours, paths) if paths else []
        diffs = self._diffs.diffs([*ours, *theirs])
        # An empty patch matches nothing.
        digests = {id_: diff.digest for id_, diff in diffs.items() if diff.paths}
        copies = self._pair(digests, ours, theirs)

        # Patch ids are slow to get, so ask only about commits that change the same files.
        taken = {copy.id for copy in copies.values()}
        by_paths: dict[Hashable, list[Commit]] = defaultdict(list)
        for commit in theirs:
            if commit.id not in taken and diffs[commit.id].paths:
                by_paths[diffs[commit.id].paths].append(commit)
        our_rest = []
        for commit in ours:
            alike = by_paths.get(diffs[commit.id].paths)
            if commit.id in copies or not alike:
                continue
            if len(alike) > _FEW or self._parallel(commit, alike):
                our_rest.append(commit)
        shared_paths = {diffs[commit.id].paths for commit in our_rest}
        their_rest = [commit for paths in shared_paths for commit in by_paths[paths]]
        patch_ids = self._diffs.patch_ids([*our_rest, *their_rest])
        return copies | self._pair(patch_ids, our_rest, their_rest)

    def _pair(
        self, keys: Mapping[str, Hashable], ours: list[Commit], theirs: list[Commit]
    ) -> dict[str, Commit]:
        waiting: dict[Hashable, list[Commit]] = defaultdict(list)
        for commit in theirs:
            if commit.id in keys:
                waiting[keys[commit.id]].append(commit)
        pairs = {}
        for commit in ours:
            copy = take_parallel(commit, waiting.get(keys.get(commit.id)), self._is_parallel)
            if copy:
                pairs[commit.id] = copy
        return pairs

    def _parallel_in_each(self, commit: Commit, groups: list[list[Commit]]) -> list[Commit]:
        """Return a commit parallel to `commit` from each group; nothing if a group has none."""
        found = []
        for group in groups:
            other = self._parallel(commit, group)
            if other is None:
                return []
            found.append(other)
        return found

    def _parallel(self, commit: Commit, shipped: Sequence[Commit]) -> Commit | None:
        return next((c for c in shipped if self._is_parallel(commit, c)), None)


def _index_by_name(units: list[_Unit], names: Mapping[str, _Names]) -> dict[Hashable, list[Commit]]:
    index: dict[Hashable, list[Commit]] = defaultdict(list)
    for commit, _ in units:
        its = names[commit.id]
        for name in its.own:
            index[name].append(commit)
        for name in chain(its.holds, *its.copies):
            # Two fixes may name one issue, so a named number matches only the PR that has it.
            key = ("named", name) if isinstance(name, int) else name
            index[key].append(commit)
    return index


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
