"""Writing releases into a changelog, and keeping every other byte of it.

A release's heading stands above its markers, so that people can write under it.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from relnotes.changelog import markers
from relnotes.changelog.extent import check_edited_block, hand_written_end
from relnotes.changelog.headings import UNRELEASED, comparable, is_same_release, rough_key
from relnotes.changelog.links import Links
from relnotes.changelog.neighbours import Neighbours, NewSection, is_found_again
from relnotes.changelog.notes import Notes
from relnotes.changelog.order import Order
from relnotes.changelog.outline import ReleaseSection
from relnotes.changelog.syntax import MARKDOWN, Syntax
from relnotes.changelog.unknown_forms import check_plain_text, check_releases_have_headings
from relnotes.changelog.view import definitions_in, markdown_view
from relnotes.errors import UsageError
from relnotes.files import line_end
from relnotes.messages import Location, Message

_LAST_WORD_OF_BULLET = re.compile(r"^[-*+] .* (\S+)\s*?$", re.MULTILINE)  # the entry's link


@dataclass(frozen=True)
class _Splice:
    start: int
    stop: int
    text: str
    is_definition: bool = False


@dataclass(frozen=True)
class Passage:
    """Lines that a person wrote or edited for a release, counted from 1."""

    name: str
    first: int
    last: int


@dataclass(frozen=True)
class Outcome:
    """The changelog's new text, and what became of each release."""

    text: str = ""
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    hand_written: list[str] = field(default_factory=list)
    """Releases that have a section which relnotes did not write."""
    conflicts: list[Passage] = field(default_factory=list)
    """Releases that have changed, and whose generated text was edited too."""
    unverified: list[str] = field(default_factory=list)
    """Releases whose section is kept, since the forge failed and the new one may be poorer."""
    replaced: list[Passage] = field(default_factory=list)
    """What `force` overwrote."""


def update_changelog(
    text: str,
    where: str,
    releases: Sequence[Notes],
    *,
    force: bool,
    replace_prereleases: bool,
    history: Sequence[str] = (),
    syntax: Syntax = MARKDOWN,
    prefix: str = "",
) -> Outcome:
    """Write the releases, which run highest first, into a changelog's text.

    With `replace_prereleases`, a final release replaces its pre-releases. `history` names the
    releases, oldest first, where their versions do not tell that order. Headings may have the
    `prefix` before the version.
    """
    if not text.lstrip("\ufeff").strip():
        text += releases[0].file_title
    changelog = _Changelog(text, where, history, syntax, prefix, force=force)
    return changelog.update(releases, replace_prereleases=replace_prereleases)


class _Changelog:
    def __init__(
        self,
        text: str,
        where: str,
        history: Sequence[str],
        syntax: Syntax,
        prefix: str,
        *,
        force: bool,
    ) -> None:
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self._lines = markers.split_lines(text.removeprefix(self._mark))
        self._newline = line_end(text)
        self._outline = syntax.read_outline(self._lines, where, prefix)
        if self._outline.scan.unclosed is not None:
            raise UsageError(
                Message(
                    "this code fence or HTML is never closed, so it hides all that follows",
                    hint="close it",
                    at=Location(where, self._outline.scan.unclosed + 1),
                )
            )
        if syntax.comment:
            check_releases_have_headings(self._lines, self._outline, where)
        else:
            check_plain_text(self._lines, self._outline, where)
        self._syntax = syntax
        self._order = Order(self._lines, self._outline, history)
        self._neighbours = Neighbours(self._lines, self._outline, syntax)
        self._links = Links(self._lines, self._outline, syntax)
        hand_written = [section for section in self._outline.sections if not section.block]
        self._last_hand_written = hand_written[-1] if hand_written else None
        self._where = where
        self._force = force
        self._splices: list[_Splice] = []
        self._outcome = Outcome()

    def update(self, releases: Sequence[Notes], *, replace_prereleases: bool) -> Outcome:
        sections = self._outline.sections
        alike: dict[Hashable, list[ReleaseSection]] = defaultdict(list)
        for old in sections:
            alike[rough_key(old.name)].append(old)
        asked_for: set[int] = set()
        for notes in reversed(releases) if self._order.is_oldest_first else releases:
            candidates = alike[rough_key(notes.name)]
            same = [old for old in candidates if is_same_release(old.name, notes.name)]
            asked_for.update(old.start for old in same)
            generated = [old for old in same if old.block]
            section = next(iter(generated or same), None)
            if section is None:
                self._insert(notes)
            elif section.block:
                self._replace(section, section.block, notes)
            elif self._force:
                self._overwrite(section, notes)
            else:
                self._outcome.hand_written.append(notes.name)
        names = set(self._outcome.written)
        written = [notes for notes in releases if notes.name in names]
        for section in sections:
            is_spare = (
                section.block and not section.block.is_edited and section.start not in asked_for
            )
            if is_spare and _is_superseded(
                section, written, replace_prereleases=replace_prereleases
            ):
                self._remove(section)
        text = self._links.with_unreleased_moved(self._apply(), written, self._order)
        return replace(self._outcome, text=text)

    def _insert(self, notes: Notes) -> None:
        place = self._order.place(notes.name)
        new = self._neighbours.new_section(notes, place)
        self._write(notes, place, place, self._section_text(notes, new) + self._gap_before(place))
        definition = self._links.definition(notes, new.model, place) if new.model else None
        if definition:
            line, text = definition
            self._splices.append(_Splice(line, line, text, is_definition=True))

    def _overwrite(self, section: ReleaseSection, notes: Notes) -> None:
        assert section.heading is not None
        start = section.heading.start  # An anchor above it stays, since links lead there.
        text = self._section_text(notes, self._neighbours.new_section(notes, section.start))
        if markers.checksum(text) == markers.checksum("".join(self._lines[start : section.stop])):
            return
        is_last = section is self._last_hand_written
        stop = hand_written_end(self._view, section, self._where, is_last=is_last)
        old = self._lines[start:stop]
        if markers.checksum(text) == markers.checksum("".join(old)):
            return
        definitions = definitions_in(old, self._syntax)
        if definitions:
            text += "\n" + "\n".join(definitions) + "\n"
        self._write(notes, start, stop, text + self._gap_before(stop))
        last = max(n for n, line in enumerate(old, start + 1) if line.strip())
        self._outcome.replaced.append(Passage(notes.name, start + 1, last))

    @cached_property
    def _view(self) -> Sequence[str]:
        return markdown_view(self._lines, self._syntax)

    def _replace(self, section: ReleaseSection, block: markers.Block, notes: Notes) -> None:
        new = self._neighbours.updated_section(notes, section)
        heading = new.heading
        body = new.body
        old_heading = "".join(self._lines[n] for n in section.heading or ())
        old_sum = markers.checksum(old_heading)
        is_ours = block.fields.get("heading") == old_sum
        new_heading = is_ours and heading and markers.checksum(heading) != old_sum
        discards_edits = self._force and block.is_edited
        if block.was_made_from(body) and not new_heading and not discards_edits:
            return
        differs = markers.checksum(block.text) != markers.checksum(body)
        passage = Passage(notes.name, block.start + 1, block.stop)
        if block.is_edited and differs and not self._force:
            self._outcome.conflicts.append(passage)
            return
        if notes.lacks_pr_data and not self._force:
            self._outcome.unverified.append(notes.name)
            return
        if block.is_edited and differs:
            generated = markers.split_lines(f"{notes.text}\n{body}")
            check_edited_block(
                self._view, block, markdown_view(generated, self._syntax), self._where
            )
            self._outcome.replaced.append(passage)
        if new_heading and section.heading:
            self._splices.append(_Splice(section.heading.start, section.heading.stop, heading))
        heading_sum = markers.checksum(heading) if heading else None
        if new.level and not is_ours:  # A heading that a person changed stays theirs.
            heading_sum = block.fields.get("heading")
        self._write(notes, block.start, block.stop, self._block(notes.name, new, heading_sum))

    def _remove(self, section: ReleaseSection) -> None:
        assert section.block is not None
        start = section.block.start
        stop = section.block.stop
        while stop < section.stop and not self._lines[stop].strip():
            stop += 1
        # The heading goes too, unless a person changed it or wrote under it.
        above = "".join(self._lines[section.start : start])
        if stop >= section.stop and section.block.fields.get("heading") == markers.checksum(above):
            start = section.start
        self._splices.append(_Splice(start, stop, ""))
        self._outcome.removed.append(section.name)

    def _section_text(self, notes: Notes, new: NewSection) -> str:
        if self._syntax.comment is None:
            if not is_found_again(new.heading, notes.name, self._syntax, self._outline.prefix):
                raise UsageError(
                    Message(
                        "plain text has no markers, so a section named {release} "
                        "could not be found again",
                        hint="pass a version as --name",
                        at=Location(self._where),
                        release=notes.name,
                    )
                )
            return f"{new.heading}\n{new.body}"
        if not new.heading:
            return self._block(notes.name, new, None)
        return f"{new.heading}\n{self._block(notes.name, new, markers.checksum(new.heading))}"

    def _block(self, name: str, new: NewSection, heading_sum: str | None) -> str:
        assert self._syntax.comment is not None
        fields = {}
        if heading_sum:
            fields["heading"] = heading_sum
        if new.level:
            fields["level"] = str(new.level)
        return markers.wrap(name, new.body, self._syntax.comment, **fields)

    def _gap_before(self, line: int) -> str:
        return "\n" if line < len(self._lines) and self._lines[line].strip() else ""

    def _write(self, notes: Notes, start: int, stop: int, text: str) -> None:
        self._splices.append(_Splice(start, stop, text))
        self._outcome.written.append(notes.name)

    def _apply(self) -> str:
        pieces: list[str] = []
        done = 0
        for splice in sorted(
            self._splices, key=lambda one: (one.start, one.stop, one.is_definition)
        ):
            pieces += self._lines[done : splice.start]
            if splice.start == splice.stop and pieces:
                if not pieces[-1].endswith(("\n", "\r")):
                    pieces[-1] += self._newline
                # A new section has a blank line above it.
                if pieces[-1].strip() and not splice.is_definition:
                    pieces.append(self._newline)
            pieces += markers.split_lines(splice.text.replace("\n", self._newline))
            done = max(done, splice.stop)
        return "".join([self._mark, *pieces, *self._lines[done:]])


def _is_superseded(
    section: ReleaseSection, written: Sequence[Notes], *, replace_prereleases: bool
) -> bool:
    """Return whether the releases that are written now hold what a generated section lists."""
    if section.name == UNRELEASED and section.block:
        listed = set(_LAST_WORD_OF_BULLET.findall(section.block.text))
        now = set()
        for notes in written:
            now.update(_LAST_WORD_OF_BULLET.findall(notes.text))
        return bool(listed) and listed <= now
    pairs = filter(None, (comparable(section.name, notes.name) for notes in written))
    return replace_prereleases and any(
        not old.is_final and new.is_final and old.precedes(new) for old, new in pairs
    )
