"""Refusing a changelog whose releases are not found, since a new one would go to its foot."""

import re
from collections.abc import Sequence

from relnotes.changelog.headings import UNRELEASED
from relnotes.changelog.order import insertion_marker
from relnotes.changelog.outline import Outline
from relnotes.errors import UsageError
from relnotes.messages import Location, Message

_LONGEST_PREFACE = 8  # in lines of text
_LONGEST_OPENING = 200  # in lines above the first release, with what is not released yet
# A line that is a version or a month, with only marks before it and at most an aside after it.
_RELEASE_LINE = re.compile(
    r"[\W_]{0,12}(?:(?:h[1-6]|b|strong|summary)>|release:`)?(?:(?:version|release|版本) ?)?"
    r"v?\d+\.\d[\w.+-]{0,30}+(?:[\W_]*$|[*_`\]]* ?[(（:：|<,/–—-])"
    r"|#+ (?:[a-z]{3,9} )?(?:19|20)\d\d(?:[-年]\d\d?月?)?\s*$",
    re.IGNORECASE,
)


def check_releases_have_headings(lines: Sequence[str], outline: Outline, where: str) -> None:
    """Refuse Markdown or RST in which only lines such as `**1.4.0**` show the releases."""
    has_place = any(one.name != UNRELEASED or one.block for one in outline.sections)
    if has_place or insertion_marker(lines, outline) is not None:
        return
    for number in range(outline.end):
        if number not in outline.scan.code and _RELEASE_LINE.match(lines[number].strip()):
            raise UsageError(
                Message(
                    "this looks like a release, but no heading names a version, "
                    "so the place for a new one cannot be told",
                    hint="make it such a heading, or put `<!-- insertion marker -->` "
                    "(in RST, `.. insertion marker`) where new releases go",
                    at=Location(where, number + 1),
                )
            )


def check_plain_text(lines: Sequence[str], outline: Outline, where: str) -> None:
    """Refuse plain text that may list its releases in a form that is not known."""
    if not outline.sections:
        _check_is_only_a_preface(lines, outline, where)
    elif outline.sections[0].start > _LONGEST_OPENING:
        raise UsageError(
            Message(
                "this is the first line that reads like a release, "
                "and newer ones may stand above it in another form",
                hint="head one like `Version 1.0.0 (2024-02-09)`, or pass another --file",
                at=Location(where, outline.sections[0].start + 1),
            )
        )


def _check_is_only_a_preface(lines: Sequence[str], outline: Outline, where: str) -> None:
    texts = [line for line in lines if line.strip()]
    has_items = any(line.lstrip().startswith(("- ", "* ")) for line in texts)
    is_preface = len(texts) <= _LONGEST_PREFACE and not has_items
    if not is_preface and insertion_marker(lines, outline) is None:
        raise UsageError(
            Message(
                "no line here heads a release, so the place for a new one cannot be told",
                hint="head one like `Version 1.0.0 (2024-02-09)`, or pass another --file",
                at=Location(where),
            )
        )
