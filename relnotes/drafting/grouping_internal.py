"""Telling internal work from what a user could notice. When in doubt, a change is not internal."""

from collections.abc import Iterable

from relnotes.drafting.facts import ChangeFacts
from relnotes.drafting.title_words import split_area
from relnotes.globs import path_matcher
from relnotes.regex import Regex
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import DraftRules, InternalRule


class InternalWork:
    """Applies the config's `draft` rules."""

    def __init__(self, rules: DraftRules, labels: LabelSet) -> None:
        self._rules = rules
        self._labels = labels
        self._noticed = self._keys(rules.open_labels)
        self._is_ignored = path_matcher(rules.ignore_paths)
        internal_paths = [path for rule in rules.internal for path in rule.paths]
        self._is_internal = path_matcher(internal_paths)
        self._is_outside_product = path_matcher([*internal_paths, *rules.side_paths])
        self._by_path = [(rule, path_matcher(rule.paths)) for rule in rules.internal]
        self._by_label = [(rule, self._keys(rule.labels)) for rule in rules.internal]

    def rule_for(self, change: ChangeFacts) -> InternalRule | None:
        """Return the rule by which the change is internal, if there is one."""
        entry = change.entry
        paths = self._paths(change)
        if paths and all(map(self._is_internal, paths)):
            return next(rule for rule, fits in self._by_path if any(map(fits, paths)))

        title = entry.original_title or entry.title
        readings = (title, split_area(title)[1])
        stated = self._keys(label.name for label in entry.labels if label.origin != "guessed")
        is_in_product = self.is_in_product(change)
        if is_in_product and stated & self._noticed:
            return None
        for rule in self._rules.internal:
            if rule.whole_title and any(map(rule.whole_title.fullmatch, readings)):
                return rule
        if is_in_product and any(pattern.search(title) for pattern in self._rules.open_titles):
            return None
        labels = self._keys(label.name for label in entry.labels)
        if is_in_product and labels & self._noticed:  # The guesses disagree, so none counts.
            labels = stated
        for rule, keys in self._by_label:
            if keys & labels and not _holds(readings, rule.unless):
                return rule
            if _holds(readings, rule.title):
                return rule
        return None

    def is_in_product(self, change: ChangeFacts) -> bool:
        """Return whether the change goes beyond tests, docs, scripts and the like."""
        paths = self._paths(change)
        return not paths or not all(map(self._is_outside_product, paths))

    def _paths(self, change: ChangeFacts) -> list[str]:
        return [path for path in change.paths if not self._is_ignored(path)]

    def _keys(self, names: Iterable[str]) -> set[str]:
        return {self._labels.key(name) for name in names}


def _holds(readings: Iterable[str], pattern: Regex | None) -> bool:
    return pattern is not None and any(map(pattern.search, readings))
