"""Gathering related lines, by their titles, files, authors and time."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from relnotes.drafting.grouping_lines import DAY, Line
from relnotes.drafting.title_words import is_subject, terms

# The weights of the four signs, which add up to 1.
_TITLE = 0.42
_FILES = 0.21
_AUTHOR = 0.04
_TIME = 0.33
_FADING_TIME = 30 * DAY
# On top of those. Work on something that was never released is one piece of news.
_NEW_FILES = 0.3
_LEAST_SIMILARITY = 0.51
_LEAST_TITLE_SIMILARITY = 0.1
# Every title is printed, so a bullet with more is no longer read at a glance.
_MOST_CHANGES = 10
_MOST_CHARACTERS = 400
# These two keep the cost linear.
_NEIGHBOURS = 6
_MOST_FILES = 30
# In a handful of changes every word looks common, so rarity is judged as if among this many more.
_UNSEEN_LINES = 20

_Vector = dict[str, float]


@dataclass(frozen=True, kw_only=True)
class _Signs:
    title: _Vector
    files: _Vector
    new_files: _Vector
    author: str
    landed: int


def gather_related(lines: Sequence[Line]) -> list[list[Line]]:
    """Return the lines of each bullet, in their order. `lines` run oldest first."""
    signs = _read_signs(lines)
    pairs = [(_similarity(signs[a], signs[b]), a, b) for a, b in _candidates(signs)]
    likely = [pair for pair in pairs if pair[0] >= _LEAST_SIMILARITY]
    group_of = [[index] for index in range(len(lines))]
    for _, a, b in sorted(likely, reverse=True):
        one, other = group_of[a], group_of[b]
        joined = sorted(one + other)
        if one is other or not _fits([lines[index] for index in joined]):
            continue
        average = fmean(_similarity(signs[x], signs[y]) for x, y in product(one, other))
        if average >= _LEAST_SIMILARITY:
            for index in joined:
                group_of[index] = joined
    groups = [group for index, group in enumerate(group_of) if group[0] == index]
    return [[lines[index] for index in group] for group in groups]


def _fits(lines: Sequence[Line]) -> bool:
    changes = sum(len(line.changes) for line in lines)
    length = sum(len(line.title) for line in lines)
    return changes <= _MOST_CHANGES and length <= _MOST_CHARACTERS


def _read_signs(lines: Sequence[Line]) -> list[_Signs]:
    titles = _weigh([terms(f"{line.scope} {line.title}") for line in lines])
    files = _weigh([_places(line) for line in lines])
    new_files = _weigh([_new_files(line) for line in lines])
    return [
        _Signs(
            title=titles[index],
            files=files[index],
            new_files=new_files[index],
            author=line.entries[0].author,
            landed=line.landed,
        )
        for index, line in enumerate(lines)
    ]


def _new_files(line: Line) -> list[str]:
    return [path for change in line.changes for path in change.new_paths][:_MOST_FILES]


def _places(line: Line) -> list[str]:
    paths = [path for change in line.changes for path in change.paths][:_MOST_FILES]
    return [*paths, *(path.rpartition("/")[0] for path in paths if "/" in path)]


def _weigh(documents: Sequence[Iterable[str]]) -> list[_Vector]:
    """Return a unit vector for each document, in which rare terms weigh more (TF-IDF)."""
    distinct = [list(dict.fromkeys(document)) for document in documents]
    counts = Counter(term for document in distinct for term in document)
    total = len(documents) + _UNSEEN_LINES
    vectors = []
    for document in distinct:
        weights = {term: math.log(total / counts[term]) for term in document}
        length = math.hypot(*weights.values())
        vectors.append({term: weight / length for term, weight in weights.items()})
    return vectors


def _candidates(signs: Sequence[_Signs]) -> set[tuple[int, int]]:
    """Pair each line with the last few that share a term of its title."""
    earlier: dict[str, list[int]] = defaultdict(list)
    pairs: set[tuple[int, int]] = set()
    for index, own in enumerate(signs):
        for term in own.title:
            pairs.update((other, index) for other in earlier[term][-_NEIGHBOURS:])
            earlier[term].append(index)
    return pairs


def _similarity(one: _Signs, other: _Signs) -> float:
    title = _cosine(one.title, other.title)
    # A reader must see why the two share a bullet.
    if title < _LEAST_TITLE_SIMILARITY or not any(map(is_subject, one.title.keys() & other.title)):
        return 0
    closeness = math.exp(-abs(one.landed - other.landed) / _FADING_TIME)
    return (
        _TITLE * title
        + _FILES * _cosine(one.files, other.files)
        + _NEW_FILES * _cosine(one.new_files, other.new_files)
        + _AUTHOR * (one.author == other.author)
        + _TIME * closeness
    )


def _cosine(one: _Vector, other: _Vector) -> float:
    return sum(weight * other[term] for term, weight in one.items() if term in other)
