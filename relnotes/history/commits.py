"""Reading the commits that decide a release."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from sys import intern

from relnotes import limits
from relnotes.errors import RelnotesError
from relnotes.history.repository import Repository
from relnotes.messages import Message
from relnotes.records import Commit, RangeCommits

FETCH_HINT = Message(
    "run `git fetch --unshallow --tags`, or set `fetch-depth: 0` on actions/checkout"
)

_FIELDS = ("%H", "%P", "%aN", "%aE", "%at", "%ct", "%B")
_FORMAT = "--format=%x00" + "%x00".join(_FIELDS) + "%x00"
_NUMBERS_AT_ONCE = 500
_FORKS_AT_ONCE = 32
_LONGEST_WAIT = 2 * 365 * 86400  # from a change to its backport


class CommitReader:
    """Reads commits with their messages, many in each call of git."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._kept_tips: list[str] = []
        self._kept: list[Commit] = []

    def walk(self, base: str | None, head: str) -> RangeCommits:
        """Return the commits of `base..head`, and those of the base that they may be copies of."""
        if base is None:
            return RangeCommits(self.between([], [head]), [])
        shipped, commits = self._read_sides(["--date-order", "--left-right"], [f"{base}...{head}"])
        if not commits:
            return RangeCommits([], [])
        self._refuse_if_cut([*commits, *shipped])
        # A copy can also be on a branch that was merged back, and so be an ancestor of both ends.
        ids = {commit.id for commit in commits}
        forks = sorted({parent for commit in commits for parent in commit.parents} - ids)
        has_root = any(not commit.parents for commit in commits)
        shared = self.between([], forks) if has_root else self._above(forks)
        return RangeCommits(commits, shipped + shared)

    def _above(self, forks: list[str]) -> list[Commit]:
        """What the forks reach, down to a commit that all of them descend from."""
        pending = forks
        floor: list[str] = []
        if len(forks) > _FORKS_AT_ONCE:
            # `merge-base` walks once for each fork. The oldest few usually settle it for all.
            pending = sorted(forks, key=self._repository.commit_dates(forks).__getitem__)
        commits: list[Commit] = []
        while pending:
            floor = self._repository.common_ancestors([*floor, *pending[:_FORKS_AT_ONCE]])
            commits = self.between(floor, forks) if floor != forks else []
            reached = set(floor)
            for commit in reversed(commits):
                if not floor or not reached.isdisjoint(commit.parents):
                    reached.add(commit.id)
            pending = [fork for fork in pending[_FORKS_AT_ONCE:] if fork not in reached]
        return commits

    def whole(self, tips: Iterable[str]) -> list[Commit]:
        """Return all that the tips reach, and keep it so that a search need not read it again."""
        self._kept_tips = list(tips)
        self._kept = self.between([], self._kept_tips)
        return self._kept

    def between(self, bases: Iterable[str], heads: Iterable[str]) -> list[Commit]:
        """Return what the heads reach and the bases do not: children first, then by date."""
        commits = self._read(["--date-order"], [*heads, *(f"^{base}" for base in bases)])
        self._refuse_if_cut(commits)
        return commits

    def find(self, ids: Sequence[str]) -> dict[str, Commit]:
        """Return the commits that exist among these ids, which may be abbreviated."""
        resolved = dict(zip(ids, self._repository.resolve(ids), strict=True))
        present = [full for full in resolved.values() if full]
        if not present:
            return {}
        found = {commit.id: commit for commit in self._read(["--no-walk"], present)}
        return {short: found[full] for short, full in resolved.items() if full}

    def latest(self, most: int) -> list[Commit]:
        """Return the newest commits of HEAD."""
        if self._repository.resolve(["HEAD"]) == [None]:
            return []
        return self._read(["--date-order", f"--max-count={most}"], ["HEAD"])

    def merges_before(self, tip: str, most: int) -> list[Commit]:
        """Return the newest merges that a commit reaches."""
        return self._read(["--merges", f"--max-count={most}"], [tip])

    def last_before(self, head: str, moment: int) -> str | None:
        """Return the newest first-parent commit whose whole line is older than a Unix time."""
        rows = self._repository.git.text("rev-list", "--first-parent", "--timestamp", head, "--")
        # A wrong clock can put an old date between new ones, so git's own cut-off will not do.
        line = [row.split() for row in reversed(rows.splitlines())]
        older = list(takewhile(lambda row: int(row[0]) < moment, line))
        return older[-1][1] if older else None

    def mentioning(self, numbers: Iterable[int], head: str) -> Iterator[list[Commit]]:
        """Yield the commits of any branch or tag that may name these numbers: kept ones first."""
        ordered = sorted(numbers)
        yield _mentioning(self._kept, ordered)

        options = ["--branches", "--remotes", "--extended-regexp"]
        for start in range(0, len(ordered), _NUMBERS_AT_ONCE):
            either = "|".join(map(str, ordered[start : start + _NUMBERS_AT_ONCE]))
            options.append(f"--grep=([#!]|GH-)({either})([^0-9]|$)")
        if self._repository.is_huge:
            # Reading it all would take far longer than the release, for a name in the credits.
            newest = self._repository.commit_dates([head])[head].timestamp()
            since = f"--max-age={max(newest - _LONGEST_WAIT, 0):.0f}"
            yield self._read([*options, since], [f"^{head}"])
        else:
            # With `--tags`, git would read the object of every annotated tag.
            tagged = dict.fromkeys(self._repository.tags.targets.values())
            yield self._read(options, [*tagged, *(f"^{tip}" for tip in self._kept_tips)])

    def _refuse_if_cut(self, commits: list[Commit]) -> None:
        cut = self._repository.cut_commits
        if not cut:
            return
        oldest = [commit.id for commit in commits if commit.id in cut]
        # Git lists a true root as shallow too, when the depth just reaches it.
        if oldest and "\nparent " in self._repository.git.text("cat-file", "--batch", lines=oldest):
            raise RelnotesError(
                Message(
                    "this shallow clone lacks the history before {commit}, which the notes need",
                    hint=FETCH_HINT,
                    commit=oldest[0][:7],
                )
            )

    def _read(self, options: list[str], revisions: list[str]) -> list[Commit]:
        _, commits = self._read_sides(options, revisions)
        return commits

    def _read_sides(
        self, options: list[str], revisions: list[str]
    ) -> tuple[list[Commit], list[Commit]]:
        """Return the commits on the left of `A...B`, and the others."""
        output = self._repository.git.text(
            "rev-list", *options, "--encoding=UTF-8", _FORMAT, "--stdin", lines=revisions
        )
        # Each record is git's own line, `commit <ID` on the left, and then our fields.
        fields = output.split("\0")
        width = len(_FIELDS) + 1
        left: list[Commit] = []
        right: list[Commit] = []
        for start in range(0, len(fields) - width, width):
            side = left if "<" in fields[start] else right
            side.append(_commit(*fields[start + 1 : start + width]))
        return left, right


def _mentioning(commits: list[Commit], numbers: list[int]) -> list[Commit]:
    either = "|".join(map(str, numbers))
    # Two patterns, since one that starts with a literal is searched for many times faster.
    after_hash = re.compile(f"#(?:{either})(?![0-9])")
    after_bang = re.compile(f"!(?:{either})(?![0-9])")
    found = []
    for commit in commits:
        text = f"{commit.subject}\n{commit.body}"
        if after_hash.search(text) or after_bang.search(text):
            found.append(commit)
    return found


def _commit(
    id_: str, parents: str, name: str, email: str, authored: str, committed: str, message: str
) -> Commit:
    if len(message) > limits.MESSAGE:
        raise RelnotesError(
            Message(
                "the message of commit {commit} has over {limit:,} characters",
                hint="give it a shorter one in this clone with `git replace --edit {commit}`",
                commit=id_[:12],
                limit=limits.MESSAGE,
            )
        )
    if "\r" in message:
        message = message.replace("\r\n", "\n")
    # The first line, not `%s`: Gitee puts no blank line after the subject.
    subject, _, body = message.strip().partition("\n")
    # Authors repeat, and one copy of each saves much of a long range's memory.
    return Commit(
        id_,
        tuple(parents.split()),
        intern(name),
        intern(email),
        int(authored or 0),
        int(committed or 0),
        subject.strip(),
        body,
    )
