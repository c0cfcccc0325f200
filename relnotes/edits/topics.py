"""Where a person put changes: in a topic of their own, or in another section."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from relnotes.edits.apply import main_text, positions
from relnotes.edits.schema import Edits, TopicEdit
from relnotes.entries.describe import PendingEntry
from relnotes.entries.sections import TopicRule
from relnotes.errors import UsageError, suggest
from relnotes.messages import Location, Message
from relnotes.settings.inherit import OTHER
from relnotes.settings.schema import SectionRule
from relnotes.text import normalize
from relnotes.yamlfile.keys import Translated


@dataclass(frozen=True)
class _Move:
    change: str
    path: tuple[str, ...]
    where: Location


def place_by_hand(
    items: Sequence[PendingEntry], rules: Sequence[SectionRule], edits: Edits
) -> tuple[list[PendingEntry], tuple[SectionRule, ...]]:
    """Return the items with their given places, and the sections with the topics in them."""
    placed = list(items)
    if not (edits.topics or edits.changes):
        return placed, tuple(rules)

    outline = _Outline(rules)
    moves = []
    for topic in edits.topics:
        parent = outline.top
        if topic.section:
            parent = outline.find(topic.section, topic.where)
        moves += outline.add_topic(parent, topic)
    for change, edit in edits.changes.items():
        if edit.section:
            section = outline.find(edit.section, edit.where)
            moves.append(_Move(change, section.path, edit.where))

    index = positions(items)
    for order, move in enumerate(moves):
        place = index.get(move.change)
        if place is not None:
            item = placed[place]
            placed[place] = replace(item, place=move.path, order=order, edited_at=move.where)
    return placed, outline.top.inner_rules()


@dataclass(eq=False)
class _Heading:
    """A section or a topic, while topics are being added."""

    rule: SectionRule
    parent: "_Heading | None" = None
    path: tuple[str, ...] = ()
    children: list["_Heading"] = field(default_factory=list)
    by_id: dict[str, "_Heading"] = field(default_factory=dict)
    topics_by_title: dict[str, "_Heading"] = field(default_factory=dict)
    leading: int = 0
    """How many children are known to stand before the next new topic."""
    intro_files: dict[str, str] = field(default_factory=dict)
    """For each language, the file that gave the intro."""

    def inner_rules(self) -> tuple[SectionRule, ...]:
        """A rule that no topic touched stays the same object, so its entries are not made anew."""
        rules = []
        for child in self.children:
            inner = child.inner_rules()
            is_same = inner == child.rule.sections
            rules.append(child.rule if is_same else replace(child.rule, sections=inner))
        return tuple(rules)

    def position(self) -> list[int]:
        """Its index among its siblings, after those of the headings above it."""
        if self.parent is None:
            return []
        return [*self.parent.position(), self.parent.children.index(self)]

    def place_for_topic(self) -> int:
        """Topics follow each other, after breaking changes and before the other sections."""
        while self.leading < len(self.children):
            rule = self.children[self.leading].rule
            if not (isinstance(rule, TopicRule) or (self.parent is None and rule.breaking)):
                break
            self.leading += 1
        return self.leading

    def free_id(self, title: str) -> str:
        """Return an id for a new topic that no section or topic beside it has."""
        wanted = "-".join(title.lower().replace("/", " ").split())
        id_, number = wanted, 1
        while id_ in self.by_id or (id_ == OTHER and self.parent is None):
            number += 1
            id_ = f"{wanted}-{number}"
        return id_

    def take_words(self, topic: TopicEdit) -> None:
        """Take a topic's title and intro. A later file's intro wins, and one file's add up."""
        rule = TopicRule(**vars(self.rule))
        intro = dict(rule.intro)
        for language, text in topic.intro.items():
            if self.intro_files.get(language) == topic.where.file and intro[language] != text:
                intro[language] = f"{intro[language].rstrip()}\n\n{text}"
            else:
                intro[language] = text
            self.intro_files[language] = topic.where.file
        title = {**rule.title, **topic.title}
        self.rule = replace(
            rule, title=Translated(title), intro=Translated(intro), where=topic.where
        )


class _Outline:
    """The sections and the topics, indexed so that no lookup walks them all."""

    def __init__(self, rules: Sequence[SectionRule]) -> None:
        self.top = _Heading(SectionRule())
        self._by_name: dict[str, _Heading] = {}
        self._add_sections(self.top, rules)

    def find(self, name: str, where: Location) -> _Heading:
        """Return the heading that has this id, path or title."""
        found = self._by_name.get(normalize(name))
        if found is None:
            hint = suggest(name, self.top.by_id)
            raise UsageError(
                Message("there is no section '{name}'", hint=hint, at=where, name=name)
            )
        return found

    def add_topic(self, parent: _Heading, topic: TopicEdit) -> list[_Move]:
        """Add a topic and return its moves. One that has a sibling topic's title adds to that."""
        titles = [normalize(title) for title in topic.title.values()]
        same = [parent.topics_by_title[t] for t in titles if t in parent.topics_by_title]
        if same:
            heading = min(same, key=parent.children.index)
        else:
            rule = TopicRule(id=parent.free_id(main_text(topic.title)))
            heading = self._insert(parent, parent.place_for_topic(), rule)
        for title in titles:
            parent.topics_by_title.setdefault(title, heading)
        heading.take_words(topic)
        self._index(heading)

        moves = [_Move(change, heading.path, topic.where) for change in topic.changes]
        for inner in topic.topics:
            moves += self.add_topic(heading, inner)
        return moves

    def _add_sections(self, parent: _Heading, rules: Iterable[SectionRule]) -> None:
        for rule in rules:
            heading = self._insert(parent, len(parent.children), rule)
            self._index(heading)
            self._add_sections(heading, rule.sections)

    def _insert(self, parent: _Heading, place: int, rule: SectionRule) -> _Heading:
        heading = _Heading(rule, parent, (*parent.path, rule.id))
        parent.children.insert(place, heading)
        parent.by_id.setdefault(rule.id, heading)
        return heading

    def _index(self, heading: _Heading) -> None:
        titles = heading.rule.title.values()
        for name in map(normalize, ("/".join(heading.path), heading.rule.id, *titles)):
            rival = self._by_name.setdefault(name, heading)
            if rival is not heading:
                self._by_name[name] = min(rival, heading, key=_search_order)


def _search_order(heading: _Heading) -> tuple[list[int], bool, int]:
    """A name means a heading of one level before any inside it, and a section before a topic."""
    *above, own = heading.position()
    return above, isinstance(heading.rule, TopicRule), own
