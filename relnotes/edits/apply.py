"""Applying a person's edits to changes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from relnotes.change_keys import ByReference, index_changes
from relnotes.changes.selection import Selection
from relnotes.edits.longer_titles import longer_titles
from relnotes.edits.schema import BulletEdit, Edit, Edits, TopicEdit
from relnotes.entries.describe import PendingEntry
from relnotes.messages import Location, Message
from relnotes.model import ANY_LANGUAGE, REASON_NAMES, Label, LeftOut, Step
from relnotes.settings.labels import LabelSet
from relnotes.text import normalize, one_line


def positions(items: Sequence[PendingEntry]) -> ByReference[int]:
    """Index the items' places in their list."""
    return ByReference(
        (n, i.change.pr, (c.id for c in i.change.commits)) for n, i in enumerate(items)
    )


def main_text(texts: Mapping[str, str]) -> str:
    """Return the one text for the JSON, of a text in several languages."""
    return one_line(texts.get(ANY_LANGUAGE) or texts.get("en") or next(iter(texts.values())))


def bring_back(selection: Selection, edits: Edits) -> Selection:
    """Return the selection with the left-out changes that an edit shows."""
    wanted = [target for target, edit in edits.changes.items() if edit.show]
    if not wanted:
        return selection
    omitted = index_changes(selection.left_out)
    heads = {item.commits[0] for item in map(omitted.get, wanted) if item}
    listed = {change.head.id: change for change in selection.new}
    return replace(
        selection,
        new=[
            listed.get(c.head.id, c)
            for c in selection.everything
            if c.head.id in listed or c.head.id in heads
        ],
        left_out=[item for item in selection.left_out if item.commits[0] not in heads],
    )


def apply_edits(
    items: Sequence[PendingEntry], left_out: Sequence[LeftOut], edits: Edits, label_set: LabelSet
) -> tuple[list[PendingEntry], list[Message]]:
    """Return the edited items in a new list, and a warning for each edit that no longer fits."""
    edited = list(items)
    if not (edits.changes or edits.bullets or edits.topics):
        return edited, []
    index = positions(items)
    warnings: list[Message] = []
    for target, edit in edits.changes.items():
        place = index.get(target)
        if place is not None:
            warnings += _changed_title(target, items[place], edits)
            warnings += _edited_twice(target, edited[place], edit)
            edited[place] = _edited(edited[place], edit, label_set)
    for number, bullet in enumerate(edits.bullets):
        titles = {code: one_line(text) for code, text in bullet.title.items()}
        for order, target in enumerate(bullet.changes):
            place = index.get(target)
            if place is not None:
                step = Step(
                    bullet=f"bullet-{number + 1}",
                    title=main_text(titles),
                    titles=titles,
                    order=order,
                )
                edited[place] = replace(edited[place], step=step, is_reworded=True)
    warnings += _repeated(edits.bullets)
    warnings += _repeated(all_topics(edits.topics))
    warnings += _not_listed(edits, index, left_out)
    return edited, warnings


def excluded_warnings(edits: Edits, left_out: Iterable[LeftOut]) -> list[Message]:
    """Warn of each change that a person worded or placed, and that the config excludes."""
    excluded = index_changes(item for item in left_out if item.reason == "excluded")
    warnings = []
    for target, where in _named(edits):
        item = excluded.get(target)
        if item is None or where.file in edits.inherited_files:
            continue
        edit = edits.changes.get(target, Edit())
        is_only_labelled = where == edit.where and not (edit.title or edit.note or edit.section)
        if not (edit.hide or is_only_labelled):
            warnings.append(
                Message(
                    "{change} is left out by {rule}",
                    hint="'show: true' lists it",
                    at=where,
                    change=target,
                    rule=item.excluded_by,
                )
            )
    return warnings


def all_topics(topics: Sequence[TopicEdit]) -> list[TopicEdit]:
    """Return the topics, each followed by those inside it."""
    found = []
    for topic in topics:
        found += [topic, *all_topics(topic.topics)]
    return found


def _changed_title(target: str, item: PendingEntry, edits: Edits) -> Iterator[Message]:
    edit = edits.changes[target]
    was = main_text(edit.was) if edit.was else edits.seen.get(target)
    titles = (item.title, item.raw_title, *longer_titles(item))
    if was is not None and normalize(was) not in map(normalize, titles):
        yield Message(
            "the title of {change} is now '{title}'",
            hint="check the edit, then put that title in its 'was'",
            at=edit.where,
            change=target,
            title=item.title,
        )


def _edited_twice(target: str, item: PendingEntry, edit: Edit) -> Iterator[Message]:
    """Warn where one file names a change both by its number and by a commit."""
    if item.edited_at and item.edited_at.file == edit.where.file:
        yield Message(
            "{change} is also edited at {first}, and this edit wins where they differ",
            hint="merge them",
            at=edit.where,
            change=target,
            first=item.edited_at,
        )


def _repeated(groups: Iterable[BulletEdit | TopicEdit]) -> Iterator[Message]:
    """Warn of a change that one file puts into two of the groups."""
    first_places: dict[tuple[str, str], Location] = {}
    for group in groups:
        for target in group.changes:
            first = first_places.setdefault((group.where.file, target), group.where)
            if first != group.where:
                yield Message(
                    "{change} is also at {first}, and stands once",
                    hint="keep one",
                    at=group.where,
                    change=target,
                    first=first,
                )


def _not_listed(
    edits: Edits, listed: ByReference[int], left_out: Sequence[LeftOut]
) -> Iterator[Message]:
    """Warn of a change that the edits name and the notes lack."""
    unlisted = [(target, where) for target, where in _named(edits) if listed.get(target) is None]
    omitted = index_changes(left_out if unlisted else ())
    for target, where in unlisted:
        if where.file in edits.inherited_files:
            continue
        item = omitted.get(target)
        is_hidden = target in edits.changes and edits.changes[target].hide
        if item is None:
            yield Message(
                "{change} is not in this release", hint="check the number", at=where, change=target
            )
        elif not is_hidden:
            yield Message(
                "{change} is left out as {reason}",
                hint="'show: true' lists it",
                at=where,
                change=target,
                reason=REASON_NAMES[item.reason],
            )


def _named(edits: Edits) -> Iterator[tuple[str, Location]]:
    for target, edit in edits.changes.items():
        yield target, edit.where
    groups: list[BulletEdit | TopicEdit] = [*edits.bullets, *all_topics(edits.topics)]
    for group in groups:
        for target in group.changes:
            yield target, group.where


def _edited(item: PendingEntry, edit: Edit, label_set: LabelSet) -> PendingEntry:
    removed = set(map(label_set.key, edit.remove_labels))
    labels = {label_set.key(label.name): label for label in item.labels if edit.labels is None}
    for name in (*(edit.labels or ()), *edit.add_labels):
        labels[label_set.key(name)] = Label(label_set.spelling(name), "edited", str(edit.where))
    kept = tuple(label for key, label in labels.items() if key not in removed)

    def by_label(labels: Iterable[Label]) -> bool:
        return any(label_set.is_breaking(label.name) for label in labels)

    breaking = bool(edit.note) or by_label(kept) or (item.breaking and not by_label(item.labels))
    if edit.breaking is not None:
        breaking = edit.breaking
    note = item.note if breaking else None
    if edit.note:
        note = main_text(edit.note)
    titles = {code: one_line(text) for code, text in edit.title.items()}
    return replace(
        item,
        title=titles.get(ANY_LANGUAGE) or titles.get("en") or item.title,
        titles={} if ANY_LANGUAGE in titles else {**item.titles, **titles},
        original_title=item.original_title or item.title,
        labels=kept,
        refused=item.refused | removed,
        breaking=breaking,
        note=note,
        notes={code: one_line(text) for code, text in edit.note.items()} or item.notes,
        is_reworded=item.is_reworded or bool(titles),
        is_worded_by_hand=item.is_worded_by_hand or bool(titles or edit.note),
        is_shown=edit.show if edit.show or edit.hide else item.is_shown,
        edited_at=edit.where,
    )
