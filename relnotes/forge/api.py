"""What relnotes asks of a forge's API. Each forge implements it; nothing else knows which."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from relnotes.messages import Message
from relnotes.net.errors import RequestError
from relnotes.records import Commit, Pull

# By number. None stands for a number that is no PR, or none that may have landed.
PullBatch = dict[int, Pull | None]


class ForgeError(RequestError):
    """The forge did not give what was asked for."""


@dataclass(frozen=True)
class MergeWindow:
    """When the PRs were merged, as far as git can tell, in seconds since 1970."""

    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class ForgeRelease:
    """A release as the forge has it."""

    id: int
    tag: str
    body: str
    draft: bool
    prerelease: bool
    url: str
    name: str = ""
    immutable: bool = False
    """Its tag and its files are locked."""


@dataclass(frozen=True, kw_only=True)
class WantedRelease:
    """A release as it is to be saved."""

    tag: str
    name: str
    body: str
    draft: bool
    prerelease: bool
    latest: bool | None
    """None leaves it as it is."""
    commit: str
    is_tagged: bool
    """False when the forge is to make the tag, on that commit."""


@dataclass(frozen=True)
class Issue:
    """An issue's text."""

    title: str
    body: str


@dataclass(frozen=True)
class Comment:
    """A comment on an issue."""

    author: str | None
    body: str


class PullSource(Protocol):
    """Answers come in batches, so that what was fetched before an error is kept."""

    def pulls(self, numbers: Sequence[int], window: MergeWindow) -> Iterator[PullBatch]:
        """Yield the PRs with these numbers."""

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        """Yield the project's merged PRs that hold each commit."""


class Releases(Protocol):
    """A project's releases."""

    longest_body: int
    longest_body_bytes: int | None
    """A second limit, which only some of this forge's servers have."""
    has_drafts: bool
    tag_publishes_draft: bool
    """Whether pushing a tag makes its draft public."""

    def all(self, tag: str) -> list[ForgeRelease]:
        """List the releases, drafts too. A list that the forge cuts short still has the tag's."""

    def read_again(self, release: ForgeRelease) -> ForgeRelease | None:
        """Fetch a release as it is now, or return None when it is gone."""

    def has_tag(self, tag: str) -> bool:
        """Return whether the tag is pushed."""

    def create(self, wanted: WantedRelease) -> ForgeRelease:
        """Create a release. It tries once, since a second try could make a second one."""

    def update(self, release: ForgeRelease, wanted: WantedRelease) -> ForgeRelease:
        """Change a release, keeping its name. It tries once, and never makes it a draft."""

    def delete(self, release: ForgeRelease) -> None:
        """Delete a draft. It tries once."""

    def wait_after(self, error: RequestError, attempt: int) -> None:
        """Wait until another write may follow one that failed, or raise the error."""

    def publishing_note(self) -> Message | None:
        """Return what the user should know about publishing with this token."""


class Api(Protocol):
    """Nothing is sent, and no token is looked for, until a part is used."""

    @property
    def address(self) -> str:
        """Names the project on this API, for the cache."""

    def pull_source(self) -> PullSource:
        """Return the way to fetch many PRs."""

    def pull(self, number: int) -> Pull:
        """Fetch one PR as it is now, merged or not."""

    def issue(self, number: str) -> Issue:
        """Fetch an issue's title and body."""

    def comments(self, issue: str) -> list[Comment]:
        """Fetch an issue's comments, oldest first. Gitee's issues have ids that are no numbers."""

    def releases(self) -> Releases:
        """Return the project's releases, which need a token."""

    def close(self) -> None:
        """Close the connections."""
