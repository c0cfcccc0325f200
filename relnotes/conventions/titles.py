"""Taking a title apart: its leading brackets, its prefix, and the words that are left."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from relnotes.regex import Regex
from relnotes.text import normalize, one_line, split_list

# `[x](y)` is a link, not a label, unless `x` is a known prefix or a colon follows.
_BRACKET = re.compile(r"\s*(?:[\[［]([^\[\]［］]{1,60})[\]］](?!\([^\s()]+\))|【([^【】]{1,60})】)")
_AFTER_BRACKETS = re.compile(r"\s*(?:[:：](?!:)|[-–—](?=\s))?\s*")
_TYPE_SEPARATOR = re.compile(r" ?[,/+&] ?")
_EMOJI_SELECTOR = "\ufe0f"  # Keyboards differ in whether they add it.
_MOST_LEADS = 4


class Labels(Protocol):
    """What reading a title needs to know of a config's labels."""

    def knows(self, name: str) -> bool: ...
    @property
    def key(self) -> Callable[[str], str]: ...
    def is_prefix(self, word: str) -> bool: ...
    def is_breaking(self, name: str) -> bool: ...


@dataclass(frozen=True)
class Title:
    text: str
    tags: tuple[str, ...] = ()
    """Its brackets, its type and its scopes, in their order."""
    breaking: bool = False
    type: str | None = None
    """What its prefix or its emoji says."""
    scopes: tuple[str, ...] = ()
    marks: str = ""
    """What was cut off before `text`, if that was more than one of `labels.prefixes`."""


class TitleTables(Protocol):
    """The keys of the same names under `titles` in the config."""

    @property
    def forms(self) -> Sequence[Regex]: ...
    @property
    def leads(self) -> Sequence[Regex]: ...
    @property
    def types(self) -> Mapping[str, Sequence[str]]: ...
    @property
    def ranks(self) -> Sequence[str]: ...
    @property
    def folder_types(self) -> Sequence[str]: ...


class TitleReader:
    """Reads titles by a config's tables."""

    def __init__(self, tables: TitleTables, labels: Labels) -> None:
        self._tables = tables
        self._labels = labels
        self._ranks = list(map(labels.key, tables.ranks))
        self._type_keys = set(map(labels.key, tables.types))
        self._folder_types = set(map(labels.key, tables.folder_types))
        self._types: dict[str, str] = {}
        for label, rows in tables.types.items():
            for mark in " ".join(rows).replace(_EMOJI_SELECTOR, "").split():
                self._types.setdefault(mark if mark.isupper() else mark.lower(), label)

    def read(self, title: str) -> Title:
        """Take a title apart: `[op] fix(vm)!: x` is a breaking `x`, tagged `op`, `fix` and `vm`."""
        brackets, rest = split_brackets(one_line(title))
        found = self._after_prefix(rest) or self._after_leads(rest) or Title(rest)
        if not brackets:
            return found
        tags = [self._type_of(tag) or tag for tag in brackets]
        return replace(found, tags=(*tags, *found.tags))

    def weightiest(self, types: Iterable[str]) -> str | None:
        """Return the type that speaks for a change which states several."""
        return min(types, key=self.rank, default=None)

    def rank(self, name: str) -> int:
        """Return a type's place in `titles.ranks`. The types that it lacks come last."""
        key = self._labels.key(name)
        return self._ranks.index(key) if key in self._ranks else len(self._ranks)

    def _type_of(self, mark: str) -> str | None:
        if self._labels.is_prefix(mark):
            return mark
        mark = mark.replace(_EMOJI_SELECTOR, "")
        label = self._types.get(mark) or self._types.get(mark.lower())
        if label and self._labels.knows(mark):
            return mark  # A config may have a section for the word itself.
        return label

    def _after_prefix(self, title: str) -> Title | None:
        for form in self._tables.forms:
            prefix = form.match(title)
            if prefix and prefix.end() < len(title):
                found = self._read_prefix(prefix)
                if found:
                    return found
        return None

    def _read_prefix(self, prefix: re.Match[str]) -> Title | None:
        groups = prefix.groupdict()
        words = _TYPE_SEPARATOR.split(groups["type"] or "")
        types = [name for name in map(self._type_of, words) if name]
        if not types and groups.get("sure"):
            types = words
        if not types:
            return None
        if len(types) < len(words):
            return self._read_area(words[0], prefix.string)
        chosen = self.weightiest(types) or types[0]
        # A change has one type, but `unix,win:` names two places.
        places = [n for n in types if n != chosen and self._labels.key(n) not in self._type_keys]
        scopes = tuple(split_list(groups.get("scope") or ""))
        later_tags, text = split_brackets(prefix.string[prefix.end() :])
        is_plain = self._labels.is_prefix(groups["type"]) or groups.get("sure")
        return Title(
            text,
            tags=(chosen, *places, *scopes, *later_tags),
            breaking=bool(groups.get("bang")) or any(map(self._labels.is_breaking, types)),
            type=chosen,
            scopes=scopes,
            marks="" if is_plain else prefix.string.removesuffix(text),
        )

    def _read_area(self, first_word: str, title: str) -> Title | None:
        """In `tests/e2e: x` the first word is the type. The title stays whole, for the rest."""
        name = self._type_of(first_word)
        # A folder may be called `feature` or `security`; it then tells no type.
        if name is None or self._labels.key(name) not in self._folder_types:
            return None
        return Title(title, tags=(name,), type=name)

    def _after_leads(self, title: str) -> Title | None:
        """Read what follows emoji and tickets. With no type there, an emoji may give it."""
        rest = title
        types = []
        by_emoji = None
        for _ in range(_MOST_LEADS):
            lead = self._match_lead(rest)
            if lead is None:
                break
            rest = rest[lead.end() :]
            name = self._type_of(lead.groupdict().get("mark") or "")
            if name:
                types.append(name)
                by_emoji = self._read_emoji(types, lead, rest)
            brackets, text = split_brackets(rest)
            found = self._after_prefix(text)
            if found:
                return replace(
                    found,
                    tags=(*brackets, *found.tags),
                    breaking=found.breaking or any(map(self._labels.is_breaking, types)),
                    marks=title.removesuffix(found.text),
                )
        if by_emoji is None:
            return None
        return replace(by_emoji, marks=title.removesuffix(by_emoji.text))

    def _match_lead(self, title: str) -> re.Match[str] | None:
        for pattern in self._tables.leads:
            lead = pattern.match(title)
            if lead and lead.end() < len(title):
                return lead
        return None

    def _read_emoji(self, types: Sequence[str], lead: re.Match[str], rest: str) -> Title:
        chosen = self.weightiest(types) or types[0]
        scopes = tuple(split_list(lead.groupdict().get("scope") or ""))
        brackets, text = split_brackets(rest)
        breaking = any(map(self._labels.is_breaking, types))
        return Title(text, (chosen, *scopes, *brackets), breaking, chosen, scopes)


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
