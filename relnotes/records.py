"""Plain data that the stages hand to each other. Not part of the public interface."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

from relnotes.messages import Message


# Commit, Diff, Tag, MergeInfo and Person are tuples, since a history has very many of each.
class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    author: str
    email: str
    authored: int
    committed: int
    subject: str
    body: str

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def identity(self) -> tuple[int, str]:
        """What a rebase, a cherry-pick and a rewrite all leave as it was."""
        return self.authored, self.subject


class Diff(NamedTuple):
    """What a commit changes against its first parent."""

    paths: tuple[str, ...]
    digest: int
    """Equal for two commits that turn the same files into the same files."""


class Tag(NamedTuple):
    name: str
    commit: str
    date: datetime.datetime
    """When an annotated tag was made, else its commit; in the zone it was made in."""
    committed: datetime.datetime
    message: str = ""
    """An annotated tag's."""


@dataclass(frozen=True, kw_only=True, eq=False)
class ResolvedRange:
    """A range, resolved to commits. It is equal only to itself."""

    head: str
    base: str | None
    name: str | None
    tag: str | None
    previous: str | None
    date: datetime.datetime
    has_given_base: bool = False
    head_name: str = "HEAD"
    """What the forge would call a head that has no tag."""
    misplaced: bool = False
    folders: tuple[str, ...] = ()
    """Those of the package that its tag names, where no option or config gives the paths."""
    warnings: tuple[Message, ...] = ()


@dataclass(frozen=True)
class RangeCommits:
    """The commits that decide a release, each list with children before parents."""

    commits: list[Commit]
    """Those of `base..head`."""
    shipped: list[Commit]
    """Those of the base that one of `commits` may be a copy of."""


class MergeInfo(NamedTuple):
    """What a forge wrote into a commit message when it merged a pull request."""

    number: int | None
    """None when the number belongs to another forge, as in a mirrored history."""
    title: str
    branch: str | None = None
    from_fork: bool | None = None
    """None when the message and the remote do not tell."""
    owner: str | None = None
    labels: tuple[str, ...] = ()
    only_joins: bool = False
    """It only gathers other PRs, as a rollup does."""
    batch: tuple[tuple[int, str], ...] = ()
    """The number and the title of each PR, where one merge lands several."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Pull:
    """What a forge, or a `--pulls` file, knows of a pull request."""

    number: int
    title: str | None = None
    labels: tuple[str, ...] = ()
    author: str | None = None
    body: str = ""
    merge_commit: str | None = None
    stack: tuple[int, ...] = ()
    """For a stacked PR, its own number and those of the others that the forge names."""
    head_commit: str | None = None
    """For a stacked PR, the last commit of its branch."""
    is_merged: bool = True
    """False for a PR that the forge did not merge, though a bot may have pushed its commits."""


@dataclass(frozen=True, slots=True, eq=False)
class Change:
    """A pull request with its commits, or one commit that no pull request owns."""

    commits: tuple[Commit, ...]
    """The commit that landed it comes first. A PR that is still open has none."""
    title: str
    pr: int | None = None
    only_joins: bool = False
    """A merge whose commits are changes of their own."""
    pull_body: str = ""
    brought: tuple["Change", ...] = ()
    """For a merge, the changes on the lines that it joins in."""
    labels: tuple[str, ...] = ()
    """What the form of its message tells, as that of a security advisory's merge does."""

    @property
    def body(self) -> str:
        if self.pull_body:
            return f"{self.head.body}\n\n{self.pull_body}"
        return self.head.body

    def reference(self, pr_prefix: str) -> str:
        """Return `#12`, or a short commit id where there is no PR."""
        if self.pr:
            return f"{pr_prefix}{self.pr}"
        return self.head.id[:7] if self.commits else f"{pr_prefix}N"  # It has no number yet.

    @property
    def head(self) -> Commit:
        return self.commits[0]

    @property
    def work(self) -> tuple[Commit, ...]:
        """Its commits that are not merges."""
        return tuple([commit for commit in self.commits if not commit.is_merge])

    @property
    def first_work(self) -> Commit:
        """The commit that tells its author. A merge's own is whoever pressed the button."""
        if not self.head.is_merge:
            return self.head
        return (self.work or self.commits)[-1]

    @property
    def author(self) -> "Person":
        commit = self.first_work
        return Person(commit.author, commit.email)


class Person(NamedTuple):
    name: str
    email: str
