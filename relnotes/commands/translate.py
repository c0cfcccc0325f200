"""Writing a release's PO file, and filling in its missing translations by machine."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from babel import Locale
from babel.messages.plurals import get_plural
from babel.messages.pofile import normalize

from relnotes.edits.po_file import PoFile, editing
from relnotes.edits.translations import texts_to_translate, why_unusable
from relnotes.messages import Message
from relnotes.model import Release
from relnotes.net.chat import Translator
from relnotes.rendering.languages import parse_locale
from relnotes.text import one_line
from relnotes.workspace import Workspace

# A slow run may well be killed, but a save after each answer would take quadratic time.
_SECONDS_BETWEEN_SAVES = 5


@dataclass(frozen=True, kw_only=True)
class TranslationCounts:
    """How far a PO file is translated."""

    done: int
    to_review: int
    missing: int
    rejected: Counter[Message]
    """The machine's answers that could not be used, by reason."""


def write_catalog(
    workspace: Workspace, release: Release, path: Path, language: str, translator: Translator | None
) -> TranslationCounts:
    """Create or update the release's PO file, and let `translator` fill in what is missing."""
    locale = parse_locale(language, ["zh", "en"])
    texts = texts_to_translate(release, language)
    header = _header(release, locale)
    with editing(path, header) as document:
        document.update(texts, release.translations.get(language, {}))

    def save(answers: Mapping[str, str]) -> PoFile:
        with editing(path, header) as current:
            current.update(texts, {})
            _fill_gaps(current, answers)
        return current

    rejected: Counter[Message] = Counter()
    if translator:
        missing = [entry.msgid for entry in document.entries() if not entry.translation]
        answers: dict[str, str] = {}
        saved_at = time.monotonic()
        try:
            for number, text in enumerate(missing, start=1):
                terms = _terms(workspace, text, language)
                answer = translator.translate(text, locale.english_name or language, terms)
                reason = why_unusable(answer, text, language)
                if reason:
                    rejected[reason] += 1
                else:
                    answers[text] = one_line(answer)
                if time.monotonic() - saved_at >= _SECONDS_BETWEEN_SAVES:
                    save(answers)
                    answers.clear()
                    saved_at = time.monotonic()
                workspace.reporter.advance(Message("Translating"), number, len(missing))
        finally:
            workspace.reporter.finish()
            document = save(answers)
    return _count(document, rejected)


def _fill_gaps(document: PoFile, answers: Mapping[str, str]) -> None:
    """Put in the machine's answers, except where a person was quicker."""
    for entry in document.entries():
        if entry.msgid in answers and not entry.translation:
            answer = answers[entry.msgid]
            document.set_translation(
                entry.msgid, answer, fuzzy=True, comment="Translated by machine."
            )


def _count(document: PoFile, rejected: Counter[Message]) -> TranslationCounts:
    entries = document.entries()
    translated = [entry for entry in entries if entry.translation]
    to_review = sum(entry.fuzzy for entry in translated)
    return TranslationCounts(
        done=len(translated) - to_review,
        to_review=to_review,
        missing=len(entries) - len(translated),
        rejected=rejected,
    )


def _header(release: Release, locale: Locale) -> str:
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
    comment = f"# The titles of {version}. Fuzzy ones wait for review."
    return f'{comment}\nmsgid ""\nmsgstr {normalize(value, width=0)}\n'


def _terms(workspace: Workspace, text: str, language: str) -> dict[str, str]:
    """Return the glossary's words for the terms that the text has."""
    keys = (language, language.partition("_")[0], "*")
    terms = {}
    for term, words in workspace.settings.glossary.items():
        word = next((words[key] for key in keys if key in words), None)
        if word and term.casefold() in text.casefold():
            terms[term] = word
    return terms
