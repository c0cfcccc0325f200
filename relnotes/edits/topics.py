"""Where a person put changes: in a topic of their own, or in another section."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from relnotes.edits.apply import main_text, positions
from relnotes.edits.schema import Edits, TopicEdit
from relnotes.entries.describe import PendingEntry
from relnotes.entries.sections import TopicRule
from relnotes.errors import UsageError, suggest
from relnotes.messages import Location, Message
from relnotes.settings.schema import SectionRule
from relnotes.text import normalize
from relnotes.yamlfile.keys import Translated

_Path = tuple[str, ...]


def place_by_hand(
    items: Sequence[PendingEntry], rules: Sequence[SectionRule], edits: Edits
) -> tuple[list[PendingEntry], tuple[SectionRule, ...]]:
    """Return the items with their given places, and the sections with the topics in them."""
    placed = list(items)
    sections = tuple(rules)
    if not (edits.topics or edits.changes):
        return placed, sections
    moves: list[tuple[str, _Path, Location]] = []
    for topic in edits.topics:
        parent = _find(sections, topic.section, topic.where) if topic.section else ()
        sections = _with_topic(sections, parent, topic, is_top=not parent)
        moves += _members(topic, parent, sections)
    for target, edit in edits.changes.items():
        if edit.section:
            moves.append((target, _find(sections, edit.section, edit.where), edit.where))
    index = positions(items)
    for order, (target, path, where) in enumerate(moves):
        place = index.get(target)
        if place is not None:
            placed[place] = replace(placed[place], place=path, order=order, edited_at=where)
    return placed, sections


def _id(topic: TopicEdit, siblings: Sequence[SectionRule]) -> str:
    """That of a sibling with the same title, else one made from its own."""
    titles = set(map(normalize, topic.title.values()))
    same = (
        rule.id for rule in siblings if not titles.isdisjoint(map(normalize, rule.title.values()))
    )
    return next(same, "-".join(main_text(topic.title).lower().replace("/", " ").split()))


def _members(
    topic: TopicEdit, parent: _Path, top: Sequence[SectionRule]
) -> Iterator[tuple[str, _Path, Location]]:
    siblings = top
    for id_ in parent:
        siblings = next(rule.sections for rule in siblings if rule.id == id_)
    path = (*parent, _id(topic, siblings))
    yield from ((target, path, topic.where) for target in topic.changes)
    for inner in topic.topics:
        yield from _members(inner, path, top)


def _with_topic(
    rules: tuple[SectionRule, ...], parent: _Path, topic: TopicEdit, *, is_top: bool = False
) -> tuple[SectionRule, ...]:
    """Topics follow each other, after breaking changes and before the other sections.

    One that has a section's title, or an earlier topic's, adds to it.
    """
    if parent:
        return tuple(
            replace(r, sections=_with_topic(r.sections, parent[1:], topic))
            if r.id == parent[0]
            else r
            for r in rules
        )
    old = next(
        (rule for rule in rules if rule.id == _id(topic, rules)), TopicRule(id=_id(topic, rules))
    )
    intro = Translated({**getattr(old, "intro", {}), **topic.intro})
    new = replace(
        TopicRule(**vars(old)), title=Translated({**old.title, **topic.title}), intro=intro
    )
    for inner in topic.topics:
        new = replace(new, sections=_with_topic(new.sections, (), inner))
    if old in rules:
        return tuple(new if rule is old else rule for rule in rules)
    leads = (isinstance(rule, TopicRule) or (is_top and rule.breaking) for rule in rules)
    place = next((n for n, is_leading in enumerate(leads) if not is_leading), len(rules))
    return (*rules[:place], new, *rules[place:])


def _find(rules: Sequence[SectionRule], name: str, where: Location) -> _Path:
    def walk(level: Sequence[SectionRule], above: _Path) -> Iterator[tuple[_Path, SectionRule]]:
        yield from (((*above, rule.id), rule) for rule in level)
        for rule in level:
            yield from walk(rule.sections, (*above, rule.id))

    for path, rule in walk(rules, ()):
        if normalize(name) in map(normalize, ("/".join(path), rule.id, *rule.title.values())):
            return path
    hint = suggest(name, [rule.id for rule in rules])
    raise UsageError(Message("there is no section '{name}'", hint=hint, at=where, name=name))
