"""Talking to a JSON API with patience: retries, rate limits and pages."""

import email.utils
import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import httpx

from relnotes.errors import UsageError
from relnotes.forge.api import ForgeError, TransientError
from relnotes.net.transport import Transport, UnreachableError, same_host
from relnotes.reporter import Reporter
from relnotes.text import count

_DEFAULT_MAX_WAIT = 120
_TRIES = 3
_MOST_LIMITS_IN_A_ROW = 5
_FIRST_BLIND_WAIT = 60
_FIRST_PAUSE = 0.5


class RetryBudget:
    """All the waiting of one run, within one bound."""

    def __init__(self, environ: Mapping[str, str], reporter: Reporter) -> None:
        typed = environ.get("RELNOTES_MAX_WAIT", "").strip() or str(_DEFAULT_MAX_WAIT)
        if not typed.isdecimal():
            raise UsageError(f"RELNOTES_MAX_WAIT is '{typed}'; set it to a number of seconds")
        self._left = float(typed)
        self._progress = reporter

    def wait(self, seconds: float, fault: ForgeError, spent: float = 0) -> None:
        """Wait before another try, or raise the fault. `spent` is what the last try took."""
        self._left -= seconds + spent
        if self._left < 0:
            raise fault
        self._progress.note(f"{fault.cause}; trying again in {seconds:g} s")
        time.sleep(seconds)


class Session:
    def __init__(
        self,
        headers: Mapping[str, str],
        patience: RetryBudget,
        *,
        is_limited: Callable[[httpx.Response], bool] = lambda _: False,
        limit_cure: str = "",
        answer_seconds: float | None = None,
    ) -> None:
        self._transport = Transport(headers, answer_seconds)
        self._patience = patience
        self._is_limited = is_limited
        self._limit_cure = limit_cure
        self._has_connected = False
        self._started = 0.0

    def close(self) -> None:
        self._transport.close()

    def request(self, method: str, url: str, body: object = None) -> httpx.Response:
        """For a request that is safe to repeat."""
        for attempt in range(_TRIES - 1):
            try:
                return self.once(method, url, body)
            except TransientError as fault:
                self.pause(fault, attempt)
        return self.once(method, url, body)

    def pause(self, fault: TransientError, attempt: int) -> None:
        """Wait before trying again, or raise the fault."""
        if isinstance(fault, UnreachableError) and not self._has_connected:
            raise fault  # There is no network; do not keep the user waiting.
        spent = time.monotonic() - self._started
        self._patience.wait(min(_FIRST_PAUSE * 2**attempt, 1), fault, spent)

    def once(self, method: str, url: str, body: object = None) -> httpx.Response:
        """Repeats it only after a rate limit, when it was surely not carried out."""
        for attempt in range(_MOST_LIMITS_IN_A_ROW):
            self._started = time.monotonic()
            response = self._transport.send(method, url, body)
            self._has_connected = True
            host = response.url.host
            if response.is_server_error:
                raise TransientError(f"{host} answered {response.status_code}", "try again later")
            if response.status_code != httpx.codes.TOO_MANY_REQUESTS and not self._is_limited(
                response
            ):
                return response
            seconds = _time_to_wait(response.headers, attempt)
            minutes = count(math.ceil(seconds / 60), "minute")
            hint = f"{self._limit_cure}try again in {minutes}"
            limit = ForgeError(f"{host}'s rate limit is reached", hint)
            self._patience.wait(seconds, limit)
        raise limit

    def pages(self, url: str) -> Iterator[httpx.Response]:
        """Follows `Link` exactly: it may hold a cursor, or name the repository by its id."""
        seen = set()
        while url not in seen:
            seen.add(url)
            response = self.request("GET", url)
            yield response
            if "next" in response.links:
                url = same_host(response, response.links["next"]["url"])


def parse_json(response: httpx.Response) -> Any:
    """The body, or None when it is not JSON."""
    try:
        return response.json()
    except (ValueError, RecursionError):
        return None


def _time_to_wait(headers: httpx.Headers, attempt: int) -> int:
    # The server's clock, where it tells it: ours may be wrong.
    now = _http_date(headers.get("date", "")) or time.time()
    told = headers.get("retry-after", "").strip()
    if told.isdecimal():
        return int(told[:9])
    reset = headers.get("x-ratelimit-reset", "")
    is_spent = headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal()
    if until := _http_date(told) or (int(reset[:15]) if is_spent else None):
        return max(1, math.ceil(until - now))
    return int(_FIRST_BLIND_WAIT * 2**attempt)


def _http_date(text: str) -> float | None:
    with suppress(ValueError):
        return email.utils.parsedate_to_datetime(text).timestamp()
    return None
