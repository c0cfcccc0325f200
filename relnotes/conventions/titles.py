"""Taking a title apart: its leading brackets, its prefix, and the words that are left."""

import re
from collections.abc import Callable
from typing import NamedTuple

from relnotes.text import normalize, one_line, split_list

# `[x](y)` is a link, not a label, unless `x` is a known prefix or a colon follows.
_BRACKET = re.compile(r"\s*(?:[\[［]([^\[\]［］]{1,60})[\]］](?!\([^\s()]+\))|【([^【】]{1,60})】)")
_AFTER_BRACKETS = re.compile(r"\s*(?:[:：](?!:)|[-–—](?=\s))?\s*")
_PREFIX = re.compile(
    r"(?P<type>[^\W\d_][\w-]{0,24}) ?(?:[(（](?P<scope>[^()（）]{0,60})[)）])? ?(?P<bang>[!！])?"
    r" ?[:：](?![:/])\s*"
)
_BRACKETED_PREFIX = re.compile(
    r"\[(?P<type>\w{1,24})\]\((?P<scope>[\w,-]{1,60})\)(?P<bang>!)?:?\s*"
)


class Title(NamedTuple):
    text: str
    tags: tuple[str, ...] = ()
    breaking: bool = False


def parse_title(title: str, is_prefix: Callable[[str], bool]) -> Title:
    """`[op] fix(vm)!: x` gives `x`, the tags `op`, `fix` and `vm`, and breaking."""
    whole = one_line(title)
    tags, rest = split_brackets(whole)
    breaking = False
    has_colon = ":" in rest or "：" in rest
    prefix = (_PREFIX.match(rest) if has_colon else None) or _BRACKETED_PREFIX.match(rest)
    is_label = prefix and (is_prefix(prefix["type"]) or (rest[0] == "[" and ":" in prefix[0]))
    if prefix and is_label and prefix.end() < len(rest):
        more, rest = split_brackets(rest[prefix.end() :])
        tags += [prefix["type"], *split_list(prefix["scope"] or ""), *more]
        breaking = bool(prefix["bang"])
    return Title(rest, tuple(tags), breaking)


def split_brackets(title: str) -> tuple[list[str], str]:
    """The leading run of brackets, and the rest. A title of brackets alone stays whole."""
    tags, position = [], 0
    while (bracket := _BRACKET.match(title, position)) and (
        tag := bracket[1] or bracket[2]
    ).strip():
        tags.append(tag.strip())
        position = bracket.end()
    if tags and (separator := _AFTER_BRACKETS.match(title, position)):
        position = separator.end()
    return (tags, title[position:]) if position < len(title) else ([], title)


def title_key(title: str) -> str:
    """Equal for two titles that differ only in their brackets, case and spacing."""
    return normalize(split_brackets(title)[1])
