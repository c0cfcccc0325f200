"""A block's words apart from its citations, so that every language cites the same changes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from relnotes.written.citations import Citation

PLACEHOLDER = re.compile(r"\{(\d{1,6})\}")

_BETWEEN = re.compile(r"[\s,，、;；/&]*(?:(?:and|和|与)\s*)?")
_BRACKETS = {"(": ")", "（": "）", "[": "]", "【": "】"}
FULL_STOPS = ".。!！:：;；"
# After one of these words, a citation is a part of the sentence.
_LEADS_TO_CITATION = re.compile(
    r"(?:\b(?:in|see|by|of|from|to|with|via|and|PRs?)|见)\s*$", re.IGNORECASE
)


@dataclass(frozen=True)
class _Group:
    """Citations that stand together, with any brackets around them."""

    start: int
    stop: int
    markdown: str
    is_bracketed: bool


@dataclass(frozen=True, kw_only=True)
class Sentence:
    linked: str
    """As it was written, with its citations as links."""
    message_id: str
    """One line, without the citations at its end, and with `{1}` for those further in."""
    inner: Mapping[int, _Group] = field(default_factory=dict)
    """By the number of their placeholder."""
    last: _Group | None = None

    def cited(self, words: str) -> str:
        """Put all citations into the message id's translation."""
        used = {int(number) for number in PLACEHOLDER.findall(words)}
        groups = [group for number, group in self.inner.items() if number not in used]
        words = self._fill(words, keep_bracketed=True)
        if self.last:
            groups.append(self.last)
        if not groups:
            return words
        ending = " ".join(group.markdown for group in groups)
        if groups[-1].is_bracketed and words.endswith(tuple(FULL_STOPS)):
            return f"{words[:-1]} {ending}{words[-1]}"
        return f"{words} {ending}".lstrip()

    def uncited(self, words: str) -> str:
        """Put in only the citations that the message id or its translation cannot do without."""
        return self._fill(words, keep_bracketed=False)

    def _fill(self, words: str, *, keep_bracketed: bool) -> str:
        def group_for(placeholder: re.Match[str]) -> str:
            before, group = placeholder[1], self.inner.get(int(placeholder[2]))
            if group is None:
                return placeholder[0]
            if group.is_bracketed and not keep_bracketed:
                return before.strip()
            return _joined(before, group.markdown)

        if not self.inner:
            return words
        return re.sub(rf"( |\\?!|){PLACEHOLDER.pattern}", group_for, words)


def split_sentence(text: str, citations: Sequence[Citation]) -> Sentence:
    """Take a block's text apart. `citations` are those that were found in it."""
    groups = _groups(text, [citation for citation in citations if not citation.has_words])
    linked = _replace(text, groups, [group.markdown for group in groups])
    last = None
    if groups and _is_appended(text, groups[-1]):
        last = groups.pop()
        text = text[: last.start].rstrip() + text[last.stop :].strip()
    # A text may have a `{1}` of its own, as a format string does.
    taken = {int(number) for number in PLACEHOLDER.findall(text)}
    free = (number for number in count(1) if number not in taken)
    inner = dict(zip(free, groups, strict=False))
    placeholders = [f"{{{number}}}" for number in inner]
    message_id = " ".join(_replace(text, groups, placeholders).split())
    return Sentence(linked=linked, message_id=message_id, inner=inner, last=last)


def leads_to_citation(text: str, place: int) -> bool:
    """Return whether the word before a place makes a citation there a part of the sentence."""
    return _LEADS_TO_CITATION.search(text, max(place - 8, 0), place) is not None


def _groups(text: str, citations: Sequence[Citation]) -> list[_Group]:
    runs: list[list[Citation]] = []
    for citation in citations:
        if runs and _BETWEEN.fullmatch(text, runs[-1][-1].stop, citation.start):
            runs[-1].append(citation)
        else:
            runs.append([citation])
    groups = []
    for run in runs:
        start, stop = run[0].start, run[-1].stop
        is_bracketed = _BRACKETS.get(text[start - 1 : start]) == text[stop : stop + 1]
        if is_bracketed:
            start, stop = start - 1, stop + 1
        pieces, done = [], start
        for citation in run:
            pieces += [text[done : citation.start], citation.markdown]
            done = citation.stop
        groups.append(_Group(start, stop, "".join(pieces) + text[done:stop], is_bracketed))
    return groups


def _is_appended(text: str, group: _Group) -> bool:
    after = text[group.stop :].strip()
    if group.is_bracketed:
        return not after.strip(FULL_STOPS)
    return not after and not leads_to_citation(text, group.start)


def _replace(text: str, groups: Sequence[_Group], replacements: Sequence[str]) -> str:
    pieces, done = [], 0
    for group, replacement in zip(groups, replacements, strict=True):
        pieces.append(_joined(text[done : group.start], replacement))
        done = group.stop
    return "".join(pieces) + text[done:]


def _joined(before: str, markdown: str) -> str:
    """Right after a `!`, a link would be an image."""
    if before.endswith("!") and not before.endswith("\\!") and markdown.startswith("["):
        before = before[:-1] + "\\!"
    return before + markdown
