"""Taking a title apart: its leading brackets, its prefix, and the words that are left."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from relnotes.text import normalize, one_line, split_list

# `[x](y)` is a link, not a label, unless `x` is a known prefix or a colon follows.
_BRACKET = re.compile(r"\s*(?:[\[［]([^\[\]［］]{1,60})[\]］](?!\([^\s()]+\))|【([^【】]{1,60})】)")
_AFTER_BRACKETS = re.compile(r"\s*(?:[:：](?!:)|[-–—](?=\s))?\s*")


@dataclass(frozen=True)
class TitleForm:
    """One way to put a change's type before its title."""

    pattern: re.Pattern[str]
    """Matches the prefix, with the groups `type`, `scope` and `bang`."""
    takes_any_type: bool = False
    """With a colon in it, the prefix counts even if the config does not know its type."""


# The first form that matches decides. Brackets before and after it are read for every form.
TITLE_FORMS = (
    # fix(vm)!: text
    TitleForm(
        re.compile(
            r"(?P<type>[^\W\d_][\w-]{0,24}+) ?(?:[(（](?P<scope>[^()（）]{0,60})[)）])?"
            r" ?(?P<bang>[!！])? ?[:：](?![:/])\s*"
        )
    ),
    # [fix](vm)! text
    TitleForm(
        re.compile(r"\[(?P<type>\w{1,24})\]\((?P<scope>[\w,-]{1,60})\)(?P<bang>!)?:?\s*"),
        takes_any_type=True,
    ),
)


@dataclass(frozen=True)
class Title:
    text: str
    tags: tuple[str, ...] = ()
    breaking: bool = False


def parse_title(title: str, is_prefix: Callable[[str], bool]) -> Title:
    """Take a title apart: `[op] fix(vm)!: x` is a breaking `x`, tagged `op`, `fix` and `vm`."""
    tags, rest = split_brackets(one_line(title))
    prefix = _match_prefix(rest, is_prefix)
    if prefix is None or prefix.end() == len(rest):
        return Title(rest, tuple(tags))
    later_tags, text = split_brackets(rest[prefix.end() :])
    tags += [prefix["type"], *split_list(prefix["scope"] or ""), *later_tags]
    return Title(text, tuple(tags), breaking=bool(prefix["bang"]))


def _match_prefix(title: str, is_prefix: Callable[[str], bool]) -> re.Match[str] | None:
    for form in TITLE_FORMS:
        prefix = form.pattern.match(title)
        if prefix is None:
            continue
        if is_prefix(prefix["type"]) or (form.takes_any_type and ":" in prefix[0]):
            return prefix
        break
    return None


def split_brackets(title: str) -> tuple[list[str], str]:
    """Return the words in the leading brackets, and the rest. Brackets alone stay a title."""
    tags = []
    position = 0
    while bracket := _BRACKET.match(title, position):
        tag = (bracket[1] or bracket[2]).strip()
        if not tag:
            break
        tags.append(tag)
        position = bracket.end()
    if tags and (separator := _AFTER_BRACKETS.match(title, position)):
        position = separator.end()
    if position == len(title):
        return [], title
    return tags, title[position:]


def title_key(title: str) -> str:
    """Return a key that is equal for titles that differ only in brackets, case and spacing."""
    return normalize(split_brackets(title)[1])
