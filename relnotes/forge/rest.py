"""The REST client that all four forges share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from http import HTTPStatus
from typing import Any, ClassVar, Literal
from urllib.parse import quote

from relnotes.forge.api import (
    Comment,
    ForgeError,
    ForgeRelease,
    Issue,
    PullBatch,
    PullSource,
    Releases,
    WantedRelease,
)
from relnotes.forge.parse import parse_comment, parse_issue, parse_pull, parse_release
from relnotes.forge.remotes import Project
from relnotes.forge.tokens import Token
from relnotes.messages import Message
from relnotes.net.errors import RequestError
from relnotes.net.response import Response
from relnotes.net.session import Session
from relnotes.records import Pull
from relnotes.reporter import Reporter

# What a request is for. A refusal's hint may name the permission for it.
Purpose = Literal["pulls", "releases"]


class RestApi(ABC):
    """A project's PRs, issues and releases. A forge adds its token, its pages and its wording."""

    longest_body: int
    longest_body_bytes: int | None = None
    has_drafts = False
    tag_publishes_draft = False
    update_method = "PATCH"
    missing_statuses: ClassVar[Sequence[int]] = (HTTPStatus.NOT_FOUND,)

    def __init__(self, project: Project, reporter: Reporter) -> None:
        self.project = project
        self.current_path = project.path  # A renamed project has another.
        self._reporter = reporter
        self._is_known_to_exist = False

    # What each forge provides.

    @property
    @abstractmethod
    def project_url(self) -> str:
        """The project's address in the API."""

    @abstractmethod
    def pull_source(self) -> PullSource:
        """Return the way to fetch many PRs."""

    @abstractmethod
    def has_tag(self, tag: str) -> bool:
        """Return whether the tag is pushed."""

    @abstractmethod
    def pages(self, route: str, purpose: Purpose = "pulls") -> Iterator[list[Any]]:
        """Yield the items of a list, a page at a time."""

    @abstractmethod
    def expecting(self, url: str | None = None) -> AbstractContextManager[None]:
        """Turn an answer of another shape than this forge's into a ForgeError."""

    @abstractmethod
    def _find_token(self) -> Token | None: ...

    @abstractmethod
    def _no_token_hint(self) -> Message: ...

    @abstractmethod
    def _open_session(self) -> Session: ...

    @abstractmethod
    def _refusal(self, response: Response, purpose: Purpose) -> Message: ...

    @abstractmethod
    def _release_fields(self, wanted: WantedRelease) -> dict[str, object]: ...

    # The protocols Api and Releases.

    @property
    def address(self) -> str:
        """Names the project on this API, for the cache."""
        return self.project_url

    def close(self) -> None:
        """Close the session, if one was opened."""
        if "session" in vars(self):
            self.session.close()

    def pull(self, number: int) -> Pull:
        """Fetch one PR as it is now, merged or not."""
        with self.expecting():
            item = self.get(self._pull_route(number))
            if item:
                return self._parse_pull(item)
        message = Message(
            "{project} has no PR {number}",
            hint="check the number, and --repo",
            project=self.current_path,
            number=number,
        )
        raise ForgeError(message)

    def issue(self, number: str) -> Issue:
        """Fetch an issue's title and body."""
        with self.expecting():
            return parse_issue(self.get(f"issues/{quote(number)}"), number)

    def comments(self, issue: str) -> list[Comment]:
        """Fetch an issue's comments, oldest first."""
        with self.expecting():
            return [parse_comment(item) for item in self.items(f"issues/{quote(issue)}/comments")]

    def releases(self) -> Releases:
        """Return the project's releases, which need a token."""
        if self.token is None:
            message = Message(
                "there is no token for {host}", hint=self._no_token_hint(), host=self.project.host
            )
            raise ForgeError(message)
        return self

    def all(self, tag: str) -> list[ForgeRelease]:
        """List every release. A look-up by tag would not find a draft."""
        with self.expecting(self.project_url):
            return [self._parse_release(item) for item in self.items("releases", "releases")]

    def read_again(self, release: ForgeRelease) -> ForgeRelease | None:
        """Fetch a release as it is now, or return None when it is gone."""
        return self._read_release(self._release_route(release))

    def create(self, wanted: WantedRelease) -> ForgeRelease:
        """Create a release. It tries once, since a second try could make a second one."""
        fields = {**self._release_fields(wanted), "name": wanted.name}
        response = self.session.send("POST", f"{self.project_url}/releases", fields)
        return self._saved_release(response, wanted)

    def update(self, release: ForgeRelease, wanted: WantedRelease) -> ForgeRelease:
        """Change a release, keeping its name. It tries once, and never makes it a draft."""
        fields = self._update_fields(release, wanted)
        if wanted.draft:
            del fields["draft"]  # Somebody may have published it this very moment.
        url = f"{self.project_url}/{self._release_route(release)}"
        return self._saved_release(self.session.send(self.update_method, url, fields), wanted)

    def delete(self, release: ForgeRelease) -> None:
        """Delete a draft. It tries once."""
        response = self.session.send("DELETE", f"{self.project_url}/{self._release_route(release)}")
        self._check(response, "releases")

    def wait_after(self, error: RequestError, attempt: int) -> None:
        """Wait until another write may follow one that failed, or raise the error."""
        self.session.wait_to_write(error, attempt)

    def publishing_note(self) -> Message | None:
        """Return what the user should know about publishing with this token."""
        return None

    # Requests.

    @cached_property
    def token(self) -> Token | None:
        """The token that is meant for this host."""
        return self._find_token()

    @cached_property
    def session(self) -> Session:
        """The session, which the first request opens."""
        return self._open_session()

    def get(self, route: str, purpose: Purpose = "pulls") -> Any:
        """Fetch something of the project, or return None when it has no such thing."""
        response = self.session.request("GET", f"{self.project_url}/{route}")
        if response.status not in self.missing_statuses:
            return self.accept(response, purpose)
        if not self._is_known_to_exist:
            self.read_project()  # A private project gives 404 too, and that must not be cached.
        return None

    def items(self, route: str, purpose: Purpose = "pulls") -> Iterator[Any]:
        """Yield the items of all pages of a list."""
        for page in self.pages(route, purpose):
            yield from page

    def read_project(self) -> Any:
        """Fetch the project itself, or raise the forge's refusal."""
        return self.accept(self.session.request("GET", self.project_url))

    def accept(self, response: Response, purpose: Purpose = "pulls") -> Any:
        """Return the body of a successful answer, or raise the forge's refusal."""
        self._check(response, purpose)
        with self.expecting(response.url):
            body = response.json()
        if response.method == "GET":  # GraphQL answers 200 for a missing project too.
            self._is_known_to_exist = True
        return body

    def accept_page(self, response: Response, purpose: Purpose) -> list[Any]:
        """Return the items of a page. Anything but a list is an error, not an empty page."""
        items = self.accept(response, purpose)
        with self.expecting(response.url):
            if not isinstance(items, list):
                raise TypeError
        return items

    def excerpt(self, text: str) -> str:
        """Return the start of a server's words, without the token that they may echo."""
        return self.session.excerpt(text)

    def merged_pull(self, item: Any) -> Pull | None:
        """Return the PR that an item describes, if it is merged."""
        return self._parse_pull(item) if item.get("merged_at") else None

    def numbered_pull(self, item: Any) -> Pull | None:
        """Return the PR that a commit names by its number, if it may have landed."""
        return self.merged_pull(item)

    def merged_pulls(self, items: Iterable[Any]) -> list[Pull]:
        """Return the merged PRs among the items."""
        pulls = [self.merged_pull(item) for item in items]
        return [pull for pull in pulls if pull]

    def take_pulls(self, items: Iterable[Any], wanted: set[int]) -> PullBatch:
        """Return the wanted PRs among the items, and remove their numbers from `wanted`."""
        found = {
            item["number"]: self.numbered_pull(item) for item in items if item["number"] in wanted
        }
        wanted.difference_update(found)
        return found

    def single_pulls(self, numbers: Iterable[int]) -> Iterator[PullBatch]:
        """Fetch PRs with a request each, newest first."""
        for number in sorted(numbers, reverse=True):
            item = self.get(self._pull_route(number))
            yield {number: self.numbered_pull(item) if item else None}

    def _check(self, response: Response, purpose: Purpose) -> None:
        if not response.is_success:
            raise ForgeError(self.session.with_reason(self._refusal(response, purpose), response))

    def _read_release(self, route: str) -> ForgeRelease | None:
        with self.expecting(self.project_url):
            item = self.get(route, "releases")
            return None if item is None else self._parse_release(item)

    # Steps that a forge may change.

    def _pull_route(self, number: int) -> str:
        return f"pulls/{number}"

    def _parse_pull(self, item: Any) -> Pull:
        return parse_pull(item)

    def _parse_release(self, item: Any) -> ForgeRelease:
        return parse_release(item, item["html_url"])

    def _release_route(self, release: ForgeRelease) -> str:
        return f"releases/{release.id}"

    def _update_fields(self, release: ForgeRelease, wanted: WantedRelease) -> dict[str, object]:
        return {**self._release_fields(wanted), "name": release.name or wanted.name}

    def _saved_release(self, response: Response, wanted: WantedRelease) -> ForgeRelease:
        with self.expecting(self.project_url):
            return self._parse_release(self.accept(response, "releases"))
