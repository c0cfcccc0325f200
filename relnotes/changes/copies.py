"""Which of our commits are copies of theirs: of the base, or of another branch in the range.

The evidence is tried from cheap to dear: identity, what the messages say, then the patch.
"""

from collections import defaultdict
from collections.abc import Container, Hashable, Mapping, Sequence
from typing import NamedTuple

from relnotes.changes.access import HistoryAccess
from relnotes.changes.ancestry import IsParallel
from relnotes.changes.rewrites import is_later_copy, pair_by_identity, take_parallel
from relnotes.conventions.backports import BackportReader, count_bullets, picked_from
from relnotes.conventions.reverts import RevertReader
from relnotes.conventions.titles import title_key
from relnotes.records import Change, Commit

# Up to here it pays to ask git about their paths first, or to compare commits one by one.
_FEW = 50


class _Unit(NamedTuple):
    commit: Commit
    change: Change


class _Names(NamedTuple):
    """What a commit goes by. Each name is a commit id, a PR's number, or a number and a title."""

    own: list[Hashable]
    copies: list[list[Hashable]]
    """Each list names, in one way, all that it says it is a copy of."""
    holds: list[Hashable]
    """What it has a copy of, among other work."""
    cites: set[int]
    """Numbers that only stand at the end of its title, and may be issues."""


def copy_of(change: Change, twins: Mapping[str, Commit]) -> Commit | None:
    """A PR is a copy if it is one as a whole, or if each of its commits is."""
    if whole := twins.get(change.head.id):
        return whole
    parts = [twins.get(commit.id) for commit in change.work]
    return parts[0] if parts and all(parts) else None


class CopyFinder:
    """Each of their commits is used up by its oldest copy: a reapplication is a new change."""

    def __init__(self, sources: HistoryAccess, is_parallel: IsParallel) -> None:
        self._conventions = sources.conventions
        self._origins = BackportReader(sources.conventions)
        self._reverts = RevertReader(sources.conventions)
        self._diffs = sources.diffs
        self._is_parallel = is_parallel

    def find(
        self, changes: Sequence[Change], others: Sequence[Change], withdrawn: Container[str] = ()
    ) -> dict[str, Commit]:
        """The others' copy of each commit that has one. The `withdrawn` commits are no copies."""
        ours = _oldest_first(changes)
        theirs = [unit for unit in _oldest_first(others) if unit.commit.id not in withdrawn]
        if not theirs:
            return {}
        names = {unit.commit.id: self._names(unit) for unit in theirs}
        # Reading our messages is no use if they name nothing and have no number for us to name.
        is_nameless = all(
            not change.pr and names[c.id] == ([c.id], [[]], [], set()) for c, change in theirs
        )
        named = [unit for unit in ours if not is_nameless or picked_from(unit.commit)]
        names |= {unit.commit.id: self._names(unit) for unit in named}
        twins = self._by_citation(named, theirs, names) | self._by_name(named, theirs, names)
        twins |= self._by_identity(ours, theirs)
        taken = {twin.id for twin in twins.values()}
        return twins | self._by_patch(_with_patch(ours, twins), _with_patch(theirs, taken))

    def _by_identity(self, ours: list[_Unit], theirs: list[_Unit]) -> dict[str, Commit]:
        commits = [unit.commit for unit in ours]
        pairs = pair_by_identity(commits, (unit.commit for unit in theirs), self._is_parallel)
        return {
            c.id: pairs[c.id] for c in commits if c.id in pairs and is_later_copy(c, pairs[c.id])
        }

    def _by_name(
        self, ours: list[_Unit], theirs: list[_Unit], names: Mapping[str, _Names]
    ) -> dict[str, Commit]:
        index: dict[Hashable, list[Commit]] = defaultdict(list)
        for commit, _ in theirs:
            own, copies, holds, _ = names[commit.id]
            for name in own:
                index[name].append(commit)
            # Two fixes may name one issue, so a named number matches only the PR that has it.
            for name in (*holds, *(name for way in copies for name in way)):
                index[("named", name) if isinstance(name, int) else name].append(commit)
        twins: dict[str, Commit] = {}
        for commit, change in ours:
            own, copies, _, _ = names[commit.id]
            named = [("named", change.pr)] if commit is change.head else []
            for way in (*([name] for name in (*own, *named)), *copies):
                if not way or way[0] not in index:
                    continue
                found = [self._parallel(commit, index.get(name, ())) for name in way]
                if found and found[0] and all(found):
                    twins.setdefault(commit.id, found[0])
                    for name in way:
                        index.pop(name, None)
        return twins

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
            if change.pr not in citing and not names[commit.id].cites:
                continue
            cited_by = [citing.pop(change.pr, [])] if commit is change.head else []
            for way in (cited_by, [numbered.get(n, []) for n in sorted(names[commit.id].cites)]):
                found = [other for group in way if (other := self._parallel(commit, group))]
                if way and len(found) == len(way):
                    claims.append((commit, found))
        diffs = self._diffs.diffs(c for commit, found in claims for c in (commit, *found))
        return {
            commit.id: found[0]
            for commit, found in claims
            if all(set(diffs[commit.id].paths) & set(diffs[other.id].paths) for other in found)
        }

    def _names(self, unit: _Unit) -> _Names:
        commit, change = unit
        picks: list[Hashable] = [*picked_from(commit)]
        # A squash is a copy only if each commit that it lists is one.
        is_whole = bool(picks) and len(picks) >= count_bullets(commit.body)
        names = _Names([commit.id], [picks] if is_whole else [], [*picks], set())
        if commit is not change.head:
            # Inside a PR a number may be a fork's own, so it counts only with its title.
            if (mark := self._conventions.parse_merge(commit)) and mark.number:
                names.own.append((mark.number, title_key(mark.title)))
            return names
        title, cited, declared = self._origins.read(change.title, change.body)
        if change.pr is not None:
            names.own.extend([change.pr, (change.pr, title_key(title))])
        names.copies.append([(number, title_key(title)) for number in cited | declared])
        # Neither a mention nor a title is proof, but the two together are.
        names.copies.extend([(n, title_key(title))] for n in self._origins.mentioned(change.body))
        names.holds.extend((n, title_key(text)) for n, text in self._origins.squashed(commit.body))
        if (cited or declared) and not change.only_joins and not self._reverts.read(change):
            names.copies.append([*declared - {change.pr}])
            names.cites.update(cited - {change.pr})
        return names

    def _by_patch(self, ours: list[Commit], theirs: list[Commit]) -> dict[str, Commit]:
        if not ours or not theirs:
            return {}
        if len(theirs) <= _FEW:  # A copy changes all of the same files, so one of each will do.
            paths = {path for diff in self._diffs.diffs(theirs).values() for path in diff.paths[:1]}
            ours = self._diffs.may_touch(ours, paths) if paths else []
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
            and (alike := by_paths.get(diffs[commit.id].paths))
            and (len(alike) > _FEW or self._parallel(commit, alike))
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
            if (twin := take_parallel(commit, waiting.get(keys.get(commit.id)), self._is_parallel))
        }

    def _parallel(self, commit: Commit, shipped: Sequence[Commit]) -> Commit | None:
        return next((c for c in shipped if self._is_parallel(commit, c)), None)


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
