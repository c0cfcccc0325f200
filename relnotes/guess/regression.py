"""One logistic regression over every pair of a change and a label.

Each label has its own weights, and all share those for being named by a title, a path or a rule.
That is how a label with few examples is learnt.
"""

import math
import warnings
from collections import Counter
from collections.abc import Sequence

import numpy
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from relnotes.guess.classifier import Classifier
from relnotes.guess.examples import Example, frequent_labels
from relnotes.guess.features import SIGNS, signs_of
from relnotes.settings.schema import Kind

_MOST_PAIRS = 150_000  # Bounds the time and the memory; the oldest changes go first.
_ALWAYS_READ = 1500
_MOST_WEIGHTS = 8000  # More would slow each run, and guess no better.
_LONGEST_FEATURE = 100
_SMALLEST_WEIGHT = 0.05
_NEWEST_TO_OLDEST = 150  # Habits change, so newer examples count for more.
# A missing label is often only forgotten. But where none is ever given, none should be guessed:
# a project that calls its CI work a fix or nothing has not made all of it fixes.
_UNLABELLED_WEIGHT: dict[Kind, float] = {"type": 0.3, "component": 0.1}
_BIAS = ""


def fit(examples: Sequence[Example], kind: Kind) -> Classifier | None:
    """Fit weights to examples, oldest first. None when fewer than two labels have enough."""
    labels = frequent_labels(example.labels for example in examples)
    if len(labels) < 2:
        return None
    examples = examples[-max(_MOST_PAIRS // len(labels), _ALWAYS_READ) :]
    signs = [signs_of(label) for label in labels]
    vectorizer = DictVectorizer()
    own = vectorizer.fit_transform(_own_features(examples))
    shared = []
    for example in examples:
        for row in signs:
            shared.append([example.features.get(sign, 0) for sign in row])
    pairs = sparse.hstack(
        [sparse.kron(own, sparse.eye(len(labels)), format="csr"), sparse.csr_matrix(shared)]
    )
    answers = [label in example.labels for example in examples for label in labels]
    if len(set(answers)) < 2:
        return None
    importance = numpy.repeat(_importance(examples, _UNLABELLED_WEIGHT[kind]), len(labels))
    model = LogisticRegression(
        C=2, solver="liblinear", dual=True, tol=0.3, intercept_scaling=2, random_state=0
    )
    # Sums in another order would give other last digits, and so another file.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # pyproject.toml pins for what will go.
        warnings.simplefilter("ignore", ConvergenceWarning)  # The report measures the result.
        model.fit(pairs, answers, sample_weight=importance)
    names = vectorizer.feature_names_
    table, of_signs = numpy.split(model.coef_[0], [len(names) * len(labels)])
    weights = {}
    for index in numpy.flatnonzero(abs(table) >= _SMALLEST_WEIGHT).tolist():
        feature, place = divmod(index, len(labels))
        weights[names[feature], place] = float(table[index])
    for place, row in enumerate(signs):
        for sign, weight in zip(row, of_signs.tolist(), strict=True):
            weights[sign, place] = weights.get((sign, place), 0) + weight
    bias = [weights.pop((_BIAS, n), 0) + float(model.intercept_[0]) for n in range(len(labels))]
    return Classifier(
        labels=labels,
        bias=[round(b, 2) for b in bias],
        weights=_largest(weights),
        is_independent=True,
    )


def _own_features(examples: Sequence[Example]) -> list[dict[str, float]]:
    uses = Counter(name for example in examples for name in example.features)
    usable = {
        name
        for name, count in uses.items()
        if count > 1 and len(name) <= _LONGEST_FEATURE and not name.startswith(SIGNS)
    }
    rows = []
    for example in examples:
        row = {name: value for name, value in example.features.items() if name in usable}
        rows.append(row | {_BIAS: 1})
    return rows


def _importance(examples: Sequence[Example], of_unlabelled: float) -> list[float]:
    """Return how much each example counts. The labelled ones average 1."""
    recency = [math.pow(_NEWEST_TO_OLDEST, n / len(examples)) for n in range(len(examples))]
    pairs = list(zip(examples, recency, strict=True))
    labelled = [weight for example, weight in pairs if example.labels]
    usual = sum(labelled) / len(labelled)
    return [weight / usual * (1 if e.labels else of_unlabelled) for e, weight in pairs]


def _largest(weights: dict[tuple[str, int], float]) -> dict[str, list[tuple[int, float]]]:
    """Return the largest weights, rounded, by feature."""
    rounded = {key: round(weight, 2) for key, weight in weights.items()}
    largest_first = sorted(rounded, key=lambda key: (-abs(rounded[key]), key))
    by_feature: dict[str, list[tuple[int, float]]] = {}
    for name, place in sorted(largest_first[:_MOST_WEIGHTS]):
        weight = rounded[name, place]
        if weight:
            by_feature.setdefault(name, []).append((place, weight))
    return by_feature
