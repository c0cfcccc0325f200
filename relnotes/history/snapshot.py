"""A whole history, read from git once, that answers for many ranges."""

import heapq
from collections.abc import Iterable, Iterator, Sequence

from relnotes.history.commits import CommitReader
from relnotes.records import Commit, RangeCommits, Tag

_HEAD, _BASE = 1, 2


class Snapshot:
    """A commit's position is before its parents', so each walk can stop as soon as git's would."""

    def __init__(self, reader: CommitReader, tags: Iterable[Tag]) -> None:
        self.tags = {tag.name: tag for tag in tags}
        self._commits = reader.whole({tag.commit for tag in self.tags.values()})
        self._position = {commit.id: index for index, commit in enumerate(self._commits)}

    def has(self, commit: str) -> bool:
        return commit in self._position

    def walk(self, base: str | None, head: str) -> RangeCommits:
        starts = {head: _HEAD} if base is None else {head: _HEAD, base: _BASE}
        commits = [c for c, marks in self._paint(starts, until=_BASE) if marks == _HEAD]
        if base is None or not commits:
            return RangeCommits(commits, [])
        # As CommitReader.walk: all of the base, down to what every fork of the range holds.
        forks = {parent for c in commits for parent in c.parents} - {c.id for c in commits}
        marks = {fork: 4 << index for index, fork in enumerate(forks)}
        has_root = any(not commit.parents for commit in commits)
        everyone = sum(marks.values()) | has_root
        return RangeCommits(
            commits, [commit for commit, _ in self._paint({base: _BASE} | marks, everyone)]
        )

    def tags_before(self, commit: str, among: Sequence[str]) -> set[str]:
        reached = {commit}
        oldest = max(self._places(among), default=0)
        for item in self._commits[self._position[commit] : oldest]:
            if item.id in reached:
                reached.update(item.parents)
        return {name for name in among if self.tags[name].commit in reached}

    def tags_after(self, commit: str, among: Sequence[str]) -> set[str]:
        reached, start = {commit}, self._position[commit]
        for item in reversed(self._commits[min(self._places(among), default=start) : start]):
            if not reached.isdisjoint(item.parents):
                reached.add(item.id)
        return {name for name in among if self.tags[name].commit in reached}

    def first_holders(self, tags: Iterable[Tag]) -> Iterator[tuple[str, Commit]]:
        """Each commit once, with the first of the tags that holds it."""
        unseen = {commit.id: commit for commit in self._commits}
        for tag in tags:
            pending = [tag.commit]
            while pending:
                if commit := unseen.pop(pending.pop(), None):
                    yield tag.name, commit
                    pending += commit.parents

    def _places(self, names: Sequence[str]) -> Iterator[int]:
        return (self._position[self.tags[name].commit] for name in names)

    def _paint(self, starts: dict[str, int], until: int) -> Iterator[tuple[Commit, int]]:
        """Each commit with the marks of the starts that reach it, unless it has all of `until`."""
        marks = {self._position[commit]: mark for commit, mark in starts.items()}
        queue = sorted(marks)
        open_ = {position for position in marks if marks[position] & until != until}
        while open_:
            position = heapq.heappop(queue)
            commit, mark = self._commits[position], marks.pop(position)
            if position in open_:
                open_.remove(position)
                yield commit, mark
            for id_ in commit.parents:
                parent = self._position[id_]
                if parent not in marks:
                    heapq.heappush(queue, parent)
                joined = marks[parent] = marks.get(parent, 0) | mark
                if joined & until == until:
                    open_.discard(parent)
                else:
                    open_.add(parent)
