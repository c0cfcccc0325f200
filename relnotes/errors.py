"""The errors that relnotes raises. Each names the cause, the place and the cure."""

from collections.abc import Iterable
from difflib import get_close_matches

from relnotes.messages import Message, joined, verbatim

INTERRUPTED = 130  # the exit code, as shells have it for Ctrl-C


class RelnotesError(Exception):
    """The job failed. `str(error)` is English; `message` is the same as data."""

    exit_code = 1

    def __init__(self, *args: object) -> None:
        super().__init__(*(str(arg) if isinstance(arg, Message) else arg for arg in args))
        # A program that raises this itself gives it text, as to any exception.
        messages = [arg for arg in args if isinstance(arg, Message)]
        self.message = messages[0] if messages else verbatim(str(self))


class UsageError(RelnotesError):
    """The call, the config or an input file is wrong."""

    exit_code = 2


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    by_case = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(word.casefold(), by_case, n=1)
    return by_case[matches[0]] if matches else None


def suggest(word: str, choices: Iterable[str]) -> Message:
    """The hint for an unknown word: the likely one, else all of them."""
    known = list(choices)
    likely = closest(word, known)
    if likely:
        return Message("did you mean '{likely}'?", likely=likely)
    return Message("use one of: {choices}", choices=joined(known))
