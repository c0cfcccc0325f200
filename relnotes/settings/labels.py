"""The labels that a config knows: their spellings and their kinds."""

import fnmatch
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from relnotes.settings.schema import CATCH_ALL, Kind, SectionRule, Settings
from relnotes.text import normalize


class LabelSet:
    """Answers what a label is called and what it means under one config."""

    def __init__(self, settings: Settings) -> None:
        rules = settings.labels
        self.are_on_prs = rules.on_prs
        self.title_rules = settings.titles
        components = [*rules.components, *section_labels(settings.sections)]
        self._spellings = {normalize(name): name for name in (*components, *rules.types)}
        self._spellings |= {normalize(name): name for name in rules.breaking}
        self._names = list(self._spellings.values())
        for aliases in rules.aliases.values():
            self._names += aliases
        self._add_aliases(settings)
        # Every change asks about the same few labels.
        self.key = cache(self._key)
        self._breaking = {self.key(name) for name in rules.breaking}
        self._kinds: dict[str, Kind] = {self.key(name): "component" for name in components}
        self._kinds |= {self.key(name): "type" for name in rules.types}
        for key in self._breaking:
            self._kinds.pop(key, None)
        self._prefixes = {normalize(prefix) for prefix in rules.prefixes}
        self._not_labels = (*rules.not_labels, *settings.titles.series)
        self.is_hidden = self._matcher(rules.hidden)
        self.is_excluded = self._matcher(settings.exclude.labels)

    def _add_aliases(self, settings: Settings) -> None:
        # A config's aliases stand before its preset's: each name goes to its first claimant.
        claimed: dict[str, str] = {}
        for name, others in settings.labels.aliases.items():
            target = claimed.setdefault(normalize(name), name)
            for other in others:
                claimed.setdefault(normalize(other), target)
        self._spellings |= claimed

    @property
    def guessable(self) -> list[str]:
        """The types and the components."""
        return [self._spellings[key] for key in self._kinds]

    @property
    def names(self) -> list[str]:
        """Every name and alias, as the config spells it."""
        return self._names

    def spelling(self, name: str) -> str:
        """Return the config's name for a label, else the label as it is."""
        return self._spellings.get(normalize(name), name)

    def _key(self, name: str) -> str:
        """Equal for all spellings of one label."""
        return normalize(self.spelling(name))

    def knows(self, name: str) -> bool:
        """Return whether the config has this name or alias."""
        return normalize(name) in self._spellings

    def kind(self, name: str) -> Kind | None:
        """Return whether the label is a type or a component, if it is either."""
        return self._kinds.get(self.key(name))

    def is_breaking(self, name: str) -> bool:
        """Return whether the label marks a breaking change."""
        return self.key(name) in self._breaking

    def is_label(self, tag: str) -> bool:
        """False for a tag that names a branch, a campaign, a status or a step."""
        plain = unicodedata.normalize("NFKC", tag)
        return self.knows(tag) or not any(rule.fullmatch(plain) for rule in self._not_labels)

    def is_prefix(self, word: str) -> bool:
        """Return whether `word:` at a title's start is a label."""
        return normalize(word) in self._prefixes

    def _matcher(self, patterns: Iterable[str]) -> Callable[[str], bool]:
        keys = {self.key(pattern) for pattern in patterns}
        globs = [fnmatch.translate(pattern) for pattern in patterns if "*" in pattern]
        wildcard = re.compile("|".join(globs) or "(?!)", re.IGNORECASE)
        return cache(lambda name: self.key(name) in keys or bool(wildcard.match(name)))


def section_labels(sections: Iterable[SectionRule]) -> Iterator[str]:
    """Yield the labels that select these sections, or those inside them."""
    for section in sections:
        named = (*section.labels, *(label for rule in section.when for label in rule.labels))
        yield from (label for label in named if label != CATCH_ALL)
        yield from section_labels(section.sections)
