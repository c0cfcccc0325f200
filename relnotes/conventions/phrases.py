"""Patterns for a config's lists of plain words."""

import re
from collections.abc import Iterable

_NOTHING = "(?!)"


def any_phrase(phrases: Iterable[str]) -> str:
    """Return a pattern for any of the phrases. A space may be a hyphen, `_` or nothing."""
    return f"(?:{'|'.join(map(_spelt, phrases)) or _NOTHING})"


def any_word_start(phrases: Iterable[str]) -> str:
    """Return a pattern like `any_phrase`, for a phrase that no Latin letter comes before."""
    patterns = []
    for phrase in phrases:
        pattern = _spelt(phrase)
        if _is_latin_word(phrase):
            # A pattern that starts with a literal is searched for many times faster.
            pattern = f"{pattern[0]}(?<![a-z].){pattern[1:]}"
        patterns.append(pattern)
    return f"(?:{'|'.join(patterns) or _NOTHING})"


def any_whole_word(phrases: Iterable[str]) -> str:
    """Return a pattern like `any_word_start`, for a phrase that no Latin letter continues."""
    return f"{any_word_start(phrases)}(?!(?<=[a-z])[a-z])"


def _spelt(phrase: str) -> str:
    return "[-_ ]?".join(map(re.escape, phrase.lower().split())) or _NOTHING


def _is_latin_word(phrase: str) -> bool:
    """`n't` and Chinese words stand inside other words."""
    return phrase.isascii() and phrase.replace(" ", "").isalpha()
