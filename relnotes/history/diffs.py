"""What commits change, read in bulk and only once."""

import os
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from sys import intern

from relnotes.history.git import GitError
from relnotes.history.repository import Repository
from relnotes.messages import Message
from relnotes.records import Commit, Diff

_DIFF_TREE = ("diff-tree", "--stdin", "-r", "--root", "--no-renames", "--ignore-submodules=none")
# diff-tree uses one core, so a long list is shared between several.
_PROCESSES = min(os.cpu_count() or 1, 4)
_SMALLEST_BATCH = 200
_LARGEST_BATCH = 5000
_PATCHES_AT_ONCE = 1000
_MOST_PATHS = 50
_NOTHING = Diff((), 0)


class DiffReader:
    """Reads what commits change, in the background, and keeps it.

    Where a partial clone lacks objects, commits seem to change nothing, with a warning.
    """

    def __init__(self, repository: Repository, *, is_eager: bool) -> None:
        """`is_eager` when the paths of most entries will be asked for."""
        self._git = repository.git
        self._is_eager = is_eager and not repository.is_partial  # There, each diff is a fetch.
        self._diffs: dict[str, Diff] = {}
        self._coming: dict[str, Future[dict[str, Diff]]] = {}
        self._pool = ThreadPoolExecutor(_PROCESSES)
        self.unreadable: set[str] = set()
        """The commits whose trees the clone lacks."""
        self.warnings: list[Message] = []

    def close(self) -> None:
        """End every thread and drop the work not yet begun. The reader can still be used."""
        self._pool.shutdown(cancel_futures=True)
        self._pool = ThreadPoolExecutor(_PROCESSES)  # It starts no thread until it has work.
        self._coming = {id_: batch for id_, batch in self._coming.items() if not batch.cancelled()}

    def expect(self, commits: Iterable[Commit]) -> None:
        """Start reading commits that will likely be entries, if the reader is eager."""
        if self._is_eager:
            self._start(commits)

    def _start(self, commits: Iterable[Commit]) -> None:
        unread = self._not_started(commits)
        size = min(max(len(unread) // _PROCESSES + 1, _SMALLEST_BATCH), _LARGEST_BATCH)
        for batch in _batches(unread, size):
            output = self._pool.submit(self._read, batch)
            self._coming |= dict.fromkeys((commit.id for commit in batch), output)

    def diffs(self, commits: Iterable[Commit]) -> dict[str, Diff]:
        """Return what each commit changes, by its id."""
        wanted = {commit.id: commit for commit in commits}
        self._start(wanted.values())
        batches = [self._coming[id_] for id_ in wanted if id_ not in self._diffs]
        for batch in dict.fromkeys(batches):
            try:
                self._diffs |= batch.result()
            except GitError:
                self._warn()
                self.unreadable.update(id_ for id_ in wanted if self._coming[id_] is batch)
        return {id_: self._diffs.setdefault(id_, _NOTHING) for id_ in wanted}

    def may_touch(self, commits: Sequence[Commit], paths: Collection[str]) -> list[Commit]:
        """Return the commits, less those that git can quickly tell change none of the paths."""
        unread = self._not_started(commits)
        are_readable = all(path.isprintable() and "\ufffd" not in path for path in paths)
        if len(paths) > _MOST_PATHS or not are_readable or len(unread) < _SMALLEST_BATCH:
            return list(commits)
        try:
            touching = self._diff_tree(unread, "--no-patch", "--", *paths).decode().split()
        except GitError:
            return list(commits)
        others = {commit.id for commit in unread}.difference(touching)
        return [commit for commit in commits if commit.id not in others]

    def patch_ids(self, commits: Iterable[Commit]) -> dict[str, str]:
        """Return git's patch id of each commit that has a patch."""
        batches = _batches(list(commits), _PATCHES_AT_ONCE)
        ids = {}
        for rows in self._pool.map(self._patch_ids, batches):
            for patch_id, commit in rows:
                ids[commit] = patch_id
        return ids

    def line_counts(self, commits: Iterable[Commit]) -> dict[str, int]:
        """Return how many lines each commit adds and removes."""
        counts: dict[str, int] = {}
        for batch in self._pool.map(self._line_counts, _batches(list(commits), _SMALLEST_BATCH)):
            counts |= batch
        return counts

    def _line_counts(self, commits: Sequence[Commit]) -> dict[str, int]:
        counts: dict[str, int] = {}
        commit = ""
        # Each commit is its id, then `added removed path` for each file, with `-` for a binary one.
        for row in self._diff_tree(commits, "--numstat").decode(errors="replace").split("\n"):
            if "\t" in row:
                added, removed, _ = row.split("\t", 2)
                counts[commit] += sum(int(n) for n in (added, removed) if n != "-")
            elif row:
                commit = row
                counts[commit] = 0
        return counts

    def _patch_ids(self, commits: Sequence[Commit]) -> list[list[str]]:
        try:
            patches = self._diff_tree(commits, "--patch", "--full-index")
        except GitError:
            self._warn()
            return []
        rows = self._git.run("patch-id", "--stable", stdin=patches).decode()
        return [row.split() for row in rows.splitlines()]

    def _read(self, commits: Sequence[Commit]) -> dict[str, Diff]:
        return _parse_raw(self._diff_tree(commits, "--raw", "-z", "--no-abbrev"))

    def _not_started(self, commits: Iterable[Commit]) -> list[Commit]:
        return [commit for commit in commits if commit.id not in self._coming]

    def _diff_tree(self, commits: Sequence[Commit], *options: str) -> bytes:
        # Naming one parent makes git diff a merge against that parent alone.
        lines = "".join(" ".join((commit.id, *commit.parents[:1])) + "\n" for commit in commits)
        return self._git.run(*_DIFF_TREE, *options, stdin=lines.encode())

    def _warn(self) -> None:
        warning = Message(
            "this clone lacks some files' history, so a backport may be listed again and "
            "fewer labels guessed",
            hint="use a full clone, or let git fetch (without --offline)",
        )
        self.warnings = [warning]


def _batches(commits: list[Commit], size: int) -> list[list[Commit]]:
    return [commits[start : start + size] for start in range(0, len(commits), size)]


def _parse_raw(output: bytes) -> dict[str, Diff]:
    """Each commit is its id, then `:modes and ids` and `path` for each file; all end with NUL."""
    fields = output.decode(errors="replace").split("\0")
    diffs = {}
    start = 0
    while start < len(fields) - 1:
        stop = start + 1
        while fields[stop].startswith(":"):
            stop += 2
        changed = tuple(fields[start + 1 : stop])
        diffs[fields[start]] = Diff(tuple(map(intern, changed[1::2])), hash(changed))
        start = stop
    return diffs
