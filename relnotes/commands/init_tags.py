"""The tag filter of a workflow, in the pattern language of GitHub Actions."""

import re
from collections.abc import Collection

from relnotes.history import previous
from relnotes.records import Tag
from relnotes.versions import TagParts, parse_version, split_tag

# By what joins a version's numbers: 1.2.3, 2025-08-01 and 20250801. `+` repeats the digit.
_NUMBER_PATTERNS = {".": "[0-9]+.[0-9]*", "-": "[0-9]+-[0-9]*", "": "[0-9]" * 8 + "*"}


def newest_tags(tags: Collection[Tag]) -> list[TagParts]:
    """Return the highest release's tag for each prefix."""
    newest = {}
    for release in reversed(previous.releases(tags)):
        newest[release.version.tag_prefix] = split_tag(release.tag.name)
    return list(newest.values())


def tag_patterns(tags: Collection[Tag]) -> list[str]:
    """Return patterns that match the next releases' tags, and no moving tag such as `v1`."""
    with_moving_minor = _prefixes_with_moving_minor(tags)
    patterns = []
    for tag in newest_tags(tags):
        if len(tag.numbers) == 1:
            numbers = "[0-9]*"
        elif len(tag.numbers) > 2 and tag.prefix in with_moving_minor:
            numbers = "[0-9]+.[0-9]+.[0-9]*"
        else:
            numbers = _NUMBER_PATTERNS[tag.joiner]
        # git forbids a pattern's other special characters in a tag.
        patterns.append(re.sub(r"[+!]", r"\\\g<0>", tag.prefix) + numbers)
    return sorted(patterns)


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
