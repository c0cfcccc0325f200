"""The texts of a release that a reader of another language needs translated."""

import re
from collections import Counter
from collections.abc import Iterator

from relnotes.model import ANY_LANGUAGE, Release, SourceText, all_sections
from relnotes.text import HAN

_CODE = re.compile(r"`[^`]*`")
_SCRIPTS = {"zh": HAN, "ja": "\u3040-\u30ff", "ko": "\uac00-\ud7af", "ru": "\u0400-\u04ff"}


def texts_to_translate(release: Release, language: str) -> dict[str, list[str]]:
    """Return each text that nobody wrote in the language, with the links of its changes."""
    texts: dict[str, list[str]] = {}
    for source in sources_to_translate(release, language):
        texts.setdefault(source.text, []).extend(source.references)
    return texts


def sources_to_translate(release: Release, language: str) -> Iterator[SourceText]:
    """Yield those texts in the order of the notes, once for each place that they stand in."""
    base = language.partition("_")[0]
    for source in (*release.source_texts, *_entry_texts(release)):
        if not {base, language} & source.done_in and not is_already_in(source, base):
            yield source


def unreviewed_translations(release: Release, language: str) -> set[str]:
    """Return the texts that the notes print as a model translated them."""
    by_machine = release.written.unreviewed_translations if release.written else {}
    if not by_machine.get(language):
        return set()
    return texts_to_translate(release, language).keys() & by_machine[language]


def _entry_texts(release: Release) -> Iterator[SourceText]:
    """Yield the titles that are printed, and the upgrade notes."""
    listed = {entry.commits[0] for s in all_sections(release.outline) for entry in s.entries}
    shared = Counter(entry.step.bullet for entry in release.entries if entry.step)
    for entry in release.entries:
        step = entry.step
        own = [(entry.title, entry.titles)]
        if step and (step.titles or shared[step.bullet] > 1):
            alone = own if entry.breaking and not entry.is_under_breaking else []
            own = [(step.title, step.titles), (step.detail or "", {}), *alone]
        if entry.commits[0] not in listed:  # The written notes speak for it.
            own = []
        for text, written in (*own, (entry.note, entry.notes)):
            if text:
                references = (entry.url or entry.reference,)
                yield SourceText(text, ANY_LANGUAGE, references, frozenset(written))


def is_already_in(source: SourceText, language: str) -> bool:
    """Return whether a text needs no translation.

    The script tells where it can. Among languages in Latin letters, the file's name does.
    """
    own = source.language.partition("_")[0]
    if language in _SCRIPTS or own == ANY_LANGUAGE or own in _SCRIPTS:
        return is_in(source.text, language)
    if own == language:
        return is_in(source.text, "en")
    return not any(character.isalpha() for character in _CODE.sub("", source.text))


def is_in(text: str, language: str) -> bool:
    """Judge a text's language by its script. Others in Latin letters pass for English."""
    words = _CODE.sub("", text)
    if not any(character.isalpha() for character in words):
        return True
    if language == "en":
        return not re.search(f"[{''.join(_SCRIPTS.values())}]", words)
    return language in _SCRIPTS and re.search(f"[{_SCRIPTS[language]}]", words) is not None


def is_told_by_script(language: str) -> bool:
    """Return whether `is_in` can recognize the language."""
    return language == "en" or language in _SCRIPTS
