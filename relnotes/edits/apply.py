"""Applying a person's edits to changes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from relnotes.changes.selection import Selection
from relnotes.edits.schema import Edit, Edits, Topic
from relnotes.entries.describe import PendingEntry
from relnotes.model import ANY_LANGUAGE, Label, LeftOut, Step
from relnotes.settings.labels import LabelSet
from relnotes.text import normalize, one_line

T = TypeVar("T")

_SHORTEST_ID = 7


class ByReference(Generic[T]):
    """Finds a thing by its PR's number, or by the start of one of its commits' ids."""

    def __init__(self, things: Iterable[tuple[T, int | None, Iterable[str]]]) -> None:
        self._numbers: dict[str, T] = {}
        self._commits: dict[str, list[tuple[str, T]]] = {}
        for thing, pr, commits in things:
            self._numbers.setdefault(str(pr), thing)
            for commit in commits:
                self._commits.setdefault(commit[:_SHORTEST_ID], []).append((commit, thing))

    def get(self, reference: str) -> T | None:
        near = self._commits.get(reference[:_SHORTEST_ID], ())
        by_id = (thing for commit, thing in near if commit.startswith(reference))
        return self._numbers[reference] if reference in self._numbers else next(by_id, None)


def positions(items: Sequence[PendingEntry]) -> ByReference[int]:
    return ByReference(
        (n, i.change.pr, (c.id for c in i.change.commits)) for n, i in enumerate(items)
    )


def main_text(texts: Mapping[str, str]) -> str:
    """The one text for the JSON, of a text in several languages."""
    return one_line(texts.get(ANY_LANGUAGE) or texts.get("en") or next(iter(texts.values())))


def bring_back(selection: Selection, edits: Edits) -> Selection:
    wanted = [target for target, edit in edits.changes.items() if edit.show]
    if not wanted:
        return selection
    aside = ByReference((item, item.pr, item.commits) for item in selection.left_out)
    heads = {item.commits[0] for target in wanted if (item := aside.get(target))}
    listed = {change.head.id: change for change in selection.new}
    return selection._replace(
        new=[
            listed.get(c.head.id, c)
            for c in selection.everything
            if c.head.id in listed or c.head.id in heads
        ],
        left_out=[item for item in selection.left_out if item.commits[0] not in heads],
    )


def apply_edits(
    items: list[PendingEntry], left_out: Sequence[LeftOut], edits: Edits, label_set: LabelSet
) -> tuple[list[PendingEntry], list[str]]:
    """The items as they were edited, and a warning for each edit that no longer fits."""
    if not (edits.changes or edits.bullets or edits.topics):
        return items, []
    index, warnings = positions(items), []
    for target, edit in edits.changes.items():
        if (place := index.get(target)) is not None:
            item = items[place]
            was = main_text(edit.was) if edit.was else edits.seen.get(target)
            if was is not None and normalize(was) not in (
                normalize(item.title),
                normalize(item.typed_title),
            ):
                warnings.append(
                    f"{edit.where}: the title of {target} is now '{item.title}'; check the edit, "
                    "then put that title in its 'was'"
                )
            items[place] = _edited(item, edit, label_set)
    for number, bullet in enumerate(edits.bullets):
        titles = {code: one_line(text) for code, text in bullet.title.items()}
        for order, target in enumerate(bullet.changes):
            if (place := index.get(target)) is not None:
                step = Step(
                    bullet=f"bullet-{number + 1}",
                    title=main_text(titles),
                    titles=titles,
                    order=order,
                )
                items[place] = replace(items[place], step=step, is_reworded=True)
    return items, warnings + _misses(edits, index, left_out)


def _misses(edits: Edits, index: ByReference[int], left_out: Sequence[LeftOut]) -> list[str]:
    warnings = []
    for groups in (edits.bullets, all_topics(edits.topics)):
        claims: dict[tuple[str, str], str] = {}
        for group in groups:
            for target in map(str, group.changes):
                first = claims.setdefault((group.where.rpartition(":")[0], target), group.where)
                if first != group.where:
                    warnings.append(
                        f"{group.where}: {target} is also at {first}, and stands once; keep one"
                    )
    aside = ByReference((item, item.pr, item.commits) for item in left_out)
    for target, where in _named(edits):
        hidden = target in edits.changes and edits.changes[target].hide
        if index.get(target) is None and where.rpartition(":")[0] not in edits.inherited_files:
            if (item_out := aside.get(target)) is None:
                warnings.append(f"{where}: {target} is not in this release; check the number")
            elif not hidden:
                warnings.append(
                    f"{where}: {target} is left out as {item_out.reason}; 'show: true' lists it"
                )
    return warnings


def all_topics(topics: Sequence[Topic]) -> list[Topic]:
    return [inner for topic in topics for inner in (topic, *all_topics(topic.topics))]


def _named(edits: Edits) -> Iterator[tuple[str, str]]:
    yield from ((target, edit.where) for target, edit in edits.changes.items())
    yield from ((target, bullet.where) for bullet in edits.bullets for target in bullet.changes)
    yield from ((target, t.where) for t in all_topics(edits.topics) for target in t.changes)


def _edited(item: PendingEntry, edit: Edit, label_set: LabelSet) -> PendingEntry:
    removed = set(map(label_set.key, edit.remove_labels))
    labels = {label_set.key(label.name): label for label in item.labels if edit.labels is None}
    for name in (*(edit.labels or ()), *edit.add_labels):
        labels[label_set.key(name)] = Label(label_set.spelling(name), "edited", edit.where)
    kept = tuple(label for key, label in labels.items() if key not in removed)

    def by_label(labels: Iterable[Label]) -> bool:
        return any(label_set.is_breaking(label.name) for label in labels)

    breaking = bool(edit.note) or by_label(kept) or (item.breaking and not by_label(item.labels))
    breaking = breaking if edit.breaking is None else edit.breaking
    titles = {code: one_line(text) for code, text in edit.title.items()}
    return replace(
        item,
        title=titles.get(ANY_LANGUAGE) or titles.get("en") or item.title,
        titles={} if ANY_LANGUAGE in titles else {**item.titles, **titles},
        original_title=item.title,
        labels=kept,
        refused=frozenset(removed),
        breaking=breaking,
        note=main_text(edit.note) if edit.note else item.note if breaking else None,
        notes={code: one_line(text) for code, text in edit.note.items()},
        is_reworded=item.is_reworded or bool(titles),
        is_shown=True if edit.show else False if edit.hide else None,
        edited_at=edit.where,
    )
