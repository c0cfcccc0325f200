"""Reading a PO file into entries that remember their lines, so that it can be written back.

Babel's own reader drops comments and headers, and lets one duplicate replace another in silence.
"""

import gettext
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

from babel import Locale
from babel.messages.catalog import Catalog
from babel.messages.pofile import unescape

from relnotes.errors import UsageError
from relnotes.messages import Location, Message

_COMMENT_KINDS = {"#.": "note", "#:": "source", "#,": "flags", "#|": "previous"}
_VALUE = re.compile(r'(?:#~\s*)?(?:(msgctxt|msgid_plural|msgid|msgstr(?:\[\d+\])?)(?!\w)\s*|(?="))')
_STRING = r'"(?:[^"\\]|\\.)*+"'
_QUOTED = re.compile(_STRING)
_PREVIOUS_ID = re.compile(rf"msgid\s*((?:{_STRING}\s*)+)")
_PLURAL_FORMS = re.compile(
    r"Plural-Forms:\s*nplurals\s*=\s*(\d\d?)\s*;\s*plural\s*=([^;\n]+)", re.I
)
_MAY_FOLLOW = {
    "msgctxt": (None, "msgstr"),
    "msgid": (None, "msgstr", "msgctxt"),
    "msgid_plural": ("msgid",),
    "msgstr": ("msgid", "msgid_plural", "msgstr"),
}


@dataclass(frozen=True)
class Line:
    """A line as it is in the file, with its line end."""

    text: str
    kind: str
    """`blank`, `comment`, `note`, `source`, `flags`, `previous`, or the keyword of its string."""
    value: str
    """A comment without its mark, or a string without its quotes and escapes."""

    @property
    def has_string(self) -> bool:
        return self.kind.startswith("msg")


@dataclass(frozen=True)
class Entry:
    """A message, with the comments and blank lines above it."""

    lines: tuple[Line, ...]
    line: int | None = None
    """Where its `msgid` was when the file was read."""

    def values(self, kind: str) -> list[str]:
        """Return the values of its lines of one kind."""
        return [line.value for line in self.lines if line.kind == kind]

    @cached_property
    def msgid(self) -> str:
        return "".join(self.values("msgid"))

    @cached_property
    def context(self) -> str:
        return "".join(self.values("msgctxt"))

    @cached_property
    def forms(self) -> tuple[str, ...]:
        """Its translation, or one for each plural form."""
        kinds = {line.kind for line in self.lines if line.kind.startswith("msgstr")}
        return tuple("".join(self.values(kind)) for kind in sorted(kinds))

    @property
    def translation(self) -> str:
        return self.forms[0]

    @property
    def flags(self) -> list[str]:
        return ",".join(self.values("flags")).replace(",", " ").split()

    @cached_property
    def fuzzy(self) -> bool:
        return "fuzzy" in self.flags

    @cached_property
    def obsolete(self) -> bool:
        return any(line.kind == "msgid" and "#~" in line.text.split('"')[0] for line in self.lines)

    @property
    def references(self) -> list[str]:
        """Its `#.` lines: the links of its changes, and any note that a person added."""
        return self.values("note")

    @property
    def previous_id(self) -> str | None:
        """The text that a fuzzy translation was written for."""
        found = _PREVIOUS_ID.search(" ".join(self.values("previous")))
        if not found:
            return None
        return "".join(unescape(part) for part in _QUOTED.findall(found[1]))


def parse_entries(text: str, file: str) -> tuple[list[Entry], list[Line]]:
    """Return the entries and the lines after the last one. Together they are the whole text."""
    entries = []
    lines: list[Line] = []  # Of the open entry, up to its last string.
    waiting: list[Line] = []  # Comments and blank lines, which may belong to the next entry.
    keywords: list[str] = []
    start = 0
    for number, raw in enumerate(io.StringIO(text, newline=""), start=1):
        at = Location(file, number)
        try:
            line = _read_line_once(raw)
        except UsageError as error:
            raise UsageError(error.message.placed(at)) from None
        if line.kind == "continued":
            if not keywords or any(other.kind != "blank" for other in waiting):
                raise _not_a_line(at)
            line = Line(raw, keywords[-1], line.value)
        elif line.has_string:
            _check_order(line.kind, keywords, at)
            if lines and line.kind in ("msgctxt", "msgid") and keywords[-1] != "msgctxt":
                entries.append(Entry(tuple(lines), start))
                lines = []
                keywords = []
            if line.kind in ("msgctxt", "msgid"):
                start = number
            keywords.append(line.kind)
        else:
            waiting.append(line)
            continue
        lines += [*waiting, line]
        waiting = []
    if lines:
        if not keywords[-1].startswith("msgstr"):
            raise _out_of_order(Location(file, start))
        entries.append(Entry(tuple(lines), start))
    _check_duplicates(entries, file)
    return entries, waiting


def read_line(raw: str, at: Location | None = None) -> Line:
    """Tell what one line is. A string without a keyword has the kind `continued`."""
    text = raw.lstrip("\ufeff").strip()
    if not text:
        return Line(raw, "blank", "")
    found = _VALUE.match(text)
    if found:
        string = text[found.end() :]
        if not _QUOTED.fullmatch(string):
            raise UsageError(
                Message('put the text in "straight quotes", and \\ before any inside it', at=at)
            )
        return Line(raw, found[1] or "continued", unescape(string))
    if text.startswith("#~|"):
        return Line(raw, "previous", text[3:].strip())
    if text[:2] in _COMMENT_KINDS:
        return Line(raw, _COMMENT_KINDS[text[:2]], text[2:].strip())
    if text.startswith("#"):
        return Line(raw, "comment", text[1:].strip())
    raise _not_a_line(at)


# After an edit, nearly all of a file's lines are known.
_read_line_once = lru_cache(maxsize=2**16)(read_line)


def parse_po(text: str, where: object, locale: Locale | None = None) -> Catalog:
    """Return a PO file as Babel's catalog. Of its header, only a sound plural rule is used."""
    entries, _ = parse_entries(text, str(where))
    catalog = Catalog(locale, fuzzy=False)
    for entry in entries:
        awaits_review = entry.fuzzy and entry.msgid
        if entry.obsolete or awaits_review or not any(entry.forms):
            continue
        plural = "".join(entry.values("msgid_plural"))
        context = entry.context or None
        if not entry.msgid:
            _take_plural_rule(catalog, entry.translation)
        elif plural:
            catalog.add((entry.msgid, plural), entry.forms, context=context)
        else:
            catalog.add(entry.msgid, entry.translation, context=context)
    return catalog


def _take_plural_rule(catalog: Catalog, header: str) -> None:
    found = _PLURAL_FORMS.search(header)
    if found:
        rule = found[2].strip()
        with suppress(ValueError):  # Then the locale's own rule holds.
            gettext.c2py(rule)
            catalog.mime_headers = [("Plural-Forms", f"nplurals={found[1]}; plural={rule};")]


def _check_order(keyword: str, before: Sequence[str], at: Location) -> None:
    last = before[-1].partition("[")[0] if before else None
    if last not in _MAY_FOLLOW[keyword.partition("[")[0]]:
        raise _out_of_order(at)
    if last == "msgstr" and keyword.startswith("msgstr"):
        is_next_form = "msgid_plural" in before and keyword not in before
        if not is_next_form:
            raise UsageError(
                Message("this entry has a msgstr already", hint="keep one of the two", at=at)
            )


def _check_duplicates(entries: Sequence[Entry], file: str) -> None:
    """Refuse two translations of one text, since only a person can choose."""
    seen: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        if not entry.msgid or entry.obsolete or not any(entry.forms):
            continue
        first = seen.setdefault((entry.context, entry.msgid), entry)
        if first.forms != entry.forms:
            raise UsageError(
                Message(
                    "this msgid has another translation at line {line}",
                    hint="keep one of the two entries",
                    at=Location(file, entry.line),
                    line=first.line,
                )
            )


def _not_a_line(at: Location | None) -> UsageError:
    return UsageError(Message("not a PO line", hint='write msgid "..." or msgstr "..."', at=at))


def _out_of_order(at: Location) -> UsageError:
    return UsageError(
        Message(
            "an entry is incomplete here",
            hint='write msgid "..." and then msgstr "..." for each text',
            at=at,
        )
    )
