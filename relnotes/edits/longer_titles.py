"""Finding what people stored under a longer form of a change's title.

An editing file or a PO file may hold a title with its wrapper, emoji or prefix still on it.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from relnotes.conventions.titles import split_brackets
from relnotes.conventions.wrappers import without_numbers
from relnotes.entries.describe import PendingEntry

Translations = Mapping[str, Mapping[str, str]]


def longer_titles(item: PendingEntry) -> list[str]:
    """Return the item's title with more of the words that its message has around it."""
    title = item.original_title or item.title
    wholes = [item.raw_title]
    if item.change.commits:
        wholes.append(item.change.head.subject)
    return [text for whole in wholes if title in whole for text in _forms_within(whole, title)]


@lru_cache(maxsize=32768)  # The review page asks again after each edit.
def _forms_within(whole: str, title: str) -> Sequence[str]:
    found = []
    for text in (split_brackets(whole)[1], whole[whole.index(title) :]):
        without_last = text.rpartition(" (#")[0]
        found += [text, without_last, without_numbers(text)]
    return [text for text in dict.fromkeys(found) if title in text]


def with_shortened_titles(
    translations: Translations, items: Iterable[PendingEntry]
) -> Translations:
    """Give each title that has no translation the one of its longer form."""
    if not translations:
        return translations
    completed = {code: dict(done) for code, done in translations.items()}
    for item in items:
        if item.original_title not in (None, item.title):
            continue  # An edit reworded it.
        for text in longer_titles(item):
            for code, done in translations.items():
                if text in done:
                    completed[code].setdefault(item.title, done[text])
    return completed
