"""Families of like titles: "Add a module" and "Add b module" become "Add a and b modules"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from relnotes.drafting.grouping_lines import DAY, Line
from relnotes.drafting.title_words import LINKING_WORDS, terms_of_word, words
from relnotes.text import has_chinese, normalize

_MOST_WORDS = 20
_MOST_WORDS_THAT_DIFFER = 3
_MOST_MEMBERS = 40
# One shared noun is often chance. It makes a family only in a run of several, close in time.
_LEAST_WITH_ONE_NOUN = 4
_LONGEST_PAUSE_WITH_ONE_NOUN = 14 * DAY
_LONGEST_PAUSE = 45 * DAY
_REMOVALS = {("remove",), ("removed",), ("delete",), ("删除",), ("移除",)}
_TAIL = re.compile(
    r"(?: (?:and|with) (?:its )?(?:unit ?)?tests?(?: cases?)?)?[.。]?$", re.IGNORECASE
)
_PUNCTUATION = re.compile(r"[,;:，；：、。()（）【】\[\]\"“”]")
_CODE = re.compile(r"`[^`]*`|\(\)")
_COUNTABLE = re.compile(
    r" (?:module|op|operator|kernel|model|function|method|example|test|option|component)"
)

_Frame = tuple[str, tuple[str, ...], tuple[str, ...]]
"""The scope, and the words before and after those that differ."""


@dataclass(frozen=True)
class _Member:
    index: int
    line: Line
    before: str
    own: str
    after: str


def merge_families(lines: Sequence[Line]) -> list[Line]:
    """Return the lines, oldest first, with one line in place of each family."""
    by_frame: dict[_Frame, list[_Member]] = defaultdict(list)
    for index, line in enumerate(lines):
        for frame, member in _frames(index, line):
            by_frame[frame].append(member)
    shared = [frame for frame, members in by_frame.items() if len(members) > 1]
    shared.sort(key=lambda frame: (-len(by_frame[frame]) * _nouns(frame), -_length(frame)))

    merged = dict(enumerate(lines))
    taken: set[int] = set()
    for frame in shared:
        free = [member for member in by_frame[frame] if member.index not in taken]
        for family in _families(free, _nouns(frame)):
            for member in family:
                taken.add(member.index)
                del merged[member.index]
            merged[family[0].index] = _as_line(family)
    return [merged[index] for index in sorted(merged)]


def _frames(index: int, line: Line) -> Iterator[tuple[_Frame, _Member]]:
    """Yield each way to read the title as a frame around a short name."""
    title = _TAIL.sub("", line.title)
    found = words(title)
    if len(found) > _MOST_WORDS:
        return
    keys = tuple(word[0].lower().removesuffix("s") for word in found)
    for start in range(len(found)):
        for stop in range(start + 1, min(start + _MOST_WORDS_THAT_DIFFER, len(found)) + 1):
            own = [word[0] for word in found[start:stop]]
            # A title's first word is mostly its verb, and "Add and remove x" says too little.
            if _is_name(own) and (start > 0 or own[0].startswith("`")):
                left, right = found[start].start(), found[stop - 1].end()
                member = _Member(index, line, title[:left], title[left:right], title[right:])
                scope = normalize(line.scope)
                if _is_removal(keys[:start], keys[stop:]):
                    scope += f" {line.entries[0].section}"
                yield (scope, keys[:start], keys[stop:]), member


def _is_removal(before: tuple[str, ...], after: tuple[str, ...]) -> bool:
    """What is gone from one section reads best as one list, though the titles share no noun."""
    return before in _REMOVALS and not after


def _is_name(own: Sequence[str]) -> bool:
    if any(word.lower() in LINKING_WORDS for word in own):
        return False
    if _PUNCTUATION.search(_CODE.sub("", " ".join(own))):
        return False
    return all(len(word) == 1 or terms_of_word(word) for word in (own[0], own[-1]))


def _nouns(frame: _Frame) -> int:
    """Count the words that say what the family is about. An opening verb does not."""
    _, before, after = frame
    if _is_removal(before, after):
        return 1
    count = 0
    for place, word in enumerate((*before, *after)):
        if has_chinese(word):  # A run of characters may be several words, of about two each.
            count += min(len(terms_of_word(word)), len(word) // 2)
        elif place > 0 or not before:
            count += bool(terms_of_word(word))
    return count


def _length(frame: _Frame) -> int:
    return len(frame[1]) + len(frame[2])


def _families(members: Sequence[_Member], nouns: int) -> list[list[_Member]]:
    if nouns == 0:
        return []
    least, pause = 2, _LONGEST_PAUSE
    if nouns == 1:
        least, pause = _LEAST_WITH_ONE_NOUN, _LONGEST_PAUSE_WITH_ONE_NOUN
    runs: list[list[_Member]] = []
    for member in members:
        is_close = runs and member.line.landed - runs[-1][-1].line.landed <= pause
        if is_close and len(runs[-1]) < _MOST_MEMBERS:
            runs[-1].append(member)
        else:
            runs.append([member])
    return [run for run in runs if len(run) >= least]


def _as_line(family: Sequence[_Member]) -> Line:
    first = family[0]
    *others, last = dict.fromkeys(member.own for member in family)
    after = first.after
    if not others:
        names = last
    elif has_chinese(first.line.title):
        names = "、".join([*others, last])
    else:
        names = f"{', '.join(others)} and {last}"
        if _COUNTABLE.fullmatch(after.lower()):
            after = f"{after.lower()}s"
    changes = tuple(change for member in family for change in member.line.changes)
    return Line(title=first.before + names + after, scope=first.line.scope, changes=changes)
