"""What the decisions need to know from the forge and from git."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from relnotes.conventions.references import PullNaming
from relnotes.records import Commit, Diff, MergeInfo
from relnotes.settings.schema import BackportRules, RevertRules, ReviewIds


class Conventions(PullNaming, Protocol):
    def parse_merge(self, commit: Commit) -> MergeInfo | None: ...

    def is_sync(self, text: str) -> bool: ...

    def is_from_upstream(self, merge: Commit) -> bool: ...

    def is_import(self, merge: Commit) -> bool: ...


class Links(Protocol):
    @property
    def pr_prefix(self) -> str: ...

    def pull_url(self, number: int) -> str | None: ...

    def commit_url(self, commit: str) -> str | None: ...


class Diffs(Protocol):
    def diffs(self, commits: Iterable[Commit]) -> dict[str, Diff]: ...

    def expect(self, commits: Iterable[Commit]) -> None: ...

    def may_touch(self, commits: Sequence[Commit], paths: Collection[str]) -> list[Commit]: ...

    def patch_ids(self, commits: Iterable[Commit]) -> dict[str, str]: ...


class Commits(Protocol):
    def find(self, ids: Sequence[str]) -> dict[str, Commit]: ...

    def merges_before(self, tip: str, most: int) -> list[Commit]: ...


@dataclass(frozen=True)
class HistoryAccess:
    conventions: Conventions
    commits: Commits
    diffs: Diffs
    long_lived: Sequence[str]
    """Patterns of the branches whose merges stand for the changes on them."""
    bodies: Mapping[int, str] = field(default_factory=dict)
    """PRs' bodies, where they say more than their commits of a backport or a revert."""
    stacked: Mapping[str, int] = field(default_factory=dict)
    """The PR of each commit, where several stacked PRs share one merge commit."""
    backports: BackportRules = field(default_factory=BackportRules)
    reverts: RevertRules = field(default_factory=RevertRules)
    review_ids: ReviewIds = field(default_factory=ReviewIds)
