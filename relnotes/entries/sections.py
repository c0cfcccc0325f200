"""Placing each change in one section."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from relnotes.changes.access import Links
from relnotes.entries.conditions import meets_any
from relnotes.entries.describe import PendingEntry
from relnotes.model import ANY_LANGUAGE, Entry, Section
from relnotes.settings.inherit import OTHER
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import CATCH_ALL, SectionRule
from relnotes.yamlfile.keys import Name, Translated

# For a config that has no place for the rest: no change may be lost.
_LAST_RESORT = SectionRule(
    id=OTHER, title=Translated({"zh": "其他", ANY_LANGUAGE: "Other"}), labels=(Name(CATCH_ALL),)
)


@dataclass(frozen=True, kw_only=True, eq=False)
class TopicRule(SectionRule):
    """A section that no label selects."""

    intro: Translated = field(default_factory=lambda: Translated({}))


def arrange(
    items: Sequence[PendingEntry], rules: Sequence[SectionRule], label_set: LabelSet, links: Links
) -> tuple[tuple[Entry, ...], tuple[Section, ...]]:
    """The entries in the order given, and the sections that have any."""
    if not any(CATCH_ALL in rule.labels and not rule.unless for rule in rules):
        rules = (*rules, _LAST_RESORT)
    placer = _Placer(rules, label_set)
    places = [(item.place and _by_hand(rules, item.place)) or placer.place(item) for item in items]
    # A bullet stands once: in the first section that any of its entries selects.
    shared: dict[str, list[tuple[bool, tuple[int, int], list[SectionRule]]]] = defaultdict(list)
    for item, place in zip(items, places, strict=True):
        if item.step:
            shared[item.step.bullet].append((not item.place, placer.rank(place), place))
    best = {bullet: min(found, key=lambda row: row[:2])[2] for bullet, found in shared.items()}
    place_of = cache(lambda *rules: _Place(rules, label_set))
    entries = [
        _entry(item, place_of(*best[item.step.bullet] if item.step else place), label_set, links)
        for item, place in zip(items, places, strict=True)
    ]
    by_section: dict[str, list[Entry]] = defaultdict(list)
    # What a person placed comes first, in their order.
    orders = ((item.order is None, item.order or 0) for item in items)
    for _, entry in sorted(zip(orders, entries, strict=True), key=lambda row: row[0]):
        by_section[entry.section].append(entry)
    return tuple(entries), _fill(rules, by_section, prefix="")


def _by_hand(rules: Sequence[SectionRule], ids: Sequence[str]) -> list[SectionRule]:
    found = [rule for rule in rules if ids and rule.id == ids[0]][:1]
    return found + _by_hand(found[0].sections, ids[1:]) if found else []


def _reason(item: PendingEntry, rule: SectionRule, label_set: LabelSet) -> str:
    wanted = set(map(label_set.key, rule.labels))
    if label := next((x.name for x in item.labels if label_set.key(x.name) in wanted), None):
        return f"'{rule.id}' is the first section that one of its labels, {label}, selects"
    if rule.breaking and item.breaking:
        return "it is a breaking change"
    if rule.when and meets_any(item, rule.when, label_set):
        return f"it meets a condition of '{rule.id}'"
    if item.step:
        return f"it shares a bullet with a change in '{rule.id}'"
    return "no other section selects it" if CATCH_ALL in rule.labels else f"'{rule.id}' groups it"


class _Placer:
    """A catch-all is tried last."""

    def __init__(self, rules: Sequence[SectionRule], label_set: LabelSet) -> None:
        self._vocabulary = label_set
        self._rules = [
            (
                rule,
                {label_set.key(label) for label in rule.labels},
                _Placer(rule.sections, label_set),
            )
            for rule in sorted(rules, key=lambda rule: CATCH_ALL in rule.labels)
        ]
        self._goes_by_labels: bool = all(
            inner._goes_by_labels and not (rule.when or rule.unless)
            for rule, _, inner in self._rules
        )
        self._known: dict[tuple[frozenset[str], bool], list[SectionRule]] = {}

    def place(self, item: PendingEntry) -> list[SectionRule]:
        """The sections down to the first that selects it."""
        keys = frozenset([CATCH_ALL, *(self._vocabulary.key(label.name) for label in item.labels)])
        if not self._goes_by_labels or (keys, item.breaking) not in self._known:
            self._known[keys, item.breaking] = self._find(item, keys)
        return self._known[keys, item.breaking]

    def _find(self, item: PendingEntry, keys: frozenset[str]) -> list[SectionRule]:
        for rule, labels, inner in self._rules:
            is_selected = (
                not keys.isdisjoint(labels)
                or (rule.breaking and item.breaking)
                or (rule.when and meets_any(item, rule.when, self._vocabulary))
                or (not (labels or rule.breaking or rule.when) and inner._find(item, keys))
            )
            if is_selected and not meets_any(item, rule.unless, self._vocabulary):
                return [rule, *inner._find(item, keys)]
        return []

    def rank(self, place: list[SectionRule]) -> tuple[int, int]:
        return [rule for rule, _, _ in self._rules].index(place[0]), -len(place)


class _Place:
    """A section, with those that it is in."""

    def __init__(self, rules: Sequence[SectionRule], label_set: LabelSet) -> None:
        self.rules = rules
        self.id = "/".join(rule.id for rule in rules)
        self.is_breaking = any(rule.breaking for rule in rules)
        self._vocabulary = label_set
        self.tells = cache(self._tells)
        self._has_conditions = any(rule.when for rule in rules)
        self._reasons: dict[object, str] = {}

    def reason(self, item: PendingEntry) -> str:
        case = *(label.name for label in item.labels), item.breaking, item.step is None
        if self._has_conditions or case not in self._reasons:
            reasons = (_reason(item, rule, self._vocabulary) for rule in self.rules)
            self._reasons[case] = "; ".join(reasons)
        return self._reasons[case]

    def _tells(self, label: str) -> bool:
        """Whether the headings say what the label would."""
        label_set = self._vocabulary
        told = {label_set.key(name) for rule in self.rules for name in rule.labels}
        # Beside the type of its heading, a second one is news, as the scope in `fix(ci):` is.
        tells_a_type = any(label_set.kind(key) == "type" for key in told)
        is_main_type = label_set.kind(label) == "type" and not tells_a_type
        return is_main_type or label_set.key(label) in told or label_set.is_breaking(label)


def _entry(item: PendingEntry, place: _Place, label_set: LabelSet, links: Links) -> Entry:
    change = item.change
    shown = [label for label in item.labels if not label_set.is_hidden(label.name)]
    labels = tuple(sorted(shown, key=lambda label: label.name.casefold()))
    return Entry(
        pr=change.pr,
        commits=tuple(commit.id for commit in change.commits),
        title=item.title,
        author=item.author,
        section=place.id,
        breaking=item.breaking,
        labels=labels,
        reference=change.reference(links.pr_prefix),
        url=links.pull_url(change.pr) if change.pr else links.commit_url(change.head.id),
        note=item.note,
        titles=item.titles,
        login=item.login,
        tags=item.tags,
        partial=item.partial,
        step=item.step,
        same_title_as=item.same_title_as,
        is_under_breaking=place.is_breaking,
        notes=item.notes,
        original_title=item.original_title,
        placed_by=f"an edit at {item.edited_at} put it there" if item.place else place.reason(item),
        shown_by=f"'show' at {item.edited_at}" if item.is_shown else "",
        extra_labels=tuple([label for label in labels if not place.tells(label.name)]),
    )


def _fill(
    rules: Sequence[SectionRule], entries: Mapping[str, list[Entry]], prefix: str
) -> tuple[Section, ...]:
    sections: dict[str, Section] = {}
    for rule in sorted(rules, key=lambda rule: (CATCH_ALL in rule.labels, rule.at_end)):
        own = tuple(entries.get(prefix + rule.id, ()))
        inner = _fill(rule.sections, entries, f"{prefix}{rule.id}/")
        collapsed = rule.collapse_after is not None and len(own) > rule.collapse_after
        intro = dict(rule.intro) if isinstance(rule, TopicRule) else {}
        if (own or inner or intro) and rule.id not in sections:
            sections[rule.id] = Section(
                id=prefix + rule.id,
                title=dict(rule.title),
                entries=own,
                sections=inner,
                collapsed=collapsed,
                intro=intro,
            )
    return tuple(sections.values())
