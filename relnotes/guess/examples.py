"""The changes of a history that have real labels, as examples for each kind."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

from relnotes.changes.access import Diffs
from relnotes.entries.describe import PendingEntry
from relnotes.guess.features import FeatureReader, by_rule
from relnotes.guess.rules import Guesser, title_for_weights
from relnotes.model import Label
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import Guessing, Kind

FEWEST_OF_A_LABEL = 5

_RECENT_CHANGES = 500
_STEP = re.compile(r"\d+/\w+")  # `[2/N]`, where the preset does not fold series


class Example(NamedTuple):
    features: Mapping[str, float]
    labels: frozenset[str]
    """Of one kind. Empty for a change that has labels only of the other, or a catch-all."""
    by_rules: str | None


class Examples(NamedTuple):
    by_kind: dict[Kind, list[Example]]
    """Oldest first."""
    untyped: Counter[str | None]
    """What the rules make of the titles of the changes that have no type."""
    recent: Sequence[tuple[PendingEntry, Sequence[str]]]
    """The newest changes, labelled or not, with their paths."""
    tree: Container[str]
    """Those of the rules' `tree` paths that the project has."""


def find_examples(
    changes: Sequence[PendingEntry],
    diffs: Diffs,
    tree: Container[str],
    config: Guessing,
    label_set: LabelSet,
    project: str,
    vague_labels: Iterable[str],
) -> Examples:
    """Turn a project's changes, newest first, into examples. `project` is its name."""
    # A catch-all names no part of the project, unless the config gives it a section.
    vague = {label_set.key(name) for name in vague_labels if label_set.kind(name) is None}
    everything = [_with_learnable_labels(item, label_set, vague) for item in changes]
    # A change with only a catch-all still shows what belongs to no component.
    labelled = []
    for change, item in zip(reversed(changes), reversed(everything), strict=True):
        if item.labels or any(label_set.key(label.name) in vague for label in change.labels):
            labelled.append(item)
    newest = everything[:_RECENT_CHANGES]
    changed = diffs.diffs(item.change.head for item in (*labelled, *newest))
    rules = Guesser(config, label_set, tree, {})
    named = _label_names(labelled, label_set, project.lower())
    reader = FeatureReader(frequent_labels(named))

    examples: dict[Kind, list[Example]] = {kind: [] for kind in get_args(Kind)}
    for item, names in zip(labelled, named, strict=True):
        paths = changed[item.change.head.id].paths
        title = title_for_weights(item)
        features = reader.read(title, paths, item.person.name)
        guesses = rules.signs(replace(item, labels=(), raw_title=title), paths)
        for kind, of_kind in examples.items():
            own = frozenset(name for name in names if (label_set.kind(name) or "component") == kind)
            guess = _first_of_kind(guesses, kind, label_set)
            of_kind.append(Example(features | by_rule(guess), own, guess))

    untyped: Counter[str | None] = Counter()
    for item in everything:
        if _first_of_kind(item.labels, "type", label_set) is None:
            untyped[_first_of_kind(rules.signs(item, ()), "type", label_set)] += 1
    recent = [(item, changed[item.change.head.id].paths) for item in newest]
    return Examples(examples, untyped, recent, tree)


def frequent_labels(of_changes: Iterable[Iterable[str]]) -> list[str]:
    counts = Counter(label for labels in of_changes for label in labels)
    return sorted(label for label, count in counts.items() if count >= FEWEST_OF_A_LABEL)


def _first_of_kind(labels: Iterable[Label], kind: Kind, label_set: LabelSet) -> str | None:
    return next((label.name for label in labels if label_set.kind(label.name) == kind), None)


def _with_learnable_labels(
    item: PendingEntry, label_set: LabelSet, vague: Container[str]
) -> PendingEntry:
    def is_learnable(name: str) -> bool:
        if label_set.key(name) in vague:
            return False
        return not (
            label_set.is_hidden(name) or label_set.is_breaking(name) or _STEP.fullmatch(name)
        )

    return replace(item, labels=tuple(label for label in item.labels if is_learnable(label.name)))


def _label_names(
    items: Sequence[PendingEntry], label_set: LabelSet, project: str
) -> list[set[str]]:
    """Return each item's labels, with one spelling for each label.

    In a project `app`, `app-core` is `core` if both are in use, unless the config knows `app-core`.
    """
    spellings: dict[str, str] = {}
    for item in items:
        for label in item.labels:
            spellings.setdefault(label_set.key(label.name), label.name)

    def spelling(name: str) -> str:
        short = name
        if name.lower().startswith((f"{project}-", f"{project}_")) and not label_set.knows(name):
            short = name[len(project) + 1 :]
        return spellings.get(label_set.key(short)) or spellings[label_set.key(name)]

    return [{spelling(label.name) for label in item.labels} for item in items]
