"""The file of learnt weights: plain JSON, small enough to commit."""

import json
from dataclasses import replace
from typing import get_args

from relnotes.core.learnt import Classifier, Learnt
from relnotes.errors import UsageError
from relnotes.settings.schema import Kind

FILE_NAME = "labels.json"
FORMAT_VERSION = 3  # Version 2 lacks `unproven`; version 1 also has weights for fewer features.


def dump_weights(learnt: Learnt) -> bytes:
    """One feature a line, so that a change can be reviewed."""
    kinds = {kind: vars(classifier) for kind, classifier in learnt.items()}
    text = json.dumps(
        {"version": FORMAT_VERSION, "kinds": kinds}, ensure_ascii=False, separators=(",", ":")
    )
    return (text.replace(']],"', ']],\n"') + "\n").encode()


def load_weights(text: str, where: str) -> Learnt:
    try:
        document = json.loads(text)
        if document["version"] > FORMAT_VERSION:
            raise UsageError(f"{where} is from a later relnotes; upgrade relnotes")
        if document["version"] not in range(1, FORMAT_VERSION + 1):
            raise ValueError
        found = ((kind, document["kinds"].get(kind)) for kind in get_args(Kind))
        return {kind: _checked(Classifier(**fields)) for kind, fields in found if fields}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UsageError(f"{where} is damaged; run `relnotes learn` again, or delete it") from None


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
