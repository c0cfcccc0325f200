"""Guessing with learnt weights. It needs no library: a score is a sum."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from relnotes.patterns import lazy_pattern
from relnotes.settings.schema import Kind

# The class of changes that have labels, but none of this kind.
NO_LABEL = ""

_CAMEL_HUMP = lazy_pattern(r"(?<=[a-z])(?=[A-Z])")
_WORD = lazy_pattern(r"[a-z]{2,}|[^\W\da-z_]")  # A Chinese character is a word, and two are a pair.
_MOST_PATHS = 60
_DEEPEST_FOLDER = 4
_MOST_WORDS = 60


def features(title: str, paths: Sequence[str]) -> dict[str, float]:
    """Stored weights are for exactly these names and values: a change needs a new format."""
    words = _WORD.findall(_CAMEL_HUMP.sub(" ", title).lower())[:_MOST_WORDS]
    stems = [word[:6] for word in words]
    pairs = (f"word {a} {b}" for a, b in zip(stems, stems[1:], strict=False))  # noqa: RUF007
    said = dict.fromkeys([*(f"word {stem}" for stem in stems), *pairs], 1.0)
    found = _unit(said) | {f"first word {stem}": 0.5 for stem in stems[:1]}
    places: Counter[str] = Counter()
    sample = paths[:: len(paths) // _MOST_PATHS + 1]
    for path in sample:
        parts = path.split("/")
        depths = range(1, min(len(parts), _DEEPEST_FOLDER) + 1)
        places.update(f"path {'/'.join(parts[:depth])}" for depth in depths)
        places[f"ending {parts[-1].rpartition('.')[2]}"] += 1
    if sample:
        found[f"files {min(len(paths).bit_length(), 5)}"] = 0.3
    return found | _unit(places)


def _unit(values: Mapping[str, float]) -> dict[str, float]:
    length = math.hypot(*values.values())
    return {name: value / length for name, value in values.items()}


class Verdict(NamedTuple):
    place: int
    confidence: float


@dataclass(frozen=True)
class Classifier:
    labels: Sequence[str]
    bias: Sequence[float]
    weights: Mapping[str, Sequence[Sequence[float]]]
    """For each feature, pairs of a label's place and its weight."""
    thresholds: Sequence[Sequence[float]] = ()
    """Pairs of a precision and the least confidence that reached it on held-out changes."""
    yields_to: Sequence[str] = ()
    """Types that the project leaves unlabelled, so that only their rules can tell them."""

    def judge(self, found: Mapping[str, float]) -> Verdict | None:
        """None when it has seen nothing like this."""
        scores, has_evidence = list(self.bias), False
        for name, value in found.items():
            for place, weight in self.weights.get(name, ()):
                scores[int(place)] += weight * value
                has_evidence = True
        best = max(scores)
        confidence = 1 / sum(math.exp(score - best) for score in scores)
        return Verdict(scores.index(best), confidence) if has_evidence else None

    def guess(self, found: Mapping[str, float], precision: float) -> Verdict | None:
        least = min(
            (at for reached, at in self.thresholds if reached >= precision), default=math.inf
        )
        verdict = self.judge(found)
        is_sure = verdict and verdict.confidence >= least and self.labels[verdict.place] != NO_LABEL
        return verdict if is_sure else None

    def evidence(self, found: Mapping[str, float], verdict: Verdict) -> str:
        pulls = sorted(
            (-weight * value, name)
            for name, value in found.items()
            for place, weight in self.weights.get(name, ())
            if place == verdict.place and weight > 0
        )
        names = ", ".join(name for _, name in pulls[:5])
        return f"learnt, {verdict.confidence:.0%} sure, from: {names}"


Learnt = Mapping[Kind, Classifier]
