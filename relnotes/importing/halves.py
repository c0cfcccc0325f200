"""What is known of a release's texts in two languages, and the translations that come home."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from relnotes.edits.store import ReleaseEdits
from relnotes.edits.translations import is_in
from relnotes.importing.lines import key_of
from relnotes.model import ANY_LANGUAGE, Release, all_sections
from relnotes.pipeline.build import Built
from relnotes.written.citations import CitationReader
from relnotes.written.sentences import PLACEHOLDER, Sentence, split_sentence
from relnotes.written.topics import KnownTitles

# The labels and the bold mark that a template puts before a title.
_LABELS = re.compile(r"(?:\*\*[^*\n]{1,80}\*\* |(?:\\?\[[^\[\]\n]{1,60}\])+ )*")
_ALIKE = 0.5


@dataclass(frozen=True, kw_only=True)
class Translation:
    text: str
    is_unreviewed: bool


class Halves:
    """The texts in the file's language, `own`, and in the `other` one."""

    def __init__(
        self, built: Built, reader: CitationReader, titles: KnownTitles, own: str, other: str
    ) -> None:
        self.own = own
        self.other = other
        self.reader = reader
        self.found: dict[str, Translation] = {}
        """By message id, the translations that the PO file must get."""
        self._titles = titles
        self._current = built.release.translations.get(other, {})
        self._by_machine = unreviewed_translations(built.stored, other)
        self.pairs = list(_known_pairs(built.release, own, other))
        self._paired_prs = {b.prs for b in built.release.bullets if other in b.text}
        self._own_texts = {words_key(text) for text, _ in self.pairs}
        self._sources = {words_key(translation): text for text, translation in self.pairs}
        self._written: dict[tuple[str, frozenset[str]], str] = {}
        for file in built.stored.written:
            for block in file.document.blocks:
                self._written[self._first_half_key(block.text)] = block.text

    def as_written(self, first_half: str) -> str:
        """Return the file's text if this is it, with the citations that printing took out."""
        return self._written.get(self._first_half_key(first_half), first_half)

    def sentence(self, text: str) -> Sentence:
        return split_sentence(text, self.reader.find(text))

    def is_title(self, text: str) -> bool:
        return bool(self._titles.translations(text))

    def is_own(self, text: str) -> bool:
        """Return whether this is a text in the file's language that has a translation."""
        if self.other in self._titles.translations(text):
            return True
        return not self._own_texts.isdisjoint(self._keys(text))

    def source_of(self, text: str) -> str | None:
        """Return the text that this is the translation of, if it is one."""
        for key in self._keys(text):
            if key in self._sources:
                return self._sources[key]
        return self._titles.translations(text).get(self.own)

    def in_whole_pairs(self, texts: Sequence[str]) -> dict[str, str]:
        """Return the texts whose other half is among them too, each with a key of its pair."""
        keys = {text: self._keys(text)[0] for text in texts}
        source_keys = {text: words_key(self.source_of(text) or "") for text in texts}
        whole = set(keys.values()).intersection(source_keys.values())
        return {text: key for text, key in (*keys.items(), *source_keys.items()) if key in whole}

    def look_right(self, own: str, other: str) -> bool:
        """Return whether the two are in different scripts, each in that of its language."""
        if "en" in (self.own, self.other):
            english, foreign = (own, other) if self.own == "en" else (other, own)
            return is_in(english, "en") and not is_in(foreign, "en")
        return is_in(own, self.own) and is_in(other, self.other)

    def cites_as_a_pair(self, text: str) -> bool:
        """Return whether a bullet that has a translation cites the same PRs."""
        prs = tuple(entry.pr for entry in self.reader.entries(text) if entry.pr)
        return bool(prs) and prs in self._paired_prs

    def resemble_a_pair(self, own: str, other: str) -> bool:
        """Return whether both are much like the halves of one known pair."""
        translations = dict(self.pairs)
        other_words = self.sentence(other).message_id
        for text in get_close_matches(self.sentence(own).message_id, translations, cutoff=_ALIKE):
            if get_close_matches(other_words, [translations[text]], cutoff=_ALIKE):
                return True
        return False

    def add(self, own: str, other: str) -> None:
        """Note a translation, unless the notes have it anyway."""
        source = self.sentence(own)
        message_id = source.message_id
        text = self._with_placeholders(other, source)
        known = self._current.get(message_id) or self._titles.translations(own).get(self.other)
        # The first half of a pair is printed without the citations in brackets.
        if text and key_of(source.uncited(text)) != key_of(source.uncited(known or message_id)):
            is_unreviewed = not self._by_machine.isdisjoint(self._keys(other))
            self.found[message_id] = Translation(text=text, is_unreviewed=is_unreviewed)

    def _with_placeholders(self, text: str, source: Sentence) -> str:
        """A translation may have the citations in another order, or leave some to its end."""
        sentence = self.sentence(text)
        numbers = {key_of(group.markdown): n for n, group in source.inner.items()}

        def renumbered(placeholder: re.Match[str]) -> str:
            group = sentence.inner.get(int(placeholder[1]))
            if group is None:
                return placeholder[0]
            markdown = group.markdown
            if source.last and key_of(markdown) == key_of(source.last.markdown):
                return ""
            number = numbers.get(key_of(markdown))
            return f"{{{number}}}" if number else markdown

        return re.sub(r"\{(\d{1,3})\}", renumbered, sentence.message_id).strip()

    def _keys(self, text: str) -> list[str]:
        words = self.sentence(text).message_id
        return [words_key(words), words_key(words[label_length(words) :])]

    def _first_half_key(self, text: str) -> tuple[str, frozenset[str]]:
        sentence = self.sentence(text)
        references = frozenset(citation.reference for citation in self.reader.find(text))
        return key_of(sentence.uncited(sentence.message_id)), references


def unreviewed_translations(stored: ReleaseEdits, language: str) -> set[str]:
    """Return the `words_key` of each translation that only a model stands by."""
    reviewed = stored.translations.get(language, {})
    by_machine = stored.machine_translations.get(language, {})
    return {words_key(text) for id_, text in by_machine.items() if id_ not in reviewed}


def words_key(text: str) -> str:
    """The first half of a pair is printed without some of its placeholders."""
    return key_of(PLACEHOLDER.sub("", text))


def label_length(text: str) -> int:
    labels = _LABELS.match(text)
    return labels.end() if labels else 0


def _known_pairs(release: Release, own: str, other: str) -> Iterator[tuple[str, str]]:
    yield from release.translations.get(other, {}).items()
    for text, translation in release.translations.get(own, {}).items():
        yield translation, text
    texts = [dict(section.title) for section in all_sections(release.sections)]
    for entry in release.entries:
        texts.append({ANY_LANGUAGE: entry.title, **entry.titles})
        texts.append({ANY_LANGUAGE: entry.note or "", **entry.notes})
        if entry.step:
            texts.append({ANY_LANGUAGE: entry.step.title, **entry.step.titles})
    yield from _differing(texts, own, other)


def _differing(texts: Iterable[dict[str, str]], own: str, other: str) -> Iterator[tuple[str, str]]:
    for text in texts:
        first, second = (text.get(code, text.get(ANY_LANGUAGE)) for code in (own, other))
        if first and second and first != second:
            yield first, second
