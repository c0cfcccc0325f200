"""What `draft` and `translate` ask of a model, however it is reached."""

from typing import Protocol

from relnotes.errors import RelnotesError


class TooLongError(RelnotesError):
    """The prompt or the answer did not fit the model. A smaller part may."""


class Writer(Protocol):
    def ask(self, prompt: str) -> str:
        """Return the model's answer, which is untrusted, without its thinking."""

    def close(self) -> None: ...
