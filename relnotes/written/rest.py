"""What becomes of the changes that written notes do not cite."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace

from relnotes.model import ANY_LANGUAGE, Entry, Passage, Release, Section
from relnotes.rendering.markdown import escape
from relnotes.settings.schema import Headings
from relnotes.written.citations import unique_entries
from relnotes.written.document import Document, continuation
from relnotes.written.front_matter import WrittenFile
from relnotes.written.passages import CitedBlock, markup
from relnotes.written.topics import is_about_upgrading

REST = "rest"


@dataclass(frozen=True, kw_only=True)
class Remainder:
    sections: Sequence[Section]
    uncited: Sequence[Entry]
    """The changes that `rest` applies to."""
    notes: Mapping[int, Sequence[Passage]]
    """Upgrade notes, by the first line of the bullet that they go under."""


def find_remainder(
    release: Release,
    file: WrittenFile,
    blocks: Sequence[CitedBlock],
    in_editing_file: Container[str],
    headings: Headings,
) -> Remainder:
    """Sort the changes that the text leaves. `in_editing_file` has those that it places."""
    cited = _ids(blocks)
    cited_openly = _ids([one for one in blocks if not one.block.is_folded])
    warned_of, notes = _upgrade_bullets(release, blocks, headings)

    always: set[str] = set()
    never_folded: set[str] = set()
    uncited = []
    for entry in release.entries:
        id_ = entry.commits[0]
        is_unannounced = entry.breaking and id_ not in warned_of
        is_new = file.is_later(entry) and id_ not in cited_openly
        if is_unannounced or is_new:
            never_folded.add(id_)
        if id_ in never_folded or id_ in in_editing_file:
            always.add(id_)
        elif id_ not in cited:
            uncited.append(entry)
    others = {entry.commits[0] for entry in uncited}

    listed = always | others if file.rest == "list" else always
    sections = _listing(release, listed, never_folded, keep_intros=True)
    title = dict(headings.rest)
    if release.style.layout == "flat" and sections:
        sections = [replace(sections[0], title=title)]
        title = {}  # The fold stands under the same heading.
    elif release.style.layout == "flat" and _ends_under(file.document, title):
        title = {}
    if file.rest == "fold" and uncited:
        # A fold needs no second one inside it.
        inner = _listing(release, others, others, keep_intros=False)
        sections.append(Section(id=REST, title=title, entries=(), sections=(*inner,), folded=True))
    return Remainder(sections=sections, uncited=uncited, notes=notes)


def _ends_under(document: Document, title: Mapping[str, str]) -> bool:
    """Return whether the changes follow an open topic that has this title already."""
    above = document.headings_between(0, document.changes_line or len(document.lines))
    if not above or above[-1].is_folded:
        return False
    return above[-1].topic in {(name,) for name in title.values()}


def _ids(blocks: Sequence[CitedBlock]) -> set[str]:
    return {c.entry.commits[0] for block in blocks for c in block.citations if c.entry}


def _upgrade_bullets(
    release: Release, blocks: Sequence[CitedBlock], headings: Headings
) -> tuple[set[str], dict[int, list[Passage]]]:
    """Return the breaking changes that a bullet warns of, and their upgrade notes."""
    warned_of: set[str] = set()
    notes: dict[int, list[Passage]] = {}
    for cited in blocks:
        block = cited.block
        if block.warns and not block.is_folded:
            warned_of |= _ids([cited])
        if block.is_folded or not is_about_upgrading(block.topic, headings.upgrade_words):
            continue
        for entry in unique_entries(cited.citations):
            has_room = block.kind == "item" or not entry.note
            if entry.breaking and has_room and entry.commits[0] not in warned_of:
                warned_of.add(entry.commits[0])
                if entry.note:
                    lines = _note_item(entry, release, continuation(block.prefix))
                    notes.setdefault(block.start, []).extend(lines)
    return warned_of, notes


def _note_item(entry: Entry, release: Release, indent: str) -> list[Passage]:
    note = entry.note or ""
    translated = {code: done[note] for code, done in release.translations.items() if note in done}
    by_language = {ANY_LANGUAGE: note, **translated, **entry.notes}
    texts = {code: escape(text) for code, text in by_language.items()}
    return [markup(f"{indent}- "), Passage("item", texts, texts, f"{indent}  "), markup("\n")]


def _listing(
    release: Release, listed: Container[str], in_view: Container[str], *, keep_intros: bool
) -> list[Section]:
    """Return the sections of the `listed` changes. One with a change `in_view` is not collapsed."""

    def filtered(sections: Sequence[Section]) -> list[Section]:
        kept = []
        for section in sections:
            entries = tuple(entry for entry in section.entries if entry.commits[0] in listed)
            inner = tuple(filtered(section.sections))
            intro = section.intro if keep_intros else {}
            if not (entries or inner or intro):
                continue
            is_open = not entries or any(entry.commits[0] in in_view for entry in entries)
            section = replace(section, entries=entries, sections=inner, intro=intro)
            kept.append(replace(section, collapsed=False) if is_open else section)
        return kept

    if release.style.layout != "flat":
        return filtered(release.sections)
    entries = [entry for entry in release.entries if entry.commits[0] in listed]
    entries.sort(key=lambda entry: not entry.breaking)
    return [Section(id=REST, title={}, entries=tuple(entries))] if entries else []
