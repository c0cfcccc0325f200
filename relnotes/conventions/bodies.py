"""Reading a PR's body: the text under its headings, and its release note."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from relnotes.model import ANY_LANGUAGE
from relnotes.text import normalize, one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_REMARK = re.compile(r"[(（]([^()（）]*)[)）]")
_LANGUAGE_NAMES = {"zh": "zh", "zhcn": "zh", "中文": "zh", "chinese": "zh"}
_LANGUAGE_NAMES |= {"en": "en", "enus": "en", "英文": "en", "english": "en"}
_LANGUAGE_LINE = re.compile(
    r"^[ \t*-]{0,6}(zh(?:[-_]cn)?|en|中文|英文|chinese|english)[:：]", re.I | re.M
)
_ITEM = re.compile(r"^[ \t]*(?:[-*+]|\d+\.)[ \t]+(?:\[([ xX])\][ \t]+)?", re.MULTILINE)
_TRAILER = re.compile(r"^[\w-]+-by: .*|^-{3,}$", re.MULTILINE | re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n(?!\s{0,20}(?:zh|en|中文|英文)[:：])")
_OPENER = re.compile(r"\n {0,3}(?:#|```|~~~).{0,100}")
_LONGEST_BODY = 70_000  # GitHub allows 65,536 characters.


class Part(NamedTuple):
    """A heading with its text, or a code fence with its info string."""

    name: str
    text: str
    is_fence: bool = False
    is_filled: bool = True
    """Anything is under it, if only in a fence or below a lower heading."""

    @property
    def key(self) -> str:
        """`PR types(PR类型):` and `pr types` give the same."""
        return normalize(_REMARK.sub("", self.name).strip("*:：?？ "))


def without_comments(body: str) -> str:
    """A PR template's hints are in HTML comments."""
    first, *rest = body.split("<!--")
    return first + "".join(part.partition("-->")[2] for part in rest)


def find_parts(body: str, names: Sequence[str]) -> list[Part]:
    """The body's parts whose names start with one of these."""
    if not names or not ("#" in body or "```" in body or "~~~" in body):
        return []
    keys, openers = tuple(map(normalize, names)), _OPENER.findall(f"\n{body[:_LONGEST_BODY]}")
    if not any(key in normalize(opener) for opener in openers for key in keys):
        return []  # Most bodies, which then cost no parsing.
    return [part for part in _parts(body[:_LONGEST_BODY]) if part.key.startswith(keys)]


def listed_values(body: str, headings: Sequence[str]) -> list[tuple[str, str]]:
    """Each heading with each value under it: a list, ticked boxes, or words between commas."""
    values = []
    for part in find_parts(body, headings):
        if part.key in map(normalize, headings) and not part.is_fence:
            # Prose may follow the values without a heading of its own.
            for line in re.split(r"\n[ \t]*\n", part.text.strip())[0].split("\n"):
                if not (item := _ITEM.match(line)) or item[1] != " ":
                    words = re.split(r"[,，、|;；]", line[item.end() if item else 0 :])
                    values += [(part.key, one_line(word).strip("[]【】`*. ")) for word in words]
    return [(heading, value) for heading, value in values if value]


def release_notes(body: str, names: Sequence[str]) -> dict[str, str]:
    """The body's release note, by language. One with no language is under ANY_LANGUAGE."""
    notes = {}
    for part in find_parts(body, names):
        keys = set(map(normalize, names))
        suffixes = [part.key.removeprefix(key) for key in keys if part.key.startswith(key)]
        told = [*suffixes, *map(normalize, _REMARK.findall(part.name))]
        language = next((_LANGUAGE_NAMES[word] for word in told if word in _LANGUAGE_NAMES), None)
        if language is None and part.key not in keys:
            continue
        first, *rest = _LANGUAGE_LINE.split(part.text if part.is_fence else _answer(part.text))
        languages = [
            language or ANY_LANGUAGE,
            *(_LANGUAGE_NAMES[normalize(word)] for word in rest[::2]),
        ]
        for code, text in zip(languages, [first, *rest[1::2]], strict=True):
            if note := one_line(_ITEM.sub("", text)):
                notes[code] = note
    return notes


def _answer(text: str) -> str:
    """The first paragraph under a heading, unless it is a form's boxes or a bot's quotation."""
    first = _PARAGRAPH_END.split(_TRAILER.split(text)[0].strip(), maxsplit=1)[0]
    item = _ITEM.match(first)
    return "" if first.startswith("<") or (item and item[1]) else first


def _parts(body: str) -> Iterator[Part]:
    text = without_comments(body).replace("\r", "")
    lines, tokens = text.split("\n"), _parser().parse(text)
    # A fence ends a heading's text too, so that a note in one is not read twice.
    marks = [
        (n, t, t.map)
        for n, t in enumerate(tokens)
        if t.map and t.level == 0 and t.type in ("heading_open", "fence")
    ]
    for place, (index, token, (_, stop)) in enumerate(marks):
        if token.type == "fence":
            yield Part(token.info, token.content, is_fence=True)
            continue
        following = marks[place + 1] if place + 1 < len(marks) else None
        own = "\n".join(lines[stop : following[2][0] if following else None])
        if not own.strip() and following and following[1].type == "fence" and not following[1].info:
            own = following[1].content
        is_inside = following and (following[1].type == "fence" or following[1].tag > token.tag)
        yield Part(tokens[index + 1].content, own, is_filled=bool(own.strip() or is_inside))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Slow to import, and most runs need none.

    # Without underlined headings: a squash's `---------` would make one of the line above it.
    return MarkdownIt("commonmark").disable(["inline", "lheading"])
