"""Writing a release's PO file, and filling its gaps by machine."""

import datetime
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from babel.messages.catalog import Catalog

from relnotes.edits.po_file import as_bytes, updated
from relnotes.edits.translations import texts_to_translate, why_unusable
from relnotes.errors import RelnotesError
from relnotes.files import clean_text, read_bytes, short_path
from relnotes.model import Release
from relnotes.net.chat import Translator
from relnotes.po import parse_po
from relnotes.rendering.languages import parse_locale
from relnotes.text import one_line
from relnotes.workspace import Workspace
from relnotes.writing import locked, write_atomically


@dataclass
class Tally:
    done: int = 0
    to_review: int = 0
    missing: int = 0
    rejected: Counter[str] = field(default_factory=Counter)


def write_catalog(
    workspace: Workspace, release: Release, path: Path, language: str, translator: Translator | None
) -> Tally:
    locale = parse_locale(language, ["zh", "en"])
    saved = _on_disk(path)
    if saved is not None:
        catalog = parse_po(clean_text(saved, path), short_path(path))
    else:
        header = f"# The titles of {one_line(release.version)}. Fuzzy ones wait for review."
        # The release's date, not the clock's, so that a second run changes nothing.
        made = datetime.datetime.combine(release.date, datetime.time(), datetime.UTC)
        catalog = Catalog(
            locale, header_comment=header, fuzzy=False, creation_date=made, revision_date=made
        )
        catalog.project, catalog.version = "Release notes", one_line(release.version)
    carried = release.translations.get(language, {})
    catalog, tally = updated(catalog, texts_to_translate(release, language), carried), Tally()
    gaps = [message for message in catalog if message.id and not message.string]
    try:
        for number, message in enumerate(gaps if translator else (), start=1):
            assert translator is not None
            text = str(message.id)
            answer = translator.translate(
                text, locale.english_name or language, _terms(workspace, text, language)
            )
            if fault := why_unusable(answer, text, language):
                tally.rejected[fault] += 1
            else:
                message.string = one_line(answer)
                message.flags.add("fuzzy")
                message.user_comments.append("Translated by machine.")
                saved = _save(catalog, path, saved)  # A slow run may well be stopped.
            workspace.reporter.advance("Translating", number, len(gaps))
    finally:
        workspace.reporter.finish()
        _save(catalog, path, saved)
    for message in (message for message in catalog if message.id):
        tally.missing += not message.string
        tally.to_review += bool(message.string) and message.fuzzy
        tally.done += bool(message.string) and not message.fuzzy
    return tally


def _on_disk(path: Path) -> bytes | None:
    return read_bytes(path) if path.exists() else None


def _save(catalog: Catalog, path: Path, before: bytes | None) -> bytes:
    data = as_bytes(catalog)
    with locked(path):
        if (now := _on_disk(path)) not in (before, data):
            raise RelnotesError(
                f"{short_path(path)} was changed during this run, and is kept so; run this again"
            )
        if now != data:
            write_atomically(path, data)
    return data


def _terms(workspace: Workspace, text: str, language: str) -> dict[str, str]:
    keys = (language, language.partition("_")[0], "*")
    words = {
        term: next((words[key] for key in keys if key in words), None)
        for term, words in workspace.settings.glossary.items()
        if term.casefold() in text.casefold()
    }
    return {term: word for term, word in words.items() if word}
