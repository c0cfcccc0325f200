"""Which release a changelog's heading names."""

import re
import unicodedata
from collections.abc import Hashable, Iterable

from relnotes.versions import Version, parse_version

UNRELEASED = "Unreleased"
# `Changes from 1.3.0 to 1.4.0` heads the later of the two.
FROM_BASE = re.compile(
    r"(?<=changes )(?:from|between) (?:\S{1,30} ){0,2}?(?:[a-z][\w-]{0,40}[-_])?"
    r"(?P<base>v?\d{1,9}\.\d\S{0,30}) (?:to|and) ",
    re.IGNORECASE,
)

_MARKUP = re.compile(r"\]\([^()]*\)|<[^<>]*>|\\|@(?=v?\d)(?<!\w@)")
_WORD = re.compile(r"[A-Za-z0-9@][A-Za-z0-9@/._+-]*")
_DATE = re.compile(r"\d{4}[-.]\d\d?[-.]\d\d?|\d\d?\.\d\d?\.\d{4}")
_UNRELEASED = re.compile(r"unreleased|未发布|upcoming|next release", re.IGNORECASE)
# Not any word with a number: `S3` and `IE11` head topics.
_COUNTED = re.compile(r"(?:r|b|rev|build|release)[-_]?\d{1,18}", re.IGNORECASE)
# What sets a date or a code name apart from the version before it.
_ASIDE = re.compile(r",| ?\(| [-–—] ")
# A version with one number, as in GNOME's `43` and `43.beta`. A year has more digits.
_SHORT = re.compile(r"\d{1,3}(?:[.~-]?(?:alpha|beta|rc)[.\d]{0,5})?", re.IGNORECASE)
_INTRODUCES = {"version", "release", "hotfix", "in"}


def release_name(heading: str, *, is_inner: bool) -> str | None:
    """Find the version in `[1.0.0] - 2023-11-14` or `Version 1.0`, but not in `Drop Python 3.8`.

    An inner heading is one below the level of the file's releases.
    """
    text = _wording(heading)
    words = [word.rstrip("._-") for word in _WORD.findall(text)]
    versions = [word for word in words if parse_version(word)]
    name = next((word for word in versions if not _DATE.fullmatch(word)), None)
    if name is None and not is_inner:
        name = _counted_name(words)
    if name is None and versions and not is_inner:  # As in `43 - 2024-02-09`.
        first = next(word for word in words if word.lower() not in _INTRODUCES)
        name = first if first == short_name(heading) else None
    name = name or next(iter(versions), None)
    if name is None or _UNRELEASED.match(text.lstrip("[【 ")):
        return UNRELEASED if _UNRELEASED.search(text) and not is_inner else None
    position = words.index(name)
    before = [word for word in words[:position] if not _DATE.fullmatch(word)]
    is_full = name.count(".") > 1
    if is_inner:  # Some tools put patch releases a level down.
        has_prefix = not name[0].isdigit()
        is_release = (is_full or has_prefix) and not before
    else:
        is_last = not any(word.isalpha() for word in words[position + 1 :])
        is_last = is_last or bool(_ASIDE.match(text.partition(name)[2]))
        is_introduced = not before or before[-1].lower() in _INTRODUCES
        is_release = is_full or is_introduced or (is_last and len(before) == 1)
    return name if is_release else None


def short_name(heading: str) -> str | None:
    """Find the number in `Version 43` or `43.beta`. Only the other headings tell if it is one."""
    text = _wording(heading)
    words = [word.rstrip("._-") for word in _WORD.findall(text)]
    name = next((word for word in words if word[0].isdigit() and not _DATE.fullmatch(word)), None)
    if name is None or not _SHORT.fullmatch(name):
        return None
    rest = re.split(rf"(?<![\d.-]){re.escape(name)}(?!\d)\]?", text, maxsplit=1)[-1]
    return name if not rest.strip(" :") or _ASIDE.match(rest) else None


def words_before(heading: str, name: str) -> list[str]:
    """Return the words that lead up to the version, such as a project's name."""
    text = _wording(heading)
    return re.findall(r"[^\W\d_]+", text.partition(name)[0].lower())


def _wording(heading: str) -> str:
    """Return the heading without its markup, and without the release that it compares with."""
    text = _MARKUP.sub(" ", unicodedata.normalize("NFKC", heading))
    return FROM_BASE.sub("in ", text)


def _counted_name(words: list[str]) -> str | None:
    """Find a tag like `r9` in a heading that has no other words but `Release` and a date."""
    named = [word for word in words if word.lower() not in _INTRODUCES and not word[0].isdigit()]
    if len(named) == 1 and _COUNTED.fullmatch(named[0]):
        return named[0]
    return None


def heading_prefix(project: str | None, name: str, tags: Iterable[str]) -> str:
    """Return the project's name, if a heading may join it to this release's, as in `shop-1.4.0`.

    Where the tags have prefixes of their own, such a heading may be another package's.
    """
    version = parse_version(name)
    if not project or (version and version.tag_prefix):
        return ""
    prefix = project.rpartition("/")[2].casefold()
    alike = (tag for tag in tags if tag.casefold().startswith(prefix))
    is_a_package = any(without_prefix(tag, prefix) != tag for tag in alike)
    return "" if is_a_package else prefix


def without_prefix(name: str, prefix: str) -> str:
    """Return `1.4.0` for `shop-1.4.0`, if `shop` is the prefix."""
    version = parse_version(name)
    if prefix and version and version.tag_prefix.rstrip("-_") == prefix:
        return name[len(version.tag_prefix) :]
    return name


def is_same_release(heading: str, name: str) -> bool:
    """Return whether a heading's version and a release's name mean the same release."""
    versions = comparable(heading, name)
    if versions is None:
        return heading == name
    return versions[0].order == versions[1].order


def rough_key(name: str) -> Hashable:
    """Return a key that is equal for any two names of the same release."""
    version = _version(name)
    return version.order if version else name


def comparable(heading: str, name: str) -> tuple[Version, Version] | None:
    """Return their versions, if they are of one kind. A heading often drops the tag's prefix."""
    one = _version(heading)
    other = _version(name)
    if not one or not other or one.tag_prefix not in ("", other.tag_prefix):
        return None
    if one.is_date != other.is_date:
        return None
    return one, other


def _version(name: str) -> Version | None:
    return parse_version(f"v{name}" if _SHORT.fullmatch(name) else name)
