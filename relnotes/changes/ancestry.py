"""Ancestry among commits that are already read."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate

from relnotes.records import Commit, RangeCommits

# Only commits that were made side by side can be copies of each other.
IsParallel = Callable[[Commit, Commit], bool]


class Ancestry:
    """Answers which commits descend from which, without asking git."""

    def __init__(self, range_commits: RangeCommits) -> None:
        self._range = range_commits

    @cached_property
    def _base(self) -> "_BaseReach":
        return _BaseReach(self._range)

    def is_beside_base(self, commit: Commit, shipped: Commit) -> bool:
        """Whether a commit of the range was made without a commit of the base in place."""
        return self._base.lacks(self._base.reach[commit.id], shipped)

    def has_whole_base(self, commit: Commit) -> bool:
        """Whether a commit of the range is surely beside no commit of the base."""
        return self._base.reach[commit.id][0] >= self._base.whole_from

    def is_beside_range(self, shipped: Commit) -> bool:
        """Whether any commit of the range was made without this commit of the base in place."""
        return any(self._base.lacks(reach, shipped) for reach in self._base.least_reaches)

    def are_parallel(self, one: Commit, other: Commit) -> bool:
        """Whether, of two commits of the range, surely neither descends from the other."""
        left, right = self._orders
        return (left[one.id] - left[other.id]) * (right[one.id] - right[other.id]) < 0

    def parallel_to_any(self, others: Iterable[Commit]) -> Callable[[Commit], bool]:
        """Return a test of whether a commit is parallel to any of these."""
        left, right = self._orders
        places = sorted((left[other.id], right[other.id]) for other in others)
        right_places = [place for _, place in places]
        highest_before = [-1, *accumulate(right_places, max)]
        lowest_from = [len(right), *accumulate(reversed(right_places), min)]
        lowest_from.reverse()

        def is_parallel(commit: Commit) -> bool:
            split = bisect_left(places, (left[commit.id], right[commit.id]))
            return not highest_before[split] <= right[commit.id] <= lowest_from[split]

        return is_parallel

    def follows(self, later: Commit, earlier: Commit) -> bool:
        """Whether `later` comes after `earlier` in both orders, as a descendant does."""
        return all(order[later.id] > order[earlier.id] for order in self._orders)

    @cached_property
    def _orders(self) -> tuple[dict[str, int], dict[str, int]]:
        """Two orders with parents first, which take each merge's sides in opposite turns.

        An ancestor comes first in both, so a pair on which they disagree is parallel. That is
        one comparison for each question, and it misses only pairs in criss-cross merges.
        """
        return self._parents_first(step=1), self._parents_first(step=-1)

    def _parents_first(self, step: int) -> dict[str, int]:
        unseen = {commit.id: commit.parents[::step] for commit in self._range.commits}
        order: dict[str, int] = {}
        pending = [(commit.id, False) for commit in self._range.commits[:1]]
        while pending:
            id_, is_done = pending.pop()
            if is_done:
                order[id_] = len(order)
            elif id_ in unseen:
                pending.append((id_, True))
                pending += [(parent, False) for parent in unseen.pop(id_)]
        return order


# The highest commit of the spine that a commit descends from, and a bit for each other fork.
_Reach = tuple[int, int]
_NO_REACH = (0, 0)


class _BaseReach:
    """Which commits of the base each commit of the range descends from.

    A fork is where the range leaves the base. Nearly all forks are on one line of first parents,
    the spine, where a height says it all. Only the others need a set, which keeps this linear.
    """

    def __init__(self, range_commits: RangeCommits) -> None:
        parents = {parent for commit in range_commits.commits for parent in commit.parents}
        forks = [commit.id for commit in range_commits.shipped if commit.id in parents]
        heights = _spine(range_commits.shipped, forks[0]) if forks else {}
        other_forks = [fork for fork in forks if fork not in heights]
        bits = {fork: 1 << place for place, fork in enumerate(other_forks)}

        self.reach: dict[str, _Reach] = {}
        for commit in reversed(range_commits.shipped):
            own = heights.get(commit.id) or self._joined(commit)[0]
            self.reach[commit.id] = own, bits.get(commit.id, 0)
        for commit in reversed(range_commits.commits):
            self.reach[commit.id] = self._joined(commit)
        reaches = sorted({self.reach[commit.id] for commit in range_commits.commits}, reverse=True)
        lowest = {others: height for height, others in reaches}
        self.least_reaches = [(height, others) for others, height in lowest.items()]

        # For each commit of the base: the lowest of the spine, and the other forks, that hold it.
        self._never = len(heights) + 1
        held_from = self._held_from = dict(heights)
        held_by = self._held_by = defaultdict(int, bits)
        for commit in range_commits.shipped:
            # What no fork holds, as all of a base that was rewritten, needs no entry.
            if commit.id in held_from or commit.id in held_by:
                height = held_from.get(commit.id, self._never)
                for parent in commit.parents:
                    held_from[parent] = min(height, held_from.get(parent, height))
                    held_by[parent] |= held_by[commit.id]
        self.whole_from = max(
            (held_from.get(c.id, self._never) for c in range_commits.shipped), default=0
        )

    def lacks(self, reach: _Reach, shipped: Commit) -> bool:
        height, others = reach
        is_higher = self._held_from.get(shipped.id, self._never) > height
        return is_higher and not others & self._held_by.get(shipped.id, 0)

    def _joined(self, commit: Commit) -> _Reach:
        if len(commit.parents) == 1:
            return self.reach.get(commit.parents[0], _NO_REACH)
        height, others = _NO_REACH
        for parent in commit.parents:
            its_height, its_others = self.reach.get(parent, _NO_REACH)
            height = max(height, its_height)
            if others and others != its_others:
                others |= its_others
            else:
                others = its_others  # Shared, not copied: the number can be very long.
        return height, others


def _spine(commits: Iterable[Commit], tip: str) -> dict[str, int]:
    """The height of each commit on the tip's line of first parents, from 1 at the oldest."""
    line = []
    for commit in commits:
        if commit.id == tip:
            line.append(tip)
            tip = commit.parents[0] if commit.parents else ""
    return {id_: height for height, id_ in enumerate(reversed(line), start=1)}
