"""PR data without a token: the cheapest REST route, since GitHub allows 60 requests an hour."""

import math
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote, urlencode

import httpx

from relnotes.forge.api import Comment, ForgeError, Issue, Period
from relnotes.forge.github.responses import TOKEN_HINT, accept, expecting_github
from relnotes.forge.parse import parse_comment, parse_issue, parse_pull
from relnotes.forge.remotes import Project
from relnotes.net.session import Session
from relnotes.records import Commit, Pull

_PAGE = 100
_FEW = 3
_MOST_RESULTS = 1000  # of one search
_MOST_COMMITS = 20  # Each costs a request.
_DAY = 86400

_Batch = dict[int, Pull | None]


class RestPulls:
    def __init__(self, session: Session, url: str, project: Project) -> None:
        self._session = session
        self._url = url
        self._repository = f"{url}/repos/{quote(project.path)}"
        self._name = project.path
        self._is_known_to_exist = False

    def pulls(self, numbers: Sequence[int], period: Period) -> Iterator[_Batch]:
        wanted = set(numbers)
        with expecting_github(self._url):
            if len(wanted) > _FEW:
                yield from self._in_bulk(wanted, Period(period.start - _DAY, period.end + _DAY))
            for number in sorted(wanted, reverse=True):
                item = self._get_or_none(f"pulls/{number}")
                yield {number: _merged(item) if item else None}

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        if len(commits) > _MOST_COMMITS:
            raise ForgeError(
                "they name no PR, and without a token each would cost a request", TOKEN_HINT
            )
        with expecting_github(self._url):
            for commit in (commit.id for commit in commits):
                items = self._get_or_none(f"commits/{commit}/pulls") or []
                if any(_base_name(item) != self._name.lower() for item in items):
                    self._read_name()  # It was renamed, or is a fork that shows upstream's PRs.
                own = (item for item in items if _base_name(item) == self._name.lower())
                yield {commit: list(filter(None, map(_merged, own)))}

    def pull(self, number: int) -> Pull:
        with expecting_github(self._url):
            if item := self._get_or_none(f"pulls/{number}"):
                return parse_pull(item)
        raise ForgeError(f"{self._name} has no PR {number}", "check the number, and --repo")

    def issue(self, number: str) -> Issue:
        with expecting_github(self._url):
            return parse_issue(self._get_or_none(f"issues/{quote(number)}"), number)

    def comments(self, issue: str) -> list[Comment]:
        pages = self._session.pages(
            f"{self._repository}/issues/{quote(issue)}/comments?per_page=100"
        )
        with expecting_github(self._url):
            return [parse_comment(item) for page in pages for item in self._accept(page)]

    def _in_bulk(self, wanted: set[int], period: Period) -> Iterator[_Batch]:
        """Walk the list from its newest end, or search if the range is far down it."""
        query = {"state": "closed", "sort": "updated", "direction": "desc", "per_page": _PAGE}
        pages = self._session.pages(f"{self._repository}/pulls?{urlencode(query)}")
        may_search = True
        for walked, response in enumerate(pages):
            items = self._accept(response)
            yield _pick(items, wanted)
            if len(wanted) <= _FEW or not items or items[-1]["updated_at"] < _stamp(period.start):
                return
            # Numbers tell roughly how far down the list the range is.
            middle = sorted(item["number"] for item in items)[len(items) // 2]
            pages_left = (middle - sorted(wanted)[len(wanted) // 10]) / _PAGE
            search_cost = math.ceil(len(wanted) / _PAGE) + _FEW
            if may_search and max(pages_left, walked) > search_cost:
                if "/repositories/" in response.url.path:
                    self._read_name()  # A search does not follow a rename.
                may_search = False
                if (yield from self._search(wanted, period)):
                    return

    def _search(self, wanted: set[int], period: Period) -> Generator[_Batch, None, bool]:
        """False if the server has no search."""
        merged = f"merged:{_stamp(period.start)}..{_stamp(period.end)}"
        query = {"q": f"repo:{self._name} is:pr is:merged {merged}", "per_page": _PAGE}
        for response in self._session.pages(f"{self._url}/search/issues?{urlencode(query)}"):
            if not response.is_success:
                return False
            body = self._accept(response)
            yield _pick(body["items"], wanted)
            if len(wanted) <= 1:
                break
            if body["total_count"] > _MOST_RESULTS and period.end - period.start > _DAY:
                middle = (period.start + period.end) // 2
                yield from self._search(wanted, Period(middle + 1, period.end))
                yield from self._search(wanted, Period(period.start, middle))
                break
        return True

    def _get_or_none(self, path: str) -> Any:
        response = self._session.request("GET", f"{self._repository}/{path}")
        if response.status_code not in (httpx.codes.NOT_FOUND, httpx.codes.UNPROCESSABLE_ENTITY):
            return self._accept(response)
        if not self._is_known_to_exist:
            self._read_name()  # A private repository gives 404 too, and that must not be cached.
        return None

    def _read_name(self) -> None:
        self._name = self._accept(self._session.request("GET", self._repository))["full_name"]

    def _accept(self, response: httpx.Response) -> Any:
        body = accept(response, self._name, "pull-requests: read")
        self._is_known_to_exist = True
        return body


def _pick(items: Iterable[Any], wanted: set[int]) -> _Batch:
    """Those that are wanted, which they then no longer are."""
    found = {item["number"]: _merged(item) for item in items if item["number"] in wanted}
    wanted.difference_update(found)
    return found


def _merged(item: Any) -> Pull | None:
    """A search result keeps its PR's fields in `pull_request`."""
    return parse_pull(item) if item.get("pull_request", item).get("merged_at") else None


def _base_name(item: Any) -> str:
    return str(item["base"]["repo"]["full_name"]).lower()


def _stamp(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(max(0, min(seconds, 2**32))))
