"""What commits change, read in bulk and only once."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from relnotes.history.git import GitError
from relnotes.history.repository import Repository
from relnotes.records import Commit, Diff

_DIFF_TREE = ("diff-tree", "--stdin", "-r", "--root", "--no-renames", "--ignore-submodules=none")
_MOST_PROCESSES = 4
_WORTH_A_PROCESS = 300
_NOTHING = Diff((), 0)


class DiffReader:
    """Where a partial clone lacks objects, commits seem to change nothing, with a warning."""

    def __init__(self, repository: Repository) -> None:
        self._git = repository.git
        self._diffs: dict[str, Diff] = {}
        self.warnings: list[str] = []

    def diffs(self, commits: Iterable[Commit]) -> dict[str, Diff]:
        wanted = {commit.id: commit for commit in commits}
        unread = [commit for id_, commit in wanted.items() if id_ not in self._diffs]
        if unread:
            # diff-tree uses one core, so a long list is shared between several.
            ways = min(os.cpu_count() or 1, _MOST_PROCESSES, len(unread) // _WORTH_A_PROCESS + 1)
            with ThreadPoolExecutor(ways) as pool:
                for output in pool.map(self._raw, (unread[n::ways] for n in range(ways))):
                    self._diffs |= _parse_raw(output)
        return {id_: self._diffs.setdefault(id_, _NOTHING) for id_ in wanted}

    def patch_ids(self, commits: Iterable[Commit]) -> dict[str, str]:
        """Git's patch id of each commit that has a patch."""
        wanted = list(commits)
        patches = self._diff_tree(wanted, "--patch", "--full-index") if wanted else b""
        if not patches:
            return {}
        rows = self._git.run("patch-id", "--stable", stdin=patches).decode().splitlines()
        return {commit: patch for patch, commit in map(str.split, rows)}

    def _raw(self, commits: list[Commit]) -> bytes:
        return self._diff_tree(commits, "--raw", "-z", "--no-abbrev")

    def _diff_tree(self, commits: list[Commit], *options: str) -> bytes:
        # Naming one parent makes git diff a merge against that parent alone.
        lines = "".join(" ".join((commit.id, *commit.parents[:1])) + "\n" for commit in commits)
        try:
            return self._git.run(*_DIFF_TREE, *options, stdin=lines.encode())
        except GitError:
            self.warnings = [
                "this clone lacks some files' history, so a backport may be listed again and "
                "fewer labels guessed; use a full clone, or let git fetch (without --offline)"
            ]
            return b""


def _parse_raw(output: bytes) -> dict[str, Diff]:
    """Reads `commit`, then `:modes and ids`, `path` for each file; all end with NUL."""
    files: dict[str, list[tuple[str, str]]] = {}
    current: list[tuple[str, str]] = []
    fields = iter(output.decode(errors="replace").split("\0")[:-1])
    for field in fields:
        if field.startswith(":"):
            current.append((next(fields), field))
        else:
            current = files[field] = []
    return {
        commit: Diff(tuple(path for path, _ in changed), hash(tuple(changed)))
        for commit, changed in files.items()
    }
