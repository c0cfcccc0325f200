"""Fitting one kind's classifier, and measuring it on changes that came later."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from relnotes.core.learnt import NO_LABEL, Classifier
from relnotes.text import fold

FEWEST_OF_A_LABEL = 20
FEWEST_EXAMPLES = 100

_MOST_WEIGHTS = 16_000  # Keeps two kinds under a megabyte.
_LONGEST_FEATURE = 100
_SMALLEST_WEIGHT = 0.05
_FEWEST_GUESSES = 10  # A precision over fewer is chance.
_OLDEST_WEIGHT = 0.2  # Habits change, so newer examples count for more.


class Example(NamedTuple):
    features: Mapping[str, float]
    labels: frozenset[str]
    by_rules: str | None


class Trained(NamedTuple):
    classifier: Classifier
    held_out: Sequence[Example]
    guesses: list[str | None]
    """For the held-out examples, by a classifier and a threshold that saw none of them."""
    majority: str


def train(examples: Sequence[Example], precision: float) -> Trained | None:
    """`examples` run oldest first. None when there are too few.

    The fourth fifth sets the threshold that the newest fifth is measured with. The classifier
    that is kept has learnt from all, and takes its thresholds from the newest fifth.
    """
    counts = Counter(label for example in examples for label in example.labels)
    labels = sorted(label for label, count in counts.items() if count >= FEWEST_OF_A_LABEL)
    fifth = len(examples) // 5
    labelled = sum(NO_LABEL not in example.labels for example in examples)
    early = _fit(examples[: -2 * fifth], labels) if labelled >= FEWEST_EXAMPLES else None
    tested, final = (early and _fit(part, labels) for part in (examples[:-fifth], examples))
    if not (early and tested and final):
        return None
    held_out = examples[-fifth:]
    tested = replace(tested, thresholds=_thresholds(early, examples[-2 * fifth : -fifth]))
    verdicts = (tested.guess(example.features, precision) for example in held_out)
    seen = Counter(
        x for example in examples[:-fifth] for x in sorted(example.labels) if x != NO_LABEL
    )
    return Trained(
        replace(final, thresholds=_thresholds(tested, held_out)),
        held_out,
        [tested.labels[verdict.place] if verdict else None for verdict in verdicts],
        next(iter(dict(seen.most_common(1))), NO_LABEL),
    )


def with_gaps(trained: Trained, typed: Sequence[Example], untyped: Counter[str | None]) -> Trained:
    """Weights that never saw a type would force its changes into the types that they know."""
    learnt = {fold(label) for label in trained.classifier.labels}
    labelled = Counter(example.by_rules for example in typed)
    usual = len(typed) / (len(typed) + untyped.total())
    gaps = sorted(
        label
        for label, count in untyped.items()
        if label and fold(label) not in learnt and count >= FEWEST_OF_A_LABEL
        if labelled[label] / (labelled[label] + count) < usual / 2
    )
    return trained._replace(classifier=replace(trained.classifier, yields_to=gaps))


def _fit(examples: Sequence[Example], labels: Sequence[str]) -> Classifier | None:
    uses = Counter(name for example in examples for name in example.features)
    rows, targets, weights = [], [], []
    for age, example in enumerate(examples):
        known = [label for label in labels if label in example.labels]
        row = {
            k: v for k, v in example.features.items() if uses[k] > 1 and len(k) <= _LONGEST_FEATURE
        }
        recency = _OLDEST_WEIGHT + 2 * (1 - _OLDEST_WEIGHT) * age / len(examples)
        for label in known:
            rows.append(row)
            targets.append(label)
            weights.append(recency / len(known))
    if len(set(targets)) < 2 or not any(rows):
        return None
    vectorizer = DictVectorizer()
    # Sums in another order would give other last digits, and so another file.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'C' was deprecated")  # pyproject.toml pins for it.
        model = LogisticRegression(C=4, max_iter=300)
        model.fit(vectorizer.fit_transform(rows), targets, sample_weight=weights)
    table, bias = model.coef_.tolist(), model.intercept_.tolist()
    if len(table) == 1:  # Two classes share one row.
        table, bias = (
            [[-w / 2 for w in table[0]], [w / 2 for w in table[0]]],
            [-bias[0] / 2, bias[0] / 2],
        )
    names = vectorizer.feature_names_
    every = (
        (round(w, 2), names[n], place) for place, row in enumerate(table) for n, w in enumerate(row)
    )
    kept = sorted(
        (row for row in every if abs(row[0]) >= _SMALLEST_WEIGHT), key=lambda r: -abs(r[0])
    )
    sparse: dict[str, list[list[float]]] = {}
    for weight, name, place in sorted(kept[:_MOST_WEIGHTS], key=lambda row: row[1:]):
        sparse.setdefault(name, []).append([place, weight])
    return Classifier([str(label) for label in model.classes_], [round(b, 2) for b in bias], sparse)


def _thresholds(classifier: Classifier, held_out: Sequence[Example]) -> list[list[float]]:
    """For each precision, the lowest confidence at which the guesses still reached it."""
    verdicts = ((classifier.judge(example.features), example) for example in held_out)
    results = sorted(
        (-verdict.confidence, classifier.labels[verdict.place] in example.labels)
        for verdict, example in verdicts
        if verdict and classifier.labels[verdict.place] != NO_LABEL
    )
    lowest, right = {}, 0
    for count, (doubt, is_right) in enumerate(results, start=1):
        right += is_right
        if count >= _FEWEST_GUESSES:
            lowest[100 * right // count / 100] = int(-doubt * 1000) / 1000
    return [[precision, confidence] for precision, confidence in sorted(lowest.items())]
