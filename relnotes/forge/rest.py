"""What the clients of GitLab, Gitea and Gitee share. httpx loads with the first request."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from relnotes.forge.api import (
    Comment,
    ForgeError,
    ForgeRelease,
    Issue,
    Period,
    WantedRelease,
    expecting,
)
from relnotes.forge.parse import parse_comment, parse_issue, parse_pull
from relnotes.forge.remotes import Project
from relnotes.forge.tokens import Access
from relnotes.records import Commit, Pull
from relnotes.reporter import Reporter

if TYPE_CHECKING:
    from relnotes.net.session import Session

Batch = dict[int, Pull | None]

_FEW = 2
_MOST_PAGES = 2000
_NOT_FOUND = 404


class RestApi:
    """Is its own PullSource and Releases. The defaults are the routes of Gitea and Gitee."""

    name: ClassVar[str]
    access: ClassVar[Access]
    page_size: ClassVar[int] = 100
    has_drafts = False
    longest_body: int

    def __init__(self, project: Project, reporter: Reporter) -> None:
        self._project = project
        self._progress = reporter
        self._is_known_to_exist = False

    # What a forge says for itself.

    @property
    def address(self) -> str:
        """The project's address in the API."""
        raise NotImplementedError

    def _authorization(self, variable: str, token: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {token}"}

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        raise NotImplementedError

    def has_tag(self, tag: str) -> bool:
        raise NotImplementedError

    def _release(self, item: Any) -> ForgeRelease:
        raise NotImplementedError

    def _release_fields(self, wanted: WantedRelease) -> dict[str, object]:
        raise NotImplementedError

    # The interface.

    def pull_source(self) -> "RestApi":
        return self

    def releases(self) -> "RestApi":
        if self._token is None:
            raise ForgeError(f"there is no token for {self._project.host}", self._token_cure)
        return self

    def close(self) -> None:
        if "_session" in vars(self):
            self._session.close()

    def pull(self, number: int) -> Pull:
        with self._expecting():
            if item := self._get(self._pull_route(number)):
                return self._pull(item)
        raise ForgeError(f"{self._project.path} has no PR {number}", "check the number, and --repo")

    def pulls(self, numbers: Sequence[int], period: Period) -> Iterator[Batch]:
        """From the list, newest first, for as long as its pages cost less than single PRs."""
        wanted = set(numbers)
        with self._expecting():
            for items in self._pages("pulls?state=all") if len(wanted) > _FEW else ():
                found = {i["number"]: self._merged(i) for i in items if i["number"] in wanted}
                wanted -= found.keys()
                yield found
                below = [number for number in wanted if number < items[-1]["number"]]
                if not below or (items[-1]["number"] - max(below)) / len(items) >= len(below):
                    break
            for number in sorted(wanted, reverse=True):
                item = self._get(self._pull_route(number))
                yield {number: self._merged(item) if item else None}

    def issue(self, number: str) -> Issue:
        with self._expecting():
            return parse_issue(self._get(f"issues/{number}"), number)

    def comments(self, issue: str) -> list[Comment]:
        with self._expecting():
            return [
                parse_comment(item)
                for page in self._pages(f"issues/{issue}/comments")
                for item in page
            ]

    def all(self) -> list[ForgeRelease]:
        with self._expecting():
            return [self._release(item) for page in self._pages("releases") for item in page]

    def create(self, wanted: WantedRelease) -> ForgeRelease:
        fields = {**self._release_fields(wanted), "name": wanted.name}
        with self._expecting():
            return self._release(
                self._accept(self._session.once("POST", f"{self.address}/releases", fields))
            )

    def update(self, release: ForgeRelease, wanted: WantedRelease) -> ForgeRelease:
        method, route = self._update_route(release)
        fields = {**self._release_fields(wanted), "name": release.name or wanted.name}
        with self._expecting():
            return self._release(
                self._accept(self._session.request(method, f"{self.address}/{route}", fields))
            )

    # Shared steps, which a forge may change.

    def _pull_route(self, number: int) -> str:
        return f"pulls/{number}"

    def _update_route(self, release: ForgeRelease) -> tuple[str, str]:
        return "PATCH", f"releases/{release.id}"

    def _pull(self, item: Any) -> Pull:
        return parse_pull(item)

    def _merged(self, item: Any) -> Pull | None:
        return self._pull(item) if item.get("merged_at") else None

    def _get(self, route: str) -> Any:
        """None when the project has no such thing."""
        response = self._session.request("GET", f"{self.address}/{route}")
        if response.status_code != _NOT_FOUND:
            return self._accept(response)
        if not self._is_known_to_exist:  # A private project gives 404 too.
            self._accept(self._session.request("GET", self.address))
        return None

    def _pages(self, route: str) -> Iterator[list[Any]]:
        """By number: a server behind a proxy may put another host into its `Link` header."""
        size, before = self.page_size, None
        for page in range(1, _MOST_PAGES):
            query = f"{'&' if '?' in route else '?'}page={page}&per_page={size}&limit={size}"
            response = self._session.request("GET", f"{self.address}/{route}{query}")
            items = self._accept(response)
            if not items or items == before:  # Some routes give everything on every page.
                return
            yield (before := items)
            # A server may cap a page below the size that was asked for.
            if "next" not in response.links and len(items) < size:
                return

    def _accept(self, response: Any) -> Any:
        status, host = response.status_code, self._project.host
        if response.is_success:
            self._is_known_to_exist = True
            return response.json()
        cause = f"{host} answered {status} for {self._project.path}"
        if status not in (401, 403, _NOT_FOUND):
            said = response.text.replace(self._token[1], "***") if self._token else response.text
            raise ForgeError(f"{cause} ({said[:200]})", "correct that and try again")
        need = "read" if response.request.method == "GET" else "write"
        hint = f"give {self._token[0]} {need} access to it" if self._token else self._token_cure
        raise ForgeError(
            cause, f"check the name (--repo), and {hint}" if status == _NOT_FOUND else hint
        )

    def _expecting(self) -> Any:
        return expecting(self.name, self._project.host, "check the config's 'forge'")

    @cached_property
    def _token(self) -> tuple[str, str] | None:
        return self.access.token(self._project, os.environ)

    @property
    def _token_cure(self) -> str:
        variable = next(iter(self.access.tokens))
        return f"set {variable}, with {self.access.servers[0]}={self._project.server}"

    @cached_property
    def _session(self) -> "Session":
        from relnotes.net.session import RetryBudget, Session

        headers = self._authorization(*self._token) if self._token else {}
        return Session(headers, RetryBudget(os.environ, self._progress))
