"""A plain-text changelog's headings: lines that name a release, and read like a title."""

import re
from collections import Counter
from collections.abc import Sequence

from relnotes.changelog.dates import find_date
from relnotes.changelog.headings import UNRELEASED, release_name, short_name, words_before
from relnotes.changelog.outline import Heading, Scan
from relnotes.changelog.rst import RULE, underlined

_LONGEST_TITLE = 120
_MOST_WORDS = 9
_RELEASE_LEVEL = 2
# A line with no other words before its version is a title, whatever the file's other lines are.
_TITLE_WORDS = {
    *("version", "release", "released", "changes", "news", "new", "in", "for", "with", "of"),
    *("noteworthy", "major", "overview", "what", "s", "版本"),
}
_COMPARING_WORDS = {"since", "from", "to", "than", "before", "after", "see"}
# A list item, an address, a range, or the author's line of a GNU ChangeLog.
_NO_TITLE = re.compile(r"^(?:[-+•o]|\*\*+) |://|\.\.\.|<\S+@")
# A date here is no release's name: it is the day of someone's work, or of the release above it.
_ONLY_A_DAY = re.compile(r"\d{4}-\d\d-\d\d\s+\w|\W*(?:released|(?:release )?date)\b", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:[^\W\d]|^(?:\S+ +){8}.*)[.!。]$")
_OPEN_RELEASE = re.compile(
    r".* \?\.\?.*|\W*(?:unreleased|未发布)(?: / (?:unreleased|未发布))?\W*", re.IGNORECASE
)
_FOOTER = re.compile(r"\W*(?:copyright (?:\(c\)|©|\d)|local variables:)", re.IGNORECASE)


def scan(lines: Sequence[str]) -> Scan:
    """Find the releases' titles, and the underlined titles of their parts."""
    titles = {span.start: (span, text, mark) for span, text, mark in underlined(lines)}
    candidates = []
    short = []
    parts = []
    number = 0
    while number < len(lines):
        line = lines[number].lstrip("\f")
        span, text, mark = titles.get(number, (range(number, number + 1), line.strip(), ""))
        name = None
        if mark or (line[:1].strip() and _may_follow(lines, number)):
            name = _release_in(text)
            if name is None and not _NO_TITLE.search(text) and len(text) <= _LONGEST_TITLE:
                short.append(Heading(span, _RELEASE_LEVEL, text, mark, short_name(text)))
        if name:
            candidates.append(Heading(span, _RELEASE_LEVEL, text, mark, name))
        elif mark:
            parts.append(Heading(span, _RELEASE_LEVEL + 1, text, mark))
        number = span.stop
    releases = _in_the_files_form(candidates)
    forms = {(one.mark, _words(one)) for one in releases}
    releases += [one for one in short if one.name and (one.mark, _words(one)) in forms]
    releases.sort(key=lambda heading: heading.lines.start)
    taken = {one.lines for one in releases}
    parts = [part for part in parts if part.lines not in taken]
    parts = [part for part in parts if not release_name(part.text, is_inner=False)]
    headings = sorted([*releases, *parts], key=lambda heading: heading.lines.start)
    return Scan(headings=headings, end=_end(lines, releases))


def _may_follow(lines: Sequence[str], number: int) -> bool:
    """A title does not go on from the line above it."""
    above = lines[number - 1] if number else ""
    return not above[:1].strip() or above.startswith(("- ", "* ")) or bool(RULE.fullmatch(above))


def _release_in(text: str) -> str | None:
    if len(text) > _LONGEST_TITLE or _NO_TITLE.search(text):
        return None
    if _OPEN_RELEASE.fullmatch(text):
        return UNRELEASED
    name = release_name(_without_date(text), is_inner=False)
    if name is None and not _ONLY_A_DAY.match(text):
        name = release_name(text, is_inner=False)
    if name is None or name == UNRELEASED:
        return None
    words = words_before(_without_date(text), name)
    if len(words) > _MOST_WORDS or _COMPARING_WORDS.intersection(words):
        return None
    if _SENTENCE.search(text) and not find_date(text):
        return None
    # GNU's outline form has a bullet's mark.
    if text.startswith("* ") and not (words and _TITLE_WORDS.issuperset(words[-2:])):
        return None
    return name


def _without_date(text: str) -> str:
    date = find_date(text)
    return text.replace(date[0], " ") if date else text


def _words(heading: Heading) -> tuple[str, ...]:
    return tuple(words_before(_without_date(heading.text), heading.name or ""))


def _in_the_files_form(candidates: list[Heading]) -> list[Heading]:
    """Other words, such as a project's name, make a title only in the file's commonest form."""
    forms = [_words(one) for one in candidates]
    counts = Counter(forms)
    most = max(counts.values(), default=0)
    has_usual = any(_TITLE_WORDS.issuperset(form) and counts[form] == most for form in counts)
    releases = []
    for heading, form in zip(candidates, forms, strict=True):
        is_sure = heading.name == UNRELEASED or heading.mark or _TITLE_WORDS.issuperset(form)
        if is_sure or find_date(heading.text) or (counts[form] == most and not has_usual):
            releases.append(heading)
    return releases


def _end(lines: Sequence[str], releases: Sequence[Heading]) -> int:
    """Return the line where the closing copyright notice or editor's settings begin."""
    floor = releases[-1].lines.stop if releases else len(lines)
    footers = (number for number in range(floor, len(lines)) if _FOOTER.match(lines[number]))
    end = next(footers, len(lines))
    while end > floor + 1 and (not lines[end - 1].strip() or RULE.fullmatch(lines[end - 1])):
        end -= 1
    return end
