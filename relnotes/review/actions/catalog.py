"""Changing a few entries of a PO file, without parsing the others."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from babel.messages.pofile import unescape

from relnotes.edits.po_entry import (
    new_entry,
    with_comments,
    with_fuzzy,
    with_id,
    with_obsolete,
    with_previous_id,
    with_translation,
    without_previous_id,
)
from relnotes.edits.po_file import BY_MACHINE, is_by_machine, is_unreviewed, rank
from relnotes.po import Entry, parse_entries
from relnotes.review.actions.wording import joined

_START = r"[^\S\n]*(?:#~[^\S\n]*)?"
_ENTRY = re.compile(
    rf"(?:(?!{_START}msgid\b).*\n)*+{_START}msgid\b(?P<id>.*\n(?:\s*(?:#~\s*)?\".*\n)*+)"
    rf"(?:(?!{_START}msgstr).*\n)*+(?:\s*(?:#~\s*)?(?:\"|msgstr).*\n)++"
)
_STRING = re.compile(r'"(.*)"')
_END = "\n"


class Catalog:
    """A sound PO file's text, cut into entries. `str` gives the text back."""

    def __init__(self, text: str, name: str) -> None:
        self._name = name
        self._lacks_end = not text.endswith(_END)
        text += _END if self._lacks_end else ""
        self._parts: list[str] = []
        self._places: dict[str, list[int]] = {}
        done = 0
        while found := _ENTRY.match(text, done):
            msgid = "".join(_STRING.findall(found["id"]))
            self._append(unescape(f'"{msgid}"') if "\\" in msgid else msgid, found[0])
            done = found.end()
        self._tail = text[done:]

    def __str__(self) -> str:
        text = "".join(self._parts) + self._tail
        return text.removesuffix(_END) if self._lacks_end else text

    def get(self, msgid: str) -> Entry | None:
        """Return the text's entry, unless it has none or an obsolete one."""
        _, entry = self._find(msgid)
        return entry if entry and not entry.obsolete else None

    def translate(self, msgid: str, translation: str, references: Sequence[str]) -> None:
        """Set a person's translation."""
        entry = self._find(msgid)[1] or _new(msgid, references)
        lines = tuple(line for line in entry.lines if line.value != BY_MACHINE or line.has_string)
        entry = with_obsolete(replace(entry, lines=lines), False)
        self._put(msgid, with_fuzzy(with_translation(entry, translation, _END), False, _END))

    def accept(self, msgid: str) -> None:
        """Mark a model's translation as reviewed."""
        entry = self.get(msgid)
        if entry and is_unreviewed(entry):
            self._put(msgid, with_fuzzy(entry, False, _END))

    def reword(
        self, old_ids: Sequence[str], msgid: str, references: Sequence[str], in_use: Container[str]
    ) -> None:
        """Give a new text the translations of those that it replaces, as outdated."""
        sources = [entry for entry in map(self.get, old_ids) if entry and entry.translation]
        place, known = self._find(msgid)
        if not sources or (known and known.translation and not known.obsolete):
            return
        first = sources[0]
        entry = with_obsolete(known, False) if known else _new(msgid, references)
        if known is None and first.msgid not in in_use:  # It keeps its place and its comments.
            place = self._find(first.msgid)[0]
            self._places[first.msgid].remove(place)
            self._places[msgid] = [place]
            entry = with_id(first, msgid, _END)
        entry = with_translation(entry, joined(source.translation for source in sources), _END)
        if any(map(is_by_machine, sources)):
            entry = with_comments(entry, [f"# {BY_MACHINE}"], _END)
        written_for = (first.fuzzy and first.previous_id) or first.msgid
        if written_for == msgid and len(sources) == 1:  # The words are back.
            entry = with_fuzzy(without_previous_id(entry), is_by_machine(entry), _END)
        else:
            entry = with_previous_id(with_fuzzy(entry, True, _END), written_for, _END)
        self._put(msgid, entry)
        for source in sources:
            if source.msgid not in in_use and self.get(source.msgid):
                self._put(source.msgid, with_obsolete(source, True))

    def _find(self, msgid: str) -> tuple[int, Entry | None]:
        """Return the entry that counts for a text, after its place."""
        found = []
        for place in self._places.get(msgid, ()) if msgid else ():
            entries, _ = parse_entries(self._parts[place], self._name)
            found.append((place, entries[0]))
        if not found:
            return -1, None
        return max(found, key=lambda pair: rank(pair[1]))

    def _put(self, msgid: str, entry: Entry) -> None:
        text = "".join(line.text for line in entry.lines)
        place, known = self._find(msgid)
        if known:
            self._parts[place] = text
        else:
            self._append(msgid, text)

    def _append(self, msgid: str, text: str) -> None:
        self._places.setdefault(msgid, []).append(len(self._parts))
        self._parts.append(text)


def _new(msgid: str, references: Sequence[str]) -> Entry:
    return with_comments(new_entry(msgid, "", _END), [f"#. {link}" for link in references], _END)
