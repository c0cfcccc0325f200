"""PR data without a token: the cheapest REST route, since GitHub allows 60 requests an hour."""

import math
import time
from collections.abc import Generator, Iterator, Sequence
from typing import Any
from urllib.parse import urlencode

from relnotes.forge.api import ForgeError, MergeWindow, PullBatch
from relnotes.forge.github.responses import TOKEN_HINT
from relnotes.forge.rest import RestApi
from relnotes.messages import Message
from relnotes.records import Commit, Pull

_PAGE = 100
_FEW = 3
_MOST_RESULTS = 1000  # of one search
_MOST_COMMITS = 20  # Each costs a request.
_DAY = 86400


class AnonymousPulls:
    """A PullSource that uses the list of PRs, a search, or single PRs."""

    def __init__(self, api: RestApi, rest_url: str) -> None:
        self._api = api
        self._session = api.session
        self._search_url = f"{rest_url}/search/issues"

    def pulls(self, numbers: Sequence[int], window: MergeWindow) -> Iterator[PullBatch]:
        """Fetch many PRs in bulk, and the few that are left one by one."""
        wanted = set(numbers)
        with self._api.expecting():
            if len(wanted) > _FEW:
                wider = MergeWindow(window.start - _DAY, window.end + _DAY)
                yield from self._in_bulk(wanted, wider)
            yield from self._api.single_pulls(wanted)

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        """Yield the merged PRs that hold each commit, or refuse if the commits are many."""
        if len(commits) > _MOST_COMMITS:
            message = Message(
                "they name no PR, and without a token each would cost a request", hint=TOKEN_HINT
            )
            raise ForgeError(message)
        with self._api.expecting():
            for commit in commits:
                items = self._api.get(f"commits/{commit.id}/pulls") or []
                if not all(map(self._is_own, items)):
                    self._api.read_project()  # It was renamed, or is a fork with upstream's PRs.
                yield {commit.id: self._api.merged_pulls(filter(self._is_own, items))}

    def _is_own(self, item: Any) -> bool:
        return str(item["base"]["repo"]["full_name"]).lower() == self._api.current_path.lower()

    def _in_bulk(self, wanted: set[int], window: MergeWindow) -> Iterator[PullBatch]:
        """Walk the list from its newest end, or search if the range is far down it."""
        query = {"state": "closed", "sort": "updated", "direction": "desc", "per_page": _PAGE}
        pages = self._session.pages(f"{self._api.project_url}/pulls?{urlencode(query)}")
        may_search = True
        for walked, response in enumerate(pages):
            items = self._api.accept(response)
            yield self._api.take_pulls(items, wanted)
            if len(wanted) <= _FEW or not items:
                return
            if items[-1]["updated_at"] < _timestamp(window.start):
                return
            if may_search and _is_search_cheaper(items, wanted, walked):
                if "/repositories/" in response.url:
                    self._api.read_project()  # A search does not follow a rename.
                may_search = False
                has_search = yield from self._search(wanted, window)
                if has_search:
                    return

    def _search(self, wanted: set[int], window: MergeWindow) -> Generator[PullBatch, None, bool]:
        """Yield what a search finds, and return False if the server has no search."""
        merged = f"merged:{_timestamp(window.start)}..{_timestamp(window.end)}"
        query = {"q": f"repo:{self._api.current_path} is:pr is:merged {merged}", "per_page": _PAGE}
        for response in self._session.pages(f"{self._search_url}?{urlencode(query)}"):
            if not response.is_success:
                return False
            body = self._api.accept(response)
            yield self._api.take_pulls(body["items"], wanted)
            if len(wanted) <= 1:
                break
            if body["total_count"] > _MOST_RESULTS and window.end - window.start > _DAY:
                middle = (window.start + window.end) // 2
                yield from self._search(wanted, MergeWindow(middle + 1, window.end))
                yield from self._search(wanted, MergeWindow(window.start, middle))
                break
        return True


def _is_search_cheaper(page: Sequence[Any], wanted: set[int], pages_walked: int) -> bool:
    # Numbers show roughly how far down the list the range is.
    page_numbers = sorted(item["number"] for item in page)
    here: int = page_numbers[len(page) // 2]
    near_oldest = sorted(wanted)[len(wanted) // 10]
    pages_left = (here - near_oldest) / _PAGE
    search_cost = math.ceil(len(wanted) / _PAGE) + _FEW
    return max(pages_left, pages_walked) > search_cost


def _timestamp(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(max(0, min(seconds, 2**32))))
