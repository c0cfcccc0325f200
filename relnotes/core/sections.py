"""Placing each change in one section."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from relnotes.core.labels import Described
from relnotes.core.ports import Links
from relnotes.model import ANY_LANGUAGE, Entry, Section
from relnotes.settings.schema import CATCH_ALL, Name, SectionRule, Translated
from relnotes.settings.sections import OTHER
from relnotes.settings.vocabulary import Vocabulary

# For a config that extends nothing and has no place for the rest: no change may be lost.
_LAST_RESORT = SectionRule(
    id=OTHER, title=Translated({"zh": "其他", ANY_LANGUAGE: "Other"}), labels=(Name(CATCH_ALL),)
)


def arrange(
    items: Sequence[Described], rules: Sequence[SectionRule], vocabulary: Vocabulary, links: Links
) -> tuple[tuple[Entry, ...], tuple[Section, ...]]:
    """The entries in the order given, and the sections that have any."""
    if not any(CATCH_ALL in rule.labels for rule in rules):
        rules = (*rules, _LAST_RESORT)
    places: dict[tuple[frozenset[str], bool], str] = {}
    entries = []
    by_section: dict[str, list[Entry]] = defaultdict(list)
    for item in items:
        facts = frozenset(vocabulary.key(label.name) for label in item.labels), item.breaking
        if facts not in places:
            places[facts] = "/".join(_place(rules, *facts, vocabulary))
        entries.append(_entry(item, places[facts], vocabulary, links))
        by_section[places[facts]].append(entries[-1])
    return tuple(entries), _fill(rules, by_section, prefix="")


def _place(
    rules: Sequence[SectionRule], keys: frozenset[str], breaking: bool, vocabulary: Vocabulary
) -> list[str]:
    """The ids down to the first section that selects it. A catch-all is tried last."""
    for rule in sorted(rules, key=lambda rule: CATCH_ALL in rule.labels):
        inner = _place(rule.sections, keys, breaking, vocabulary)
        only_groups = not rule.labels and not rule.breaking
        if (
            (inner and only_groups)
            or (rule.breaking and breaking)
            or any(label == CATCH_ALL or vocabulary.key(label) in keys for label in rule.labels)
        ):
            return [rule.id, *inner]
    return []


def _entry(item: Described, section: str, vocabulary: Vocabulary, links: Links) -> Entry:
    change = item.change
    shown = (label for label in item.labels if not vocabulary.is_hidden(label.name))
    return Entry(
        pr=change.pr,
        commits=tuple(commit.id for commit in change.commits),
        title=item.title,
        author=item.author,
        section=section,
        breaking=item.breaking,
        labels=tuple(sorted(shown, key=lambda label: label.name.casefold())),
        reference=change.reference(links.sigil),
        url=links.pull_url(change.pr) if change.pr else links.commit_url(change.head.id),
        note=item.note,
    )


def _fill(
    rules: Sequence[SectionRule], entries: Mapping[str, list[Entry]], prefix: str
) -> tuple[Section, ...]:
    sections = (
        Section(
            id=prefix + rule.id,
            title=dict(rule.title),
            entries=tuple(entries.get(prefix + rule.id, ())),
            sections=_fill(rule.sections, entries, f"{prefix}{rule.id}/"),
        )
        for rule in sorted(rules, key=lambda rule: (CATCH_ALL in rule.labels, rule.at_end))
    )
    return tuple(section for section in sections if section.entries or section.sections)
