"""Training one kind's classifier, and measuring it on changes that came later."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from relnotes.guess.classifier import Classifier
from relnotes.guess.examples import Example
from relnotes.guess.regression import fit
from relnotes.settings.schema import Kind

FEWEST_EXAMPLES = 100

_ENOUGH_OF_A_TYPE = 20  # With fewer, its rule may know it better.
_FEWEST_GUESSES = 10  # A precision over fewer is chance.
_ENOUGH_TRIALS = 30
# However well the easy guesses do, they do not carry one that is this far under the precision.
_WIDEST_SHORTFALL = 0.3
# A label replaces its rule after this many right guesses at this precision. It is not the config's:
# asking for surer guesses must not bring back a rule that is less sure.
_PROVING_GUESSES = 5
_PROVING_PRECISION = 0.9


@dataclass(frozen=True)
class Trained:
    classifier: Classifier
    held_out: Sequence[Example]
    guesses: list[str | None]
    """For the held-out examples, by a classifier and a threshold that saw none of them."""


@dataclass(frozen=True)
class _Trial:
    label: str
    confidence: float
    is_right: bool


def train(examples: Sequence[Example], kind: Kind, precision: float) -> Trained | None:
    """Train and measure a classifier on examples, oldest first. None when there are too few.

    A classifier takes its thresholds from trials: each fifth that it learns from, as a classifier
    that had seen only the older fifths guessed it.
    """
    labelled = [place for place, example in enumerate(examples) if example.labels]
    if len(labelled) < FEWEST_EXAMPLES:
        return None
    # Where the second, third, fourth and newest fifths start, and where the newest ends.
    fifth = len(labelled) // 5
    cuts = [labelled[-fifths * fifth] for fifths in (4, 3, 2, 1)]
    cuts.append(len(examples))

    @cache
    def trained_before(cut: int) -> Classifier | None:
        return fit(examples[:cut], kind)

    def calibrated(own_cuts: list[int]) -> Classifier | None:
        trials: list[_Trial] = []
        recent: list[_Trial] = []  # The last fifth's, and earlier ones where those are too few.
        for start, end in reversed(list(pairwise(own_cuts))):
            earlier = trained_before(start)
            if earlier:
                trials += _trials(earlier, examples[start:end])
            if len(recent) < _ENOUGH_TRIALS:
                recent = list(trials)
        classifier = trained_before(own_cuts[-1])
        return classifier and _with_thresholds(classifier, recent, trials)

    tested = calibrated(cuts[:-1])
    final = calibrated(cuts)
    if not (tested and final):
        return None
    held_out = examples[cuts[-2] :]
    predictions = (tested.guess(example.features, precision) for example in held_out)
    guesses = [
        tested.labels[prediction.place] if prediction else None for prediction in predictions
    ]
    return Trained(final, held_out, guesses)


def with_gaps(
    trained: Trained, examples: Sequence[Example], untyped: Counter[str | None]
) -> Trained:
    """Leave to the rules those types that the project seldom labels.

    Weights that hardly saw a type would force its changes into the types that they know.
    """
    typed = [example for example in examples if example.labels]
    labelled = Counter(example.by_rules for example in typed)
    usual = len(typed) / (len(typed) + untyped.total())
    own = Counter(label for example in typed for label in example.labels)
    gaps = []
    for label, count in untyped.items():
        if not label or own[label] >= _ENOUGH_OF_A_TYPE or count < _ENOUGH_OF_A_TYPE:
            continue
        labelled_share = labelled[label] / (labelled[label] + count)
        if labelled_share < usual / 2:
            gaps.append(label)
    return replace(trained, classifier=replace(trained.classifier, yields_to=sorted(gaps)))


def _trials(classifier: Classifier, unseen: Sequence[Example]) -> Iterator[_Trial]:
    for example in unseen:
        if not example.labels:
            continue
        prediction = classifier.predict(example.features)
        if prediction:
            label = classifier.labels[prediction.place]
            yield _Trial(label, prediction.confidence, label in example.labels)


def _with_thresholds(
    classifier: Classifier, recent: Sequence[_Trial], trials: Sequence[_Trial]
) -> Classifier:
    """A threshold must hold on both: habits change, but one fifth may also be an easy one."""
    lately, always = _lowest_confidences(recent), _lowest_confidences(trials)
    thresholds = []
    for precision in sorted(lately.keys() & always.keys()):
        confidence = max(lately[precision], always[precision], precision - _WIDEST_SHORTFALL)
        thresholds.append([precision, round(confidence, 3)])
    classifier = replace(classifier, thresholds=thresholds)
    least = classifier.threshold(_PROVING_PRECISION)
    right = Counter(t.label for t in recent if t.is_right and t.confidence >= least)
    unproven = [label for label in classifier.labels if right[label] < _PROVING_GUESSES]
    return replace(classifier, unproven=unproven)


def _lowest_confidences(trials: Sequence[_Trial]) -> dict[float, float]:
    """For each precision, the lowest confidence at which the guesses still reached it."""
    surest_first = sorted(trials, key=lambda trial: (-trial.confidence, trial.is_right))
    lowest = {}
    right = 0
    for count, trial in enumerate(surest_first, start=1):
        right += trial.is_right
        if count < _FEWEST_GUESSES:
            continue
        confidence = math.floor(trial.confidence * 1000) / 1000
        for percent in range(100 * right // count + 1):
            lowest[percent / 100] = confidence
            if count == len(trials):
                # Where even the least sure trial was very sure, a confidence is its own threshold.
                lowest[percent / 100] = min(confidence, percent / 100)
    return lowest
