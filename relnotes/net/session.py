"""Talking to a JSON API: retries, rate limits and pages."""

import email.utils
import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from http import HTTPStatus

from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.net.errors import RateLimitError, RequestError, TransientError, UnreachableError
from relnotes.net.reasons import excerpt, reason_of, tokens_in
from relnotes.net.response import Response
from relnotes.reporter import Reporter

_DEFAULT_MAX_WAIT = 120
_TRIES = 3
_MOST_LIMITS_IN_A_ROW = 5
_FIRST_DEFAULT_WAIT = 60
_FIRST_PAUSE = 0.5
_SECONDS_BETWEEN_WRITES = 1
_SERVER_ERRORS = range(500, 600)


class RetryBudget:
    """All the waiting of one run, within one bound."""

    def __init__(self, environ: Mapping[str, str], reporter: Reporter) -> None:
        raw = environ.get("RELNOTES_MAX_WAIT", "").strip() or str(_DEFAULT_MAX_WAIT)
        if not raw.isdecimal():
            message = Message(
                "RELNOTES_MAX_WAIT is '{value}'", hint="set it to a number of seconds", value=raw
            )
            raise UsageError(message)
        self._left = float(raw)
        self._reporter = reporter

    def wait(self, seconds: float, error: RequestError, spent: float = 0) -> None:
        """Wait before another try, or raise the error. `spent` is what the last try took."""
        self._left -= seconds + spent
        if self._left < 0:
            raise error
        self._reporter.note(
            Message("{cause}; trying again in {seconds:g} s", cause=error.cause, seconds=seconds)
        )
        time.sleep(seconds)


class Session:
    """Sends requests to one API, and waits out its rate limits and passing errors.

    `is_limited` recognizes a rate limit whose status is not 429. `limit_hint` is a way around a
    limit other than waiting. `is_final` recognizes a 429 or 5xx that waiting does not cure, and
    `asked_wait` reads an API's own headers for the seconds to wait. No proxy is used for
    `direct_host`.
    """

    def __init__(
        self,
        headers: Mapping[str, str],
        budget: RetryBudget,
        *,
        is_limited: Callable[[Response], bool] = lambda _: False,
        limit_hint: Message | None = None,
        answer_seconds: float | None = None,
        is_final: Callable[[Response], bool] = lambda _: False,
        asked_wait: Callable[[Mapping[str, str]], int | None] = lambda _: None,
        direct_host: str | None = None,
    ) -> None:
        # httpx is slow to import, and an offline run never gets here.
        from relnotes.net.transport import Transport

        self._transport = Transport(headers, answer_seconds, direct_host)
        self._tokens = tokens_in(headers)
        self._budget = budget
        self._is_limited = is_limited
        self._limit_hint = limit_hint
        self._is_final = is_final
        self._asked_wait = asked_wait
        self._has_connected = False
        self._started = 0.0

    def close(self) -> None:
        """Close the connections."""
        self._transport.close()

    def request(self, method: str, url: str, body: object = None) -> Response:
        """Send a request that is safe to repeat, trying it a few times."""
        for attempt in range(_TRIES - 1):
            try:
                return self.once(method, url, body)
            except TransientError as error:
                self.pause(error, attempt)
        return self.once(method, url, body)

    def pause(self, error: TransientError, attempt: int) -> None:
        """Wait before trying again, or raise the error."""
        if isinstance(error, UnreachableError) and not self._has_connected:
            raise error  # There is no network; do not keep the user waiting.
        spent = time.monotonic() - self._started
        self._budget.wait(min(_FIRST_PAUSE * 2**attempt, 1), error, spent)

    def once(self, method: str, url: str, body: object = None) -> Response:
        """Send a request, and repeat it only after a rate limit, when it was not carried out."""
        for attempt in range(_MOST_LIMITS_IN_A_ROW - 1):
            try:
                return self.send(method, url, body, limits_met=attempt)
            except RateLimitError as error:
                self._budget.wait(error.seconds, error)
        return self.send(method, url, body, limits_met=_MOST_LIMITS_IN_A_ROW - 1)

    def send(self, method: str, url: str, body: object = None, *, limits_met: int = 0) -> Response:
        """Send a request and never repeat it: after a wait, a write's body may be out of date."""
        self._started = time.monotonic()
        response = self._transport.send(method, url, body)
        self._has_connected = True
        if self._is_final(response):
            return response
        if response.status in _SERVER_ERRORS:
            message = Message(
                "{host} answered {status}",
                hint="try again later",
                host=response.host,
                status=response.status,
            )
            raise TransientError(self.with_reason(message, response))
        if response.is_cut_off:
            message = Message(
                "{host}'s answer was cut off", hint="try again later", host=response.host
            )
            raise TransientError(message)
        if response.status == HTTPStatus.TOO_MANY_REQUESTS or self._is_limited(response):
            headers = response.headers
            seconds = self._asked_wait(headers) or _time_to_wait(headers, limits_met)
            message = self._limit_message(response.host, seconds)
            raise RateLimitError(self.with_reason(message, response), seconds)
        return response

    def wait_to_write(self, error: RequestError, attempt: int) -> None:
        """Wait until another write may follow one that failed, or raise the error."""
        seconds = _SECONDS_BETWEEN_WRITES * 2**attempt
        if isinstance(error, RateLimitError):
            seconds = max(seconds, error.seconds)
        self._budget.wait(seconds, error, time.monotonic() - self._started)

    def excerpt(self, text: str) -> str:
        """Return the start of a server's words, without the token that they may echo."""
        return excerpt(text, self._tokens)

    def with_reason(self, message: Message, response: Response) -> Message:
        """Add the server's own words, if it gave any, to a message about its answer."""
        reason = self.excerpt(reason_of(response))
        if not reason:
            return message
        cause = RequestError(message).cause
        return Message("{cause} ({reason})", hint=message.hint, cause=cause, reason=reason)

    def pages(self, url: str) -> Iterator[Response]:
        """Yield each page, following `Link` exactly: it may hold a cursor or a repository's id."""
        seen = set()
        while url not in seen:
            seen.add(url)
            response = self.request("GET", url)
            yield response
            if response.next_link is not None:
                url = self._transport.resolve_link(response, response.next_link)

    def _limit_message(self, host: str, seconds: int) -> Message:
        minutes = math.ceil(seconds / 60)
        if self._limit_hint:
            hint = Message(
                "{alternative}, or try again in {count:,} minute",
                plural="{alternative}, or try again in {count:,} minutes",
                alternative=self._limit_hint,
                count=minutes,
            )
        else:
            hint = Message(
                "try again in {count:,} minute",
                plural="try again in {count:,} minutes",
                count=minutes,
            )
        return Message("{host}'s rate limit is reached", hint=hint, host=host)


def _time_to_wait(headers: Mapping[str, str], attempt: int) -> int:
    retry_after = headers.get("retry-after", "").strip()
    if retry_after.isdecimal():
        return int(retry_after[:9])
    until = _http_date(retry_after) or _reset_time(headers)
    if not until:
        return int(_FIRST_DEFAULT_WAIT * 2**attempt)
    # The server's clock, where it gives it: ours may be wrong.
    now = _http_date(headers.get("date", "")) or time.time()
    return max(1, math.ceil(until - now))


def _reset_time(headers: Mapping[str, str]) -> int | None:
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return int(reset[:15])
    return None


def _http_date(text: str) -> float | None:
    with suppress(ValueError):
        return email.utils.parsedate_to_datetime(text).timestamp()
    return None
