"""Asking an OpenAI-compatible server for one translation."""

import os
import re
from collections.abc import Mapping

from relnotes.errors import UsageError
from relnotes.forge.api import ForgeError
from relnotes.net.session import RetryBudget, Session, parse_json
from relnotes.reporter import Reporter

KEY_VARIABLE = "RELNOTES_TRANSLATE_KEY"
_ANSWER_SECONDS = 120  # A local model on a CPU is slow.


class Translator:
    def __init__(self, endpoint: str, model: str, reporter: Reporter) -> None:
        if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./-]*)?", endpoint):
            raise UsageError("--endpoint is no plain address; write it as http://HOST:PORT/v1")
        base = endpoint.rstrip("/").removesuffix("/chat/completions")
        self._url = f"{base}{'/v1' if base.count('/') == 2 else ''}/chat/completions"
        self._model = model
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise UsageError(f"{KEY_VARIABLE} holds a character that no key has; reset it")
        self._session = Session(
            {"Authorization": f"Bearer {key}"} if key else {},
            RetryBudget(os.environ, reporter),
            answer_seconds=_ANSWER_SECONDS,
        )

    def close(self) -> None:
        self._session.close()

    def translate(self, text: str, language: str, glossary: Mapping[str, str]) -> str:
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
            answer = str(parse_json(response)["choices"][0]["message"]["content"] or "")
        except (LookupError, TypeError):
            raise ForgeError(
                f"{response.url.host} gave no translation (status {response.status_code})",
                f"check --endpoint, --model and {KEY_VARIABLE}",
            ) from None
        return answer.rpartition("</think>")[2].strip()
