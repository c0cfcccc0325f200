"""What the decisions need to know from the forge and from git."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, Protocol

from relnotes.records import Commit, Diff, MergeInfo


class Conventions(Protocol):
    @property
    def pr_prefix(self) -> str: ...

    @property
    def pulls_url(self) -> str | None: ...

    @property
    def project_path(self) -> str | None: ...

    def parse_merge(self, commit: Commit) -> MergeInfo | None: ...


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


class HistoryAccess(NamedTuple):
    conventions: Conventions
    commits: Commits
    diffs: Diffs
    long_lived: Sequence[str]
    """Patterns of the branches whose PRs are opened up."""
    bodies: Mapping[int, str] = MappingProxyType({})
    """PRs' bodies, where they say more than their commits of a backport or a revert."""
