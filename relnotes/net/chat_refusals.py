"""What a chat server means by a refusal. Each has its own words."""

import math
import re
from collections.abc import Mapping
from http import HTTPStatus

from relnotes.net.reasons import reason_of
from relnotes.net.response import Response

_OVERFLOW = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input) is too long|input length"
    r"|maximum model length|request too large"
)
_NO_CREDIT = "insufficient_quota"
_DURATION = re.compile(r"(\d{1,9}(?:\.\d+)?)(ms|h|m|s)")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


def error_words(response: Response) -> str:
    """Return an error's message and codes, to match. They may hold the key."""
    if response.is_success:
        return ""
    words = [reason_of(response)]
    body = response.json_or_none()
    error = body.get("error") if isinstance(body, dict) else None
    if isinstance(error, dict):
        words += [str(error.get(key)) for key in ("param", "code", "type")]
    return " ".join(words).lower()


def is_overflow(response: Response) -> bool:
    """Return whether the request was refused for its length."""
    if response.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return True
    return bool(_OVERFLOW.search(error_words(response)))


def has_no_credit(response: Response) -> bool:
    """Return whether the account must be paid, so that waiting does not help."""
    return response.status == HTTPStatus.PAYMENT_REQUIRED or _NO_CREDIT in error_words(response)


def refuses_max_tokens(words: str) -> bool:
    """Return whether the field itself is refused, and not its value."""
    return "max_tokens" in words and ("unsupported" in words or "not supported" in words)


def asked_wait(headers: Mapping[str, str]) -> int | None:
    """Return the seconds that OpenAI's own headers ask to wait, if they do."""
    milliseconds = headers.get("retry-after-ms", "")
    if milliseconds:
        return _seconds_in(f"{milliseconds}ms")
    if "retry-after" in headers:
        return None
    # A limit on requests matters only when it is used up; else it is the tokens that ran out.
    kind = "requests" if headers.get("x-ratelimit-remaining-requests") == "0" else "tokens"
    return _seconds_in(headers.get(f"x-ratelimit-reset-{kind}", ""))


def _seconds_in(duration: str) -> int:
    """Read a duration such as `6m0s`."""
    parts = _DURATION.findall(duration)
    return math.ceil(sum(float(number) * _SECONDS[unit] for number, unit in parts))
