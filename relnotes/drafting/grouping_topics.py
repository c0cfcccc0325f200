"""The headings under which a draft puts its bullets."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from relnotes.drafting.by_title import heading_in, title_as_markdown
from relnotes.model import Entry, Label, Section
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import CATCH_ALL, Settings
from relnotes.written import marks

_BRANCH = re.compile(r"(?:release|stable|branch)[-/ ]?v?\d", re.IGNORECASE)
_LONGEST_TOPIC = 40
_SHORTEST_INNER_TOPIC = 5


@dataclass(frozen=True, order=True)
class Heading:
    rank: int
    text: str
    """Markdown."""


Topic = tuple[Heading, ...]
"""A heading after those above it. Topics sort into the order in which they are printed."""


class Topics:
    """Names each change's topic. It looks at the whole release, so that later drafts agree."""

    def __init__(
        self, sections: Sequence[Section], settings: Settings, labels: LabelSet, language: str
    ) -> None:
        self._labels = labels
        self._language = language
        self._vague = {labels.key(name) for name in settings.draft.vague_labels}
        self._by_id: dict[str, Heading] = {}
        self._by_label: dict[str, Heading] = {}
        self._other = self._heading(len(settings.sections) + 1, settings.headings.rest)
        self.breaking: Topic = (self._heading(-1, settings.headings.upgrade),)
        for rank, rule in enumerate(settings.sections):
            heading = self._heading(rank, rule.title)
            if rule.breaking:
                self.breaking = (self._heading(-1, rule.title),)
            if CATCH_ALL in rule.labels:
                heading = self._other = self._heading(self._other.rank, rule.title)
            self._by_id[rule.id] = heading
            for label in rule.labels:
                self._by_label.setdefault(labels.key(label), heading)
        self._last_named_rank = len(settings.sections)

        self._section_of: dict[str, Topic] = {}
        self._inner: dict[str, Heading] = {}
        for topic, section in self._walk(sections, ()):
            for entry in section.entries:
                self._section_of.setdefault(entry.commits[0], topic)
            if len(section.entries) > _LONGEST_TOPIC and not section.sections:
                self._split(section)
        title = heading_in(settings.headings.internal, language)
        self._fold = Heading(len(sections) + 1, f"{title} {marks.FOLD}")
        self._unplaced = (Heading(len(sections), self._other.text),)

    def is_scope(self, label: str) -> bool:
        """Return whether the label may say where in the project a change is."""
        if _BRANCH.match(label):
            return False
        return self._labels.kind(label) != "type" and self._labels.key(label) not in self._vague

    def open_topic(self, entry: Entry) -> Topic:
        """Return the change's section, and its part of that if the section is long."""
        topic = self._section_of.get(entry.commits[0], self._unplaced)
        inner = self._inner.get(entry.commits[0])
        return (*topic, inner) if inner else topic

    def folded_topic(self, section_id: str) -> Topic:
        """Return the topic for internal work that has the title of this section."""
        return self._fold, self._by_id.get(section_id, self._other)

    def _heading(self, rank: int, title: Mapping[str, str]) -> Heading:
        return Heading(rank, heading_in(title, self._language))

    def _walk(self, sections: Sequence[Section], above: Topic) -> Iterator[tuple[Topic, Section]]:
        for rank, section in enumerate(sections):
            topic = (*above, self._heading(rank, section.title))
            yield topic, section
            yield from self._walk(section.sections, topic)

    def _split(self, section: Section) -> None:
        """Part a section by its changes' further labels, if those place at least half of them."""
        itself = self._by_id.get(section.id)
        choices = {entry.commits[0]: self._choices(entry, itself) for entry in section.entries}
        counts = Counter(heading for own in choices.values() for heading in own)
        inner = {}
        for change, own in choices.items():
            common = [heading for heading in own if counts[heading] >= _SHORTEST_INNER_TOPIC]
            inner[change] = min(common, default=self._other)
        placed = [heading for heading in inner.values() if heading != self._other]
        if len(set(placed)) > 1 and 2 * len(placed) >= len(inner):
            self._inner.update(inner)

    def _choices(self, entry: Entry, itself: Heading | None) -> set[Heading]:
        headings = map(self._heading_of, entry.labels)
        return {heading for heading in headings if heading and heading != itself}

    def _heading_of(self, label: Label) -> Heading | None:
        heading = self._by_label.get(self._labels.key(label.name))
        if heading or label.origin == "guessed" or not self.is_scope(label.name):
            return heading
        return Heading(self._last_named_rank, title_as_markdown(label.name))
