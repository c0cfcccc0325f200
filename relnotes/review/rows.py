"""The written notes' blocks, as the page shows them."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from relnotes.change_keys import change_key
from relnotes.pipeline.outline import known_titles
from relnotes.regex import Regex
from relnotes.review.actions.files import links
from relnotes.review.ids import row_ids
from relnotes.review.safe_html import inline_html
from relnotes.review.source import Reading
from relnotes.review.translations import Translation, Translations
from relnotes.written import marks
from relnotes.written.citations import CitationReader, unique_entries
from relnotes.written.document import Block, Document, cells
from relnotes.written.sentences import Sentence, split_sentence
from relnotes.written.topics import KnownTitles, is_about_upgrading

Json = dict[str, Any]

_WORST_FIRST = ("missing", "outdated", "unreviewed", "done", "same")


@dataclass(frozen=True, kw_only=True)
class _Words:
    text: str
    sentences: Sequence[Sentence]
    cited: Mapping[str, str | None]
    """The key of each reference's change, if the range has it."""
    links: Sequence[str]
    """Its changes, as a PO file names them."""


class RowMaker:
    """It remembers each text's citations and HTML, which hold for one collected range."""

    def __init__(self, reader: CitationReader, definitions: Mapping[str, str]) -> None:
        self.definitions = definitions
        self._reader = reader
        self._words = cache(self._read_words)
        self._html = cache(lambda markdown: inline_html(markdown, definitions))

    def rows(self, reading: Reading, changes: Container[str]) -> dict[str, Json]:
        """Return the rows in order, by id. `changes` has the keys that the page knows."""
        notes = reading.roles.notes
        if notes is None:
            return {}
        document = notes.document
        titles = known_titles(reading.workspace.settings)
        catalogs = self._catalogs(reading, document.blocks, titles)
        upgrade_words = reading.workspace.settings.headings.upgrade_words
        ends = [*(block.start for block in document.blocks[1:]), len(document.lines)]
        rows = {}
        for id_, block, end in zip(row_ids(document), document.blocks, ends, strict=False):
            words = self._words(block.text, block.kind == "row")
            given = titles.translations(block.text) if block.kind == "heading" else {}
            translations = {}
            for code, catalog in catalogs.items():
                found = [catalog.of(s.message_id, notes.language, given) for s in words.sentences]
                translations[code] = self._translation(words.sentences, found)
            known = [key for key in words.cited.values() if key and key in changes]
            rows[id_] = {
                "kind": block.kind,
                "level": block.level,
                "text": words.text,
                "html": self._html(words.text),
                "code": _code_after(block, end, document),
                "cites": list(dict.fromkeys(known)),
                "unknown": [ref for ref, key in words.cited.items() if (key or "") not in changes],
                "folded": block.is_folded,
                "has_fold_mark": block.has_fold_mark,
                "warns": _warns(block, upgrade_words),
                "unreviewed": block.is_unreviewed,
                "flags": block.flags,
                "translations": translations,
            }
        return rows

    def _catalogs(
        self, reading: Reading, blocks: Sequence[Block], titles: KnownTitles
    ) -> dict[str, Translations]:
        texts = {}
        cited: set[str | None] = set()
        for block in blocks:
            words = self._words(block.text, block.kind == "row")
            cited.update(words.cited.values())
            if block.kind != "heading" or not titles.translations(block.text):
                for sentence in words.sentences:
                    texts[sentence.message_id] = words.links
        entries = reading.release.entries
        printed = {e.title for e in entries if e.breaking or change_key(e) not in cited}
        printed.update(entry.note for entry in entries if entry.note)
        catalogs = {code: Translations(reading, code) for code in reading.roles.other_languages}
        for catalog in catalogs.values():
            catalog.follow_rewording(texts, printed)
        return catalogs

    def _read_words(self, text: str, is_row: bool) -> _Words:
        text = marks.without_marks(text)
        pieces = [cell for cell in cells(text)[::2] if cell] if is_row else [text]
        sentences = []
        cited: dict[str, str | None] = {}
        entries = []
        for piece in pieces:
            citations = self._reader.find(piece, self.definitions)
            sentences.append(split_sentence(piece, citations))
            entries += unique_entries(citations)
            for citation in citations:
                change = citation.entry or citation.left_out
                cited[citation.reference] = change_key(change) if change else None
        last = None if is_row else sentences[0].last
        if last:
            text = text[: last.start].rstrip() + text[last.stop :].strip()
        return _Words(text=text, sentences=sentences, cited=cited, links=links(entries))

    def _translation(self, sentences: Sequence[Sentence], found: Sequence[Translation]) -> Json:
        """A table's row has one translation for each cell."""
        states = [translation.state for translation in found]
        texts, shown = [], []
        for sentence, translation in zip(sentences, found, strict=True):
            text = translation.text
            if not text and any(other.text for other in found):
                text = sentence.message_id
            if text:
                texts.append(text)
                shown.append(sentence.uncited(text))
        return {
            "text": " | ".join(texts),
            "html": self._html(" | ".join(shown)),
            "state": min(states, key=_WORST_FIRST.index, default="same"),
            "previous": next((one.previous for one in found if one.previous), None),
        }


def _warns(block: Block, upgrade_words: Regex | None) -> bool:
    if block.is_folded:
        return False
    return block.warns or is_about_upgrading(block.topic, upgrade_words)


def _code_after(block: Block, end: int, document: Document) -> str:
    lines = []
    for number in range(block.stop, end):
        if number != document.changes_line and number not in document.idle_marks:
            lines.append(document.lines[number])
    code = "\n".join(lines)
    is_only_a_border = block.kind == "row" and not code.strip("|-: \n")
    return code.strip("\n") if code.strip() and not is_only_a_border else ""
