"""The editing file's topics that cannot be printed as they were written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from relnotes.edits.apply import all_topics, main_text
from relnotes.edits.schema import Edits
from relnotes.entries.sections import TopicRule
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE, Section, all_sections
from relnotes.settings.inherit import OTHER
from relnotes.settings.schema import SectionRule
from relnotes.text import normalize


def topic_warnings(
    edits: Edits, rules: Sequence[SectionRule], sections: Sequence[Section]
) -> Iterator[Message]:
    """Warn of topics that are empty, titled like a section, or in two places at once."""
    printed = {section.id: section for section in all_sections(sections)}
    for warning in _warnings_among(rules, printed, prefix=""):
        # A neighbouring release's topic may well hold nothing of this one.
        if warning.at is None or warning.at.file not in edits.inherited_files:
            yield warning
    for topic in all_topics(edits.topics):
        for inner in topic.topics:
            if inner.section:
                yield Message(
                    "'section' has no effect on '{title}', which is inside another topic",
                    hint="remove it, or move the topic to the top of 'topics'",
                    at=inner.where,
                    title=main_text(inner.title),
                )


def told_apart(
    sections: Sequence[Section], rules: Sequence[SectionRule], addition: Mapping[str, str]
) -> tuple[Section, ...]:
    """Put `addition` after a title that a topic shares with one of the config's sections."""
    inner_rules = {OTHER: (), **{rule.id: rule.sections for rule in rules}}
    taken = _titles([section for section in sections if _own_id(section) in inner_rules])
    result = []
    for section in sections:
        title = dict(section.title)
        if _own_id(section) not in inner_rules:
            for language, text in section.title.items():
                if normalize(text) in taken:
                    title[language] = f"{text} ({_added_words(addition, taken[normalize(text)])})"
        inner = told_apart(section.sections, inner_rules.get(_own_id(section), ()), addition)
        result.append(replace(section, title=title, sections=inner))
    return tuple(result)


def _warnings_among(
    rules: Sequence[SectionRule], printed: Mapping[str, Section], prefix: str
) -> Iterator[Message]:
    topic_ids = {rule.id for rule in rules if isinstance(rule, TopicRule)}
    ids = [prefix + id_ for id_ in {OTHER, *(rule.id for rule in rules)} - topic_ids]
    taken = _titles([printed[id_] for id_ in ids if id_ in printed])
    for rule in rules:
        if isinstance(rule, TopicRule):
            if prefix + rule.id not in printed:
                yield Message(
                    "the topic '{title}' has nothing in it, and is not printed",
                    hint="give it 'changes' of this release or an 'intro', or remove it",
                    at=rule.where,
                    title=main_text(rule.title),
                )
                continue
            if any(normalize(text) in taken for text in rule.title.values()):
                yield Message(
                    "the topic '{title}' has a section's title, and stands apart from it",
                    hint="retitle it, or give its changes 'section' to put them in that section",
                    at=rule.where,
                    title=main_text(rule.title),
                )
        yield from _warnings_among(rule.sections, printed, f"{prefix}{rule.id}/")


def _titles(sections: Sequence[Section]) -> dict[str, str]:
    """Return the language of each of the sections' titles."""
    return {normalize(text): code for one in sections for code, text in one.title.items()}


def _own_id(section: Section) -> str:
    return section.id.rpartition("/")[2]


def _added_words(addition: Mapping[str, str], language: str) -> str:
    return addition.get(language) or addition.get(ANY_LANGUAGE) or addition.get("en") or "2"
