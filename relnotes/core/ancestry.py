"""Ancestry among commits that are already read."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from relnotes.records import Commit, Walk

# Only commits that were made side by side can be copies of each other.
IsParallel = Callable[[Commit, Commit], bool]


class Ancestry:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk

    def is_beside_base(self, commit: Commit, shipped: Commit) -> bool:
        """Whether a commit of the range was made without a commit of the base in place."""
        above, below = self._forks
        return not above[commit.id] & below.get(shipped.id, 0)

    def is_beside_range(self, shipped: Commit) -> bool:
        """The same for any commit of the range."""
        below = self._forks[1].get(shipped.id, 0)
        return any(not above & below for above in self._fork_sets)

    @cached_property
    def _fork_sets(self) -> set[int]:
        return set(self._forks[0].values())

    def are_parallel(self, one: Commit, other: Commit) -> bool:
        """Whether, of two commits of the range, surely neither descends from the other."""
        left, right = self._orders
        return (left[one.id] - left[other.id]) * (right[one.id] - right[other.id]) < 0

    def follows(self, later: Commit, earlier: Commit) -> bool:
        return all(order[later.id] > order[earlier.id] for order in self._orders)

    @cached_property
    def _orders(self) -> tuple[dict[str, int], dict[str, int]]:
        """Two orders with parents first, which take each merge's sides in opposite turns.

        An ancestor comes first in both, so a pair on which they disagree is parallel. That is
        one comparison for each question, and it misses only pairs in criss-cross merges.
        """
        return self._parents_first(step=1), self._parents_first(step=-1)

    def _parents_first(self, step: int) -> dict[str, int]:
        unseen = {commit.id: commit.parents[::step] for commit in self._walk.commits}
        order: dict[str, int] = {}
        pending = [(commit.id, False) for commit in self._walk.commits[:1]]
        while pending:
            id_, is_done = pending.pop()
            if is_done:
                order[id_] = len(order)
            elif id_ in unseen:
                pending += [(id_, True), *((parent, False) for parent in unseen.pop(id_))]
        return order

    @cached_property
    def _forks(self) -> tuple[dict[str, int], dict[str, int]]:
        """As bit sets: the forks that each commit of the range descends from, and those that
        descend from each commit of the base. A fork is where the range leaves the base.
        """
        above: dict[str, int] = {}
        forks: dict[str, int] = {}
        for commit in reversed(self._walk.commits):
            bits = 0
            for parent in commit.parents:
                known = above.get(parent)
                bits |= forks.setdefault(parent, 1 << len(forks)) if known is None else known
            above[commit.id] = bits
        below = defaultdict(int, forks)
        for commit in self._walk.shipped:
            for parent in commit.parents:
                below[parent] |= below[commit.id]
        return above, below
