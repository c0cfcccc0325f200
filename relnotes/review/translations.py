"""How far each text is translated, as the page shows it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from relnotes.edits.po_file import PoFile, is_outdated
from relnotes.edits.translations import is_already_in
from relnotes.model import SourceText
from relnotes.review.actions.context import PO
from relnotes.review.source import Reading
from relnotes.text import one_line


@dataclass(frozen=True)
class Translation:
    state: str
    text: str = ""
    previous: str | None = None
    """The text that an outdated one was written for."""


_MISSING = Translation("missing")
_SAME = Translation("same")


class Translations:
    """Those of one reading, in one language."""

    def __init__(self, reading: Reading, language: str) -> None:
        role = PO + language
        self._language = language
        self._done = reading.stored.translations.get(language, {})
        self._by_machine = reading.stored.machine_translations.get(language, {})
        self._doubted = _doubted(reading.roles.texts[role], reading.roles.names[role])

    def of(self, text: str, language: str, given: Mapping[str, str]) -> Translation:
        """Return the translation of a text in `language`. `given` has those from elsewhere."""
        if text in self._done:
            return Translation("done", self._done[text])
        if self._language in given:
            return Translation("done", given[self._language])
        if text in self._by_machine:
            return Translation("unreviewed", self._by_machine[text])
        if _needs_none(text, language, self._language):
            return _SAME
        return self._doubted.get(text, _MISSING)


@lru_cache(maxsize=8)
def _doubted(text: str, name: str) -> Mapping[str, Translation]:
    found = {}
    for entry in PoFile(text, name).entries():
        if entry.fuzzy and entry.translation:
            state = "outdated" if is_outdated(entry) else "unreviewed"
            found[entry.msgid] = Translation(state, one_line(entry.translation), entry.previous_id)
    return found


@cache
def _needs_none(text: str, own: str, language: str) -> bool:
    return is_already_in(SourceText(text, own), language.partition("_")[0])
