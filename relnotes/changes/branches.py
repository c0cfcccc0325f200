"""What a merged branch holds: one piece of work, other PRs, or another repository's commits."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

from relnotes.changes.access import HistoryAccess
from relnotes.records import Commit, MergeInfo

_EARLY_NUMBER = 100
_OLDER_MERGES = 30  # How many are read to learn who owned the project at the time.


def is_close_below(number: int, own: int) -> bool:
    """Return whether a number is so little below a PR's own that one project gave out both."""
    return own * 3 <= number * 4 < own * 4


def is_far_below(number: int, own: int) -> bool:
    """Return whether a number inside a fork's PR is so low that it is the fork's own."""
    return number * 3 < own


def is_far_above(number: int, highest: int) -> bool:
    """Return whether a number is more than a project that has reached `highest` can have."""
    return number > highest * 3 + 1000


class Branches:
    """Judges branches by those of their commits that no change has claimed yet."""

    def __init__(self, unclaimed: Mapping[str, Commit], access: HistoryAccess) -> None:
        self._unclaimed = unclaimed
        self._access = access
        self._conventions = access.conventions

    def line(self, tip: str, seen: set[str] | None = None) -> list[Commit]:
        """Return the unclaimed commits on the tip's line of first parents, newest first."""
        line = []
        commit = self._unclaimed.get(tip)
        while commit and not (seen and commit.id in seen):
            line.append(commit)
            commit = self._unclaimed.get(commit.parents[0]) if commit.parents else None
        return line

    def is_whole_history(self, line: Sequence[Commit]) -> bool:
        """Return whether a line has a root commit, and PRs that count up from the start.

        A history that was cut short has roots too, but there the numbers begin high.
        """
        if not line or line[-1].parents:
            return False
        numbers = [info.number or 0 for info in self._pulls(line).values()]
        return bool(numbers) and min(numbers) <= max(_EARLY_NUMBER, max(numbers) // 2)

    def is_projects_own(self, merge: Commit, info: MergeInfo) -> bool:
        """Return whether a PR brings in one of the project's long-lived branches, or a rollup."""
        if info.only_joins:
            return True
        if info.branch is not None:
            if not self._is_long_lived(info.branch):
                return False
            if info.from_fork is False:
                return True
            if info.from_fork:
                return self._is_from_former_owner(merge, info)
        # The message does not say whose branch it was, so judge by whether PRs were merged into it.
        line = self.line(merge.parents[1])
        if self.is_whole_history(line):
            return False
        pulls = 0
        for inner in filter(None, map(self._conventions.parse_merge, line)):
            is_foreign = inner.number and info.number and is_far_above(inner.number, info.number)
            if inner.number != info.number and not is_foreign:
                pulls += 1
        if info.branch:
            return pulls > 0
        return pulls > 1 and pulls * 2 > len(line)

    def synced(self, merge: Commit, info: MergeInfo) -> tuple[bool, list[str]]:
        """Find the PRs that a PR carries over from another of the project's branches.

        Return whether that is all it is for, and the tips of the branches that it merged in.
        """
        line = self.line(merge.parents[1])
        if info.number is None or self.is_whole_history(line):
            return False, []
        tips = self._merged_in(line, info.number)
        pulls = self._close_pulls(line, info.number)
        if not tips and not pulls:
            return False, []
        if any(map(self._conventions.is_sync, (info.branch or "", info.title))):
            others = [inner for inner in pulls.values() if inner.title != info.title]
            return bool(tips or others), tips
        if all(commit.is_merge for commit in line) and not pulls:
            return True, tips
        # A fork's `develop` has the fork's own PRs, and the project's topic has its own parts.
        if not info.from_fork or self._is_long_lived(info.branch or ""):
            return False, tips
        # One number may be an issue's, and a commit that was picked later is a backport.
        landed = [commit for commit in pulls if commit.authored == commit.committed]
        numbers = {pulls[commit].number for commit in landed}
        # One person's commits may each name an issue.
        if len({commit.author for commit in landed}) < 2:
            return False, tips
        return len(numbers) > 1 and len(numbers) * 2 > len(line), tips

    def _merged_in(self, line: Sequence[Commit], own: int) -> list[str]:
        """Return the tips of the lines with the project's PRs that were merged into a line."""
        tips = []
        seen = {commit.id for commit in line}
        for merge in reversed(line):
            if not merge.is_merge or merge.parents[1] not in self._unclaimed:
                continue
            side = self.line(merge.parents[1], seen)
            seen.update(commit.id for commit in side)
            if self.is_whole_history(side):
                continue
            numbers = {inner.number or own for inner in self._pulls(side).values()}
            if self._is_from_upstream(merge):
                holds_pulls = any(number < own for number in numbers)
            else:
                holds_pulls = sum(is_close_below(number, own) for number in numbers) > 1
            if holds_pulls and not self._conventions.is_import(merge):
                tips.append(merge.parents[1])
        return tips

    def _is_from_upstream(self, merge: Commit) -> bool:
        info = self._conventions.parse_merge(merge)
        if info is None:
            return self._conventions.is_from_upstream(merge)
        return info.from_fork is False and self._is_long_lived(info.branch or "")

    def _is_from_former_owner(self, merge: Commit, info: MergeInfo) -> bool:
        """Return whether the owner whom a PR names is the one that most earlier PRs name."""
        inner = self._pulls(self.line(merge.parents[1]))
        own = info.number or 0
        if all(is_far_below(pull.number or 0, own) for pull in inner.values()):
            return False
        older = self._access.commits.merges_before(merge.parents[0], _OLDER_MERGES)
        named = [pull for pull in self._pulls(older).values() if pull.owner]
        if not named:
            close = [pull for pull in inner.values() if is_close_below(pull.number or 0, own)]
            named = [pull for pull in close if pull.owner]
        if any(pull.from_fork is False for pull in named):
            return False
        return sum(pull.owner == info.owner for pull in named) * 2 > len(named)

    def _pulls(self, commits: Iterable[Commit]) -> dict[Commit, MergeInfo]:
        pulls = {}
        prefix = self._conventions.pr_prefix
        for commit in commits:
            if prefix in commit.subject or commit.is_merge:
                info = self._conventions.parse_merge(commit)
                if info and info.number:
                    pulls[commit] = info
        return pulls

    def _close_pulls(self, line: Iterable[Commit], own: int) -> dict[Commit, MergeInfo]:
        pulls = self._pulls(line)
        return {c: info for c, info in pulls.items() if is_close_below(info.number or 0, own)}

    def _is_long_lived(self, branch: str) -> bool:
        return any(fnmatchcase(branch, name) for name in self._access.long_lived)
