"""Changing one entry of a PO file. A line that need not change stays as it is.

Each function takes `end`, the file's line end, for the lines that it writes.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from babel.messages.pofile import normalize

from relnotes.po import Entry, Line, read_line

# The order in which gettext writes what stands above the strings.
_ORDER = ("blank", "comment", "note", "source", "flags", "previous")
_MARKS = re.compile(r"^(\ufeff?)\s*(?:#~?\||#~)?\s*")


def new_entry(msgid: str, translation: str, end: str) -> Entry:
    """Return an entry with a blank line above it."""
    strings = _strings("msgid", msgid, end) + _strings("msgstr", translation, end)
    return Entry((read_line(end), *strings))


def with_translation(entry: Entry, translation: str, end: str) -> Entry:
    """Return the entry with this translation; of plural forms, the first is set."""
    if translation == entry.translation:
        return entry
    kind = min(line.kind for line in entry.lines if line.kind.startswith("msgstr"))
    return _with_string(entry, kind, translation, end)


def with_id(entry: Entry, msgid: str, end: str) -> Entry:
    """Return the entry as that of another text."""
    return _with_string(entry, "msgid", msgid, end)


def with_fuzzy(entry: Entry, fuzzy: bool, end: str) -> Entry:
    """Set or clear the fuzzy flag. A reviewed entry needs its previous text no longer."""
    if fuzzy == entry.fuzzy:
        return entry
    flags = [flag for flag in entry.flags if flag != "fuzzy"]
    if fuzzy:
        flags.insert(0, "fuzzy")
    else:
        entry = _without(entry, "previous")
    return with_flags(entry, flags, end)


def with_flags(entry: Entry, flags: Sequence[str], end: str) -> Entry:
    """Give the entry exactly these flags, on one line, as gettext writes them."""
    flags = list(dict.fromkeys(flags))
    if flags == entry.flags:
        return entry
    entry = _without(entry, "flags")
    if not flags:
        return entry
    return with_comments(entry, [f"#, {', '.join(flags)}"], end)


def with_previous_id(entry: Entry, msgid: str, end: str) -> Entry:
    """Say which text the translation was written for."""
    lines = [read_line(f"#| {line.text}") for line in _strings("msgid", msgid, end)]
    return _inserted(_without(entry, "previous"), lines)


def without_previous_id(entry: Entry) -> Entry:
    """Return the entry as one whose translation is for its present text."""
    return _without(entry, "previous")


def with_comments(entry: Entry, comments: Iterable[str], end: str) -> Entry:
    """Add those of the comment lines, given with their marks, that the entry lacks."""
    present = {(line.kind, line.value) for line in entry.lines}
    lines = [read_line(comment.rstrip("\r\n") + end) for comment in dict.fromkeys(comments)]
    lines = [line for line in lines if (line.kind, line.value) not in present]
    for kind in dict.fromkeys(line.kind for line in lines):
        entry = _inserted(entry, [line for line in lines if line.kind == kind])
    return entry


def without_comment(entry: Entry, comment: str) -> Entry:
    """Remove a translator's comment, given without its mark."""
    lines = [line for line in entry.lines if (line.kind, line.value) != ("comment", comment)]
    return replace(entry, lines=tuple(lines))


def with_obsolete(entry: Entry, obsolete: bool) -> Entry:
    """Comment the entry out with `#~`, or bring it back. Its flags and comments stay."""
    if obsolete == entry.obsolete:
        return entry
    string_mark = "#~ " if obsolete else ""
    previous_mark = "#~| " if obsolete else "#| "
    lines = []
    for line in entry.lines:
        text = line.text
        if line.has_string:
            text = _MARKS.sub(rf"\1{string_mark}", text)
        elif line.kind == "previous" and line.value:
            text = _MARKS.sub(rf"\1{previous_mark}", text)
        lines.append(replace(line, text=text))
    return replace(entry, lines=tuple(lines))


def _with_string(entry: Entry, kind: str, value: str, end: str) -> Entry:
    place = [line.kind for line in entry.lines].index(kind)
    lines = [line for line in entry.lines if line.kind != kind]
    lines[place:place] = _strings(kind, value, end)
    return replace(entry, lines=tuple(lines))


def _strings(keyword: str, value: str, end: str) -> list[Line]:
    texts = f"{keyword} {normalize(value, width=0)}".split("\n")
    return [replace(read_line(text + end), kind=keyword) for text in texts]


def _without(entry: Entry, kind: str) -> Entry:
    return replace(entry, lines=tuple(line for line in entry.lines if line.kind != kind))


def _inserted(entry: Entry, new: Sequence[Line]) -> Entry:
    """Put comment lines of one kind where gettext would."""
    earlier = _ORDER[: _ORDER.index(new[0].kind) + 1]
    place = 0
    for number, line in enumerate(entry.lines, start=1):
        if line.has_string:
            break
        if line.kind in earlier:
            place = number
    return replace(entry, lines=(*entry.lines[:place], *new, *entry.lines[place:]))
