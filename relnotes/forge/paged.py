"""What GitLab, Gitea and Gitee add to the REST client: numbered pages, tokens and refusals."""

import os
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from http import HTTPStatus
from typing import Any, ClassVar

from relnotes.forge.api import ForgeError, MergeWindow, PullBatch, PullSource
from relnotes.forge.parse import expecting
from relnotes.forge.rest import Purpose, RestApi
from relnotes.forge.tokens import Access, Token
from relnotes.messages import Message
from relnotes.net.response import Response
from relnotes.net.session import RetryBudget, Session
from relnotes.records import Commit, Pull

_FEW = 2
_MOST_PAGES = 2000
_NO_ACCESS = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)


class _NotLoadedError(ForgeError):
    """The answer was `null`, which Forgejo gives for a PR that it fails to load."""


class PagedApi(RestApi):
    """A forge whose pages are asked for by number. It is its own PullSource."""

    name: ClassVar[str]
    access: ClassVar[Access]
    page_size: ClassVar[int] = 100

    def pull_source(self) -> PullSource:
        return self

    @abstractmethod
    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        """Yield the project's merged PRs that hold each commit."""

    def pulls(self, numbers: Sequence[int], window: MergeWindow) -> Iterator[PullBatch]:
        """Fetch PRs from the list, newest first, while its pages cost less than single PRs."""
        wanted = set(numbers)
        with self.expecting():
            if len(wanted) > _FEW:
                for page in self.pages("pulls?state=all"):
                    items = [item for item in page if item is not None]
                    yield self.take_pulls(items, wanted)
                    if items and not _is_next_page_worthwhile(items, wanted):
                        break
            yield from self.single_pulls(wanted)

    def single_pulls(self, numbers: Iterable[int]) -> Iterator[PullBatch]:
        """Fetch PRs with a request each. One that the forge fails to load gets no answer."""
        for number in sorted(numbers, reverse=True):
            with suppress(_NotLoadedError):
                yield from super().single_pulls([number])

    def accept(self, response: Response, purpose: Purpose = "pulls") -> Any:
        """Return the body of a successful answer. `null` is not taken for "no such thing"."""
        body = super().accept(response, purpose)
        if body is None and purpose == "pulls":
            message = Message(
                "{host} could not load what was asked for",
                hint="try again later",
                host=response.host,
            )
            raise _NotLoadedError(message)
        return body

    def pages(self, route: str, purpose: Purpose = "pulls") -> Iterator[list[Any]]:
        """Yield pages by number: behind a proxy, a server may name another host in `Link`."""
        size = self.page_size
        separator = "&" if "?" in route else "?"
        previous = None
        for page in range(1, _MOST_PAGES):
            query = f"page={page}&per_page={size}&limit={size}"
            response = self.session.request("GET", f"{self.project_url}/{route}{separator}{query}")
            items = self.accept_page(response, purpose)
            if not items or items == previous:  # Some routes give everything on every page.
                return
            yield items
            previous = items
            # A server may cap a page below the size that was asked for.
            if response.next_link is None and len(items) < size:
                return

    def expecting(self, url: str | None = None) -> AbstractContextManager[None]:
        return expecting(self.name, self.project.host, Message("check the config's 'forge'"))

    def _find_token(self) -> Token | None:
        return self.access.token(self.project, os.environ)

    def _no_token_hint(self) -> Message:
        return Message(
            "set {token_variable}, with {server_variable}={server}",
            token_variable=next(iter(self.access.tokens)),
            server_variable=self.access.servers[0],
            server=self.project.server,
        )

    def _open_session(self) -> Session:
        headers = self._authorization(self.token) if self.token else {}
        return Session(headers, RetryBudget(os.environ, self._reporter))

    def _authorization(self, token: Token) -> dict[str, str]:
        return {"Authorization": f"Bearer {token.value}"}

    def _refusal(self, response: Response, purpose: Purpose) -> Message:
        hint = Message("correct that and try again")
        if response.status in _NO_ACCESS:
            hint = self._access_hint(response.method)
        if response.status == HTTPStatus.UNAUTHORIZED and self.token:
            hint = Message("check that {variable} is still valid", variable=self.token.variable)
        if response.status == HTTPStatus.NOT_FOUND:
            hint = Message("check the name (--repo), and {get_access}", get_access=hint)
        return Message(
            "{host} answered {status} for {project}",
            hint=hint,
            host=self.project.host,
            status=response.status,
            project=self.project.path,
        )

    def _access_hint(self, method: str) -> Message:
        if self.token is None:
            return self._no_token_hint()
        if method == "GET":
            return Message("give {variable} read access to it", variable=self.token.variable)
        return Message("give {variable} write access to it", variable=self.token.variable)


def _is_next_page_worthwhile(page: Sequence[Any], wanted: set[int]) -> bool:
    """Return whether paging on to the next wanted PR costs less than asking for each."""
    below = [number for number in wanted if number < page[-1]["number"]]
    if not below:
        return False
    pages_to_next = (page[-1]["number"] - max(below)) / len(page)
    return bool(pages_to_next < len(below))
