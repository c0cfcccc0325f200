"""Searches and replacements, written as JavaScript writes them: `/CVE-(\\d+)/g` and `$1`."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

_BETWEEN_SLASHES = re.compile(r"/(.+)/([AJUXgimsuxy]*)", re.DOTALL)
_FLAGS = {"g": re.NOFLAG, "u": re.NOFLAG, "i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}
_ESCAPE = r"\\u\{[0-9a-fA-F]+\}|\\k<\w+>|\\."
_TOKEN = re.compile(rf"{_ESCAPE}|\[(?:\\.|[^\]\\])*\]|\(\?<(?![=!])|\$", re.DOTALL)
# JavaScript's `\s` takes these too, though its `\w`, `\d` and `\b` know only ASCII.
_SPACES = r"\s\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_IN_PYTHON = {
    "(?<": "(?P<",
    "[^]": r"[\s\S]",
    "[]": "(?!)",
    r"\s": f"[{_SPACES}]",
    r"\S": f"[^{_SPACES}]",
}
_REFERENCE = re.compile(r"\$(?:[$&`']|[0-9]{1,2}|<\w+>)")


@dataclass(frozen=True)
class Search:
    """A compiled search."""

    pattern: re.Pattern[str]
    is_global: bool

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        """Yield every match, or only the first if the search has no flag `g`."""
        for match in self.pattern.finditer(text):
            yield match
            if not self.is_global:
                return


@cache
def read_search(text: str) -> Search:
    """Compile `/pattern/flags`, or any other text as itself. A mistake raises `re.error`."""
    found = _BETWEEN_SLASHES.fullmatch(text)
    if found is None:
        return Search(re.compile(re.escape(text)), is_global=True)
    source, letters = found.groups()
    flags = re.ASCII
    for letter in letters:
        if letter not in _FLAGS:
            raise re.error(f"unknown flag {letter}")
        flags |= _FLAGS[letter]
    translated = _TOKEN.sub(lambda token: _in_python(token[0], "m" in letters), source)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        try:
            return Search(re.compile(translated, flags), is_global="g" in letters)
        except (OverflowError, RecursionError) as error:
            raise re.error(str(error)) from None


def _in_python(token: str, is_multiline: bool) -> str:
    if token in _IN_PYTHON:
        return _IN_PYTHON[token]
    if token == "$":
        return token if is_multiline else r"\Z"
    if token.startswith("["):
        return re.sub(_ESCAPE, lambda escape: _in_class(escape[0]), token)
    if token.startswith(r"\k<"):
        return f"(?P={token[3:-1]})"
    return _in_class(token)


def _in_class(escape: str) -> str:
    if escape == r"\s":
        return _SPACES
    if escape.startswith(r"\u{"):
        return rf"\U{escape[3:-1]:0>8}"
    return escape


def expand(replacement: str, match: re.Match[str]) -> Iterator[str | slice]:
    """Yield what takes a match's place: the replacement's own text, and parts of the searched."""
    done = 0
    for reference in _REFERENCE.finditer(replacement):
        yield replacement[done : reference.start()]
        yield from _referred(reference[0][1:], match)
        done = reference.end()
    yield replacement[done:]


def _referred(name: str, match: re.Match[str]) -> list[str | slice]:
    fixed: dict[str, str | slice] = {
        "$": "$",
        "&": slice(*match.span()),
        "`": slice(0, match.start()),
        "'": slice(match.end(), None),
    }
    if name in fixed:
        return [fixed[name]]
    if name[1:-1] in match.re.groupindex:
        return [slice(*match.span(name[1:-1]))]
    # With one group, `$10` is that group and a zero.
    for digits in (name, name[0]):
        if digits.isdecimal() and 1 <= int(digits) <= match.re.groups:
            return [slice(*match.span(int(digits))), name[len(digits) :]]
    return [f"${name}"]
