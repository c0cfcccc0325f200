"""The errors that relnotes raises. Each message names the cause, the place and the cure."""

from collections.abc import Iterable
from difflib import get_close_matches

INTERRUPTED = 130  # the exit code, as shells have it for Ctrl-C


class RelnotesError(Exception):
    """The job failed."""

    exit_code = 1


class UsageError(RelnotesError):
    """The call, the config or an input file is wrong."""

    exit_code = 2


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of."""

    by_case = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(word.casefold(), by_case, n=1)
    return by_case[matches[0]] if matches else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the likely one, else all of them."""
    known = list(choices)
    match = closest(word, known)
    return f"did you mean '{match}'?" if match else f"use one of: {', '.join(known)}"
