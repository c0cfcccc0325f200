"""Bullets whose words are the changes' own titles."""

import re
from collections.abc import Mapping, Sequence

from relnotes.model import ANY_LANGUAGE, Entry
from relnotes.rendering.markdown import escape, split_code

_NUMBER = re.compile(r"(?<!\\)[#!](?=\d)")
_COMMIT = re.compile(r"(?<![\w./#@`-])[0-9a-f]{7,40}(?![\w/`-]|\.\w)", re.ASCII)


def title_as_markdown(title: str) -> str:
    """Return a title as text that renders as it was typed, and cites nothing."""
    pieces = []
    for part, is_code in split_code(escape(title)):
        if not is_code:
            part = _NUMBER.sub(r"\\\g<0>", part).replace("＃", "\\#")
            part = _COMMIT.sub(_as_code, part)
        pieces.append(part)
    return "".join(pieces)


def bullet(words: str, entries: Sequence[Entry]) -> str:
    """Return the line of a bullet. `words` is Markdown."""
    return " ".join(filter(None, ["-", words, *(entry.reference for entry in entries)]))


def title_in(entry: Entry, language: str) -> str:
    """Return the change's title, or its release note in that language."""
    return entry.titles.get(language) or entry.titles.get(language.partition("_")[0]) or entry.title


def heading_in(title: Mapping[str, str], language: str) -> str:
    """Return a title of the config in that language, as Markdown."""
    codes = (language, language.partition("_")[0], ANY_LANGUAGE, "en", *title)
    return escape(next((title[code] for code in codes if code in title), ""))


def list_by_title(entries: Sequence[Entry], heading: Mapping[str, str], language: str) -> str:
    """Return one topic with a bullet for each change."""
    lines = [bullet(title_as_markdown(title_in(entry, language)), [entry]) for entry in entries]
    return "\n".join([f"# {heading_in(heading, language)}", "", *lines, ""])


def _as_code(word: re.Match[str]) -> str:
    return word[0] if word[0].isalpha() else f"`{word[0]}`"
