"""The errors of a request."""

from copy import copy

from relnotes.errors import RelnotesError
from relnotes.messages import Message


class RequestError(RelnotesError):
    """A server did not give what was asked for."""

    @property
    def cause(self) -> Message:
        """What went wrong, without the hint."""
        cause = copy(self.message)
        cause.hint = None
        return cause

    @property
    def hint(self) -> Message | None:
        """What the user can do about it."""
        return self.message.hint


class RateLimitError(RequestError):
    """The request was not carried out, and may be sent again after some seconds."""

    def __init__(self, message: Message, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


class TransientError(RequestError):
    """An error that may not happen again. A write that met one may have been carried out."""


class UnreachableError(TransientError):
    """No connection was made."""
