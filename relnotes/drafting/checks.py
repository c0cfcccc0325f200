"""Holding a model's answer against the release, and marking what stays as unreviewed."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from relnotes.drafting.answer_topics import Text, Topic
from relnotes.drafting.by_title import heading_in
from relnotes.drafting.claims import Claims
from relnotes.settings.schema import Headings
from relnotes.text import normalize
from relnotes.written import marks
from relnotes.written.document import as_unreviewed

_CELL_BORDER = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True, kw_only=True)
class Question:
    """What a writer was asked. Changes are named by their ids."""

    changes: Set[str]
    in_file: Set[str]
    """The changes that the file cites already. An answer may refer to them."""
    headings: Set[str]
    """Those that the file has already."""
    wants_highlights: bool
    is_first: bool
    """No draft came before, so nothing that the answer says can have been deleted."""
    language: str


@dataclass(frozen=True, kw_only=True)
class Checked:
    """An answer as Markdown for the written file."""

    opening: str
    """The highlights and the upgrade notes."""
    topics: str
    cited: Set[str]
    """Those of the question's changes that it cites. With none, the answer is rubbish."""
    removed: Sequence[str]
    """The references that were taken out."""
    flagged: Sequence[tuple[str, Sequence[str]]]
    """Each text that has flags, with them."""


def check_answer(answer: Topic, question: Question, claims: Claims, headings: Headings) -> Checked:
    """Keep what the answer says of the question's changes, and mark it."""
    checker = _Checker(question, claims)
    _drop_chatter(answer, claims)
    highlights: list[str] = []
    upgrade: list[str] = []
    topics: list[str] = []
    for topic in answer.topics:
        if is_titled(topic.title, headings.highlights):
            if question.wants_highlights:
                topic.title = heading_in(headings.highlights, question.language)
                highlights += checker.topic(topic, 1, is_highlight=True)
        elif is_titled(topic.title, headings.upgrade):
            topic.title = heading_in(headings.upgrade, question.language)
            topic.is_folded = False
            upgrade += checker.topic(topic, 1)
        else:
            topic.is_folded |= _is_internal(topic.title, headings)
            topics += checker.topic(topic, 1)
    loose = Topic(heading_in(headings.rest, question.language), texts=answer.texts)
    topics += checker.topic(loose, 1)
    return Checked(
        opening="\n".join(highlights + upgrade),
        topics="\n".join(topics),
        cited=checker.cited & question.changes,
        removed=list(dict.fromkeys(checker.removed)),
        flagged=checker.flagged,
    )


def is_titled(heading: str, title: Mapping[str, str]) -> bool:
    """Return whether a heading is this title in any language, whatever adorns it."""
    return _letters(heading) in map(_letters, title.values())


def _is_internal(heading: str, headings: Headings) -> bool:
    """Models shorten the title that they were given, and forget its fold comment."""
    words = headings.internal_words
    return is_titled(heading, headings.internal) or bool(words and words.search(heading))


def _letters(heading: str) -> str:
    return re.sub(r"\W", "", normalize(heading))


def _drop_chatter(answer: Topic, claims: Claims) -> None:
    """Drop the paragraphs before the notes and after them, in which a model talks to its user."""

    def is_chatter(text: Text) -> bool:
        words = text.block.text
        is_about_changes = claims.cited(words) and not words.endswith((":", "："))
        return text.block.kind == "paragraph" and not is_about_changes

    while answer.texts and is_chatter(answer.texts[0]):
        del answer.texts[0]
    last = answer
    while last.topics:
        last = last.topics[-1]
    while len(last.texts) > 1 and is_chatter(last.texts[-1]) and not _code(last.texts[-1]):
        last.texts.pop()


class _Checker:
    def __init__(self, question: Question, claims: Claims) -> None:
        self.cited: set[str] = set()
        self.removed: list[str] = []
        self.flagged: list[tuple[str, Sequence[str]]] = []
        self._question = question
        self._claims = claims
        self._allowed = question.changes | question.in_file

    def topic(self, topic: Topic, level: int, *, is_highlight: bool = False) -> list[str]:
        """Return a topic's lines, or none if it is left empty."""
        needed = self._allowed if is_highlight else self._question.changes
        keeps_uncited = is_highlight or self._question.is_first
        changes = self._cited_in(topic.texts)
        if needed.isdisjoint(changes) and self._has_references(topic.texts):
            # A sentence that led to the bullets goes with them.
            keeps_uncited = keeps_uncited and self._has_uncited_item(topic.texts)
        lines = self._texts(topic.texts, needed, changes, keeps_uncited)
        if lines and lines[-1]:
            lines.append("")
        for inner in topic.topics:
            lines += self.topic(inner, level + 1, is_highlight=is_highlight)
        if not lines:
            return []
        fold = f" {marks.FOLD}" if topic.is_folded and not is_highlight else ""
        return [f"{'#' * level} {self._title(topic)}{fold}", "", *lines]

    def _title(self, topic: Topic) -> str:
        """A heading is marked only where it claims what its changes lack."""
        title, _ = self._claims.keep_only(topic.title, ())
        flags = self._claims.unfounded(title, self._cited_in(topic.all_texts()), ())
        if not flags or title in self._question.headings:
            return title or "…"
        self.flagged.append((title, flags))
        return marks.mark_unreviewed(title, flags)

    def _texts(
        self, texts: Sequence[Text], needed: Set[str], around: Set[str], keeps_uncited: bool
    ) -> list[str]:
        """`around` are the changes that a text which cites none is taken to be about."""
        lines: list[str] = []
        for text in texts:
            changes = self._cited_in([text])
            words, removed = self._without_others(text)
            self.removed += removed
            if self._has_references([text]):
                stays = not needed.isdisjoint(changes)
            else:
                leads_to_others = text.block.kind != "item" and not needed.isdisjoint(around)
                stays = keeps_uncited or leads_to_others
            if _is_table_head(text):
                stays = self._has_rows(texts, text, needed)
            elif text.block.kind == "row":
                stays = stays and _has_head(lines)
            if stays and words:
                lines += [self._marked(text, words, changes or around), *text.below]
                lines += self._texts(text.inner, needed, changes or around, True)
            elif lines and lines[-1] and text.all_texts()[-1].below:
                lines.append("")
        return lines

    def _marked(self, text: Text, words: str, changes: Set[str]) -> str:
        self.cited |= self._claims.cited(words)
        flags = self._claims.unfounded(words, changes, _code(text))
        if flags:
            self.flagged.append((words, flags))
        return text.block.prefix + as_unreviewed(text.block.kind, words, flags)

    def _without_others(self, text: Text) -> tuple[str, list[str]]:
        if text.block.kind != "row":
            return self._claims.keep_only(text.block.text, self._allowed)
        cells = []
        removed = []
        for cell in _CELL_BORDER.split(text.block.text)[1:-1]:
            words, others = self._claims.keep_only(cell.strip(), self._allowed)
            cells.append(words)
            removed += others
        return f"| {' | '.join(cells)} |", removed

    def _cited_in(self, texts: Sequence[Text]) -> set[str]:
        changes: set[str] = set()
        for words in _all_words(texts):
            changes |= self._claims.cited(words)
        return {id_ for id_ in changes if id_ in self._allowed}

    def _has_references(self, texts: Sequence[Text]) -> bool:
        return any(map(self._claims.has_references, _all_words(texts)))

    def _has_uncited_item(self, texts: Sequence[Text]) -> bool:
        return any(t.block.kind == "item" and not self._has_references([t]) for t in texts)

    def _has_rows(self, texts: Sequence[Text], head: Text, needed: Set[str]) -> bool:
        """Return whether a table cites a change that it should, or cites nothing at all."""
        rows = [head]
        for text in texts[texts.index(head) + 1 :]:
            if text.block.kind != "row" or _is_table_head(text):
                break
            rows.append(text)
        if self._has_references(rows):
            return not needed.isdisjoint(self._cited_in(rows))
        return self._question.is_first


def _all_words(texts: Sequence[Text]) -> list[str]:
    words = []
    for text in texts:
        words += [one.block.text for one in text.all_texts()]
    return words


def _is_table_head(text: Text) -> bool:
    return text.block.kind == "row" and any("| --- |" in line for line in text.below[:1])


def _has_head(lines: Sequence[str]) -> bool:
    return bool(lines) and lines[-1].lstrip().startswith("|")


def _code(text: Text) -> list[str]:
    lines = (line.strip() for line in text.below[_is_table_head(text) :])
    return [line for line in lines if line and not line.startswith("```")]
