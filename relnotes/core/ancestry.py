"""Ancestry among commits that are already read."""

from collections import defaultdict
from functools import cached_property

from relnotes.records import Commit, Walk


class Ancestry:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk

    def builds_on(self, commit: Commit, shipped: Commit) -> bool:
        """Whether a commit of the range descends from a commit of the base.

        If so it is no copy of it: it was made with that one already in place.
        """
        above, below = self._forks
        return bool(above[commit.id] & below.get(shipped.id, 0))

    def descends(self, commit: Commit, ancestor: Commit) -> bool:
        """The same for two commits of the range."""
        oldest = self._positions[ancestor.id]
        pending, seen = [commit.id], set()
        while pending and ancestor.id not in seen:
            position = self._positions.get(id_ := pending.pop())
            if position is not None and position <= oldest and id_ not in seen:
                seen.add(id_)
                pending += self._walk.commits[position].parents
        return ancestor.id in seen

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {commit.id: position for position, commit in enumerate(self._walk.commits)}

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
