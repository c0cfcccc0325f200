"""Guessing with learnt weights. It needs no library: a score is a sum."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from relnotes.errors import UsageError
from relnotes.guess.features import AUTHOR, describe_feature
from relnotes.messages import Message, in_english, joined
from relnotes.settings.schema import Kind

# In format 1, the class of changes that have none of the labels.
NO_LABEL = ""

# How far a threshold may be under the precision. Only older files have thresholds so low.
_WIDEST_SHORTFALL = 0.4
_HOPELESS = 100  # Larger odds against would overflow.

FILE_NAME = "labels.json"
FORMAT_VERSION = 3  # Version 2 lacks `unproven`; version 1 also has weights for fewer features.


@dataclass(frozen=True)
class Prediction:
    place: int
    """The label's index in `Classifier.labels`."""
    confidence: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Classifier:
    labels: Sequence[str]
    bias: Sequence[float]
    weights: Mapping[str, Sequence[tuple[int, float]]]
    """For each feature, pairs of a label's place and its weight."""
    thresholds: Sequence[Sequence[float]] = ()
    """Pairs of a precision and the least confidence that reached it on held-out changes."""
    yields_to: Sequence[str] = ()
    """Types that the project leaves unlabelled, so that only their rules can tell them."""
    unproven: Sequence[str] = ()
    """Labels that it has not shown it can guess, so that their rules stay. From format 3."""
    is_independent: bool = False
    """Each score is its label's own log-odds. In format 1 the labels share one probability."""

    def predict(self, found: Mapping[str, float]) -> Prediction | None:
        """Return the likeliest label; None if it knows no feature but the author."""
        known = [name for name in found if name in self.weights]
        if all(name.startswith(AUTHOR) or not self.weights[name] for name in known):
            return None
        scores = list(self.bias)
        for name in known:
            value = found[name]
            for place, weight in self.weights[name]:
                scores[place] += weight * value
        best = max(scores)
        rivals = (0, best) if self.is_independent else scores
        confidence = 1 / sum(math.exp(min(score - best, _HOPELESS)) for score in rivals)
        return Prediction(scores.index(best), confidence)

    def is_idle(self, precision: float) -> bool:
        """Return whether it neither guesses nor replaces a rule at this precision."""
        return self.threshold(precision) > 1 and set(self.unproven) >= set(self.labels)

    def threshold(self, precision: float) -> float:
        """Return the least confidence that a guess needs to reach this precision."""
        enough = (confidence for reached, confidence in self.thresholds if reached >= precision)
        least = min(enough, default=math.inf)
        if self.is_independent:
            return max(least, precision - _WIDEST_SHORTFALL)
        return least

    def guess(self, found: Mapping[str, float], precision: float) -> Prediction | None:
        """Return the likeliest label, if it is sure enough for this precision."""
        prediction = self.predict(found)
        if prediction is None or self.labels[prediction.place] == NO_LABEL:
            return None
        return prediction if prediction.confidence >= self.threshold(precision) else None

    def evidence(self, found: Mapping[str, float], prediction: Prediction, title: str) -> str:
        """Return a guessed label's `source`: its confidence and its five strongest features."""
        strongest = []
        for name, value in found.items():
            for place, weight in self.weights.get(name, ()):
                if place == prediction.place and weight > 0:
                    strongest.append((-weight * value, name))
        strongest.sort()
        names = joined(describe_feature(name, title) for _, name in strongest[:5])
        sure = prediction.confidence
        return in_english(Message("learnt, {sure:.0%} sure, from: {names}", sure=sure, names=names))


Classifiers = Mapping[Kind, Classifier]


def dump_weights(learnt: Classifiers) -> bytes:
    """Return the weights file, with one feature a line so that a change can be reviewed."""
    kinds = {kind: vars(classifier) for kind, classifier in learnt.items()}
    text = json.dumps(
        {"version": FORMAT_VERSION, "kinds": kinds}, ensure_ascii=False, separators=(",", ":")
    )
    return (text.replace(']],"', ']],\n"') + "\n").encode()


def load_weights(text: str, where: str) -> Classifiers:
    """Read a weights file of any format so far. `where` names it in errors."""
    try:
        document = json.loads(text)
        if document["version"] > FORMAT_VERSION:
            raise UsageError(
                Message("{file} is from a later relnotes", hint="upgrade relnotes", file=where)
            )
        if document["version"] not in range(1, FORMAT_VERSION + 1):
            raise ValueError
        found = ((kind, document["kinds"].get(kind)) for kind in get_args(Kind))
        return {kind: _checked(Classifier(**fields)) for kind, fields in found if fields}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        message = Message(
            "{file} is damaged", hint="run `relnotes learn` again, or delete it", file=where
        )
        raise UsageError(message) from None


def _checked(classifier: Classifier) -> Classifier:
    places = range(len(classifier.labels))
    pairs = [pair for row in classifier.weights.values() for pair in row]
    numbers = [
        *classifier.bias,
        *(weight for _, weight in pairs),
        *(a + b for a, b in classifier.thresholds),
    ]
    if (
        len(classifier.bias) != len(places)
        or not all(label.isprintable() for label in (*classifier.labels, *classifier.yields_to))
        or not set(classifier.unproven) <= set(classifier.labels)
        or not all(place in places for place, _ in pairs)
        or not abs(sum(numbers)) < 1e12
    ):
        raise ValueError
    # Some formatters write every number with a point.
    weights = {name: [(int(n), w) for n, w in row] for name, row in classifier.weights.items()}
    return replace(classifier, weights=weights)
