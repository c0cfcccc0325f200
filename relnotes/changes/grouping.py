"""From commits to changes: which pull request owns each commit."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from relnotes.changes.access import HistoryAccess
from relnotes.changes.branches import Branches, is_far_above, is_far_below
from relnotes.records import Change, Commit, MergeInfo


def find_changes(commits: Sequence[Commit], access: HistoryAccess) -> list[Change]:
    """Put each commit in exactly one change, newest first. `commits` has children first."""
    return _Owners(commits, access).changes()


class _Owners:
    """Walks each line of first parents from its oldest commit on.

    By the time it reaches a merge, all that the merge's first parent holds is claimed. What
    is still unclaimed behind its other parents is therefore what that merge brought in.
    """

    def __init__(self, commits: Sequence[Commit], access: HistoryAccess) -> None:
        self._commits = commits
        self._position = {commit.id: index for index, commit in enumerate(commits)}
        self._unclaimed = {commit.id: commit for commit in commits}
        self._conventions = access.conventions
        self._branches = Branches(self._unclaimed, access)
        self._bodies = access.bodies
        self._stacked = access.stacked
        self._infos: dict[str, MergeInfo | None] = {}
        self._batched: dict[str, tuple[int, str]] = {}
        self._imported: set[str] = set()
        self._fork_tips: dict[str, int] = {}  # The tip of each opened sync PR, and its number.
        self._highest = 0

    def changes(self) -> list[Change]:
        changes = []
        brought: dict[Change, list[Change]] = defaultdict(list)
        # Backwards, so that what a merge brought in is complete before the merge is.
        for change, join in reversed(list(self._claim_all())):
            complete = change
            if change in brought:
                complete = replace(change, brought=tuple(reversed(brought[change])))
            if join:
                brought[join].append(complete)
            changes.append(complete)
        return sorted(changes, key=lambda change: self._position[change.head.id])

    def _claim_all(self) -> Iterator[tuple[Change, Change | None]]:
        """Yield each change, with the merge that joins its line in."""
        # Tips of lines still to claim (ids), and claimed commits still to read. The next is last.
        pending: list[tuple[str | Commit, Change | None]] = []
        pending += [(commit.id, None) for commit in reversed(self._commits)]
        while pending:
            item, join = pending.pop()
            if isinstance(item, Commit):
                change, tips = self._change(item)
                yield change, join
                pending += [(tip, change) for tip in reversed(tips)]
            elif item in self._unclaimed:
                pending += [(commit, join) for commit in self._claim_line(item, join)]

    def _claim_line(self, tip: str, join: Change | None) -> list[Commit]:
        """Claim a line and read its messages, without the numbers that count elsewhere."""
        line = self._branches.line(tip)
        infos = [self._conventions.parse_merge(commit) for commit in line]
        numbers = [info.number for info in infos if info and info.number]
        is_imported = join is not None and self._is_imported(line, numbers, join)
        if is_imported:
            self._imported.update(commit.id for commit in line)
        else:
            self._highest = max([self._highest, *numbers])
        sync_number = self._fork_tips.get(tip, 0)
        for commit, info in zip(line, infos, strict=True):
            del self._unclaimed[commit.id]
            self._infos[commit.id] = info
            if info and (is_imported or is_far_below(info.number or 0, sync_number)):
                self._infos[commit.id] = info._replace(number=None, batch=())
        return line

    def _is_imported(self, line: Sequence[Commit], numbers: Sequence[int], join: Change) -> bool:
        """Return whether a line that is merged in was made in another repository."""
        below = line[-1].parents[:1]
        if not self._imported.isdisjoint([join.head.id, *below]):
            return True
        if join.pr is None and self._conventions.is_import(join.head):
            return True
        if join.pr is None and self._branches.is_whole_history(line):
            return True
        return bool(numbers and self._highest) and is_far_above(min(numbers), self._highest)

    def _change(self, commit: Commit) -> tuple[Change, Sequence[str]]:
        """Return a commit's change, and the tips of the lines that it leaves to other changes."""
        info = self._infos.pop(commit.id)
        others = commit.parents[1:]
        if commit.id in self._stacked:
            return self._part_of_stack(commit), others
        if commit.id in self._batched and not others:
            number, title = self._batched[commit.id]
            return Change((commit,), title, number, pull_body=self._bodies.get(number, "")), ()
        if info is None or commit.id in self._batched:
            return Change((commit,), commit.subject, only_joins=bool(others)), others
        if not others:
            return self._pull((commit,), info), ()

        if self._branches.is_projects_own(commit, info):
            self._share_batch(commit, info)
        else:
            is_sync, tips = self._branches.synced(commit, info)
            if not is_sync:
                branch = self._claim_behind(commit, self._behind(tips))
                return self._pull((commit, *branch), info), tips
            self._fork_tips[others[0]] = info.number or 0
        return replace(self._pull((commit,), info), only_joins=True), others

    def _pull(self, commits: tuple[Commit, ...], info: MergeInfo) -> Change:
        title = info.title or self._first_title(commits)
        body = self._bodies.get(info.number or 0, "")
        return Change(commits, title, info.number, pull_body=body, labels=info.labels)

    def _first_title(self, commits: Sequence[Commit]) -> str:
        first = next((commit for commit in reversed(commits) if not commit.is_merge), commits[0])
        info = self._conventions.parse_merge(first)
        # A number stays in the title, where it may tell what the PR is a backport of.
        if info and info.title and str(info.number) not in first.subject:
            return info.title
        return first.subject

    def _share_batch(self, merge: Commit, info: MergeInfo) -> None:
        """Give the commits of each of a batch's branches to its PR. They are in the same order."""
        if len(info.batch) != len(merge.parents) - 1:
            return
        seen: set[str] = set()
        for tip, pull in zip(merge.parents[1:], info.batch, strict=True):
            commits = self._behind([tip], seen)
            self._batched.update(dict.fromkeys(commits, pull))
            seen |= commits

    def _part_of_stack(self, commit: Commit) -> Change:
        """Each commit stands alone, as after a rebase merge, so that each PR has its own paths."""
        if commit.is_merge:
            return Change((commit,), commit.subject, only_joins=True)
        number = self._stacked[commit.id]
        return Change((commit,), commit.subject, number, pull_body=self._bodies.get(number, ""))

    def _behind(self, tips: Sequence[str], without: Container[str] = ()) -> set[str]:
        """Return the unclaimed commits that the tips reach."""
        found = set()
        pending = list(tips)
        while pending:
            commit = self._unclaimed.get(pending.pop())
            if commit and commit.id not in found and commit.id not in without:
                found.add(commit.id)
                pending += commit.parents
        return found

    def _claim_behind(self, merge: Commit, without: Container[str]) -> list[Commit]:
        ids = sorted(self._behind(merge.parents[1:], without), key=self._position.__getitem__)
        return [self._unclaimed.pop(id_) for id_ in ids]
