"""Placing each change in one section."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from relnotes.changes.access import Links
from relnotes.entries.conditions import is_kept_out, meets_any, without_sorting_labels
from relnotes.entries.describe import PendingEntry
from relnotes.messages import Location, Message, in_english, joined
from relnotes.model import ANY_LANGUAGE, Entry, Section
from relnotes.settings.inherit import OTHER
from relnotes.settings.labels import LabelSet, section_labels
from relnotes.settings.schema import CATCH_ALL, SectionRule
from relnotes.yamlfile.keys import Name, Translated

# A section's rule, after those of the sections that it is in.
_Path = tuple[SectionRule, ...]
MadeEntries = dict[PendingEntry, tuple[_Path, Entry]]

# For a config that has no place for the rest: no change may be lost.
_LAST_RESORT = SectionRule(
    id=OTHER, title=Translated({"zh": "其他", ANY_LANGUAGE: "Other"}), labels=(Name(CATCH_ALL),)
)


@dataclass(frozen=True, kw_only=True, eq=False)
class TopicRule(SectionRule):
    """A section that no label selects."""

    intro: Translated = field(default_factory=lambda: Translated({}))
    where: Location | None = None


def arrange(
    items: Sequence[PendingEntry],
    rules: Sequence[SectionRule],
    label_set: LabelSet,
    links: Links,
    made: MadeEntries | None = None,
) -> tuple[tuple[Entry, ...], tuple[Section, ...]]:
    """Return the entries in the order given, and the sections that have any.

    A breaking change that was moved away from the breaking changes stands there as well.
    `made` has the entries of an earlier call, and gets the new ones.
    """
    if not any(CATCH_ALL in rule.labels and not rule.unless for rule in rules):
        rules = (*rules, _LAST_RESORT)
    placer = _Placer(rules, label_set)
    places: dict[_Path, _Place] = {}
    known = {} if made is None else made

    def entry_at(item: PendingEntry, path: _Path) -> Entry:
        if path not in places:
            places[path] = _Place(path, label_set)
        if item not in known or known[item][0] != path:
            known[item] = (path, _entry(item, places[path], label_set, links))
        return known[item][1]

    entries = []
    printed = []
    for item, path in zip(items, _paths(items, rules, placer), strict=True):
        entry = entry_at(item, path)
        entries.append(entry)
        if item.breaking and not entry.is_under_breaking:
            unmoved = replace(item, place=(), order=None, step=None)
            announced = entry_at(unmoved, placer.place(unmoved))
            if announced.is_under_breaking:
                printed.append((_order(unmoved), announced))
                entry = replace(entry, note=None, notes={})  # The note is printed once.
        printed.append((_order(item), entry))

    by_section: dict[str, list[Entry]] = defaultdict(list)
    for _, entry in sorted(printed, key=lambda pair: pair[0]):
        by_section[entry.section].append(entry)
    return tuple(entries), _build_sections(rules, by_section, prefix="")


def _order(item: PendingEntry) -> float:
    """What a person placed comes first, in their order."""
    return math.inf if item.order is None else item.order


def _paths(
    items: Sequence[PendingEntry], rules: Sequence[SectionRule], placer: "_Placer"
) -> list[_Path]:
    """Choose each item's section. Items that share a bullet get the same one."""
    by_ids = _paths_by_ids(rules, above=())
    paths = [by_ids.get(item.place) or placer.place(item) for item in items]
    by_bullet: dict[str, list[int]] = defaultdict(list)
    for index, item in enumerate(items):
        if item.step:
            by_bullet[item.step.bullet].append(index)
    for indexes in by_bullet.values():
        # A person's choice wins, else the first section that any of the entries selects.
        candidates = [index for index in indexes if items[index].place] or indexes
        best = min((paths[index] for index in candidates), key=placer.rank)
        for index in indexes:
            paths[index] = best
    return paths


def _paths_by_ids(rules: Sequence[SectionRule], above: _Path) -> dict[tuple[str, ...], _Path]:
    """Index every section by the ids that lead to it. Of two with one id, the first counts."""
    paths: dict[tuple[str, ...], _Path] = {}
    for rule in reversed(rules):
        path = (*above, rule)
        paths[tuple(step.id for step in path)] = path
        paths.update(_paths_by_ids(rule.sections, path))
    return paths


def _can_select(rule: SectionRule) -> bool:
    """A topic takes only what a person put there, so no item need be tried against it."""
    return bool(rule.labels or rule.breaking or rule.when) or any(map(_can_select, rule.sections))


def _reason(item: PendingEntry, rule: SectionRule, label_set: LabelSet) -> Message:
    wanted = set(map(label_set.key, rule.labels))
    for label in item.labels:
        if label_set.key(label.name) in wanted:
            return Message(
                "'{id}' is the first section that one of its labels, {label}, selects",
                id=rule.id,
                label=label.name,
            )
    if rule.breaking and item.breaking:
        return Message("it is a breaking change")
    if rule.when and meets_any(item, rule.when, label_set):
        return Message("it meets a condition of '{id}'", id=rule.id)
    if item.step:
        return Message("it shares a bullet with a change in '{id}'", id=rule.id)
    if CATCH_ALL in rule.labels:
        return Message("no other section selects it")
    return Message("'{id}' groups it", id=rule.id)


class _Placer:
    """Finds the section that selects an item, among one level's rules. A catch-all comes last."""

    def __init__(self, rules: Sequence[SectionRule], label_set: LabelSet) -> None:
        self._label_set = label_set
        ordered = sorted(rules, key=lambda rule: CATCH_ALL in rule.labels)
        self._ranks = {rule: rank for rank, rule in enumerate(ordered)}
        self._rules = list(filter(_can_select, ordered))
        self._keys = {rule: set(map(label_set.key, rule.labels)) for rule in rules}
        self._inner = {rule: _Placer(rule.sections, label_set) for rule in rules}
        self._has_conditions: bool = any(
            rule.when or rule.unless or self._inner[rule]._has_conditions for rule in rules
        )
        self._cache: dict[tuple[frozenset[str], bool], _Path] = {}

    def place(self, item: PendingEntry) -> _Path:
        """Return the path to the first section that selects the item."""
        if self._label_set.are_on_prs:
            item = self._by_own_labels(item)
        keys = frozenset([CATCH_ALL, *(self._label_set.key(label.name) for label in item.labels)])
        if self._has_conditions:
            return self._find(item, keys)
        case = (keys, item.breaking)
        if case not in self._cache:
            self._cache[case] = self._find(item, keys)
        return self._cache[case]

    def rank(self, path: _Path) -> tuple[int, int]:
        """Order paths by their top section, and then the deepest first."""
        return self._ranks[path[0]], -len(path)

    def _by_own_labels(self, item: PendingEntry) -> PendingEntry:
        """A title chooses the section only if the PR's own labels name none."""
        own = without_sorting_labels(item)
        if self._all_keys.isdisjoint(self._label_set.key(label.name) for label in own.labels):
            return item
        return own

    @cached_property
    def _all_keys(self) -> set[str]:
        return set(map(self._label_set.key, section_labels(self._rules)))

    def _find(self, item: PendingEntry, keys: frozenset[str]) -> _Path:
        for rule in self._rules:
            is_selected = self._selects(rule, item, keys)
            if is_selected and not is_kept_out(item, rule.unless, self._label_set):
                return (rule, *self._inner[rule]._find(item, keys))
        return ()

    def _selects(self, rule: SectionRule, item: PendingEntry, keys: frozenset[str]) -> bool:
        if not (rule.labels or rule.breaking or rule.when):  # It only groups other sections.
            return bool(self._inner[rule]._find(item, keys))
        if not keys.isdisjoint(self._keys[rule]) or (rule.breaking and item.breaking):
            return True
        return bool(rule.when) and meets_any(item, rule.when, self._label_set)


class _Place:
    """A section, and what its heading and those above it mean for an entry."""

    def __init__(self, path: _Path, label_set: LabelSet) -> None:
        self.id = "/".join(rule.id for rule in path)
        self.is_breaking = any(rule.breaking for rule in path)
        self._path = path
        self._label_set = label_set
        self._keys = {label_set.key(name) for rule in path for name in rule.labels}
        self._has_type = any(label_set.kind(key) == "type" for key in self._keys)
        self._has_conditions = any(rule.when for rule in path)
        self._reasons: dict[object, str] = {}

    def reason(self, item: PendingEntry) -> str:
        """Explain why the item is here."""
        if item.place:
            return in_english(Message("an edit at {place} put it there", place=item.edited_at))
        names = tuple(label.name for label in item.labels)
        case = (names, item.breaking, item.step is None)
        if self._has_conditions or case not in self._reasons:
            reasons = (_reason(item, rule, self._label_set) for rule in self._path)
            self._reasons[case] = in_english(joined(reasons, "; "))
        return self._reasons[case]

    def implies(self, label: str) -> bool:
        """Return whether the headings make the label needless."""
        label_set = self._label_set
        if label_set.key(label) in self._keys or label_set.is_breaking(label):
            return True
        # Beside the type of its heading, a second one is news.
        return not self._has_type and label_set.kind(label) == "type"


def _entry(item: PendingEntry, place: _Place, label_set: LabelSet, links: Links) -> Entry:
    change = item.change
    shown = [label for label in item.labels if not label_set.is_hidden(label.name)]
    labels = tuple(sorted(shown, key=lambda label: label.name.casefold()))
    reference = change.reference(links.pr_prefix)
    url = None
    if change.pr:
        url = links.pull_url(change.pr)
    elif change.commits:
        url = links.commit_url(change.head.id)
    shown_by = ""
    if item.is_shown:
        shown_by = in_english(Message("'show' at {place}", place=item.edited_at))
    return Entry(
        pr=change.pr,
        # Templates count on a first commit, which an open PR lacks.
        commits=tuple(commit.id for commit in change.commits) or (reference,),
        title=item.title,
        author=item.author,
        section=place.id,
        breaking=item.breaking,
        labels=labels,
        reference=reference,
        url=url,
        note=item.note,
        titles=item.titles,
        login=item.login,
        tags=item.tags,
        types=tuple(label.name for label in labels if label_set.kind(label.name) == "type"),
        scopes=item.scopes,
        squashed_type=item.squashed_type,
        partial=item.partial,
        step=item.step,
        same_title_as=item.same_title_as,
        is_under_breaking=place.is_breaking,
        notes=item.notes,
        original_title=item.original_title,
        full_title=item.raw_title if _is_as_typed(item) else "",
        placed_by=place.reason(item),
        shown_by=shown_by,
        extra_labels=tuple(label for label in labels if not place.implies(label.name)),
    )


def _is_as_typed(item: PendingEntry) -> bool:
    return not item.is_reworded and item.original_title in (None, item.title)


def _printing_order(rule: SectionRule) -> tuple[bool, bool]:
    return CATCH_ALL in rule.labels and not rule.in_place, rule.at_end


def _build_sections(
    rules: Sequence[SectionRule], entries: Mapping[str, list[Entry]], prefix: str
) -> tuple[Section, ...]:
    sections: dict[str, Section] = {}
    for rule in sorted(rules, key=_printing_order):
        own = tuple(entries.get(prefix + rule.id, ()))
        inner = _build_sections(rule.sections, entries, f"{prefix}{rule.id}/")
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
