"""Writing a release's PO file, and letting a model fill in what is missing or outdated."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from babel import Locale
from babel.messages.plurals import get_plural
from babel.messages.pofile import normalize

from relnotes.commands.translate_memory import glossary_for, reviewed_translations
from relnotes.drafting.translation import TranslationRun, check_answer
from relnotes.drafting.translation_prompt import Guide, Item, batch_prompt, read_answer, text_id
from relnotes.drafting.writer import Writer
from relnotes.edits.po_file import (
    PoFile,
    editing,
    is_outdated,
    is_unreviewed,
    wants_translation,
)
from relnotes.edits.translations import sources_to_translate, texts_to_translate
from relnotes.errors import UsageError
from relnotes.messages import Location, Message
from relnotes.model import Release
from relnotes.pipeline.build import Built
from relnotes.rendering.languages import parse_locale
from relnotes.text import one_line
from relnotes.ui_language import localized
from relnotes.workspace import Workspace

# A save after each answer for a single text would take quadratic time.
_SECONDS_BETWEEN_SAVES = 5


@dataclass(frozen=True, kw_only=True)
class TranslationCounts:
    """How far a PO file is translated."""

    done: int
    to_review: int
    by_machine: int
    outdated: int
    """These two are among those to review."""
    missing: int


class Catalog:
    """A release's PO file for one language. Every save reads the file anew."""

    def __init__(
        self,
        workspace: Workspace,
        built: Built,
        language: str,
        around_save: Callable[[Path], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        self._around_save = around_save
        self.path = workspace.store.folder.path_for(built.collected.range, language, "po")
        self._rejected: Counter[Message] = Counter()
        """The texts for which a model gave no usable translation, by reason."""
        self._workspace = workspace
        self._built = built
        self._language = language
        self._texts = texts_to_translate(built.release, language)
        self._guide = Guide(
            locale=parse_locale(language, ["zh", "en"]),
            glossary=glossary_for(workspace, language),
            reviewed=reviewed_translations(workspace, built, language),
        )
        self._header = catalog_header(built.release, self._guide.locale)
        self._document = PoFile("", "")

    def update(self) -> None:
        """Give the file the release's texts, with the translations that other files have."""
        inherited = self._built.stored.machine_translations.get(self._language, {})
        self._save(inherited, carried=self._guide.reviewed)

    def brief(self, part_size: int | None) -> str | None:
        """Return one prompt for what is missing or outdated, if anything is."""
        items = self._wanted()[:part_size]
        return batch_prompt(items, self._guide, {}) if items else None

    def take_answer(self, answer: str, name: str) -> int:
        """Save a chat's answer to the brief. Return how many of its lines no text waits for."""
        ids = read_answer(answer).keys()
        if not ids:
            raise UsageError(
                Message(
                    "no line starts with a text's id, so nothing tells what is translated",
                    hint="save the whole answer to the prompt of `relnotes translate --brief`",
                    at=Location(name),
                )
            )
        items = [item for item in self._wanted() if item.id in ids]
        checked = check_answer(answer, items, self._language, self._workspace.site)
        self._rejected.update(checked.faults.values())
        self._save(checked.translations)
        return len(ids) - len(items)

    def ask(self, writer: Writer, part_size: int | None) -> None:
        """Let a writer translate what is missing or outdated, and save its answers as they come."""
        items = self._wanted()
        reporter = self._workspace.reporter
        run = TranslationRun(writer, self._guide, self._workspace.site, part_size)
        unsaved: dict[str, str] = {}
        saved_at = time.monotonic()
        done = 0
        try:
            reporter.advance(Message("Translating"), 0, len(items))
            for translations in run.translate(items):
                unsaved.update(translations)
                done += len(translations)
                if len(translations) > 1 or time.monotonic() - saved_at >= _SECONDS_BETWEEN_SAVES:
                    self._save(unsaved)
                    unsaved.clear()
                    saved_at = time.monotonic()
                reporter.advance(Message("Translating"), done + len(run.faults), len(items))
        finally:
            reporter.finish()
            self._save(unsaved)
        self._rejected.update(run.faults.values())

    def rejections(self) -> list[Message]:
        """Say how many of a model's answers were rejected, for each reason."""
        return [
            Message(
                "rejected {count:,} answer: {reason}",
                plural="rejected {count:,} answers: {reason}",
                count=count,
                reason=reason,
            )
            for reason, count in self._rejected.items()
        ]

    def counts(self) -> TranslationCounts:
        """Count the file's entries, as they were at the last save."""
        entries = self._document.entries()
        translated = [entry for entry in entries if entry.translation]
        to_review = sum(entry.fuzzy for entry in translated)
        return TranslationCounts(
            done=len(translated) - to_review,
            to_review=to_review,
            by_machine=sum(map(is_unreviewed, entries)),
            outdated=sum(map(is_outdated, entries)),
            missing=len(entries) - len(translated),
        )

    def _save(
        self, by_machine: Mapping[str, str], carried: Mapping[str, str] | None = None
    ) -> None:
        with self._around_save(self.path), editing(self.path, self._header) as document:
            document.update(self._texts, carried or {})
            for text, translation in by_machine.items():
                document.suggest(text, translation)
        self._document = document

    def _wanted(self) -> list[Item]:
        """Return the texts for a model, in the order of the notes."""
        items: dict[str, Item] = {}
        for source in sources_to_translate(self._built.release, self._language):
            entry = self._document.get(source.text)
            known = items.get(source.text)
            if entry and wants_translation(entry) and not (known and known.is_markdown):
                items[source.text] = Item(
                    id=text_id(source.text, self._language),
                    text=source.text,
                    topic=source.topic,
                    is_markdown=source.is_markdown,
                    earlier=one_line(entry.translation),
                )
        return list(items.values())


def catalog_header(release: Release, locale: Locale) -> str:
    """Return a new file's header. It has the release's date, so any day's run writes the same."""
    version = one_line(release.version)
    fields = {
        "Project-Id-Version": f"Release notes {version}",
        "POT-Creation-Date": f"{release.date} 00:00+0000",
        "PO-Revision-Date": f"{release.date} 00:00+0000",
        "Last-Translator": "",
        "Language-Team": "",
        "Language": str(locale),
        "Plural-Forms": get_plural(locale).plural_forms,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
    }
    value = "".join(f"{name}: {text}\n" for name, text in fields.items())
    comment = "# " + localized(
        Message("The texts of {version}. Fuzzy ones wait for review.", version=version)
    )
    return f'{comment}\nmsgid ""\nmsgstr {normalize(value, width=0)}\n'
