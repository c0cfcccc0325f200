"""Reading the commits that decide a release."""

from collections.abc import Iterable, Sequence

from relnotes.errors import RelnotesError
from relnotes.history.repository import Repository
from relnotes.records import Commit, Walk

FETCH_CURE = "run `git fetch --unshallow --tags`, or set `fetch-depth: 0` on actions/checkout"

_FIELDS = ("%H", "%P", "%aN", "%aE", "%at", "%ct", "%B")
_FORMAT = "--format=%x00" + "%x00".join(_FIELDS) + "%x00"


class CommitReader:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def walk(self, base: str | None, head: str) -> Walk:
        commits = self.between([base] if base else [], [head])
        if base is None or not commits:
            return Walk(commits, [])
        # A copy can be anywhere in the base after the range's earliest fork, even on a branch
        # that was merged back since. So `head..base` would miss some.
        ids = {commit.id for commit in commits}
        forks = {parent for commit in commits for parent in commit.parents} - ids
        has_root = any(not commit.parents for commit in commits)
        floor = [] if has_root else self._repository.common_ancestors(sorted(forks))
        return Walk(commits, [] if floor == [base] else self.between(floor, [base]))

    def between(self, bases: Iterable[str], heads: Iterable[str]) -> list[Commit]:
        """The commits that the heads reach and the bases do not: children first, then by date."""
        commits = self._read(["--date-order"], [*heads, *(f"^{base}" for base in bases)])
        cut = self._repository.cut_commits
        if cut and (stumps := [commit.id for commit in commits if commit.id in cut]):
            self._refuse_if_cut(stumps)
        return commits

    def find(self, ids: Sequence[str]) -> dict[str, Commit]:
        """The commits that exist among these ids, which may be abbreviated."""
        resolved = dict(zip(ids, self._repository.resolve(ids), strict=True))
        present = [full for full in resolved.values() if full]
        found = {c.id: c for c in self._read(["--no-walk"], present)} if present else {}
        return {short: found[full] for short, full in resolved.items() if full}

    def _refuse_if_cut(self, stumps: list[str]) -> None:
        # Git lists a true root as shallow too, when the depth just reaches it.
        if "\nparent " in self._repository.git.text("cat-file", "--batch", lines=stumps):
            raise RelnotesError(
                f"this shallow clone lacks the history before {stumps[0][:7]}, "
                f"which the notes need; {FETCH_CURE}"
            )

    def _read(self, options: list[str], revisions: list[str]) -> list[Commit]:
        output = self._repository.git.text(
            "rev-list", *options, "--encoding=UTF-8", _FORMAT, "--stdin", lines=revisions
        )
        # Each record is git's own header line, then our fields.
        columns = [iter(output.split("\0"))] * (len(_FIELDS) + 1)
        commits = []
        for _, id_, parents, name, email, authored, committed, message in zip(
            *columns, strict=False
        ):
            # The first line, not `%s`: Gitee puts no blank line after the subject.
            subject, _, body = message.replace("\r\n", "\n").strip().partition("\n")
            times = int(authored or 0), int(committed or 0)
            commits.append(
                Commit(id_, tuple(parents.split()), name, email, *times, subject.strip(), body)
            )
        return commits
