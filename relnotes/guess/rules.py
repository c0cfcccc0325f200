"""Guessing a missing type or component from a change's title and paths."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import chain, filterfalse
from typing import get_args

from relnotes.entries.describe import PendingEntry
from relnotes.globs import matcher_for_many, path_matcher
from relnotes.guess.classifier import Classifiers
from relnotes.guess.features import FeatureReader, by_rule
from relnotes.messages import listing
from relnotes.model import Label
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import Guessing, GuessRule, Kind

_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_NOT_A_WORD = re.compile(r"[^a-z0-9]+")


class Guesser:
    def __init__(
        self, config: Guessing, label_set: LabelSet, tree: Container[str], learnt: Classifiers
    ) -> None:
        """`tree` has those of the rules' `tree` paths that the release has."""
        self._vocabulary = label_set
        self._precision = config.precision
        self._learnt = learnt = {k: c for k, c in learnt.items() if not c.is_idle(config.precision)}
        # Since the training, the config may have renamed a label or moved it to the other kind.
        usable = [
            (label_set.key(label), label, kind)
            for kind, classifier in learnt.items()
            for label in classifier.labels
            if label_set.kind(label) in (None, kind)
        ]
        self._learnt_kinds = {key: kind for key, _, kind in usable}
        self._learnt_names = {key: label for key, label, _ in usable}
        self._replaced = {key for key, label, kind in usable if label not in learnt[kind].unproven}
        self._features = FeatureReader(x for c in learnt.values() for x in c.labels)
        self._before_learnt = {label_set.key(x) for c in learnt.values() for x in c.yields_to}
        self._is_ignored = path_matcher(config.ignore_paths)
        rules = [
            _Rule(rule, kind, label_set)
            for rule in config.rules
            if (kind := label_set.kind(rule.label))
            and (not rule.tree or any(path in tree for path in rule.tree))
        ]
        self._kinds_by_path = {rule.kind for rule in rules if rule.config.paths} | set(learnt)
        self._rules_by_kind = {
            kind: [rule for rule in rules if rule.kind == kind] for kind in get_args(Kind)
        }
        self._rules_of = matcher_for_many({rule: rule.config.paths for rule in rules})

    def needs_paths(self, item: PendingEntry) -> bool:
        return bool(self._kinds_by_path - self._kinds(item))

    def guesses(self, item: PendingEntry, paths: Sequence[str]) -> tuple[Label, ...]:
        """A guess for each kind that it has no label of, where a rule fits."""
        known = self._kinds(item)
        telling = list(filterfalse(self._is_ignored, paths)) or paths
        words = _words(item.typed_title)
        hits = Counter(chain.from_iterable(map(self._rules_of, telling)))
        title, files = item.original_title or item.title, len(telling)
        by_rules: dict[Kind, _Rule] = {}
        for kind, of_kind in self._rules_by_kind.items():
            for rule in () if kind in known else of_kind:
                may_fit = (not rule.config.paths or rule in hits) and rule.key not in item.refused
                if may_fit and rule.fits(title, words, hits.get(rule, 0), files):
                    by_rules[kind] = rule
                    break
        firm = [kind for kind, rule in by_rules.items() if rule.key in self._before_learnt]
        missing = [kind for kind in self._learnt if kind not in known and kind not in firm]
        learnt = self._learnt_guesses(item, paths, missing, by_rules) if missing else {}
        left_to_rules = (
            rule.label
            for kind, rule in by_rules.items()
            # The weights lean on paths, which `lint` lacks.
            if kind not in learnt and (kind in firm or not paths or rule.key not in self._replaced)
        )
        return (*learnt.values(), *left_to_rules)

    def _learnt_guesses(
        self,
        item: PendingEntry,
        paths: Sequence[str],
        kinds: list[Kind],
        rules: "dict[Kind, _Rule]",
    ) -> dict[Kind, Label]:
        title = item.original_title or item.title
        read = self._features.read(title, paths, item.person.name)
        guesses = {}
        for kind in kinds:
            classifier = self._learnt[kind]
            rule = rules.get(kind)
            ruled = self._learnt_names.get(rule.key, rule.label.name) if rule else None
            found = read | by_rule(ruled)
            if verdict := classifier.guess(found, self._precision):
                name = self._vocabulary.spelling(classifier.labels[verdict.place])
                key = self._vocabulary.key(name)
                if self._learnt_kinds.get(key) == kind and key not in item.refused:
                    evidence = classifier.evidence(found, verdict, title)
                    guesses[kind] = Label(name, "guessed", evidence)
        return guesses

    def _kinds(self, item: PendingEntry) -> set[Kind | None]:
        keys = (self._vocabulary.key(label.name) for label in item.labels)
        return {self._learnt_kinds.get(key) or self._vocabulary.kind(key) for key in keys}


class _Rule:
    def __init__(self, config: GuessRule, kind: Kind, label_set: LabelSet) -> None:
        self.config = config
        self.kind = kind
        self.key = label_set.key(config.label)
        share = f"at least {config.share:.0%} of its files are" if config.share else "a file is"
        conditions = (
            config.words and f"the title has one of: {listing(config.words, 8)}",
            config.title and f"the title matches {config.title.pattern}",
            config.paths and f"{share} in {listing(config.paths, 8)}",
        )
        description = "; ".join(str(text) for text in conditions if text)
        self.label = Label(label_set.spelling(config.label), "guessed", description)
        self._words = [_phrase(word) for word in config.words]

    def fits(self, title: str, words: str, hits: int, files: int) -> bool:
        """Whether all of the rule's conditions hold. `hits` of the files match its paths."""
        if self.config.paths and not (hits and hits / files >= self.config.share):
            return False
        if self._words and not any(map(words.__contains__, self._words)):
            return False
        return not self.config.title or self.config.title.search(title) is not None


def _words(title: str) -> str:
    """The title in the forms that a phrase is looked for in: `AddOp` holds `addop` and `op`."""
    has_humps = title[1:] != title[1:].lower()
    split = _spaced(_CAMEL_HUMP.sub(" ", title)) if has_humps else ""
    return f"{title.lower()}\n{_spaced(title)}\n{split}"


def _phrase(word: str) -> str:
    """Latin words match whole. Chinese has no spaces, so its words match anywhere."""
    is_latin = word.isascii() and word[0].isalnum() and word[-1].isalnum()
    return _spaced(word) if is_latin else word.lower()


def _spaced(text: str) -> str:
    return f" {_NOT_A_WORD.sub(' ', text.lower())} "
