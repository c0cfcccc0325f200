"""The actions on facts about a change or the release, which go into the editing file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from relnotes.drafting.target import language_of
from relnotes.edits.schema import Edit
from relnotes.edits.topics import place_by_hand
from relnotes.edits.write import Value
from relnotes.messages import Location
from relnotes.model import ANY_LANGUAGE, Entry, all_sections
from relnotes.review.actions import citing, nesting, placing
from relnotes.review.actions.context import EDITS
from relnotes.review.actions.fields import Fields
from relnotes.review.actions.files import Change, Files
from relnotes.settings.labels import LabelSet


def hide(files: Files, fields: Fields) -> None:
    for change in _chosen(files, fields):
        files.set_fact(change, ["show"], None)
        files.set_fact(change, ["hide"], True)
    if files.context.notes is None:
        return
    notes = files.notes
    keys = set(fields.names("changes"))
    found = notes.citing(keys)
    places = {piece: place for place, piece in enumerate(notes.pieces)}
    spent = []
    for piece in found:
        unit = notes.pieces[places[piece] : nesting.end_of(notes.pieces, places[piece])]
        is_bullet = piece.kind == "item" or nesting.is_body_row(piece)
        if is_bullet and all(notes.wording.keys(one.text) <= keys for one in unit):
            spent.append(piece)
    gone = {piece for unit in placing.take(notes.pieces, spent) for piece in unit}
    left = [piece for piece in found if piece not in gone]
    placing.remove(notes.pieces, citing.drop_citations(files, left, keys))


def show(files: Files, fields: Fields) -> None:
    # Without its `hide`, a rule of the config or a pre-release's file may still leave it out.
    for change in _chosen(files, fields):
        if not isinstance(change, Entry):
            files.set_fact(change, ["hide"], None)
            files.set_fact(change, ["show"], True)


def labels(files: Files, fields: Fields) -> None:
    label_set = LabelSet(files.context.config)
    added = fields.names("add")
    removed = fields.names("remove")

    def changed(names: Sequence[str], more: Sequence[str], fewer: Sequence[str]) -> list[str]:
        by_key: dict[str, str] = {}
        for name in (*names, *more):
            by_key.setdefault(label_set.key(name), name)
        for name in fewer:
            by_key.pop(label_set.key(name), None)
        return list(by_key.values())

    for change in _chosen(files, fields):
        edit = files.edit_of(change)
        own = change.labels if isinstance(change, Entry) else ()
        if edit.labels is None:
            # This file's list replaces that of a pre-release's file.
            inherited = [label.name for label in own if label.origin == "edited"]
            more = changed([*edit.add_labels, *inherited], added, removed)
        else:
            files.set_fact(change, ["labels"], changed(edit.labels, added, removed))
            more = changed(edit.add_labels, [], removed)
        # Only a removed label cannot come back as a guess.
        had = {label_set.key(label.name) for label in own}
        lost = [name for name in removed if label_set.key(name) in had or not own]
        fewer = changed(edit.remove_labels, lost, added)
        if tuple(more) != edit.add_labels:
            files.set_fact(change, ["add_labels"], more or None)
        if tuple(fewer) != edit.remove_labels:
            files.set_fact(change, ["remove_labels"], fewer or None)


def breaking(files: Files, fields: Fields) -> None:
    value = fields.choice("value", (True, False))
    for change in _chosen(files, fields):
        files.set_fact(change, ["breaking"], value)


def section(files: Files, fields: Fields) -> None:
    context = files.context
    name = fields.line("section")
    if name and name not in [known.id for known in all_sections(context.release.sections)]:
        trial = Edit(section=name, where=Location(context.names.get(EDITS, "")))
        # It raises for a section that does not exist, as the next command would.
        place_by_hand([], context.config.sections, replace(files.edits, changes={"": trial}))
    for change in _chosen(files, fields):
        files.set_fact(change, ["section"], name or None)


def title_or_note(files: Files, fields: Fields) -> None:
    [entry] = files.entries([fields.line("change")])
    set_wording(files, entry, fields.line("type"), fields.line("text"), fields.language())
    files.select_changes = [entry]


def name(files: Files, fields: Fields) -> None:
    old = files.edits.name
    values = _translated(old, files.context.release.name, fields.line("text"), fields.language())
    for keys, value in values.items():
        files.set_key(["name", *keys], value)


def set_wording(files: Files, entry: Entry, field: str, text: str, language: str | None) -> None:
    """Set a change's title or upgrade note. An empty text brings back the change's own."""
    edit = files.edit_of(entry)
    if field == "title":
        shown = entry.title
        values = _translated(edit.title, {}, text, language)
        if text and not edit.was:
            files.set_fact(entry, ["was"], entry.original_title or entry.title)
        elif values == {(): None}:
            files.set_fact(entry, ["was"], None)
    else:
        shown = entry.note or ""
        others = entry.notes or ({ANY_LANGUAGE: shown} if shown else {})
        values = _translated(edit.note, others, text, language)
        if text and edit.breaking is False:
            files.set_fact(entry, ["breaking"], None)
    for keys, value in values.items():
        files.set_fact(entry, [field, *keys], value)
    if shown and language in (None, language_of([shown])):
        files.outdate([shown], text, [entry])


def _translated(
    own: Mapping[str, str], others: Mapping[str, str], text: str, language: str | None
) -> dict[tuple[str, ...], Value | None]:
    """Return what to set under a key with a text for each language.

    `own` is what the key holds. Without it `others` are shown, which a new key must not drop.
    """
    if own and ANY_LANGUAGE not in own:
        if language is None and not text:
            return {(): None}
        return {(language or language_of([text]),): text or None}
    if language is None:
        return {(): text or None}
    texts = {}
    for code, old in (own or others).items():
        texts[language_of([old]) if code == ANY_LANGUAGE else code] = old
    if not text and language not in texts:
        return {}
    texts[language] = text
    return {(): {code: words for code, words in texts.items() if words} or None}


def _chosen(files: Files, fields: Fields) -> Sequence[Change]:
    files.select_changes = files.changes(fields.names("changes"))
    return files.select_changes
