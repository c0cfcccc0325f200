"""A release's PO file: its texts as message ids, with their PRs as comments.

It is a person's file, so only the entries that must change do, and every other byte stays.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from relnotes.edits.po_entry import (
    new_entry,
    with_comments,
    with_flags,
    with_fuzzy,
    with_obsolete,
    with_previous_id,
    with_translation,
    without_comment,
    without_previous_id,
)
from relnotes.edits.rewording import find_former, only_gains_citations
from relnotes.files import decode_for_rewrite, line_end, read_bytes, short_path
from relnotes.messages import Message
from relnotes.po import Entry, parse_entries, read_line
from relnotes.text import one_line
from relnotes.ui_language import localized
from relnotes.writing import locked, write_atomically

BY_MACHINE = "Translated by machine."

_BOM = "\ufeff"
# The review page reads a file several times for one action.
_parse_once = lru_cache(maxsize=4)(parse_entries)


class PoFile:
    """A PO file's text, to read and to change. `str` gives the text back."""

    def __init__(self, text: str, where: str, header: str = "") -> None:
        """`where` names the file in errors. `header` is added to a text that has none."""
        self._bom = _BOM if text.startswith(_BOM) else ""
        text = text.removeprefix(_BOM)
        self._end = line_end(text)
        # The last line gets a line end while we work, since entries may come after it.
        self._lacks_end = bool(text) and not text.endswith(("\n", "\r"))
        if self._lacks_end:
            text += self._end
        entries, self._tail = _parse_once(text, where)
        self._entries = list(entries)
        if header and not any(map(_is_header, entries)):
            self._add_header(header, where)
        self._index()

    def __str__(self) -> str:
        lines = [line.text for entry in self._entries for line in entry.lines]
        text = "".join(lines + [line.text for line in self._tail])
        if self._lacks_end:
            text = text.removesuffix(self._end)
        return self._bom + text

    def entries(self) -> list[Entry]:
        """Return one entry for each text, without the header and the obsolete ones."""
        found = [self._entries[place] for place in self._places.values()]
        return [entry for entry in found if not entry.obsolete]

    def get(self, msgid: str) -> Entry | None:
        """Return the text's entry, unless it has none or an obsolete one."""
        entry = self.get_even_obsolete(msgid)
        return entry if entry and not entry.obsolete else None

    def get_even_obsolete(self, msgid: str) -> Entry | None:
        return self._entries[self._places[msgid]] if msgid in self._places else None

    def put(self, entry: Entry, in_place_of: str | None = None) -> None:
        """Put an entry in the place of its text's, or of another text's. A new one goes last."""
        place = self._places.pop(in_place_of or entry.msgid, None)
        if place is None:
            place = len(self._entries)
            self._entries.append(entry)
        self._entries[place] = entry
        self._places[entry.msgid] = place

    def set_translation(
        self, msgid: str, translation: str, *, fuzzy: bool, comment: str = ""
    ) -> None:
        """Set an entry's translation and flag, and add the comment. `KeyError` if there is none."""
        entry = self.get(msgid)
        if entry is None:
            raise KeyError(msgid)
        entry = with_translation(entry, translation, self._end)
        entry = with_fuzzy(entry, fuzzy, self._end)
        if comment:
            entry = with_comments(entry, [f"# {one_line(comment)}"], self._end)
        self._entries[self._places[msgid]] = entry

    def suggest(self, msgid: str, translation: str) -> None:
        """Put in a model's translation, where one is wanted. An outdated one stays as a comment."""
        entry = self.get(msgid)
        if entry is None or not wants_translation(entry):
            return
        entry = with_comments(entry, _as_earlier(entry), self._end)
        self._entries[self._places[msgid]] = without_previous_id(entry)
        self.set_translation(msgid, translation, fuzzy=True, comment=BY_MACHINE)

    def update(self, texts: Mapping[str, Sequence[str]], carried: Mapping[str, str]) -> None:
        """Give the file exactly these texts, each with its references; others turn obsolete.

        A text without a translation takes the one in `carried`. Failing that, a new text takes
        that of the text which it rewords, as fuzzy.
        """
        dropped = self._merge_headers() | self._merge_duplicates()
        gone = {
            place: self._entries[place] for text, place in self._places.items() if text not in texts
        }
        new = [text for text in texts if not self.get(text)]
        former = find_former(new, texts, gone, [entry.msgid for entry in self.entries()])
        links = {link for references in texts.values() for link in references}
        added = []
        for text, references in texts.items():
            place = self._places.get(text)
            if place is None:
                entry = new_entry(text, "", self._end)
            else:
                entry = with_obsolete(self._entries[place], False)
            if text in carried and not any(entry.forms):
                entry = with_translation(entry, carried[text], self._end)
                entry = with_fuzzy(entry, False, self._end)
            entry = with_comments(entry, [f"#. {one_line(r)}" for r in references], self._end)
            if text in former and not entry.translation:
                before = gone[former[text]]
                entry = self._inherit(entry, before, links)
                if not any(before.forms):
                    dropped.add(former[text])  # Its comments have moved, and it holds nothing else.
            if place is None:
                added.append(entry)
            else:
                self._entries[place] = entry
        self._rebuild(texts, dropped, added)

    def _index(self) -> None:
        self._places: dict[str, int] = {}
        for place, entry in enumerate(self._entries):
            if entry.msgid:
                known = self._places.setdefault(entry.msgid, place)
                if known != place and _rank(entry) > _rank(self._entries[known]):
                    self._places[entry.msgid] = place

    def _add_header(self, header: str, where: str) -> None:
        if self._entries and self._entries[0].lines[0].kind != "blank":
            first = self._entries[0]
            self._entries[0] = replace(first, lines=(read_line(self._end), *first.lines))
        self._entries[:0], _ = parse_entries(header.replace("\n", self._end), where)

    def _merge_headers(self) -> set[int]:
        """Keep what a pasted file's header adds as comments, and return the emptied places."""
        places = [place for place, entry in enumerate(self._entries) if _is_header(entry)]
        for place in places[1:]:
            header, other = self._entries[places[0]], self._entries[place]
            known = {"", *header.translation.splitlines()}
            added = [f"# {field}" for field in other.translation.splitlines() if field not in known]
            header = self._take_comments(header, other)
            self._entries[places[0]] = with_comments(header, added, self._end)
        return set(places[1:])

    def _merge_duplicates(self) -> set[int]:
        """Move what a duplicate holds to the entry that counts, and return the emptied places."""
        emptied = set()
        for place, other in enumerate(self._entries):
            chosen = self._places.get(other.msgid, place)
            entry = self._entries[chosen]
            if chosen == place or other.context != entry.context:
                continue
            if not any(entry.forms) and any(other.forms):
                entry = with_translation(entry, other.translation, self._end)
                entry = with_fuzzy(entry, other.fuzzy, self._end)
            if other.forms != entry.forms:  # It is empty or obsolete, or the file was refused.
                entry = with_comments(entry, _as_earlier(other), self._end)
                other = without_comment(other, BY_MACHINE)
            self._entries[chosen] = self._take_comments(entry, other)
            emptied.add(place)
        return emptied

    def _inherit(self, entry: Entry, before: Entry, links: Container[str]) -> Entry:
        entry = self._take_comments(entry, before, links)
        if not before.translation:
            return entry
        entry = with_translation(entry, before.translation, self._end)
        if only_gains_citations(before.msgid, entry.msgid) and not before.previous_id:
            return with_fuzzy(entry, before.fuzzy, self._end)
        entry = with_fuzzy(entry, True, self._end)
        written_for = before.previous_id if before.fuzzy else None
        return with_previous_id(entry, written_for or before.msgid, self._end)

    def _take_comments(self, entry: Entry, other: Entry, links: Container[str] = ()) -> Entry:
        """Add the other entry's comments and flags, except `fuzzy` and these references."""
        comments = []
        for line in other.lines:
            is_link = line.kind == "note" and line.value in links
            if line.kind in ("comment", "note", "source") and not is_link:
                comments.append(line.text.removeprefix(_BOM))
        flags = [flag for flag in other.flags if flag != "fuzzy"]
        entry = with_comments(entry, comments, self._end)
        return with_flags(entry, entry.flags + flags, self._end)

    def _rebuild(self, texts: Container[str], dropped: Container[int], added: list[Entry]) -> None:
        """Turn the entries of other texts obsolete, and put the new ones after the last in use."""
        entries = []
        last_in_use = 0
        for place, entry in enumerate(self._entries):
            if place in dropped:
                continue
            is_gone = bool(entry.msgid) and entry.msgid not in texts
            entries.append(with_obsolete(entry, True) if is_gone else entry)
            if not entries[-1].obsolete:
                last_in_use = len(entries)
        entries[last_in_use:last_in_use] = added
        self._entries = entries
        self._index()


@contextmanager
def editing(path: Path, header: str = "") -> Iterator[PoFile]:
    """Read the file under the lock, and save it afterwards if it changed.

    Do slow work before, not inside: the file is read anew, so what was typed meanwhile is kept.
    """
    with locked(path):
        before = read_bytes(path) if path.exists() else b""
        text, codec = decode_for_rewrite(before, short_path(path))
        document = PoFile(text, short_path(path), header)
        yield document
        after = str(document).encode(codec)
        if after != before:
            write_atomically(path, after)


@lru_cache(maxsize=4)
def read_translations(text: str, where: str) -> tuple[Mapping[str, str], Mapping[str, str]]:
    """Return the translations that are done, and a model's that wait for review.

    Other fuzzy ones were made for another text, or a person doubts them.
    """
    done, by_machine = {}, {}
    for entry in PoFile(text, where).entries():
        if entry.translation and not entry.fuzzy:
            done[entry.msgid] = one_line(entry.translation)
        elif is_unreviewed(entry):
            by_machine[entry.msgid] = one_line(entry.translation)
    return done, by_machine


def is_unreviewed(entry: Entry) -> bool:
    """Return whether a model translated the text as it is now, and nobody has accepted that."""
    if not entry.translation or not entry.fuzzy or entry.previous_id:
        return False
    return is_by_machine(entry)


def is_by_machine(entry: Entry) -> bool:
    """Return whether a model wrote the translation."""
    return any(line.kind == "comment" and line.value == BY_MACHINE for line in entry.lines)


def is_outdated(entry: Entry) -> bool:
    """Return whether the translation was written for another wording of the text."""
    return bool(entry.translation and entry.fuzzy and entry.previous_id)


def wants_translation(entry: Entry) -> bool:
    """Return whether a model may fill the entry: it is empty or outdated."""
    return not entry.translation or is_outdated(entry)


def _rank(entry: Entry) -> tuple[bool, ...]:
    """Return an entry's rank. Of the entries for one text, the highest counts."""
    return (not entry.obsolete, any(entry.forms), not entry.fuzzy)


def _is_header(entry: Entry) -> bool:
    return not (entry.msgid or entry.context or entry.obsolete)


def _as_earlier(entry: Entry) -> list[str]:
    """Return comments that keep the entry's translation when another takes its place."""
    forms = [one_line(form) for form in entry.forms if form]
    return [f"# {localized(Message('Earlier translation: {text}', text=form))}" for form in forms]
