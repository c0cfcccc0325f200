"""What `draft` and `translate` ask of a model, however it is reached."""

import re
from typing import Protocol

from relnotes.errors import RelnotesError
from relnotes.messages import Message

# The tag in a code span is a word of the notes, as in a project that deals with models.
_CODE_OR_END = re.compile(r"`[^`\n]*`|(</think>)")


class TooLongError(RelnotesError):
    """The prompt or the answer did not fit the model. A smaller part may."""


class CutAnswerError(TooLongError):
    """The prompt fitted, but the answer did not end. The model may be one that never stops."""


class Writer(Protocol):
    def ask(self, prompt: str, instruction: str = "") -> str:
        """Return the model's answer, which is untrusted, without its thinking.

        `instruction` goes before the prompt, and to a server as the system message.
        """

    def close(self) -> None: ...


def without_thinking(answer: str) -> str:
    """Return what follows the model's thinking. Raise CutAnswerError if that never ends."""
    ends = [match.end() for match in _CODE_OR_END.finditer(answer) if match[1]]
    text = answer[max(ends, default=0) :].strip()
    if text.startswith("<think>"):
        raise CutAnswerError(
            Message(
                "the model's answer ended while it was still thinking",
                hint="pass a smaller --part-size, or turn its thinking off",
            )
        )
    return text
