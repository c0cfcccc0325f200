"""From commits to changes: which pull request owns each commit."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from relnotes.changes.access import HistoryAccess
from relnotes.records import Change, Commit, MergeInfo


def find_changes(commits: Sequence[Commit], sources: HistoryAccess) -> list[Change]:
    """Each commit in exactly one change, newest first. `commits` has children before parents."""
    changes = _Owners(commits, sources).changes()
    for change in changes if sources.bodies else ():
        change.pull_body = sources.bodies.get(change.pr or 0, "")
    return changes


class _Owners:
    """Walks each line of first parents from its oldest commit on.

    By the time it reaches a merge, all that the merge's first parent holds is claimed. What
    is still unclaimed behind its other parents is therefore what that merge brought in.
    """

    def __init__(self, commits: Sequence[Commit], sources: HistoryAccess) -> None:
        self._commits = commits
        self._position = {commit.id: index for index, commit in enumerate(commits)}
        self._unclaimed = {commit.id: commit for commit in commits}
        self._read_mark = sources.conventions.parse_merge
        self._long_lived = sources.long_lived

    def changes(self) -> list[Change]:
        found = []
        # Tips of lines still to claim, and claimed commits still to read; the next is last.
        # Each has the merge that joins its line in.
        pending: list[tuple[str | Commit, Change | None]] = []
        pending += [(commit.id, None) for commit in reversed(self._commits)]
        while pending:
            item, join = pending.pop()
            if not isinstance(item, str):
                change = self._change(item)
                found.append(change)
                if join:
                    join.brought.append(change)
                if change.only_joins:
                    pending += [(parent, change) for parent in reversed(item.parents[1:])]
            elif item in self._unclaimed:
                pending += [(self._unclaimed.pop(c.id), join) for c in list(self._line(item))]
        return sorted(found, key=lambda change: self._position[change.head.id])

    def _line(self, tip: str) -> Iterator[Commit]:
        commit = self._unclaimed.get(tip)
        while commit:
            yield commit
            commit = self._unclaimed.get(commit.parents[0]) if commit.parents else None

    def _change(self, commit: Commit) -> Change:
        mark = self._read_mark(commit)
        if mark is None:
            return Change((commit,), commit.subject, only_joins=commit.is_merge)
        if commit.is_merge and self._joins_lines(commit, mark):
            return Change((commit,), mark.title or commit.subject, mark.number, only_joins=True)
        if mark.title and not commit.is_merge:
            return Change((commit,), mark.title, mark.number)
        topic = self._claim_behind(commit)
        first_subject = next((c.subject for c in reversed(topic) if not c.is_merge), None)
        return Change((commit, *topic), mark.title or first_subject or commit.subject, mark.number)

    def _joins_lines(self, merge: Commit, mark: MergeInfo) -> bool:
        """Whether a PR brings in a long-lived branch of the project, not one piece of work."""
        if mark.branch is not None:
            if mark.from_fork or not any(fnmatchcase(mark.branch, b) for b in self._long_lived):
                return False
            if mark.from_fork is False:
                return True
        # The message does not say whose branch it was, so judge by whether PRs were merged into it.
        marks = [self._read_mark(commit) for commit in self._line(merge.parents[1])]
        pulls = sum(1 for inner in marks if inner and inner.number != mark.number)
        return pulls > 0 if mark.branch else pulls > 1 and pulls * 2 > len(marks)

    def _claim_behind(self, merge: Commit) -> list[Commit]:
        claimed, pending = [], list(merge.parents[1:])
        while pending:
            if commit := self._unclaimed.pop(pending.pop(), None):
                claimed.append(commit)
                pending += commit.parents
        return sorted(claimed, key=lambda commit: self._position[commit.id])
