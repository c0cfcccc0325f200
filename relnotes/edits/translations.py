"""The texts of a release that a reader of another language needs translated."""

import re
from collections import Counter

from relnotes.messages import Message
from relnotes.model import Release

_CODE = re.compile(r"`[^`]*`")
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_HAN = "\u3400-\u9fff"
_SCRIPTS = {"zh": _HAN, "ja": "\u3040-\u30ff", "ko": "\uac00-\ud7af", "ru": "\u0400-\u04ff"}


def texts_to_translate(release: Release, language: str) -> dict[str, list[str]]:
    """Return each text that nobody wrote in the language, with the links of its changes."""
    base = language.partition("_")[0]
    texts: dict[str, list[str]] = {}
    shared = Counter(entry.step.bullet for entry in release.entries if entry.step)
    for entry in release.entries:
        step = entry.step
        own = [(entry.title, entry.titles)]
        if step and (step.titles or shared[step.bullet] > 1):
            own = [(step.title, step.titles), (step.detail or "", {})]
        for text, written in (*own, (entry.note, entry.notes)):
            if text and not {base, language} & set(written) and not is_in(text, base):
                texts.setdefault(text, []).append(entry.url or entry.reference)
    return texts


def is_in(text: str, language: str) -> bool:
    """Judge a text's language by its script. Others in Latin letters pass for English."""
    words = _CODE.sub("", text)
    if not any(character.isalpha() for character in words):
        return True
    if language == "en":
        return not re.search(f"[{''.join(_SCRIPTS.values())}]", words)
    return language in _SCRIPTS and re.search(f"[{_SCRIPTS[language]}]", words) is not None


def why_unusable(translation: str, text: str, language: str) -> Message | None:
    """Say why a machine's translation cannot be used, if it cannot."""
    base = language.partition("_")[0]
    if Counter(_CODE.findall(translation)) != Counter(_CODE.findall(text)):
        return Message("the translation alters a code span")
    if Counter(_NUMBER.findall(translation)) != Counter(_NUMBER.findall(text)):
        return Message("the translation alters a number")
    if not translation or "\n" in translation or len(translation) > 5 * len(text) + 40:
        return Message("the translation is not a single title")
    is_known = base == "en" or base in _SCRIPTS
    if is_known and not is_in(translation, base):
        return Message("the translation is not in the language that was asked for")
    return None
