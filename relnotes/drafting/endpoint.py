"""A writer on an OpenAI-compatible server. No answer is used that is cut, or to a cut prompt."""

import re

from relnotes.drafting.writer import CutAnswerError, TooLongError, without_thinking
from relnotes.errors import RelnotesError
from relnotes.messages import Message
from relnotes.net.chat import Chat, Completion, ContextError
from relnotes.text import HAN

_CJK = f"\u3040-\u30ff{HAN}\uac00-\ud7af"
_MARK = r"(?:[^\w\s]|_)"
# Tokenizers split at least this finely: a word, three digits, a run of marks, two Chinese
# characters. A server that counts clearly fewer tokens has not read the whole prompt.
_PIECE = re.compile(rf"{_MARK}?(?:[{_CJK}]{{1,2}}|[^\W\d_{_CJK}]+)|\d{{1,3}}|{_MARK}+")
_FEWEST_TOKENS_PER_PIECE = 0.85


class EndpointWriter:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat

    def close(self) -> None:
        """Close the connections."""
        self._chat.close()

    def ask(self, prompt: str, instruction: str = "") -> str:
        """Return the model's whole answer to the whole prompt, without its thinking."""
        try:
            completion = self._chat.complete(prompt, instruction)
        except ContextError as error:
            raise TooLongError(error.message) from None
        self._check(completion, prompt)
        return without_thinking(completion.text)

    def _check(self, completion: Completion, prompt: str) -> None:
        read = completion.prompt_tokens
        if read and read < _fewest_tokens(prompt):
            message = Message(
                "{host} read only {read:,} tokens of a longer prompt",
                hint="pass a smaller --part-size, or give the model a larger context "
                "(OLLAMA_CONTEXT_LENGTH for Ollama)",
                host=self._chat.host,
                read=read,
            )
            raise TooLongError(message)
        if completion.finish_reason == "length":
            message = Message(
                "the model's answer reached its limit before it ended",
                hint="pass a smaller --part-size, or give the model a larger context",
            )
            raise CutAnswerError(message)
        if completion.finish_reason == "content_filter":
            message = Message(
                "{host}'s content filter stopped the answer",
                hint="choose another writer",
                host=self._chat.host,
            )
            raise RelnotesError(message)


def _fewest_tokens(prompt: str) -> int:
    return int(len(_PIECE.findall(prompt)) * _FEWEST_TOKENS_PER_PIECE)
