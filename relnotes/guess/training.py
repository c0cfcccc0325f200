"""Training one kind's classifier, and measuring it on changes that came later."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from relnotes.guess.classifier import Classifier
from relnotes.guess.examples import Example
from relnotes.guess.regression import fit
from relnotes.settings.schema import Kind

FEWEST_EXAMPLES = 100

_ENOUGH_OF_A_TYPE = 20  # With fewer, its rule may know it better.
_FEWEST_GUESSES = 10  # A precision over fewer is chance.
_ENOUGH_TRIALS = 30
# A label replaces its rule after this many right guesses at this precision. It is not the config's:
# asking for surer guesses must not bring back a rule that is less sure.
_PROVING_GUESSES, _PROVING_PRECISION = 5, 0.9


class Trained(NamedTuple):
    classifier: Classifier
    held_out: Sequence[Example]
    guesses: list[str | None]
    """For the held-out examples, by a classifier and a threshold that saw none of them."""


class _Trial(NamedTuple):
    label: str
    confidence: float
    is_right: bool


def train(examples: Sequence[Example], kind: Kind, precision: float) -> Trained | None:
    """`examples` run oldest first. None when there are too few.

    A classifier takes its thresholds from the last fifth that it learns from, as one that had not
    seen that fifth guessed it; and from earlier fifths, where that gives too few guesses.
    """
    labelled = [place for place, example in enumerate(examples) if example.labels]
    if len(labelled) < FEWEST_EXAMPLES:
        return None
    # Where the second, third, fourth and newest fifths start, and where the newest ends.
    cuts = [*(labelled[-n * (len(labelled) // 5)] for n in (4, 3, 2, 1)), len(examples)]
    trained_before = cache(lambda cut: fit(examples[:cut], kind))

    def calibrated(own_cuts: list[int]) -> Classifier | None:
        trials: list[_Trial] = []
        for start, end in reversed(list(pairwise(own_cuts))):
            if len(trials) < _ENOUGH_TRIALS and (earlier := trained_before(start)):
                trials += _trials(earlier, examples[start:end])
        classifier = trained_before(own_cuts[-1])
        return classifier and _with_thresholds(classifier, trials)

    tested, final, held_out = calibrated(cuts[:-1]), calibrated(cuts), examples[cuts[-2] :]
    if not (tested and final):
        return None
    verdicts = (tested.guess(example.features, precision) for example in held_out)
    guesses = [tested.labels[verdict.place] if verdict else None for verdict in verdicts]
    return Trained(final, held_out, guesses)


def with_gaps(
    trained: Trained, examples: Sequence[Example], untyped: Counter[str | None]
) -> Trained:
    """Weights that hardly saw a type would force its changes into the types that they know."""
    typed = [example for example in examples if example.labels]
    labelled = Counter(example.by_rules for example in typed)
    usual = len(typed) / (len(typed) + untyped.total())
    own = Counter(label for example in typed for label in example.labels)
    gaps = sorted(
        label
        for label, count in untyped.items()
        if label and own[label] < _ENOUGH_OF_A_TYPE <= count
        if labelled[label] / (labelled[label] + count) < usual / 2
    )
    return trained._replace(classifier=replace(trained.classifier, yields_to=gaps))


def _trials(classifier: Classifier, unseen: Sequence[Example]) -> Iterator[_Trial]:
    for example in unseen:
        if example.labels and (verdict := classifier.judge(example.features)):
            label = classifier.labels[verdict.place]
            yield _Trial(label, verdict.confidence, label in example.labels)


def _with_thresholds(classifier: Classifier, trials: Sequence[_Trial]) -> Classifier:
    classifier = replace(classifier, thresholds=_thresholds(trials))
    least = classifier.threshold(_PROVING_PRECISION)
    right = Counter(t.label for t in trials if t.is_right and t.confidence >= least)
    unproven = [label for label in classifier.labels if right[label] < _PROVING_GUESSES]
    return replace(classifier, unproven=unproven)


def _thresholds(trials: Iterable[_Trial]) -> list[list[float]]:
    """For each precision, the lowest confidence at which the guesses still reached it."""
    results = sorted((-trial.confidence, trial.is_right) for trial in trials)
    lowest, right = {}, 0
    for count, (doubt, is_right) in enumerate(results, start=1):
        right += is_right
        if count >= _FEWEST_GUESSES:
            lowest[100 * right // count / 100] = int(-doubt * 1000) / 1000
    if lowest:
        # Where even the least sure trial was very sure, a confidence speaks for itself.
        for percent in range(50, 100 * right // len(results) + 1):
            if percent / 100 < -results[-1][0]:
                lowest[percent / 100] = percent / 100
    return [[precision, confidence] for precision, confidence in sorted(lowest.items())]
