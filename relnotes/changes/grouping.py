"""From commits to changes: which pull request owns each commit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from relnotes.changes.access import HistoryAccess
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
        self._parse_merge = access.conventions.parse_merge
        self._long_lived = access.long_lived
        self._bodies = access.bodies
        self._stacked = access.stacked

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
                change = self._change(item)
                yield change, join
                if change.only_joins:
                    pending += [(parent, change) for parent in reversed(item.parents[1:])]
            elif item in self._unclaimed:
                for commit in self._line(item):
                    del self._unclaimed[commit.id]
                    pending.append((commit, join))

    def _line(self, tip: str) -> list[Commit]:
        """Return the unclaimed commits on the tip's line of first parents, newest first."""
        line = []
        commit = self._unclaimed.get(tip)
        while commit:
            line.append(commit)
            commit = self._unclaimed.get(commit.parents[0]) if commit.parents else None
        return line

    def _change(self, commit: Commit) -> Change:
        if commit.id in self._stacked:
            return self._part_of_stack(commit)
        info = self._parse_merge(commit)
        if info is None:
            return Change((commit,), commit.subject, only_joins=commit.is_merge)
        body = self._bodies.get(info.number or 0, "")
        if commit.is_merge and self._joins_lines(commit, info):
            title = info.title or commit.subject
            return Change((commit,), title, info.number, only_joins=True, pull_body=body)
        if info.title and not commit.is_merge:
            return Change((commit,), info.title, info.number, pull_body=body)
        branch = self._claim_behind(commit)
        first_subject = next((c.subject for c in reversed(branch) if not c.is_merge), None)
        title = info.title or first_subject or commit.subject
        return Change((commit, *branch), title, info.number, pull_body=body)

    def _part_of_stack(self, commit: Commit) -> Change:
        """Each commit stands alone, as after a rebase merge, so that each PR has its own paths."""
        if commit.is_merge:
            return Change((commit,), commit.subject, only_joins=True)
        number = self._stacked[commit.id]
        return Change((commit,), commit.subject, number, pull_body=self._bodies.get(number, ""))

    def _joins_lines(self, merge: Commit, info: MergeInfo) -> bool:
        """Return whether a PR brings in a long-lived branch, not one piece of work."""
        if info.branch is not None:
            is_long_lived = any(fnmatchcase(info.branch, name) for name in self._long_lived)
            if info.from_fork or not is_long_lived:
                return False
            if info.from_fork is False:
                return True
        # The message does not say whose branch it was, so judge by whether PRs were merged into it.
        line = self._line(merge.parents[1])
        inner_merges = map(self._parse_merge, line)
        pulls = sum(1 for inner in inner_merges if inner and inner.number != info.number)
        if info.branch:
            return pulls > 0
        return pulls > 1 and pulls * 2 > len(line)

    def _claim_behind(self, merge: Commit) -> list[Commit]:
        claimed = []
        pending = list(merge.parents[1:])
        while pending:
            commit = self._unclaimed.pop(pending.pop(), None)
            if commit:
                claimed.append(commit)
                pending += commit.parents
        return sorted(claimed, key=lambda commit: self._position[commit.id])
