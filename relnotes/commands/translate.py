"""Writing a release's PO file, and filling in its missing translations by machine."""

import datetime
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from babel import Locale
from babel.messages.catalog import Catalog

from relnotes.edits.po_file import as_bytes, updated
from relnotes.edits.translations import texts_to_translate, why_unusable
from relnotes.errors import RelnotesError
from relnotes.files import clean_text, read_bytes, short_path
from relnotes.messages import Message
from relnotes.model import Release
from relnotes.net.chat import Translator
from relnotes.po import parse_po
from relnotes.rendering.languages import parse_locale
from relnotes.text import one_line
from relnotes.workspace import Workspace
from relnotes.writing import locked, write_atomically


@dataclass(frozen=True, kw_only=True)
class TranslationCounts:
    """How far a PO file is translated."""

    done: int
    to_review: int
    missing: int
    rejected: Counter[str]
    """The machine's answers that could not be used, by reason."""


def write_catalog(
    workspace: Workspace, release: Release, path: Path, language: str, translator: Translator | None
) -> TranslationCounts:
    """Create or update the release's PO file, and let `translator` fill in what is missing."""
    locale = parse_locale(language, ["zh", "en"])
    saved = _on_disk(path)
    if saved is None:
        catalog = _new_catalog(release, locale)
    else:
        catalog = parse_po(clean_text(saved, path), short_path(path))
    carried = release.translations.get(language, {})
    catalog = updated(catalog, texts_to_translate(release, language), carried)
    untranslated = [item for item in catalog if item.id and not item.string]
    rejected: Counter[str] = Counter()
    try:
        if translator:
            for number, item in enumerate(untranslated, start=1):
                text = str(item.id)
                terms = _terms(workspace, text, language)
                answer = translator.translate(text, locale.english_name or language, terms)
                reason = why_unusable(answer, text, language)
                if reason:
                    rejected[reason] += 1
                else:
                    item.string = one_line(answer)
                    item.flags.add("fuzzy")
                    item.user_comments.append("Translated by machine.")
                    saved = _save(catalog, path, saved)  # A slow run may well be stopped.
                workspace.reporter.advance(Message("Translating"), number, len(untranslated))
    finally:
        workspace.reporter.finish()
        _save(catalog, path, saved)

    items = [item for item in catalog if item.id]
    translated = [item for item in items if item.string]
    to_review = sum(item.fuzzy for item in translated)
    return TranslationCounts(
        done=len(translated) - to_review,
        to_review=to_review,
        missing=len(items) - len(translated),
        rejected=rejected,
    )


def _new_catalog(release: Release, locale: Locale) -> Catalog:
    version = one_line(release.version)
    header = f"# The titles of {version}. Fuzzy ones wait for review."
    # The release's date, not the clock's, so that a second run changes nothing.
    made = datetime.datetime.combine(release.date, datetime.time(), datetime.UTC)
    catalog = Catalog(
        locale, header_comment=header, fuzzy=False, creation_date=made, revision_date=made
    )
    catalog.project = "Release notes"
    catalog.version = version
    return catalog


def _on_disk(path: Path) -> bytes | None:
    return read_bytes(path) if path.exists() else None


def _save(catalog: Catalog, path: Path, before: bytes | None) -> bytes:
    data = as_bytes(catalog)
    with locked(path):
        now = _on_disk(path)
        if now not in (before, data):
            raise RelnotesError(
                Message(
                    "{path} was changed during this run, and is kept so",
                    hint="run this again",
                    path=short_path(path),
                )
            )
        if now != data:
            write_atomically(path, data)
    return data


def _terms(workspace: Workspace, text: str, language: str) -> dict[str, str]:
    """Return the glossary's words for the terms that the text has."""
    keys = (language, language.partition("_")[0], "*")
    terms = {}
    for term, words in workspace.settings.glossary.items():
        word = next((words[key] for key in keys if key in words), None)
        if word and term.casefold() in text.casefold():
            terms[term] = word
    return terms
