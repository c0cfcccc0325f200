"""What learnt weights read in a change.

Stored weights are for exactly these names and values. Add a name with a new format version, and
never change one: older files have no weight for a new name, and so guess as they did.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise

from relnotes.messages import Message

AUTHOR = "author "
# These, with a label's name after them, count for that label even before it has examples.
SIGNS = _IN_TITLE, _IN_PATHS, _BY_RULE = "title names ", "paths name ", "the rule for "

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[a-z]{2,}|[^\W\da-z_]")  # A Chinese character is a word, and two are a pair.
_PART_OF_A_NAME = re.compile(r"[a-z0-9]+|[^\W_]")
_MOST_PATHS = 60
_DEEPEST_FOLDER = 4
_MOST_WORDS = 60
_MOST_PARTS = 4
_STEM_LENGTH = 6
_SIZES = (
    Message("1 file"),
    Message("2 or 3 files"),
    Message("4 to 7 files"),
    Message("8 to 15 files"),
    Message("16 or more files"),
)
_SIZE_NAMES = {f"files {bits}": size for bits, size in enumerate(_SIZES, start=1)}
# How a feature's name starts, and how it is said.
_WORDINGS: dict[str, Callable[[str], Message]] = {
    "word ": lambda value: Message("word {word}", word=value),
    "first word ": lambda value: Message("first word {word}", word=value),
    "path ": lambda value: Message("path {path}", path=value),
    "ending ": lambda value: Message("a file ending in {ending}", ending=value),
    AUTHOR: lambda value: Message("author {name}", name=value),
    _IN_TITLE: lambda value: Message("title names {label}", label=value),
    _IN_PATHS: lambda value: Message("paths name {label}", label=value),
    _BY_RULE: lambda value: Message("the rule for {label}", label=value),
}


class FeatureReader:
    """Turns a change into named values, given the labels that a title or path may name."""

    def __init__(self, labels: Iterable[str]) -> None:
        self._names = {_name(label) for label in labels} - {""}
        self._starts = {name[:n] for name in self._names for n in range(1, len(name) + 1)}
        # Paths repeat, and share most of their parts.
        self._named_in_part = cache(self._named_in)
        self._named_in_path = cache(self._named_along)

    def read(self, title: str, paths: Sequence[str], author: str) -> dict[str, float]:
        """Return the features of a change, each with its value."""
        sample = paths[:: len(paths) // _MOST_PATHS + 1]
        found = _words(title) | _places(sample, len(paths))
        if author:
            found[AUTHOR + author.lower()] = 0.7
        found |= {_IN_TITLE + name: 1.0 for name in self._named_in(title)}
        named = Counter(chain.from_iterable(map(self._named_in_path, sample)))
        return found | {_IN_PATHS + name: n / len(sample) for name, n in named.items()}

    def _named_along(self, path: str) -> Iterable[str]:
        return dict.fromkeys(chain.from_iterable(map(self._named_in_part, path.split("/")))).keys()

    def _named_in(self, text: str) -> list[str]:
        """`spec_decode.py` names the label SpecDecode, and `ops` the label op."""
        parts = _parts(text)[:_MOST_WORDS]
        found = []
        for start in range(len(parts)):
            run = ""
            for part in parts[start : start + _MOST_PARTS]:
                run += part
                name = run.removesuffix("s")
                if name in self._names:
                    found.append(name)
                if run not in self._starts:
                    break
        return found


def by_rule(label: str | None) -> dict[str, float]:
    """Return the feature for the label that the config's rules would guess."""
    return {_BY_RULE + _name(label): 1.0} if label else {}


def signs_of(label: str) -> list[str]:
    """Return the names of the features that point straight at a label."""
    return [sign + _name(label) for sign in SIGNS]


def describe_feature(name: str, title: str) -> Message:
    """Return a feature in plain words, with the title's whole words in place of stems."""
    for start, wording in _WORDINGS.items():
        if name.startswith(start):
            value = name.removeprefix(start)
            return wording(_whole_words(value, title) if start.endswith("word ") else value)
    return _SIZE_NAMES[name]


def _whole_words(stemmed: str, title: str) -> str:
    words = _split(title)
    stems = stemmed.split()
    for at, word in enumerate(words):
        run = words[at : at + len(stems)]
        if word.startswith(stems[0]) and _stems(run) == stems:
            return " ".join(run)
    return stemmed


def _name(label: str) -> str:
    return "".join(_parts(label)).removesuffix("s")


def _parts(text: str) -> list[str]:
    return _PART_OF_A_NAME.findall(_CAMEL_HUMP.sub(" ", text).lower())


@lru_cache(maxsize=1)  # `describe_feature` asks again for the title that was just read.
def _split(title: str) -> Sequence[str]:
    return _WORD.findall(_CAMEL_HUMP.sub(" ", title).lower())[:_MOST_WORDS]


def _stems(words: Iterable[str]) -> list[str]:
    return [word[:_STEM_LENGTH] for word in words]


def _words(title: str) -> dict[str, float]:
    stems = _stems(_split(title))
    pairs = (f"word {a} {b}" for a, b in pairwise(stems))
    features = dict.fromkeys([*(f"word {stem}" for stem in stems), *pairs], 1.0)
    return _unit(features) | {f"first word {stem}": 0.5 for stem in stems[:1]}


def _places(sample: Sequence[str], files: int) -> dict[str, float]:
    size = {f"files {min(files.bit_length(), len(_SIZES))}": 0.3} if files else {}
    return size | _unit(Counter(chain.from_iterable(map(_places_of, sample))))


@lru_cache(maxsize=8192)
def _places_of(path: str) -> tuple[str, ...]:
    parts = path.split("/")
    depths = range(1, min(len(parts), _DEEPEST_FOLDER) + 1)
    folders = (f"path {'/'.join(parts[:depth])}" for depth in depths)
    return *folders, f"ending {parts[-1].rpartition('.')[2]}"


def _unit(values: Mapping[str, float]) -> dict[str, float]:
    length = math.hypot(*values.values())
    return {name: value / length for name, value in values.items()}
