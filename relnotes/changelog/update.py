"""Writing releases into a changelog, and keeping every other byte of it.

A release's heading stands above its markers, so that people can write under it.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from relnotes.changelog import markers
from relnotes.changelog.extent import check_edited_block, hand_written_end, link_definitions
from relnotes.changelog.headings import (
    UNRELEASED,
    comparable,
    is_same_release,
    release_name,
    rough_key,
)
from relnotes.changelog.markdown import read_outline
from relnotes.changelog.outline import ReleaseSection
from relnotes.errors import UsageError
from relnotes.files import line_end
from relnotes.messages import Location, Message
from relnotes.model import Release
from relnotes.rendering.document import render_document, render_part
from relnotes.versions import parse_version

_LAST_WORD_OF_BULLET = re.compile(r"^[-*] .* (\S+)\s*?$", re.MULTILINE)  # the entry's link
_HEADING = re.compile(r"#{1,6} .*\n")


@dataclass(frozen=True)
class Notes:
    """A release, rendered."""

    name: str
    text: str
    lacks_pr_data: bool
    file_title: str
    """What a new changelog starts with."""
    entries: int
    warnings: tuple[Message, ...]


def notes_of(release: Release) -> Notes:
    """Render a release for the changelog."""
    return Notes(
        name=release.version,
        text=render_document(release, replace(release.style, body=None)),
        lacks_pr_data=release.lacks_pr_data,
        file_title=render_part("changelog-title.md.j2", release),
        entries=len(release.entries),
        warnings=release.messages,
    )


@dataclass(frozen=True)
class _Splice:
    start: int
    stop: int
    text: str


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
) -> Outcome:
    """Write the releases, which run highest first, into a changelog's text.

    With `replace_prereleases`, a final release replaces its pre-releases. `history` names the
    releases, oldest first, where their versions do not tell that order.
    """
    if not text.lstrip("\ufeff").strip():
        text += releases[0].file_title
    return _Changelog(text, where, history, force=force).update(
        releases, replace_prereleases=replace_prereleases
    )


class _Changelog:
    def __init__(self, text: str, where: str, history: Sequence[str], *, force: bool) -> None:
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self._lines = markers.split_lines(text.removeprefix(self._mark))
        self._newline = line_end(text)
        self._outline = read_outline(self._lines, where)
        if self._outline.scan.unclosed is not None:
            raise UsageError(
                Message(
                    "this code fence or HTML is never closed, so it hides all that follows",
                    hint="close it",
                    at=Location(where, self._outline.scan.unclosed + 1),
                )
            )
        self._ranks = {rough_key(name): rank for rank, name in enumerate(history)}
        names = [section.name for section in self._outline.sections]
        self._is_oldest_first = _is_oldest_first(names, self._ranks)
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
        for notes in reversed(releases) if self._is_oldest_first else releases:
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
        return replace(self._outcome, text=self._apply())

    def _insert(self, notes: Notes) -> None:
        place = self._place(notes.name)
        self._write(notes, place, place, _section_text(notes) + self._gap_before(place))

    def _overwrite(self, section: ReleaseSection, notes: Notes) -> None:
        is_last = section is self._last_hand_written
        stop = hand_written_end(self._lines, section, self._where, is_last=is_last)
        old = self._lines[section.start : stop]
        text = _section_text(notes)
        definitions = link_definitions(old)
        if definitions:
            text += "\n" + "\n".join(definitions) + "\n"
        self._write(notes, section.start, stop, text + self._gap_before(stop))
        last = max(n for n, line in enumerate(old, section.start + 1) if line.strip())
        self._outcome.replaced.append(Passage(notes.name, section.start + 1, last))

    def _replace(self, section: ReleaseSection, block: markers.Block, notes: Notes) -> None:
        heading, body = _split_heading(notes)
        if section.heading is None and "heading" not in block.fields:
            heading, body = "", notes.text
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
            check_edited_block(block, notes.text, self._where)
            self._outcome.replaced.append(passage)
        if new_heading and section.heading:
            self._splices.append(_Splice(section.heading.start, section.heading.stop, heading))
        self._write(notes, block.start, block.stop, _block(notes.name, heading, body))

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

    def _place(self, name: str) -> int:
        """Return the line that the new section goes before."""
        sections = self._outline.sections
        has_comparable = False
        for section in sections:
            is_later = _is_later(section.name, name, self._ranks)
            if is_later is None:
                continue
            has_comparable = True
            if is_later == self._is_oldest_first:
                return section.start
        if self._is_oldest_first:
            unreleased = (section.start for section in sections if section.name == UNRELEASED)
            return next(unreleased, self._outline.end)
        # With nothing to compare it with, it is the newest thing in the file.
        released = [section for section in sections if section.name != UNRELEASED]
        return released[0].start if released and not has_comparable else self._outline.end

    def _gap_before(self, line: int) -> str:
        return "\n" if line < len(self._lines) and self._lines[line].strip() else ""

    def _write(self, notes: Notes, start: int, stop: int, text: str) -> None:
        self._splices.append(_Splice(start, stop, text))
        self._outcome.written.append(notes.name)

    def _apply(self) -> str:
        pieces: list[str] = []
        done = 0
        for splice in sorted(self._splices, key=lambda splice: (splice.start, splice.stop)):
            pieces += self._lines[done : splice.start]
            if splice.start == splice.stop and pieces:  # A new section has a blank line above it.
                if not pieces[-1].endswith(("\n", "\r")):
                    pieces[-1] += self._newline
                if pieces[-1].strip():
                    pieces.append(self._newline)
            pieces += markers.split_lines(splice.text.replace("\n", self._newline))
            done = max(done, splice.stop)
        return "".join([self._mark, *pieces, *self._lines[done:]])


def _is_later(heading: str, name: str, ranks: Mapping[Hashable, int]) -> bool | None:
    """Return whether a heading's release came after the named one, or None if nothing tells."""
    if rough_key(heading) in ranks and rough_key(name) in ranks:
        return ranks[rough_key(heading)] > ranks[rough_key(name)]
    versions = comparable(heading, name)
    return versions[0].order > versions[1].order if versions else None


def _is_oldest_first(names: Sequence[str], ranks: Mapping[Hashable, int]) -> bool:
    """Return whether most releases in the file are followed by a later one."""
    releases = [name for name in names if parse_version(name) or rough_key(name) in ranks]
    rises = []
    for above, below in pairwise(releases):
        first, second = parse_version(above), parse_version(below)
        if rough_key(above) in ranks and rough_key(below) in ranks:
            rises.append(ranks[rough_key(above)] < ranks[rough_key(below)])
        elif first and second and first.is_date == second.is_date:
            rises.append(first.order < second.order)
    return sum(rises) > len(rises) / 2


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


def _split_heading(notes: Notes) -> tuple[str, str]:
    """Split off the first line, if it is a heading by which the section can be found again."""
    first = _HEADING.match(notes.text)
    name = release_name(first[0].lstrip("# "), is_inner=False) if first else None
    if first and name and is_same_release(name, notes.name):
        return first[0], notes.text[first.end() :]
    return "", notes.text


def _block(name: str, heading: str, body: str) -> str:
    if heading:
        return markers.wrap(name, body, heading=markers.checksum(heading))
    return markers.wrap(name, body)


def _section_text(notes: Notes) -> str:
    heading, body = _split_heading(notes)
    block = _block(notes.name, heading, body)
    return f"{heading}\n{block}" if heading else block
