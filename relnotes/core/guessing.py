"""Guessing a missing type or component from a change's title and paths."""

import fnmatch
import re
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from functools import cache

from relnotes.core.labels import Described
from relnotes.model import Label
from relnotes.settings.schema import Guessing, GuessRule
from relnotes.settings.vocabulary import Kind, Vocabulary

_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


class Guesser:
    def __init__(self, config: Guessing, vocabulary: Vocabulary, tree: Container[str]) -> None:
        """`tree` has those of the rules' `tree` paths that the release has."""
        self._vocabulary = vocabulary
        self._is_ignored = path_matcher(config.ignore_paths)
        self._rules = [
            _Rule(rule, kind)
            for rule in config.rules
            if (kind := vocabulary.kind(rule.label))
            and (not rule.tree or any(path in tree for path in rule.tree))
        ]
        self._kinds_by_path = {rule.kind for rule in self._rules if rule.config.paths}

    def needs_paths(self, item: Described) -> bool:
        return bool(self._kinds_by_path - self._kinds(item))

    def guess(self, item: Described, paths: Sequence[str]) -> Described:
        """The item with a guess for each kind that it has no label of, where a rule fits."""
        known = self._kinds(item)
        telling = [path for path in paths if not self._is_ignored(path)] or paths
        # Both spellings, so that `nn_graph`, `AddOp` and `GroupNorm` can each match.
        words = f"{item.typed_title}\n{_CAMEL_HUMP.sub(' ', item.title).replace('_', ' ')}"
        guesses = []
        for rule in self._rules:
            if rule.kind not in known and rule.fits(item.title, words, telling):
                known.add(rule.kind)
                guesses.append(Label(self._vocabulary.spelling(rule.config.label), "guessed"))
        return replace(item, labels=(*item.labels, *guesses)) if guesses else item

    def _kinds(self, item: Described) -> set[Kind | None]:
        return {self._vocabulary.kind(label.name) for label in item.labels}


class _Rule:
    def __init__(self, config: GuessRule, kind: Kind) -> None:
        self.config = config
        self.kind = kind
        self._words = _word_pattern(config.words) if config.words else None
        self._matches_path = path_matcher(config.paths)

    def fits(self, title: str, words: str, paths: Sequence[str]) -> bool:
        """Whether all of the rule's conditions hold."""
        if self._words and not self._words.search(words):
            return False
        if self.config.title and not self.config.title.search(title):
            return False
        if not self.config.paths:
            return True
        hits = sum(map(self._matches_path, paths))
        return hits > 0 and hits / len(paths) >= self.config.share


def path_matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """A glob matches a file, or a folder that it is in. Its `*` also matches `/`."""
    forms: list[str] = []
    for glob in globs:
        plain = glob.replace("\\", "/").removeprefix("./").strip("/")
        for form in {plain, plain.replace("**/", "")}:
            forms += [fnmatch.translate(form), fnmatch.translate(f"{form}/*")]
    pattern = re.compile("|".join(forms) or "(?!)")
    return cache(lambda path: pattern.match(path) is not None)


def _word_pattern(words: Iterable[str]) -> re.Pattern[str]:
    """Latin words match whole; Chinese has no spaces, so its words match anywhere."""
    latin = [re.escape(word) for word in words if word.isascii()]
    forms = [re.escape(word) for word in words if not word.isascii()]
    if latin:
        forms.append(rf"(?<![a-z0-9])(?:{'|'.join(latin)})(?![a-z0-9])")
    return re.compile("|".join(forms), re.IGNORECASE)
