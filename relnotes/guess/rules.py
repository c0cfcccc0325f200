"""Guessing a missing type or component from a change's title and paths."""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from functools import cached_property
from itertools import chain, filterfalse
from typing import get_args

from relnotes.entries.describe import PendingEntry
from relnotes.globs import matcher_for_many, path_matcher
from relnotes.guess.classifier import Classifiers
from relnotes.guess.features import FeatureReader, by_rule
from relnotes.messages import Message, in_english, joined, listing
from relnotes.model import Label
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import Guessing, GuessRule, Kind

_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_NOT_A_WORD = re.compile(r"[^a-z0-9]+")


class Guesser:
    """Guesses labels with the config's rules and with any learnt weights."""

    def __init__(
        self, config: Guessing, label_set: LabelSet, tree: Container[str], learnt: Classifiers
    ) -> None:
        """`tree` has those of the rules' `tree` paths that the release has."""
        self._label_set = label_set
        self._precision = config.precision
        self._learnt = {
            kind: classifier
            for kind, classifier in learnt.items()
            if not classifier.is_idle(config.precision)
        }
        # These four are by the label's key.
        self._learnt_kinds: dict[str, Kind] = {}
        self._learnt_names: dict[str, str] = {}
        self._replaced: set[str] = set()
        self._before_learnt: set[str] = set()
        for kind, classifier in self._learnt.items():
            self._before_learnt.update(map(label_set.key, classifier.yields_to))
            for label in classifier.labels:
                # Since the training, the config may have moved a label to the other kind.
                if label_set.kind(label) not in (None, kind):
                    continue
                key = label_set.key(label)
                self._learnt_kinds[key] = kind
                self._learnt_names[key] = label
                if label not in classifier.unproven:
                    self._replaced.add(key)
        self._features = FeatureReader(
            label for classifier in self._learnt.values() for label in classifier.labels
        )
        self._is_ignored = path_matcher(config.ignore_paths)
        self._areas = config.areas
        self._fallbacks = _usable_rules(config.fallbacks, label_set, tree)
        rules = _usable_rules(config.rules, label_set, tree)
        self._kinds_by_path = {rule.kind for rule in rules if rule.config.paths} | set(self._learnt)
        self._rules_by_kind = {
            kind: [rule for rule in rules if rule.kind == kind] for kind in get_args(Kind)
        }
        self._rules_of = matcher_for_many({rule: rule.config.paths for rule in rules})

    def needs_paths(self, item: PendingEntry) -> bool:
        """Return whether the change lacks a kind of label that its paths could give."""
        return bool(self._kinds_by_path - self._kinds(item))

    def guesses(self, item: PendingEntry, paths: Sequence[str]) -> tuple[Label, ...]:
        """Return a guess for each kind that the change has no label of, where one fits."""
        known = self._kinds(item)
        title = item.original_title or item.title
        titles = (title, *self._after_area(title))
        rules = self._fitting_rules(item, titles, paths, known)
        # Weights were trained on what the rules make of the whole title.
        signs = rules
        if self._learnt and (item.marks or len(titles) > 1):
            signs = self._fitting_rules(item, [title_for_weights(item)], paths, known)
        firm = [kind for kind, rule in signs.items() if rule.key in self._before_learnt]
        missing = [kind for kind in self._learnt if kind not in known and kind not in firm]
        learnt = self._learnt_guesses(item, paths, missing, signs) if missing else {}
        guesses = list(learnt.values())
        for kind, rule in rules.items():
            if kind in learnt:
                continue
            # The weights lean on paths, which `lint` lacks.
            if kind in firm or not paths or rule.key not in self._replaced:
                guesses.append(rule.label)
        if not guesses and known <= {None}:
            return self._fallback(item, titles, paths)
        return tuple(guesses)

    def signs(self, item: PendingEntry, paths: Sequence[str]) -> tuple[Label, ...]:
        """Return the guesses of the rules that learnt weights read."""
        rules = self._fitting_rules(item, [title_for_weights(item)], paths, self._kinds(item))
        return tuple(rule.label for rule in rules.values())

    def _after_area(self, title: str) -> list[str]:
        areas = (pattern.match(title) for pattern in self._areas)
        return [title[area.end() :] for area in areas if area]

    def _fallback(
        self, item: PendingEntry, titles: Sequence[str], paths: Sequence[str]
    ) -> tuple[Label, ...]:
        if item.squashed_type and self._label_set.key(item.squashed_type) not in item.refused:
            source = in_english(Message("the types of the commits that its squash lists"))
            return (Label(self._label_set.spelling(item.squashed_type), "guessed", source),)
        words = _words(item.raw_title)
        for rule in self._fallbacks:
            if rule.key in item.refused or (paths and rule.key in self._replaced):
                continue
            if item.step and rule.config.paths:
                continue  # The files of one step would place its whole bullet.
            if rule.fits(titles, words, rule.count_hits(paths), len(paths)):
                return (rule.label,)
        return ()

    def _fitting_rules(
        self,
        item: PendingEntry,
        titles: Sequence[str],
        paths: Sequence[str],
        known: Container[Kind | None],
    ) -> "dict[Kind, _Rule]":
        """Return the first rule that fits, for each kind that is not `known`."""
        relevant = list(filterfalse(self._is_ignored, paths)) or paths
        hits = Counter(chain.from_iterable(map(self._rules_of, relevant)))
        words = _words(item.raw_title)
        fitting = {}
        for kind, rules in self._rules_by_kind.items():
            if kind in known:
                continue
            for rule in rules:
                if (rule.config.paths and rule not in hits) or rule.key in item.refused:
                    continue
                if rule.fits(titles, words, hits.get(rule, 0), len(relevant)):
                    fitting[kind] = rule
                    break
        return fitting

    def _learnt_guesses(
        self,
        item: PendingEntry,
        paths: Sequence[str],
        kinds: list[Kind],
        rules: "dict[Kind, _Rule]",
    ) -> dict[Kind, Label]:
        title = title_for_weights(item)
        own_features = self._features.read(title, paths, item.person.name)
        guesses = {}
        for kind in kinds:
            classifier = self._learnt[kind]
            rule = rules.get(kind)
            rules_label = self._learnt_names.get(rule.key, rule.label.name) if rule else None
            features = own_features | by_rule(rules_label)
            prediction = classifier.guess(features, self._precision)
            if prediction is None:
                continue
            name = self._label_set.spelling(classifier.labels[prediction.place])
            key = self._label_set.key(name)
            if self._learnt_kinds.get(key) == kind and key not in item.refused:
                evidence = classifier.evidence(features, prediction, title)
                guesses[kind] = Label(name, "guessed", evidence)
        return guesses

    def _kinds(self, item: PendingEntry) -> set[Kind | None]:
        keys = (self._label_set.key(label.name) for label in item.labels)
        return {self._learnt_kinds.get(key) or self._label_set.kind(key) for key in keys}


def title_for_weights(item: PendingEntry) -> str:
    """Return the title as every stored format of weights has read it: with its marks."""
    return item.marks + (item.original_title or item.title)


class _Rule:
    def __init__(self, config: GuessRule, kind: Kind, label_set: LabelSet) -> None:
        self.config = config
        self.kind = kind
        self.key = label_set.key(config.label)
        self.label = Label(label_set.spelling(config.label), "guessed", _describe_rule(config))
        self._words = [_phrase(word) for word in config.words]
        self._verbs = tuple(map(_opening, " ".join(config.verbs).lower().split()))

    @cached_property
    def _is_own_path(self) -> Callable[[str], object]:
        return path_matcher(self.config.paths)

    def count_hits(self, paths: Sequence[str]) -> int:
        """Return how many of the files match its paths."""
        return len(list(filter(self._is_own_path, paths))) if self.config.paths else 0

    def fits(self, titles: Sequence[str], words: str, hits: int, files: int) -> bool:
        """Whether all of the rule's conditions hold. `hits` of the files match its paths."""
        if self.config.paths and not (hits and hits / files >= self.config.share):
            return False
        if self._words and not any(map(words.__contains__, self._words)):
            return False
        if self._verbs and not any(f"{title.lower()} ".startswith(self._verbs) for title in titles):
            return False
        return not self.config.title or any(map(self.config.title.search, titles))


def _usable_rules(
    configs: Sequence[GuessRule], label_set: LabelSet, tree: Container[str]
) -> list[_Rule]:
    rules = []
    for rule in configs:
        kind = label_set.kind(rule.label)
        suits_tree = not rule.tree or any(path in tree for path in rule.tree)
        if kind and suits_tree:
            rules.append(_Rule(rule, kind, label_set))
    return rules


def _describe_rule(rule: GuessRule) -> str:
    """Return the `source` of the labels that the rule guesses."""
    conditions = []
    if rule.words:
        conditions.append(Message("the title has one of: {words}", words=listing(rule.words, 8)))
    if rule.verbs:
        verbs = " ".join(rule.verbs)
        conditions.append(Message("the title opens with one of: {words}", words=verbs))
    if rule.title:
        conditions.append(Message("the title matches {pattern}", pattern=rule.title.pattern))
    paths = listing(rule.paths, 8)
    if rule.paths and rule.share:
        conditions.append(
            Message(
                "at least {share:.0%} of its files are in {paths}", share=rule.share, paths=paths
            )
        )
    elif rule.paths:
        conditions.append(Message("a file is in {paths}", paths=paths))
    return in_english(joined(conditions, "; "))


def _words(title: str) -> str:
    """The title in the forms that a phrase is looked for in: `AddOp` holds `addop` and `op`."""
    has_humps = title[1:] != title[1:].lower()
    split = _spaced(_CAMEL_HUMP.sub(" ", title)) if has_humps else ""
    return f"{title.lower()}\n{_spaced(title)}\n{split}"


def _phrase(word: str) -> str:
    """Latin words match whole. Chinese has no spaces, so its words match anywhere."""
    is_latin = word.isascii() and word[0].isalnum() and word[-1].isalnum()
    return _spaced(word) if is_latin else word.lower()


def _opening(verb: str) -> str:
    return f"{verb} " if verb.isascii() else verb


def _spaced(text: str) -> str:
    return f" {_NOT_A_WORD.sub(' ', text.lower())} "
