"""Which changes undo which, and what is left when they cancel."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from relnotes.changes.access import HistoryAccess
from relnotes.conventions.backports import picked_from
from relnotes.conventions.references import PR_PREFIXES
from relnotes.conventions.reverts import Revert, find_review_ids
from relnotes.conventions.titles import title_key
from relnotes.conventions.wrappers import without_numbers
from relnotes.records import Change, Commit
from relnotes.regex import Regex

_SHORTEST_ID = 7

# For a revert and its target, the copies of the target that the revert takes away too.
CopiesUnder = Callable[[Change, Change], Iterable[Change]]
# For each revert, the commits that it undoes; None for each that is not among the changes.
_Targets = dict[Change, list[Commit | None]]


@dataclass(frozen=True)
class Reverts:
    reverted: dict[str, str]
    """For each commit that is reverted for good, the commit that landed the revert."""
    cancelled_reverts: dict[Change, str]
    """For each revert that only cancels changes beside it, one commit that it reverts."""
    uncertain: list[tuple[Change, Change]]
    """Each says that it reverts the other, but it does more, or less, than that."""


def find_reverts(
    changes: Sequence[Change],
    reverts: Mapping[str, Revert],
    access: HistoryAccess,
    copies_under: CopiesUnder = lambda _revert, _target: (),
) -> Reverts:
    """Cancel the reverts against their targets among `changes`, which run newest first.

    A revert that is itself reverted undoes nothing, so its target stands again.
    """
    if not reverts:
        return Reverts({}, {}, [])
    index = _Index(changes)
    if any(revert.review_ids for revert in reverts.values()):
        index.add_review_ids(changes, access.review_ids.own)
    targets = _find_targets(changes, reverts, index, access)
    mismatched = _mismatched(targets, reverts, access)
    for change in mismatched:
        del targets[change]
    reverted = _reverted_commits(targets, index, copies_under)
    uncertain = [(change, index.owner[target.id]) for change, target in mismatched.items()]
    return Reverts(reverted, _cancelled_reverts(targets, index, reverted), uncertain)


def _find_targets(
    changes: Sequence[Change], reverts: Mapping[str, Revert], index: "_Index", access: HistoryAccess
) -> _Targets:
    named = {id_ for revert in reverts.values() for id_ in revert.commits}
    elsewhere = access.commits.find(sorted(id_ for id_ in named if not index.by_id(id_)))
    targets = {}
    for change in changes:
        revert = reverts.get(change.head.id)
        if revert is None:
            continue
        found = list(index.with_brought(index.targets(change, revert, elsewhere)))
        owners = (index.owner[commit.id] for commit in found if commit)
        # `Revert button loses focus (#12) (#14)` is a backport of #12.
        if revert.commits or not any(_have_one_title(change, owner) for owner in owners):
            targets[change] = found
    return targets


def _have_one_title(one: Change, other: Change) -> bool:
    return title_key(without_numbers(one.title)) == title_key(without_numbers(other.title))


def _mismatched(
    targets: _Targets, reverts: Mapping[str, Revert], access: HistoryAccess
) -> dict[Change, Commit]:
    """Return each revert in prose that does not just undo its targets, with the first."""
    in_prose = {}
    for change, commits in targets.items():
        found = [commit for commit in commits if commit]
        if found and reverts[change.head.id].in_prose:
            in_prose[change] = found
    diffs = access.diffs.diffs(
        commit for change, found in in_prose.items() for commit in (change.head, *found)
    )
    mismatched = {}
    retitled = {}
    for change, found in in_prose.items():
        their_paths = {path for commit in found for path in diffs[commit.id].paths}
        paths = set(diffs[change.head.id].paths)
        if reverts[change.head.id].is_firm:
            # Files may have moved since, or belong to a target that is not here.
            is_plain = not paths > their_paths or None in targets[change]
        else:
            is_plain = paths == their_paths
        has_own_title = reverts[change.head.id].has_own_title
        # Other work cancels only as the exact opposite, which can be told for one target alone.
        if not is_plain or (has_own_title and len(found) > 1):
            mismatched[change] = found[0]
        elif has_own_title:
            retitled[change] = found[0]
    return mismatched | _not_inverse(retitled, access)


def _not_inverse(targets: Mapping[Change, Commit], access: HistoryAccess) -> dict[Change, Commit]:
    """Return the reverts whose patch is not their target's, backwards."""
    different = {}
    for change, target in targets.items():
        if not target.parents:
            continue
        # The target's parent, as if it were its child.
        backwards = target._replace(id=target.parents[0], parents=(target.id,))
        patches = access.diffs.patch_ids([change.head, backwards])
        if patches.get(change.head.id) != patches.get(backwards.id):
            different[change] = target
    return different


def _reverted_commits(
    targets: _Targets, index: "_Index", copies_under: CopiesUnder
) -> dict[str, str]:
    reverted: dict[str, str] = {}

    def take_away(commits: Iterable[Commit], revert: Change) -> None:
        for commit in commits:
            reverted.setdefault(commit.id, revert.head.id)

    for revert, commits in targets.items():
        if revert.head.id in reverted:
            continue
        for target in filter(None, commits):
            take_away([target], revert)
            owner = index.owner[target.id]
            if target is owner.head or _has_no_work_left(owner, reverted):
                take_away(owner.commits, revert)
                for copy in copies_under(revert, owner):
                    take_away(copy.commits, revert)
    return reverted


def _has_no_work_left(change: Change, reverted: Mapping[str, str]) -> bool:
    work = change.work
    return bool(work) and all(commit.id in reverted for commit in work)


def _cancelled_reverts(
    targets: _Targets, index: "_Index", reverted: Mapping[str, str]
) -> dict[Change, str]:
    cancelled = {}
    for revert, commits in targets.items():
        if revert.head.id in reverted or not commits or None in commits:
            continue
        heads = [index.owner[commit.id].head.id for commit in commits if commit]
        if all(head in reverted for head in heads):
            cancelled[revert] = heads[0]
    return cancelled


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

    def add_review_ids(self, changes: Sequence[Change], patterns: Sequence[Regex]) -> None:
        for change in changes:
            for commit in change.commits:
                for id_ in find_review_ids(commit.body, patterns):
                    self._named["review", id_].append(commit)

    def by_id(self, id_: str) -> list[Commit]:
        return [c for c in self._named.get(("id", id_[:_SHORTEST_ID]), ()) if c.id.startswith(id_)]

    def targets(
        self, change: Change, revert: Revert, elsewhere: Mapping[str, Commit]
    ) -> list[Commit | None]:
        """Return what the revert undoes; None for each target that is not here."""
        found = [self._commit(change, id_, elsewhere) for id_ in revert.commits]
        # Reverts of the change's own commits are only how it was written.
        found = [c for c in found if c is None or self.owner[c.id] is not change]
        # A number or a title is proof only when the id is lost, as after a rewrite: they repeat.
        if any(found) or any(id_ in elsewhere for id_ in revert.commits):
            return found
        reviewed = [self._before(change, ("review", id_)) for id_ in revert.review_ids]
        if any(reviewed):
            return reviewed
        if revert.prs:
            return [commit for pr in revert.prs for commit in self._of_pr(change, pr, revert.title)]
        if revert.title:
            return [self._before(change, revert.title)]
        return found

    def with_brought(self, targets: Iterable[Commit | None]) -> Iterator[Commit | None]:
        """Yield each target, and for a merge that only joins branches, all that it brought in."""
        pending = list(targets)
        while pending:
            target = pending.pop()
            yield target
            if target is None:
                continue
            for brought in self.owner[target.id].brought:
                pending.append(brought.head if brought.head.id in self.owner else None)

    def _commit(self, change: Change, id_: str, elsewhere: Mapping[str, Commit]) -> Commit | None:
        """The commit itself, else a cherry-picked or rewritten copy of it."""
        if id_ not in elsewhere and (found := self.by_id(id_)):
            return found[0]
        picked = self._before(change, ("picked", id_))
        if picked is None and id_ in elsewhere:
            return self._before(change, elsewhere[id_].identity)
        return picked

    def _of_pr(self, change: Change, pr: int, title: str | None) -> list[Commit | None]:
        """Every earlier part of the PR, else its backport."""
        age = self._age[change]
        parts = [c for c in self._named.get(pr, ()) if self._age[self.owner[c.id]] > age]
        if parts:
            return [*parts]
        for pr_prefix in PR_PREFIXES:
            backport = self._before(change, f"{title} ({pr_prefix}{pr})")
            if backport:
                return [backport]
        return [None]

    def _before(self, change: Change, name: Hashable) -> Commit | None:
        """The newest commit of that name that is older than the change."""
        named = self._named.get(name, [])
        place = bisect_left(named, self._age[change] + 1, key=lambda c: self._age[self.owner[c.id]])
        return named[place] if place < len(named) else None
