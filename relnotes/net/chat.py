"""A client for OpenAI-compatible chat servers, which adapts to what each one refuses."""

import ipaddress
import os
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urlsplit

from relnotes import limits
from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.net.chat_refusals import (
    asked_wait,
    error_words,
    has_no_credit,
    is_overflow,
    refuses_max_tokens,
)
from relnotes.net.errors import RequestError, TransientError, UnreachableError
from relnotes.net.response import Response
from relnotes.net.session import RetryBudget, Session
from relnotes.reporter import Reporter

KEY_VARIABLES = ("RELNOTES_WRITER_KEY", "RELNOTES_TRANSLATE_KEY")

# Thinking counts against the limit, so it starts high. It is halved while a server refuses it.
_MOST_TOKENS = 16_000
_FEWEST_TOKENS = 1_000

_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./-]*)?", re.ASCII)
_BAD_REQUEST = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)


class ContextError(RequestError):
    """The server refused the prompt as too long."""


@dataclass(frozen=True, kw_only=True)
class Completion:
    text: str
    finish_reason: str
    prompt_tokens: int | None
    """How much of the prompt the server says that it read."""


class Chat:
    """A model on a server."""

    def __init__(self, endpoint: str, model: str, reporter: Reporter) -> None:
        self._url = _completions_url(endpoint)
        self.host = urlsplit(self._url).netloc
        self._model = model
        self._is_local = is_on_this_machine(endpoint)
        self._limit_field = "max_tokens"
        self._options: dict[str, object] = {"temperature": 0}
        self._most_tokens = _MOST_TOKENS
        key = _key(os.environ)
        self._session = Session(
            {"Authorization": f"Bearer {key}"} if key else {},
            RetryBudget(os.environ, reporter),
            answer_seconds=limits.WRITER_SECONDS,
            is_final=lambda response: has_no_credit(response) or is_overflow(response),
            asked_wait=asked_wait,
            direct_host=re.sub(r":\d+$", "", self.host) if self._is_local else None,
        )

    def close(self) -> None:
        """Close the connections."""
        self._session.close()

    def complete(self, prompt: str, instruction: str = "") -> Completion:
        """Return the model's answer to one message, after any system message."""
        messages = [{"role": "user", "content": prompt}]
        if instruction:
            messages.insert(0, {"role": "system", "content": instruction})
        tokens = self._most_tokens
        while True:
            response = self._send(messages, tokens)
            if response.is_success:
                return self._completion(response)
            words = error_words(response) if response.status in _BAD_REQUEST else ""
            can_halve = tokens > _FEWEST_TOKENS
            if is_overflow(response):
                # Some servers count the limit as part of the prompt.
                if not can_halve:
                    raise self._refusal(response)
                tokens //= 2
            elif "temperature" in words and "temperature" in self._options:
                del self._options["temperature"]
            elif "enable_thinking" in words and "enable_thinking" not in self._options:
                # Some Qwen models think only in an answer that is streamed.
                self._options["enable_thinking"] = False
            elif self._limit_field == "max_tokens" and refuses_max_tokens(words):
                self._limit_field = "max_completion_tokens"
            elif self._limit_field in words and can_halve:
                tokens //= 2
                self._most_tokens = tokens
            else:
                raise self._refusal(response)

    def _send(self, messages: list[dict[str, str]], tokens: int) -> Response:
        body = {
            "model": self._model,
            "messages": messages,
            self._limit_field: tokens,
            **self._options,
        }
        started = time.monotonic()
        try:
            return self._session.request("POST", self._url, body)
        except UnreachableError:
            if not self._is_local:
                raise
            message = Message(
                "cannot reach {host}",
                hint="start the server, or correct --endpoint",
                host=self.host,
            )
            raise UnreachableError(message) from None
        except TransientError:
            if time.monotonic() - started < limits.WRITER_SECONDS:
                raise
            message = Message(
                "{host} gave no answer in {minutes:g} minutes",
                hint="pass a smaller --part-size, or choose a faster model",
                host=self.host,
                minutes=limits.WRITER_SECONDS / 60,
            )
            raise RequestError(message) from None

    def _completion(self, response: Response) -> Completion:
        body = response.json_or_none()
        try:
            choice = body["choices"][0]
            text = _text_of(choice["message"].get("content"))
        except (LookupError, TypeError, AttributeError):
            raise self._refusal(response) from None
        usage = body.get("usage")
        read = usage.get("prompt_tokens") if isinstance(usage, dict) else None
        return Completion(
            # JSON can carry half a surrogate pair, which no file can.
            text=text.encode(errors="replace").decode(),
            finish_reason=str(choice.get("finish_reason") or ""),
            prompt_tokens=read if isinstance(read, int) and read > 0 else None,
        )

    def _refusal(self, response: Response) -> RequestError:
        kind = RequestError
        if is_overflow(response):
            kind = ContextError
            message = Message(
                "the prompt is too long for {model}",
                hint="pass a smaller --part-size, or give the model a larger context",
                model=self._model,
            )
        elif has_no_credit(response):
            message = Message(
                "the account at {host} has no credit left",
                hint="add some, or choose another writer",
                host=self.host,
            )
        elif response.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            message = Message(
                "{host} refused access (status {status})",
                hint="set RELNOTES_WRITER_KEY to a key that may use this model",
                host=self.host,
                status=response.status,
            )
        else:
            message = Message(
                "{host} gave no model's answer (status {status})",
                hint="check --endpoint and --model",
                host=self.host,
                status=response.status,
            )
        return kind(self._session.with_reason(message, response))


def is_on_this_machine(endpoint: str) -> bool:
    """Return whether the endpoint is on loopback."""
    host = urlsplit(_completions_url(endpoint)).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _completions_url(endpoint: str) -> str:
    if not _is_plain_address(endpoint):
        raise UsageError(
            Message("--endpoint is no plain address", hint="write it as http://HOST:PORT/v1")
        )
    base = endpoint.rstrip("/").removesuffix("/chat/completions")
    if not urlsplit(base).path:
        base += "/v1"
    return f"{base}/chat/completions"


def _is_plain_address(endpoint: str) -> bool:
    try:
        return bool(_ADDRESS.fullmatch(endpoint)) and urlsplit(endpoint).port != 0
    except ValueError:
        return False


def _key(environ: Mapping[str, str]) -> str | None:
    for variable in KEY_VARIABLES:
        key = environ.get(variable, "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            message = Message(
                "{variable} holds a character that no key has", hint="reset it", variable=variable
            )
            raise UsageError(message)
        if key:
            return key
    return None


def _text_of(content: object) -> str:
    if isinstance(content, list):  # Parts, of which some may be thinking.
        return "".join(part["text"] for part in content if part["type"] == "text")
    if not isinstance(content, str | None):
        raise TypeError(content)
    return content or ""
