"""Imported notes as the text of a written file, without what printing added to them."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from relnotes.drafting.target import language_of
from relnotes.importing import bullets, kept
from relnotes.importing.folds import with_fold_marks, with_rest_heading
from relnotes.importing.frame import Frame, Part, printed_keys
from relnotes.importing.halves import Halves, Translation, unreviewed_translations
from relnotes.importing.lines import joined, keys_in
from relnotes.importing.paired import unpair
from relnotes.importing.printed import stored_keys
from relnotes.importing.source import Source
from relnotes.importing.stacked import unstack
from relnotes.pipeline.build import Built
from relnotes.pipeline.outline import citation_reader, known_titles
from relnotes.rendering.languages import file_code, load_languages
from relnotes.rendering.prose import as_markdown
from relnotes.workspace import Workspace
from relnotes.written.document import parse_document


@dataclass(frozen=True, kw_only=True)
class Reading:
    text: str
    other_language: str | None
    translations: dict[str, Translation]
    doubtful: Sequence[str]
    """What was left in two languages."""


class NotesReader:
    def __init__(self, workspace: Workspace, built: Built, source: Source) -> None:
        release = built.release
        self._built = built
        self._source = source
        self._config = workspace.settings
        # --lang chooses the file here, and the notes may have been printed in other languages.
        codes = [*self._config.languages, *release.style.languages]
        self._languages = load_languages(codes, release.style.catalogs)
        self._reader = citation_reader(release, built.collected, workspace.run_settings)
        names = list(self._config.headings.rest.values())
        self._rest_titles = {*names, *map(" / ".join, product(names, names))}
        frame = Frame(release, self._languages, source.heading_prefix)
        self.parts: list[Part] = []
        for text in frame.split_languages(source.notes):
            bare = frame.remove(text)
            text = with_rest_heading(bare.text, self._languages, self._rest_titles)
            text = with_fold_marks(text, self._languages)
            is_printed = bare.is_printed or source.has_markers or self._is_mostly_ours(text)
            self.parts.append(replace(bare, text=text, is_printed=is_printed))

    def wording(self) -> list[str]:
        """Return the texts that tell the language of the notes. Pairs and stacks tell none."""
        texts = _unpaired_texts(self.parts[0].text)
        if len(self.parts) > 1 or not texts:
            return [entry.title for entry in self._built.release.entries]
        return texts

    def part_in(self, language: str) -> Part:
        """Return the document that is in this language, else the first."""
        if len(self.parts) == len(self._languages):
            by_script = [part for part in self.parts if _language_of(part) == language]
            if len(by_script) == 1:
                return by_script[0]
            for part, one in zip(self.parts, self._languages, strict=True):
                if file_code(one.code) == language:
                    return part
        return next((p for p in self.parts if _language_of(p) == language), self.parts[0])

    def read(self, language: str, others: Sequence[Part], printed: Set[str]) -> Reading:
        """Return the notes in one language. `others` are the documents that translate them."""
        part = self.part_in(language)
        codes = [file_code(one.code) for one in self._languages]
        other = next((code for code in codes if code != language), None)
        titles = known_titles(self._config)
        halves = Halves(self._built, self._reader, titles, language, other or language)
        text = self._without_other_highlights(part.text, language)
        doubtful: list[str] = []
        if part.is_printed:
            text = self._without_generated(text)
        if other and not others and (part.is_printed or self._built.release.translations):
            written = set().union(*(keys_in(f.document) for f in self._built.stored.written))
            text, doubtful = unpair(text, halves, written)
        closing = [part.after]
        for one in others:
            if one is others[0] and other:
                theirs = self._without_other_highlights(self._without_generated(one.text), language)
                left = unstack(text, theirs, halves, printed | self.generated)
            else:
                left = [one.text]
            doubtful += left
            closing += [*left, kept.without_lines(one.after, keys_in(parse_document(part.after)))]
        if part.is_printed:
            words = self._config.headings.upgrade_words
            release = self._built.release
            text = bullets.with_one_warning(text, release, self._reader, self._languages, words)
        text = kept.with_closing(_at_top_level(text), joined(map(_at_top_level, closing)))
        text = bullets.with_plain_citations(text, self._reader)
        stored = self._built.stored
        if all(file.language != language for file in stored.written):
            by_machine = unreviewed_translations(stored, language)
            text = bullets.with_translations_marked(text, by_machine, self._reader)
        return Reading(
            text=text,
            other_language=other,
            translations=halves.found,
            doubtful=doubtful,
        )

    def with_words_around(self, text: str) -> str:
        """Add what people wrote above and below the markers."""
        above, below = (
            bullets.with_plain_citations(_at_top_level(words), self._reader)
            for words in (self._source.above, self._source.below)
        )
        return kept.with_closing(joined([above, text]), below)

    @cached_property
    def generated(self) -> set[str]:
        """The keys of the lines that relnotes prints where nobody has written any."""
        release = replace(self._built.release, written=None, highlights={}, closing={})
        return printed_keys(release, self._languages)

    def _is_mostly_ours(self, text: str) -> bool:
        """A template may have no heading, and a footer that other tools print too."""
        keys = keys_in(parse_document(text))
        ours = self.generated | stored_keys(self._built.stored)
        if self._built.release.written:  # A pair of texts is in no file.
            ours |= printed_keys(self._built.release, self._languages)
        return 2 * len(keys & ours) > len(keys)

    def _without_other_highlights(self, text: str, language: str) -> str:
        """The highlights that stay in a file of their own are printed from there."""
        stored = self._built.stored
        own: set[str] = set()
        others: set[str] = set()
        for file in stored.written:
            own |= keys_in(file.document)
        for code, words in (*stored.highlights.items(), *stored.closing.items()):
            keys = own if code == language else others
            keys |= keys_in(parse_document(words))
        return kept.without_lines(text, others - own) if others - own else text

    def _without_generated(self, text: str) -> str:
        for file in self._built.stored.written:
            if any(h.is_folded and h.text in self._rest_titles for h in file.document.headings):
                return text  # The fold is the file's own.
        return kept.without_rest(text, self._rest_titles, self.generated)


def _unpaired_texts(text: str) -> list[str]:
    blocks = parse_document(text).blocks
    return [b.text for b in blocks if b.kind != "heading" and " / " not in b.text]


def _language_of(part: Part) -> str:
    return language_of(heading.text for heading in parse_document(part.text).headings)


def _at_top_level(text: str) -> str:
    return as_markdown(text, 1) if text.strip() else ""
