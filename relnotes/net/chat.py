"""Asking an OpenAI-compatible server for one translation."""

import os
import re
from collections.abc import Mapping

from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.net.errors import RequestError
from relnotes.net.session import RetryBudget, Session
from relnotes.reporter import Reporter

KEY_VARIABLE = "RELNOTES_TRANSLATE_KEY"
_ANSWER_SECONDS = 120  # A local model on a CPU is slow.


class Translator:
    """A model on a server, which translates titles."""

    def __init__(self, endpoint: str, model: str, reporter: Reporter) -> None:
        self._url = _completions_url(endpoint)
        self._model = model
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise UsageError(
                Message(
                    "{variable} holds a character that no key has",
                    hint="reset it",
                    variable=KEY_VARIABLE,
                )
            )
        self._session = Session(
            {"Authorization": f"Bearer {key}"} if key else {},
            RetryBudget(os.environ, reporter),
            answer_seconds=_ANSWER_SECONDS,
        )

    def close(self) -> None:
        """Close the connections."""
        self._session.close()

    def translate(self, text: str, language: str, glossary: Mapping[str, str]) -> str:
        """Return the model's translation of a title."""
        terms = "".join(f" Translate '{term}' as '{word}'." for term, word in glossary.items())
        instruction = (
            f"Translate the title of a software change into {language}. Keep everything in "
            f"backticks, all numbers and all identifiers as they are.{terms} "
            "Answer with the translation alone, on one line."
        )
        messages = [{"role": "system", "content": instruction}, {"role": "user", "content": text}]
        most = len(text) + 40  # Ample for a title; a small model would otherwise ramble on.
        body = {"model": self._model, "messages": messages, "temperature": 0, "max_tokens": most}
        response = self._session.request("POST", self._url, body)
        try:
            answer = str(response.json_or_none()["choices"][0]["message"]["content"] or "")
        except (LookupError, TypeError):
            message = Message(
                "{host} gave no translation (status {status})",
                hint="check --endpoint, --model and {variable}",
                host=response.host,
                status=response.status,
                variable=KEY_VARIABLE,
            )
            if not response.is_success:
                message = self._session.with_reason(message, response)
            raise RequestError(message) from None
        return answer.rpartition("</think>")[2].strip()


def _completions_url(endpoint: str) -> str:
    if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./-]*)?", endpoint):
        raise UsageError(
            Message("--endpoint is no plain address", hint="write it as http://HOST:PORT/v1")
        )
    base = endpoint.rstrip("/").removesuffix("/chat/completions")
    has_path = base.count("/") != 2
    if not has_path:
        base += "/v1"
    return f"{base}/chat/completions"
