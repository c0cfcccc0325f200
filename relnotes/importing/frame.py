"""What a template prints around the notes, and will print again: heading, people and footer."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from relnotes.changelog.headings import is_same_release, release_name, without_prefix
from relnotes.importing.lines import Changes, Line, changed, joined, keys_in, lines_of, span_of
from relnotes.model import ANY_LANGUAGE, Release, Section, WrittenNotes
from relnotes.rendering.document import render_document
from relnotes.rendering.languages import Language
from relnotes.written.document import Document, parse_document
from relnotes.written.passages import markup

_RULE = re.compile(r"(?:---+|\*\*\*+|___+)\s*")
_DATE = re.compile(r"\([^()]{0,60}\d{4}[^()]{0,60}\)|\d{4}[-./]\d\d?[-./]\d\d?")
_LINK_TARGET = re.compile(r"(?<=\])\([^()]*\)")
_FILLER = re.compile(r"\b(?:change ?log|release(?: notes)?|version)\b|更新日志|版本", re.IGNORECASE)
_FIRST_CHANGE = r"(?: \((?:\[[^\[\]]+\]\([^()]+\)|[#!]?\w+)\))?"


@dataclass(frozen=True, kw_only=True)
class Part:
    """One document without its frame: all the notes, or one language of stacked ones."""

    text: str
    after: str
    """What a person wrote among the contributors or below the footer."""
    is_printed: bool
    """It had a heading or a footer just as relnotes prints them."""
    is_shortened: bool


def any_language(languages: Sequence[Language], say: Callable[[Language], str]) -> str:
    """Return a pattern for a phrase in one of the languages, or in several that are paired."""
    one = "|".join(re.escape(say(language)) for language in languages)
    return rf"(?:{one})(?: / (?:{one}))*"


class Frame:
    def __init__(self, release: Release, languages: Sequence[Language], prefix: str) -> None:
        self._release = release
        self._prefix = prefix
        self._keys = _frame_keys(release, languages)

        def phrase(*messages: str) -> str:
            return "|".join(any_language(languages, _saying(message)) for message in messages)

        self._people_heading = re.compile(phrase("Contributors", "New Contributors"))
        names = {entry.author for entry in release.entries}
        names.update(person.name for person in release.contributors)
        person = "|".join([r"@[\w-]+(?:\[bot\])?", *map(re.escape, sorted(names))])
        person = f"(?:{person}){_FIRST_CHANGE}"
        self._people = re.compile(
            rf"(?:\*\*(?:{phrase('New Contributors')})\*\*: )?{person}(?:, {person})*"
        )
        self._footer = re.compile(
            rf"\*\*(?:{phrase('Full changelog', 'Full Changelog')})\*\*: "
            r"(?:https?://\S+|\[\S+\]\(\S+\)(?P<count> \(\d[^()]{0,60}\))?)"
            rf"|\[(?:{re.escape(release.version)}|{phrase('Unreleased')})\]: \S+"
            rf"|{phrase('No changes.')}"
        )
        self._pointer = re.compile(
            rf"\*\*[^*\n]+\*\*\n(?:\(.*\n)?(?:{phrase('For the full notes, run')}): `relnotes \S+`"
        )

    def split_languages(self, text: str) -> list[str]:
        """Return the documents of stacked notes: a rule parts them, beside a heading or footer."""
        document = parse_document(text)
        lines = lines_of(document)
        cuts = [-1]
        for before, after in pairwise(lines):
            gap = range(span_of(before).stop, after.number)
            rules = [number for number in gap if _RULE.fullmatch(document.lines[number])]
            if rules and self._starts_again(lines, before, after):
                cuts.append(rules[-1])
        stops = [*cuts[1:], len(document.lines)]
        return ["\n".join(document.lines[a + 1 : b]) for a, b in zip(cuts, stops, strict=True)]

    def remove(self, text: str) -> Part:
        """Take the frame off one document, and keep any words that a person put into it."""
        document = parse_document(text)
        lines = lines_of(document)
        changes: Changes = {}
        is_printed = is_shortened = False
        closing = []
        for line in lines:
            footer = self._footer.fullmatch(line.text)
            is_pointer = self._pointer.fullmatch(line.text) is not None
            if self._is_heading(line) and (line is lines[0] or line.key in self._keys):
                changes[span_of(line)] = self._own_words(line)
                is_printed = is_printed or line.key in self._keys
            elif footer or is_pointer or self._is_template_text(line):
                changes[span_of(line)] = []
                closing.append(line.number)
                is_printed = is_printed or is_pointer or bool(footer and footer["count"])
                is_shortened = is_shortened or is_pointer
        people = self._contributors(document, lines, is_printed)
        changes.update({span_of(line): [] for line in people})
        closing += [line.number for line in people]

        last_topic = max((h.start for h in document.headings if h.start not in closing), default=0)
        end = min((n for n in closing if n > last_topic), default=len(document.lines))
        if not any(line.number < end and span_of(line) not in changes for line in lines):
            end = len(document.lines)
        above = {span: new for span, new in changes.items() if span.start < end}
        below = {span: new for span, new in changes.items() if span.start >= end}
        return Part(
            text=joined([changed(document, {**above, range(end, len(document.lines)): []})]),
            after=joined([changed(document, {**below, range(end): []})]),
            is_printed=is_printed,
            is_shortened=is_shortened,
        )

    def _starts_again(self, lines: Sequence[Line], before: Line, after: Line) -> bool:
        if self._is_heading(after):
            return True
        later = (line for line in lines if line.number > before.number)
        is_footer = self._footer.fullmatch
        return bool(is_footer(before.text)) and any(is_footer(line.text) for line in later)

    def _is_heading(self, line: Line) -> bool:
        if line.block is None or line.block.kind != "heading" or line.block.level > 2:
            return False
        if self._people_heading.fullmatch(line.text):
            return False
        name = without_prefix(release_name(line.text, is_inner=False) or "", self._prefix)
        return line.key in self._keys or is_same_release(name, self._release.version)

    def _is_template_text(self, line: Line) -> bool:
        return line.key in self._keys and not self._people_heading.fullmatch(line.text)

    def _own_words(self, heading: Line) -> list[str]:
        """Return what a heading says besides the release's name and date."""
        if heading.key in self._keys:
            return []
        words = _DATE.sub("", _LINK_TARGET.sub("", heading.text))
        name = release_name(heading.text, is_inner=False) or ""
        words = re.sub(rf"\[?(?:未发布 / )?{re.escape(name)}\]?", "", words).strip(" -–—:：/")
        return [words] if any(map(str.isalnum, _FILLER.sub("", words))) else []

    def _contributors(
        self, document: Document, lines: Sequence[Line], is_printed: bool
    ) -> list[Line]:
        """Return the generated lines of such a section. Another tool's list is the notes' own."""
        found = []
        for heading in lines:
            is_heading = heading.block and heading.block.kind == "heading"
            if not is_heading or not self._people_heading.fullmatch(heading.text):
                continue
            stop = document.own_end(heading.number)
            generated = [
                line
                for line in lines
                if heading.number < line.number < stop and self._is_people(line, is_printed)
            ]
            if generated:
                found += [heading, *generated]
        return found

    def _is_people(self, line: Line, is_printed: bool) -> bool:
        if self._footer.fullmatch(line.text):
            return False
        if line.key in self._keys:
            return True
        # Where the list is printed now and differs, a person has changed it.
        may_be_ours = is_printed and not self._release.contributors
        return may_be_ours and self._people.fullmatch(line.text.replace("\\", "")) is not None


def _saying(message: str) -> Callable[[Language], str]:
    return lambda language: language.gettext(message)


def _frame_keys(release: Release, languages: Sequence[Language]) -> set[str]:
    """Print notes with no words, and see what is there."""
    nothing = Section(id="", title={}, entries=(), text=(markup("…"),))
    written = WrittenNotes(
        outlines={ANY_LANGUAGE: (nothing,)}, rest="omit", uncited=(), unreviewed=0
    )
    bare = replace(release, written=written, highlights={}, closing={}, sections=())
    return printed_keys(bare, languages)


def printed_keys(release: Release, languages: Sequence[Language]) -> set[str]:
    """Return the keys of the release's lines, in each arrangement of the languages."""
    codes = tuple(language.code for language in languages)
    keys: set[str] = set()
    for arrangement in {codes, codes[::-1], *((code,) for code in codes)}:
        style = replace(release.style, languages=arrangement, bilingual="paired")
        keys |= keys_in(parse_document(render_document(release, style)))
    return keys
