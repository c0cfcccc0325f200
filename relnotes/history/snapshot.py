"""A whole history, read from git once, that answers for many ranges."""

import heapq
from collections.abc import Iterable, Iterator, Sequence

from relnotes.history.commits import CommitReader
from relnotes.records import Commit, RangeCommits, Tag

# A commit's marks are bits, one for each starting point that reaches it.
_HEAD = 1
_BASE = 2
_FIRST_FORK = 4


class Snapshot:
    """The commits that some tags reach, in memory.

    A commit's position is before its parents', so each walk can stop as soon as git's would.
    """

    def __init__(self, reader: CommitReader, tags: Iterable[Tag]) -> None:
        self.tags = {tag.name: tag for tag in tags}
        self._commits = reader.whole({tag.commit for tag in self.tags.values()})
        self._position = {commit.id: index for index, commit in enumerate(self._commits)}

    def has(self, commit: str) -> bool:
        """Return whether one of the tags reaches the commit."""
        return commit in self._position

    def walk(self, base: str | None, head: str) -> RangeCommits:
        """Return what `CommitReader.walk` does, without asking git."""
        starts = {head: _HEAD}
        if base is not None:
            starts[base] = _BASE
        marked = self._mark_ancestors(starts, until=_BASE)
        commits = [commit for commit, marks in marked if marks == _HEAD]
        if base is None or not commits:
            return RangeCommits(commits, [])

        # All of the base, down to what every fork of the range holds.
        parents = {parent for commit in commits for parent in commit.parents}
        forks = parents - {commit.id for commit in commits}
        fork_marks = {fork: _FIRST_FORK << index for index, fork in enumerate(forks)}
        until = sum(fork_marks.values())
        if any(not commit.parents for commit in commits):
            until |= _HEAD  # No commit gets this mark, so the walk goes to the roots.
        marked = self._mark_ancestors({base: _BASE} | fork_marks, until)
        return RangeCommits(commits, [commit for commit, _ in marked])

    def tags_before(self, commit: str, among: Sequence[str]) -> set[str]:
        """Return those of the tags that are on the commit or on its ancestors."""
        reached = {commit}
        oldest = max(self._positions(among), default=0)
        for other in self._commits[self._position[commit] : oldest]:
            if other.id in reached:
                reached.update(other.parents)
        return {name for name in among if self.tags[name].commit in reached}

    def tags_after(self, commit: str, among: Sequence[str]) -> set[str]:
        """Return those of the tags that are on the commit or on its descendants."""
        reached = {commit}
        start = self._position[commit]
        newest = min(self._positions(among), default=start)
        for other in reversed(self._commits[newest:start]):
            if not reached.isdisjoint(other.parents):
                reached.add(other.id)
        return {name for name in among if self.tags[name].commit in reached}

    def first_holders(self, tags: Iterable[Tag]) -> Iterator[tuple[str, Commit]]:
        """Yield each commit once, with the first of the tags that holds it."""
        unseen = {commit.id: commit for commit in self._commits}
        for tag in tags:
            pending = [tag.commit]
            while pending:
                if commit := unseen.pop(pending.pop(), None):
                    yield tag.name, commit
                    pending += commit.parents

    def _positions(self, names: Sequence[str]) -> Iterator[int]:
        return (self._position[self.tags[name].commit] for name in names)

    def _mark_ancestors(self, starts: dict[str, int], until: int) -> Iterator[tuple[Commit, int]]:
        """Yield each commit with its marks, unless it has all those of `until`."""
        marks = {self._position[commit]: mark for commit, mark in starts.items()}
        queue = sorted(marks)
        unfinished = {position for position in marks if marks[position] & until != until}
        while unfinished:
            position = heapq.heappop(queue)
            commit = self._commits[position]
            mark = marks.pop(position)
            if position in unfinished:
                unfinished.remove(position)
                yield commit, mark
            for id_ in commit.parents:
                parent = self._position[id_]
                if parent not in marks:
                    heapq.heappush(queue, parent)
                marks[parent] = marks.get(parent, 0) | mark
                if marks[parent] & until == until:
                    unfinished.discard(parent)
                else:
                    unfinished.add(parent)
