"""The editing file's topics, and the highlights, in the languages that PO files give."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from relnotes.edits.apply import all_topics
from relnotes.edits.store import ReleaseEdits
from relnotes.model import ANY_LANGUAGE, Passage, Release, Section, SourceText
from relnotes.written.citations import CitationReader
from relnotes.written.document import parse_document
from relnotes.written.passages import cite_blocks, passages_between
from relnotes.written.topics import KnownTitles


class ProseTranslator:
    def __init__(self, release: Release, reader: CitationReader, titles: KnownTitles) -> None:
        self._release = release
        self._reader = reader
        self._titles = titles
        self._texts: list[SourceText] = []
        self._passages: dict[str, tuple[Passage, ...]] = {}

    def translate(self, stored: ReleaseEdits) -> Release:
        """Return the release with the translations that exist, and with the texts to translate."""
        topics = {
            text for topic in all_topics(stored.edits.topics) for text in topic.title.values()
        }
        # Beside written notes, highlights are for their own language alone.
        for_one_language = stored.written and ANY_LANGUAGE not in stored.highlights
        if not for_one_language:
            self._add_prose(stored.highlights)
            self._add_prose(stored.closing)
        return replace(
            self._release,
            sections=self._sections(self._release.sections, topics),
            source_texts=tuple(self._texts),
            translated_prose=self._passages,
        )

    def _sections(self, sections: Sequence[Section], topics: set[str]) -> tuple[Section, ...]:
        translated = []
        for section in sections:
            title = section.title
            if not topics.isdisjoint(title.values()):
                title = self._title(title)
            self._add_prose(section.intro)
            inner = self._sections(section.sections, topics)
            translated.append(replace(section, title=title, sections=inner))
        return tuple(translated)

    def _title(self, title: Mapping[str, str]) -> dict[str, str]:
        language, text = source_of(title)
        self._texts.append(SourceText(text, language, (), frozenset(title).difference([language])))
        translations = self._release.translations.items()
        found = {code: done[text] for code, done in translations if text in done}
        return {**title, **found, **title}

    def _add_prose(self, texts: Mapping[str, str]) -> None:
        if not texts:
            return
        language, text = source_of(texts)
        done_in = frozenset(texts).difference([language])
        translations = self._release.translations
        wanted = {code: done for code, done in translations.items() if code not in done_in}
        document = parse_document(text)
        blocks = cite_blocks(document, self._reader, wanted)
        self._texts += self._titles.source_texts(blocks, language, done_in)
        if any(len(passage.texts) > 1 for block in blocks for passage in block.passages):
            blocks = [self._titles.applied_to(block) for block in blocks]
            self._passages[text] = passages_between(document, blocks, 0, len(document.lines))


def source_of(texts: Mapping[str, str]) -> tuple[str, str]:
    """Return the language and the text that the other languages are translated from."""
    language = next((code for code in (ANY_LANGUAGE, "en") if code in texts), next(iter(texts)))
    return language, texts[language]
