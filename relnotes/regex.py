"""A config's regular expression."""

import re
from collections.abc import Callable
from functools import cached_property

_Finder = Callable[[str], re.Match[str] | None]


class Regex:
    """A pattern that ignores case. It is compiled at its first use, since a run needs few."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @classmethod
    def compile(cls, pattern: str) -> "Regex":
        """Compile a pattern at once, so that a mistake in it raises `re.error` here."""
        regex = cls(pattern)
        regex.compiled = re.compile(pattern, re.IGNORECASE)
        return regex

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Regex) and other.pattern == self.pattern

    def __hash__(self) -> int:
        return hash(self.pattern)

    def __repr__(self) -> str:
        return f"Regex({self.pattern!r})"

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.IGNORECASE)

    @cached_property
    def search(self) -> _Finder:
        return self.compiled.search

    @cached_property
    def match(self) -> _Finder:
        return self.compiled.match

    @cached_property
    def fullmatch(self) -> _Finder:
        return self.compiled.fullmatch
