"""Reading the commits that decide a release."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, takewhile
from operator import not_
from sys import intern

from relnotes import limits
from relnotes.errors import RelnotesError
from relnotes.history.repository import Repository
from relnotes.records import Commit, RangeCommits

FETCH_HINT = "run `git fetch --unshallow --tags`, or set `fetch-depth: 0` on actions/checkout"

_FIELDS = ("%H", "%P", "%aN", "%aE", "%at", "%ct", "%B")
_FORMAT = "--format=%x00" + "%x00".join(_FIELDS) + "%x00"
_NUMBERS_AT_ONCE = 500
_FORKS_AT_ONCE = 32
_LONGEST_WAIT = 2 * 365 * 86400  # from a change to its backport


class CommitReader:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._whole: tuple[list[str], list[Commit]] = [], []

    def walk(self, base: str | None, head: str) -> RangeCommits:
        if base is None:
            return RangeCommits(self.between([], [head]), [])
        shipped, commits = self._read(["--date-order", "--left-right"], [f"{base}...{head}"])
        if not commits:
            return RangeCommits([], [])
        self._refuse_if_cut([*commits, *shipped])
        # A copy can also be on a branch that was merged back, and so be an ancestor of both ends.
        ids = {commit.id for commit in commits}
        forks = sorted({parent for commit in commits for parent in commit.parents} - ids)
        has_root = any(not commit.parents for commit in commits)
        return RangeCommits(
            commits, shipped + (self.between([], forks) if has_root else self._above(forks))
        )

    def _above(self, forks: list[str]) -> list[Commit]:
        """What the forks reach, down to a commit that all of them descend from."""
        pending, floor = forks, list[str]()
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
        """All that the tips reach. It is kept, so that a search need not read it again."""
        heads = list(tips)
        self._whole = heads, self.between([], heads)
        return self._whole[1]

    def between(self, bases: Iterable[str], heads: Iterable[str]) -> list[Commit]:
        """The commits that the heads reach and the bases do not: children first, then by date."""
        _, commits = self._read(["--date-order"], [*heads, *(f"^{base}" for base in bases)])
        self._refuse_if_cut(commits)
        return commits

    def find(self, ids: Sequence[str]) -> dict[str, Commit]:
        """The commits that exist among these ids, which may be abbreviated."""
        resolved = dict(zip(ids, self._repository.resolve(ids), strict=True))
        present = [full for full in resolved.values() if full]
        found = {c.id: c for c in self._read(["--no-walk"], present)[1]} if present else {}
        return {short: found[full] for short, full in resolved.items() if full}

    def latest(self, most: int) -> list[Commit]:
        has_commit = self._repository.resolve(["HEAD"]) != [None]
        return (
            self._read(["--date-order", f"--max-count={most}"], ["HEAD"])[1] if has_commit else []
        )

    def last_before(self, head: str, moment: int) -> str | None:
        """The newest commit on the head's own line with nothing from a Unix time on behind it."""
        rows = self._repository.git.text("rev-list", "--first-parent", "--timestamp", head, "--")
        # A wrong clock can put an old date between new ones, so git's own cut-off will not do.
        line = [row.split() for row in reversed(rows.splitlines())]
        older = list(takewhile(lambda row: int(row[0]) < moment, line))
        return older[-1][1] if older else None

    def mentioning(self, numbers: Iterable[int], head: str) -> Iterator[list[Commit]]:
        """The commits of any branch or tag that may name these numbers: those at hand first."""
        ordered = sorted(numbers)
        tips, held = self._whole
        # A pattern that starts with a literal is searched for many times faster.
        either = "|".join(map(str, ordered))
        hashed, banged = (
            re.compile(f"{pr_prefix}(?:{either})(?![0-9])").search for pr_prefix in "#!"
        )
        texts = ((commit, f"{commit.subject}\n{commit.body}") for commit in held)
        yield [commit for commit, text in texts if hashed(text) or banged(text)]
        chunks = (
            ordered[n : n + _NUMBERS_AT_ONCE] for n in range(0, len(ordered), _NUMBERS_AT_ONCE)
        )
        greps = [f"--grep=[#!]({'|'.join(map(str, chunk))})([^0-9]|$)" for chunk in chunks]
        options = ["--branches", "--remotes", "--extended-regexp", *greps]
        if self._repository.is_vast:
            # Reading it all would take far longer than the release, for a name in the credits.
            newest = self._repository.commit_dates([head])[head].timestamp()
            since = f"--max-age={max(newest - _LONGEST_WAIT, 0):.0f}"
            yield self._read([*options, since], [f"^{head}"])[1]
        else:
            yield self._read([*options, "--tags"], [f"^{tip}" for tip in tips])[1]

    def _refuse_if_cut(self, commits: list[Commit]) -> None:
        cut = self._repository.cut_commits
        stumps = [commit.id for commit in commits if commit.id in cut] if cut else []
        # Git lists a true root as shallow too, when the depth just reaches it.
        if stumps and "\nparent " in self._repository.git.text("cat-file", "--batch", lines=stumps):
            raise RelnotesError(
                f"this shallow clone lacks the history before {stumps[0][:7]}, "
                f"which the notes need; {FETCH_HINT}"
            )

    def _read(self, options: list[str], revisions: list[str]) -> tuple[list[Commit], list[Commit]]:
        """The commits on the left of `A...B`, and the others."""
        fields = self._repository.git.text(
            "rev-list", *options, "--encoding=UTF-8", _FORMAT, "--stdin", lines=revisions
        ).split("\0")
        # Each record is git's own line, `commit <ID` on the left, and then our fields.
        width = len(_FIELDS) + 1
        headers, *columns = (fields[start:-1:width] for start in range(width))
        commits = list(map(_commit, *columns))
        is_left = ["<" in header for header in headers]
        return list(compress(commits, is_left)), list(compress(commits, map(not_, is_left)))


def _commit(
    id_: str, parents: str, name: str, email: str, authored: str, committed: str, message: str
) -> Commit:
    if len(message) > limits.MESSAGE:
        raise RelnotesError(
            f"the message of commit {id_[:12]} has over {limits.MESSAGE:,} characters; "
            f"give it a shorter one in this clone with `git replace --edit {id_[:12]}`"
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
