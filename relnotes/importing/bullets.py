"""Undoing what printing did to single bullets: links, upgrade notes and a model's marks."""

import re
from collections.abc import Container, Sequence

from relnotes.importing.frame import any_language
from relnotes.importing.halves import words_key
from relnotes.importing.lines import Changes, changed, key_of, lines_of
from relnotes.importing.paired import lines_with
from relnotes.model import ANY_LANGUAGE, Entry, Release
from relnotes.regex import Regex
from relnotes.rendering.languages import Language
from relnotes.written import marks
from relnotes.written.citations import CitationReader
from relnotes.written.document import Block, Document, as_unreviewed, cells, parse_document
from relnotes.written.sentences import split_sentence
from relnotes.written.topics import is_about_upgrading


def with_plain_citations(text: str, reader: CitationReader) -> str:
    """Write a link to one of the release's changes as `#12`, where that is printed the same."""
    document = parse_document(text)
    lines = list(document.lines)
    for block in document.blocks:
        for number in range(block.start, block.stop):
            lines[number] = _plain(lines[number], reader)
    return "\n".join(lines)


def _plain(line: str, reader: CitationReader) -> str:
    citations = reader.find(line)
    pieces, done = [], 0
    for citation in citations:
        if citation.entry is None or citation.has_words:
            continue
        if citation.markdown == f"[{citation.reference}]({citation.entry.url})":
            pieces += [line[done : citation.start], citation.reference]
            done = citation.stop
    plain = "".join(pieces) + line[done:]
    # Without its brackets, a reference may run into the word beside it.
    is_same = [c.markdown for c in reader.find(plain)] == [c.markdown for c in citations]
    return plain if is_same else line


def with_one_warning(
    text: str,
    release: Release,
    reader: CitationReader,
    languages: Sequence[Language],
    upgrade_words: Regex | None,
) -> str:
    """Keep printed notes from getting a breaking change, or its upgrade note, a second time."""
    document = parse_document(text)
    breaking = any_language(languages, lambda language: language.gettext("Breaking"))
    # A flat list has no heading for them, and its template need not mark them.
    is_unmarked = release.style.layout == "flat"
    changes: Changes = {}
    seen: set[Entry] = set()
    for index, block in enumerate(document.blocks):
        if block.kind != "item" or block.is_folded:
            continue
        entries = [e for e in reader.entries(block.text) if e.breaking and e not in seen]
        if not entries:
            continue
        if is_about_upgrading(block.topic, upgrade_words):
            inner = [b for b in document.blocks[index + 1 :] if b.start < block.end]
            notes = [_note_keys(entry, release) for entry in entries if entry.note]
            last = inner[len(inner) - len(notes) :] if len(inner) >= len(notes) else []
            is_same = [key_of(b.text) in keys for b, keys in zip(last, notes, strict=False)]
            if len(last) == len(notes) and all(is_same):
                changes.update({range(note.start, note.stop): [] for note in last})
                seen.update(entries)
                continue
        elif not is_unmarked and not re.match(rf"\*\*{breaking}\*\*", block.text):
            continue
        seen.update(entries)
        changes[range(block.start, block.stop)] = lines_with(block, f"{block.text} {marks.WARNS}")
    return changed(document, changes)


def _note_keys(entry: Entry, release: Release) -> set[str]:
    note = entry.note or ""
    translated = {code: done[note] for code, done in release.translations.items() if note in done}
    texts = list({ANY_LANGUAGE: note, **translated, **entry.notes}.values())
    return set(map(key_of, texts))


def with_unreviewed_marks(text: str, old: Document) -> str:
    """Mark again each text of a model's that has come back as it went."""
    unreviewed: dict[str, Block] = {}
    for line in lines_of(old):
        if line.block and line.block.is_unreviewed:
            unreviewed[line.key] = line.block
    document = parse_document(text)
    changes: Changes = {}
    for block in document.blocks:
        before = unreviewed.get(key_of(block.text))
        if before:
            lines = _marked_lines(block, before.text, before.flags)
            changes[range(block.start, block.stop)] = lines
    return changed(document, changes)


def with_translations_marked(text: str, by_machine: Container[str], reader: CitationReader) -> str:
    """Mark each text that is a model's translation, where its language gets a file of its own."""
    document = parse_document(text)
    changes: Changes = {}
    for block in document.blocks:
        pieces = cells(block.text)[::2] if block.kind == "row" else [block.text]
        sentences = [split_sentence(piece, reader.find(piece)) for piece in pieces]
        if any(words_key(sentence.message_id) in by_machine for sentence in sentences):
            changes[range(block.start, block.stop)] = _marked_lines(block, block.text, ())
    return changed(document, changes)


def _marked_lines(block: Block, text: str, flags: Sequence[str]) -> list[str]:
    marked = as_unreviewed(block.kind, text, flags)
    return lines_with(block, f"{marked} {marks.WARNS}" if block.warns else marked)
