"""What relnotes asks of a forge's API. Each forge implements it; nothing else knows which."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from relnotes.errors import RelnotesError
from relnotes.records import Commit, Pull


class ForgeError(RelnotesError):
    """The forge did not give what was asked for."""

    def __init__(self, cause: str, hint: str) -> None:
        super().__init__(f"{cause}; {hint}")
        self.cause, self.hint = cause, hint


class TransientError(ForgeError):
    """A fault that may not happen again. A write that met one may have been carried out."""


class TooLongError(ValueError):
    """A text is over its limit."""


class Period(NamedTuple):
    """When the PRs were merged, as far as git can tell, in seconds since 1970."""

    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class ForgeRelease:
    id: int
    tag: str
    body: str
    draft: bool
    prerelease: bool
    url: str
    name: str = ""


@dataclass(frozen=True, kw_only=True)
class WantedRelease:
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


class Issue(NamedTuple):
    title: str
    body: str


class Comment(NamedTuple):
    author: str | None
    body: str


@contextmanager
def expecting(forge: str, host: str, hint: str) -> Iterator[None]:
    """Turns an answer of another shape than the forge's into a fault."""
    try:
        yield
    except TooLongError as error:
        raise ForgeError(f"{host} gave an item whose {error}", "shorten it there") from None
    except (LookupError, TypeError, AttributeError, ValueError):
        raise ForgeError(f"{host} does not answer like {forge}", hint) from None


class PullSource(Protocol):
    """Answers come in batches, so that what was fetched before a fault is kept."""

    def pulls(self, numbers: Sequence[int], period: Period) -> Iterator[dict[int, Pull | None]]:
        """None for a number that is no merged PR."""

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        """The project's merged PRs that hold each commit."""


class Releases(Protocol):
    longest_body: int
    has_drafts: bool

    def all(self) -> list[ForgeRelease]:
        """Drafts too."""

    def has_tag(self, tag: str) -> bool: ...

    def create(self, wanted: WantedRelease) -> ForgeRelease:
        """Tries once, since a second try could make a second release."""

    def update(self, release: ForgeRelease, wanted: WantedRelease) -> ForgeRelease: ...


class Api(Protocol):
    """Nothing is sent, and no token is looked for, until a part is used."""

    @property
    def address(self) -> str:
        """Names the project on this API, for the cache."""

    def pull_source(self) -> PullSource: ...

    def pull(self, number: int) -> Pull:
        """One PR as it is now, merged or not."""

    def issue(self, number: str) -> Issue: ...

    def comments(self, issue: str) -> list[Comment]:
        """Oldest first. Gitee's issues have ids that are no numbers."""

    def releases(self) -> Releases: ...

    def close(self) -> None: ...
