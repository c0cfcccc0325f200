"""Tags as versions: PEP 440, SemVer and CalVer, behind any prefix, in one order."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import packaging.version

_DATE = r"(?:19|20)\d\d(?:-[01]\d-[0-3]\d|[01]\d[0-3]\d)(?!\d)"
_DOTTED = r"\d+(?:\.\d+)+"
# In order of trust: a `v` says where the version starts in a tag like `py3.11-v1.2`.
_NUMBER_FORMS = [
    re.compile(rf"(?<![a-z\d])v\.?(?P<number>{_DATE}(?:\.\d+)*|{_DOTTED})", re.I | re.A),
    re.compile(rf"(?<!\d)(?P<number>{_DATE}(?:\.\d+)*|{_DOTTED})", re.A),
    re.compile(r"(?<![a-z\d])v\.?(?P<number>\d+)(?=$|[-+.]|[a-z]+\d+$)", re.I | re.A),
    # CVS allowed no dots in a tag, and some projects keep the habit.
    re.compile(r"(?<![a-z\d])v?(?P<number>\d+(?:_\d+)+)", re.I | re.A),
]
_FINAL_WORDS = {"", "final", "ga", "release", "stable", "lts"}
# With a dot before its number, as in `-hotfix.1`, a tool has named a pre-release for its branch.
_PATCH_AFTER_RELEASE = re.compile(r"[-._]?(?:hotfix|patch|sp|p(?=\d))(\d*)")
_PEP440_STAGES = {"a": "alpha", "b": "beta", "rc": "rc"}
_COMPACT_DATE = re.compile(r"^(\d{4})(\d\d)(\d\d)\b")
_COUNTED = re.compile(r"(?P<prefix>\D*)(?P<number>[0-9]{1,18})")
_FIRST_YEAR = 1900
_LONGEST_TAG = 255

_Identifier = tuple[bool, int, str]


class _Order(NamedTuple):
    release: tuple[int, ...]
    past_pre_releases: bool
    pre_release: tuple[_Identifier, ...] = ()
    post: int = -1
    dev: float = math.inf
    build: tuple[_Identifier, ...] = ()


@dataclass(frozen=True, slots=True)
class Version:
    """What a tag says of its place among the releases."""

    tag_prefix: str
    """The prefix without its `v`. Only tags with the same prefix are compared."""
    order: _Order
    written: tuple[int, ...] = field(compare=False)
    """Its numbers, with any zeros at the end."""

    @property
    def is_final(self) -> bool:
        return self.order.past_pre_releases and self.order.dev == math.inf

    @property
    def is_date(self) -> bool:
        return len(self.written) > 1 and self.written[0] >= _FIRST_YEAR

    @property
    def series(self) -> tuple[int, ...]:
        """The major and minor number."""
        return (*self.order.release, 0, 0)[:2]

    def precedes(self, other: "Version") -> bool:
        """Return whether this is a lower version with the same prefix."""
        return self.tag_prefix == other.tag_prefix and self.order < other.order


@dataclass(frozen=True)
class TagParts:
    """A version tag in its parts, as it is written."""

    prefix: str
    numbers: list[str]
    joiner: str
    suffix: str

    @property
    def is_date(self) -> bool:
        return len(self.numbers) > 1 and int(self.numbers[0]) >= _FIRST_YEAR

    @property
    def is_padded(self) -> bool:
        """Whether its numbers have a fixed width, as in `2025.08.01`."""
        has_leading_zero = any(number != "0" and number[0] == "0" for number in self.numbers)
        return self.joiner in ("", "-") or has_leading_zero

    def with_numbers(self, numbers: Sequence[int]) -> str:
        """Return the tag of a final release, with this one's prefix and leading zeros."""
        widths = [len(old) if self.is_padded else 1 for old in self.numbers]
        widths.append(1)  # for a number that this tag lacks
        parts = [str(number).zfill(width) for number, width in zip(numbers, widths, strict=False)]
        later_joiner = "_" if self.joiner == "_" else "."
        return self.prefix + later_joiner.join([self.joiner.join(parts[:3]), *parts[3:]])


@lru_cache(maxsize=65536)
def parse_version(tag: str) -> Version | None:
    """Return the version that a tag names, or None for a tag like `nightly`."""
    match = _find_number(tag)
    if match is None:
        return None
    written = tuple(map(int, _split_number(match["number"])))
    order = _order(list(written), tag[match.end() :].lower())
    return Version(tag[: match.start()].casefold(), order, written)


def parse_counted(tag: str) -> Version | None:
    """Read a tag like `r10` or `build-7` as a version. Only the other tags tell if it is one."""
    match = _COUNTED.fullmatch(tag)
    if match is None:
        return None
    number = int(match["number"])
    return Version(match["prefix"].casefold(), _Order((number,), True), (number,))


def next_counted(tag: str) -> str:
    """Return the tag that follows one like `r10` or `build-007`."""
    prefix = tag.rstrip("0123456789")
    digits = tag[len(prefix) :]
    return prefix + str(int(digits) + 1).zfill(len(digits))


@lru_cache(maxsize=65536)
def split_tag(tag: str) -> TagParts:
    """Split a tag, which must be a version, into its parts."""
    match = _find_number(tag)
    assert match is not None, f"{tag} is no version"
    number = match["number"]
    if "-" in number:
        joiner = "-"
    elif "_" in number:
        joiner = "_"
    elif _COMPACT_DATE.match(number):
        joiner = ""
    else:
        joiner = "."
    return TagParts(tag[: match.start("number")], _split_number(number), joiner, tag[match.end() :])


def names_with_prefix(tags: Iterable[str], tag_prefix: str) -> list[str]:
    """Return the tags that are versions with this prefix, without parsing most of the others."""
    if tag_prefix:
        likely = [tag for tag in tags if tag.casefold().startswith(tag_prefix)]
    else:
        likely = [tag for tag in tags if "@" not in tag and "/" not in tag]
    found = []
    for tag in likely:
        version = parse_version(tag)
        if version and version.tag_prefix == tag_prefix:
            found.append(tag)
    return found


def _find_number(tag: str) -> re.Match[str] | None:
    if len(tag) > _LONGEST_TAG:
        return None
    start = max(tag.rfind("/"), tag.rfind("@")) + 1
    for form in _NUMBER_FORMS:
        if match := form.search(tag, start):
            return match
    return None


def _split_number(number: str) -> list[str]:
    if date := _COMPACT_DATE.match(number):
        number = ".".join(date.groups()) + number[date.end() :]
    return re.split(r"[-._]", number)


def _order(release: list[int], suffix: str) -> _Order:
    is_date = release[0] >= _FIRST_YEAR
    while release and release[-1] == 0:
        release.pop()
    suffix, _, build = suffix.partition("+")
    final = _Order(
        tuple(release), past_pre_releases=True, build=_identifiers(build) if build else ()
    )
    if suffix.strip("-._") in _FINAL_WORDS:
        return final
    if patch := _PATCH_AFTER_RELEASE.fullmatch(suffix):
        return final._replace(post=int(patch[1] or 0))
    # `-1` is a pre-release in SemVer, but the day's second release after a date.
    is_semver = not is_date and suffix.startswith("-") and suffix[1:2].isdigit()
    pep440 = None if is_semver else _as_pep440(suffix)
    if pep440 is None:
        return final._replace(past_pre_releases=False, pre_release=_identifiers(suffix))
    stage = f"{_PEP440_STAGES[pep440.pre[0]]}.{pep440.pre[1]}" if pep440.pre else ""
    return final._replace(
        past_pre_releases=pep440.pre is None and pep440.post is not None,
        pre_release=_identifiers(stage),
        post=-1 if pep440.post is None else pep440.post,
        dev=final.dev if pep440.dev is None else pep440.dev,
    )


def _as_pep440(suffix: str) -> packaging.version.Version | None:
    # PEP 440 reads `preview` as `rc`, but projects that use both mean it to come first.
    if "preview" in suffix:
        return None
    try:
        return packaging.version.Version("0" + suffix)
    except packaging.version.InvalidVersion:
        return None


def _identifiers(text: str) -> tuple[_Identifier, ...]:
    """SemVer's order: numbers by value and before words."""
    return tuple(
        (False, int(part), "") if part.isdigit() else (True, 0, part)
        for part in re.findall(r"[0-9]+|[a-z]+", text)
    )


def plain_prefix(prefix: str) -> str:
    """Return a prefix as `Version.tag_prefix` has it: `web-v` and `web-` give the same."""
    version = parse_version(f"{prefix.removesuffix('*')}1.0")
    return version.tag_prefix if version else prefix.casefold()
