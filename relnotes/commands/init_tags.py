"""The tag filter of a workflow, in the pattern language of GitHub Actions and in the others'."""

import re
from collections.abc import Collection

from relnotes.history import previous
from relnotes.records import Tag
from relnotes.versions import parse_version, split_tag

# By what joins a version's numbers: 1.2.3, 1_2_3, 2025-08-01 and 20250801. `+` repeats the digit.
_NUMBER_PATTERNS = {
    ".": "[0-9]+.[0-9]*",
    "_": "[0-9]+_[0-9]*",
    "-": "[0-9]+-[0-9]*",
    "": "[0-9]" * 8 + "*",
}


def newest_tags(tags: Collection[Tag]) -> list[str]:
    """Return the highest release's tag for each prefix."""
    newest = {}
    for release in reversed(previous.releases(tags)):
        newest[release.version.tag_prefix] = release.tag.name
    return list(newest.values())


def tag_patterns(tags: Collection[Tag]) -> list[str]:
    """Return patterns that match the next releases' tags, and no moving tag such as `v1`."""
    with_moving_minor = _prefixes_with_moving_minor(tags)
    patterns = []
    for tag in map(split_tag, newest_tags(tags)):
        if len(tag.numbers) == 1:
            numbers = "[0-9]*"
        elif len(tag.numbers) > 2 and tag.prefix in with_moving_minor:
            numbers = "[0-9]+.[0-9]+.[0-9]*"
        else:
            numbers = _NUMBER_PATTERNS[tag.joiner]
        # git forbids a pattern's other special characters in a tag.
        patterns.append(re.sub(r"[+!]", r"\\\g<0>", tag.prefix) + numbers)
    return sorted(patterns)


def as_glob(pattern: str) -> str:
    """Return one of `tag_patterns` for Gitea, where `+` repeats nothing."""
    return pattern.replace("[0-9]+", "[0-9]*")


def as_regex(pattern: str) -> str:
    """Return one of `tag_patterns` as an expression for a tag's start, to stand between slashes."""
    kept = r"(\[0-9\]\+?|\\.)"
    pieces = re.split(kept, pattern.removesuffix("*"))
    pieces[::2] = [re.escape(text).replace("/", r"\/") for text in pieces[::2]]
    return "".join(pieces)


def _prefixes_with_moving_minor(tags: Collection[Tag]) -> set[str]:
    """Return the prefixes that have a tag like `v1.2` on the commit of `v1.2.3`."""
    released = {release.tag.name for release in previous.releases(tags)}
    prefixes = set()
    for tag in tags:
        if tag.name in released or parse_version(tag.name) is None:
            continue
        parts = split_tag(tag.name)
        if len(parts.numbers) == 2 and parts.joiner == ".":
            prefixes.add(parts.prefix)
    return prefixes
