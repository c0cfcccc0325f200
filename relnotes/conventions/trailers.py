"""The `Key: value` lines of a message: co-authors, sign-offs and `BREAKING CHANGE`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from relnotes.records import Person
from relnotes.text import one_line

_KEY = r"[\w-]++"
_BREAKING_KEY = re.compile(r"BREAKING[ -]CHANGES?")
_TRAILER = re.compile(rf"^({_BREAKING_KEY.pattern}|{_KEY})([:：])(.*)", re.MULTILINE)

_SIGN_OFF_KEY = re.compile(r".+-by", re.IGNORECASE)
_TOOL_KEY = re.compile(r"[A-Za-z-]+-(?:[Bb]y|[Ii][Dd])")
_NAME_AND_EMAIL = re.compile(r"([^<>]{0,200})<([^<>\s]{1,200})>")
# A heading, a rule, a trailer, a line such as `Fixes #4`, or the next commit of a squash.
_AFTER_NOTE = re.compile(
    rf"#|---|{_KEY}: |BREAKING|\(cherry picked |\* \w+(?:\([^()]*\))?!?: |commit [0-9a-f]{{40}}"
    r"|(?i:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?) (?:[\w./-]*#\d|https?://|[A-Z]+-\d))"
)
_LIST_ITEM = re.compile(r"[ \t]*([-*+]|\d+\.) ")


@dataclass(frozen=True)
class Trailer:
    key: str
    colon: str
    value: str
    """The rest of the line, with its leading space."""
    start: int
    """Where its line starts in the text."""

    @property
    def is_well_formed(self) -> bool:
        """Whether it is written as git writes one, with a plain colon and a space."""
        return self.colon == ":" and self.value.startswith(" ")


def find_trailers(text: str) -> Iterator[Trailer]:
    """Yield each `Key: value` line. A squash has them between its paragraphs, not only last."""
    for match in _TRAILER.finditer(text):
        key, colon, value = match.groups()
        yield Trailer(key, colon, value, match.start())


def trailer_lines(text: str) -> list[str]:
    """Return each `Key: value` line, with a plain colon."""
    return [f"{key}:{value}".rstrip() for key, _, value in _TRAILER.findall(text)]


def co_authors(message: str) -> list[Person]:
    """Return the people that the `Co-authored-by:` lines name."""
    people = []
    for trailer in find_trailers(message):
        if trailer.key.lower() != "co-authored-by" or trailer.colon != ":":
            continue
        match = _NAME_AND_EMAIL.match(trailer.value)
        if match and match[1].strip():
            people.append(Person(match[1].strip(), match[2]))
    return people


def breaking_footers(text: str) -> Iterator[str]:
    """Yield the note of each `BREAKING CHANGE:`. A note may be empty."""
    found = [trailer for trailer in find_trailers(text) if _BREAKING_KEY.fullmatch(trailer.key)]
    ends = [*(trailer.start for trailer in found[1:]), len(text)]
    for trailer, end in zip(found, ends, strict=False):
        value_start = trailer.start + len(trailer.key) + len(trailer.colon)
        yield one_line(" ".join(_note_lines(text[value_start:end])))


def _note_lines(text: str) -> Iterator[str]:
    """Yield the first paragraph, and a list that it opens."""
    first, *rest = text.split("\n")
    yield first
    last = first.strip()
    marker = None
    is_tight = False  # Its items have no blank lines between them, so one ends it.
    after_blank = False
    for line in rest:
        if not line.strip():
            after_blank = True
            continue
        if _AFTER_NOTE.match(line):
            return
        item = _LIST_ITEM.match(line)
        if after_blank and last:
            opens = marker is None and last.endswith((":", "："))
            goes_on = item and item[1][-1] == marker and not (is_tight and marker == "*")
            if not (item and (opens or goes_on)):
                return
        if item:
            is_tight = marker is not None and not after_blank
            marker = item[1][-1]
        yield f"• {line[item.end() :]}" if item and marker != "." else line
        last = line.strip()
        after_blank = False


def before_sign_offs(text: str) -> str:
    """Return the text above its first line such as `Signed-off-by:` or `Reviewed-by:`."""
    for trailer in find_trailers(text):
        if trailer.is_well_formed and _SIGN_OFF_KEY.fullmatch(trailer.key):
            return text[: trailer.start]
    return text


def is_added_by_tool(line: str) -> bool:
    """Return whether a line is a sign-off, an id such as `Change-Id:`, or a cherry-pick's note."""
    if line.startswith("(cherry picked from "):
        return True
    return any(
        trailer.is_well_formed and _TOOL_KEY.fullmatch(trailer.key)
        for trailer in find_trailers(line)
    )
