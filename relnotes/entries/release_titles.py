"""The wordings of commits that only make a release, and the versions that they name."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from relnotes.settings.schema import Exclusions, ReleaseForm
from relnotes.versions import parse_version

_LONGEST_TITLE = 160  # A longer one says more than that a release was made.
_MOST_UNKNOWN_WORDS = 1
_MOST_MINORS_APART = 2
_FILLER = "filler"
_NUMBER = re.compile(r"(?<![a-z\d.])v?\d+(?:\.\d+)+(?:[.+-]?[a-z\d]+)*+")
# A Chinese character is a word by itself, unless the config knows a longer one.
_WORD = re.compile(r"<version>|[a-z\d]+(?:[./'+-][a-z\d]+)*|[^\W_]|[:\])】]")
_DOTTED = re.compile(r"\.\d")
_LETTERS = re.compile(r"[a-z]+")
_SCOPE_ENDS = frozenset(":])】")
_PULL_IN_LIST = re.compile(r"^[*-] .*\([#!](\d{1,9})\)[ \t\r]*$", re.MULTILINE)


@dataclass(frozen=True)
class Wording:
    """What a title says, if it reads like a release commit."""

    forms: tuple[ReleaseForm, ...]
    title: str
    version: str
    """The last that it names, as in `1.4.0 → 1.5.0`; empty if none."""


class ReleaseTitles:
    """Reads titles by the table `exclude.releases`."""

    def __init__(self, rules: Exclusions, project: str) -> None:
        """`project` is the repository's name, which is no component when a title has it."""
        self._rules = rules
        self._project_before_number = re.compile(rf"\b{re.escape(project.lower())}(?=\d+\.\d)")
        self._standard = {project.lower(): _FILLER}
        for standard, spellings in reversed(list(rules.release_words.items())):
            for spelling in (standard, *spellings):
                self._standard[spelling.lower()] = standard
        patterns = [*rules.release_noise, *(form.title for form in rules.releases if form.title)]
        spelt_out = " ".join([*self._standard, *(pattern.pattern for pattern in patterns)])
        self._known = frozenset(_LETTERS.findall(spelt_out.lower()))
        unspaced = sorted((w for w in self._standard if not w.isascii()), key=len, reverse=True)
        self._word = re.compile("|".join([*map(re.escape, unspaced), _WORD.pattern]))
        self.read = lru_cache(maxsize=65536)(self._read)

    def only_names(self, line: str, tag: str) -> bool:
        """Return whether a line is a release commit's title, with the tag's version."""
        wording = self.read(line)
        if wording is None or not is_same_release(wording.version, tag):
            return False
        return any("version" in form.evidence for form in wording.forms)

    def _read(self, title: str) -> Wording | None:
        if len(title) > _LONGEST_TITLE:
            return None
        text = unicodedata.normalize("NFKC", title).lower()
        if not self._may_match(text):
            return None
        text = self._project_before_number.sub("", text)  # `go1.22.0`
        for noise in self._rules.release_noise:
            text = noise.compiled.sub(" ", text)
        short = self._shorten(_NUMBER.sub(" <version> ", text))
        forms = tuple(form for form in self._rules.releases if form.matches(short))
        if not forms:
            return None
        versions = _NUMBER.findall(text)
        return Wording(forms, title, versions[-1] if versions else "")

    def _may_match(self, text: str) -> bool:
        """A cheap test, which most titles fail: it has a version, or few words unknown to us."""
        if not text.isascii() or _DOTTED.search(text):
            return True
        return len(set(_LETTERS.findall(text)) - self._known) <= _MOST_UNKNOWN_WORDS

    def _shorten(self, text: str) -> str:
        """Return the words in their standard spelling, without filler. A scope ends in a colon."""
        words: list[str] = []
        is_name = False
        for word in self._word.findall(text):
            if word in _SCOPE_ENDS:
                if is_name:
                    words[-1] += ":"
                is_name = False
                continue
            standard = self._standard.get(word, word)
            is_name = word not in self._standard and word != "<version>"
            if standard != _FILLER:
                words.append(standard)
        return " ".join(words)


def is_same_release(named: str, tag: str) -> bool:
    """Return whether two versions have the same numbers, as a candidate and its release do."""
    one, other = parse_version(named), parse_version(tag)
    return bool(one and other and one.order.release == other.order.release)


def is_next_release(named: str, tag: str) -> bool:
    """Return whether a version is the next minor or patch release after the tag.

    The next major one is too often a dependency's: very many have a 1.0.0.
    """
    one, other = parse_version(named), parse_version(tag)
    if not (one and other):
        return False
    numbers = (*other.written, 0)
    following = [(*numbers[:place], numbers[place] + 1) for place in range(1, len(numbers))]
    return one.order.release in following


def is_near_release(named: str, tag: str) -> bool:
    """Return whether a version is a few minor releases from the tag, or opens the next major."""
    one, other = parse_version(named), parse_version(tag)
    if not (one and other):
        return False
    major, minor = (*one.written, 0)[:2]
    own_major, own_minor = (*other.written, 0)[:2]
    if major == own_major:
        return abs(minor - own_minor) <= _MOST_MINORS_APART
    return major == own_major + 1 and minor == 0


def names_package(title: str, tag: str) -> bool:
    """Return whether a title has the name of a tag's package, as `cart` for `@shop/cart@2.1.0`."""
    version = parse_version(tag)
    names = _LETTERS.findall(version.tag_prefix) if version else []
    return bool(names) and names[-1] in _LETTERS.findall(title.lower())


def listed_pulls(body: str) -> set[int]:
    """Return the PRs in a squash's list of commits, such as `* Add paging (#61)`."""
    return set(map(int, _PULL_IN_LIST.findall(body)))
