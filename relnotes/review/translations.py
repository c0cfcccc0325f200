"""How far each text is translated, as the page shows it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache, lru_cache

from relnotes.edits.po_file import PoFile, is_outdated
from relnotes.edits.rewording import find_former
from relnotes.edits.translations import is_already_in
from relnotes.model import SourceText
from relnotes.po import Entry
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
        self._entries = _translated_entries(reading.roles.texts[role], reading.roles.names[role])
        self._former: dict[str, Entry] = {}

    def follow_rewording(self, texts: Mapping[str, Sequence[str]], printed: Set[str]) -> None:
        """Pair texts that a text editor reworded with their entries, as `relnotes translate` will.

        `texts` has the written texts in order, with their links. `printed` has all others.
        """
        unused = self._entries.keys() - texts.keys() - printed
        if not unused:
            return
        gone = {
            at: entry for at, entry in enumerate(self._entries.values()) if entry.msgid in unused
        }
        # Comparing words is slow, and a text that cites only other changes is no rewording.
        links = {link for entry in gone.values() for link in entry.references}
        new = [
            text
            for text, own in texts.items()
            if text not in self._entries and (not own or links.intersection(own))
        ]
        if new:
            found = find_former(new, texts, gone, list(self._entries))
            self._former = {text: gone[at] for text, at in found.items()}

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
        entry = self._entries.get(text) or self._former.get(text)
        if entry is None:
            return _MISSING
        translation = one_line(entry.translation)
        if is_outdated(entry):
            return Translation("outdated", translation, entry.previous_id)
        if entry.msgid != text:
            return Translation("outdated", translation, entry.msgid)
        return Translation("unreviewed", translation)


@lru_cache(maxsize=8)
def _translated_entries(text: str, name: str) -> Mapping[str, Entry]:
    return {entry.msgid: entry for entry in PoFile(text, name).entries() if entry.translation}


@cache
def _needs_none(text: str, own: str, language: str) -> bool:
    return is_already_in(SourceText(text, own), language.partition("_")[0])
