"""A server's answer as plain data, so that its readers need not import httpx."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Response:
    """An answer that was read to its end."""

    method: str
    url: str
    host: str
    status: int
    headers: Mapping[str, str]
    """The names are in lower case."""
    content: bytes
    error_text: str
    """The content as text, if the status is no success."""
    next_link: str | None
    """The next page, as the header `Link` gives it."""

    @property
    def is_success(self) -> bool:
        """Whether the status is 2xx."""
        return HTTPStatus.OK <= self.status < HTTPStatus.MULTIPLE_CHOICES

    @property
    def is_cut_off(self) -> bool:
        """Whether a success's JSON stops before its end, as when a proxy gives up on it."""
        if not self.is_success or self.status == HTTPStatus.NO_CONTENT:
            return False
        start = self.content.lstrip()[:1]
        if not start:
            return "json" in self.headers.get("content-type", "")
        return start in (b"{", b"[") and self.json_or_none() is None

    def json(self) -> Any:
        """Return the body, or raise ValueError when it is not JSON."""
        return self._body

    @cached_property
    def _body(self) -> Any:
        return json.loads(self.content)

    def json_or_none(self) -> Any:
        """Return the body, or None when it is not JSON."""
        try:
            return self.json()
        except (ValueError, RecursionError):
            return None
