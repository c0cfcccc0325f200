"""Writing releases into a changelog, and keeping every other byte of it.

A release's heading stands above its markers, so that people can write under it.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from relnotes.changelog import markers
from relnotes.changelog.headings import (
    UNRELEASED,
    comparable,
    is_same_release,
    release_name,
    rough_key,
)
from relnotes.changelog.markdown import Part, read_outline
from relnotes.errors import UsageError
from relnotes.model import Release
from relnotes.rendering.document import render_document, render_part
from relnotes.versions import parse_version

_LAST_WORD_OF_BULLET = re.compile(r"^[-*] .* (\S+)\s*?$", re.MULTILINE)  # the entry's link
_HEADING = re.compile(r"#{1,6} .*\n")


class Notes(NamedTuple):
    """A release, rendered."""

    name: str
    text: str
    lacks_pr_data: bool
    file_title: str
    """What a new changelog starts with."""
    entries: int
    warnings: tuple[str, ...]


def notes_of(release: Release) -> Notes:
    return Notes(
        name=release.version,
        text=render_document(release, release.style),
        lacks_pr_data=release.lacks_pr_data,
        file_title=render_part("changelog-title.md.j2", release),
        entries=len(release.entries),
        warnings=release.warnings,
    )


class _Edit(NamedTuple):
    start: int
    stop: int
    text: str


@dataclass
class Outcome:
    text: str = ""
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    hand_written: list[str] = field(default_factory=list)
    """Releases that have a section which relnotes did not write."""
    conflicts: list[str] = field(default_factory=list)
    """Releases that have changed, and whose generated text was edited too."""
    unverified: list[str] = field(default_factory=list)
    """Releases whose section is kept, since the forge failed and the new one may be poorer."""


def update_changelog(
    text: str, where: str, releases: Sequence[Notes], *, force: bool, replace_prereleases: bool
) -> Outcome:
    """`releases` run highest first. With `folding`, a final release replaces its pre-releases."""
    if not text.lstrip("\ufeff").strip():
        text += releases[0].file_title
    return _Changelog(text, where, force=force).update(
        releases, replace_prereleases=replace_prereleases
    )


class _Changelog:
    def __init__(self, text: str, where: str, *, force: bool) -> None:
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self._lines = markers.split_lines(text.removeprefix(self._mark))
        self._newline = markers.line_end(text)
        self._outline = read_outline(self._lines, where)
        if self._outline.unclosed is not None:
            raise UsageError(
                f"{where}:{self._outline.unclosed + 1}: this code fence or HTML is never closed, "
                "so it hides all that follows; close it"
            )
        self._force = force
        self._edits: list[_Edit] = []
        self._outcome = Outcome()

    def update(self, releases: Sequence[Notes], *, replace_prereleases: bool) -> Outcome:
        parts = self._outline.parts
        alike: dict[Hashable, list[Part]] = defaultdict(list)
        for old in parts:
            alike[rough_key(old.name)].append(old)
        asked_for: set[int] = set()
        for notes in reversed(releases) if self._is_ascending else releases:
            same = [p for p in alike[rough_key(notes.name)] if is_same_release(p.name, notes.name)]
            asked_for.update(part.start for part in same)
            part = next((part for part in same if part.block), same[0] if same else None)
            if part is None:
                self._insert(notes)
            elif part.block:
                self._replace(part, part.block, notes)
            elif self._force:
                text = _section(notes) + self._gap_before(part.stop)
                self._write(notes, part.start, part.stop, text)
            else:
                self._outcome.hand_written.append(notes.name)
        names = set(self._outcome.written)
        written = [notes for notes in releases if notes.name in names]
        for part in parts:
            is_spare = part.block and not part.block.is_edited and part.start not in asked_for
            if is_spare and _is_superseded(part, written, replace_prereleases=replace_prereleases):
                self._remove(part)
        self._outcome.text = self._apply()
        return self._outcome

    def _insert(self, notes: Notes) -> None:
        place = self._place(notes.name)
        self._write(notes, place, place, _section(notes) + self._gap_before(place))

    def _replace(self, part: Part, block: markers.Block, notes: Notes) -> None:
        heading, body = _split_heading(notes)
        if part.heading is None and "heading" not in block.fields:
            heading, body = "", notes.text
        old_heading = "".join(self._lines[n] for n in part.heading or ())
        is_ours = block.fields.get("heading") == markers.checksum(old_heading)
        new_heading = (
            is_ours and heading and markers.checksum(heading) != markers.checksum(old_heading)
        )
        if block.was_made_from(body) and not new_heading and not (self._force and block.is_edited):
            return
        if (
            block.is_edited
            and not self._force
            and markers.checksum(block.text) != markers.checksum(body)
        ):
            self._outcome.conflicts.append(notes.name)
            return
        if notes.lacks_pr_data and not self._force:
            self._outcome.unverified.append(notes.name)
            return
        if new_heading and part.heading:
            self._edits.append(_Edit(part.heading.start, part.heading.stop, heading))
        self._write(notes, block.start, block.stop, _block(notes.name, heading, body))

    def _remove(self, part: Part) -> None:
        assert part.block is not None
        start, stop = part.block.start, part.block.stop
        while stop < part.stop and not self._lines[stop].strip():
            stop += 1
        # The heading goes too, unless a person changed it or wrote under it.
        above = "".join(self._lines[part.start : start])
        if stop >= part.stop and part.block.fields.get("heading") == markers.checksum(above):
            start = part.start
        self._edits.append(_Edit(start, stop, ""))
        self._outcome.removed.append(part.name)

    def _place(self, name: str) -> int:
        """The line that the new section goes before."""
        parts, is_ascending = self._outline.parts, self._is_ascending
        compared = [(part, pair) for part in parts if (pair := comparable(part.name, name))]
        for part, (theirs, ours) in compared:
            if (theirs.order > ours.order) == is_ascending:
                return part.start
        if is_ascending:
            return next(
                (part.start for part in parts if part.name == UNRELEASED), self._outline.end
            )
        # With nothing to compare it with, it is the newest thing in the file.
        released = [part for part in parts if part.name != UNRELEASED]
        return released[0].start if released and not compared else self._outline.end

    @cached_property
    def _is_ascending(self) -> bool:
        orders = [v.order for part in self._outline.parts if (v := parse_version(part.name))]
        return sum(a < b for a, b in pairwise(orders)) * 2 > len(orders) - 1 > 0

    def _gap_before(self, line: int) -> str:
        return "\n" if line < len(self._lines) and self._lines[line].strip() else ""

    def _write(self, notes: Notes, start: int, stop: int, text: str) -> None:
        self._edits.append(_Edit(start, stop, text))
        self._outcome.written.append(notes.name)

    def _apply(self) -> str:
        pieces: list[str] = []
        done = 0
        for start, stop, text in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += self._lines[done:start]
            if start == stop and pieces:  # A new section has a blank line above it.
                if not pieces[-1].endswith(("\n", "\r")):
                    pieces[-1] += self._newline
                if pieces[-1].strip():
                    pieces.append(self._newline)
            pieces += markers.split_lines(text.replace("\n", self._newline))
            done = max(done, stop)
        return "".join([self._mark, *pieces, *self._lines[done:]])


def _is_superseded(part: Part, written: Sequence[Notes], *, replace_prereleases: bool) -> bool:
    """Whether the releases that are written now hold what a generated section lists."""
    if part.name == UNRELEASED and part.block:
        listed = set(_LAST_WORD_OF_BULLET.findall(part.block.text))
        now = {word for notes in written for word in _LAST_WORD_OF_BULLET.findall(notes.text)}
        return bool(listed) and listed <= now
    pairs = filter(None, (comparable(part.name, notes.name) for notes in written))
    return replace_prereleases and any(
        not old.is_final and new.is_final and old.precedes(new) for old, new in pairs
    )


def _split_heading(notes: Notes) -> tuple[str, str]:
    """The first line, if it is a heading by which the section can be found again."""
    first = _HEADING.match(notes.text)
    name = release_name(first[0].lstrip("# "), is_inner=False) if first else None
    if first and name and is_same_release(name, notes.name):
        return first[0], notes.text[first.end() :]
    return "", notes.text


def _block(name: str, heading: str, body: str) -> str:
    return markers.wrap(name, body, **({"heading": markers.checksum(heading)} if heading else {}))


def _section(notes: Notes) -> str:
    heading, body = _split_heading(notes)
    return f"{heading}\n" * bool(heading) + _block(notes.name, heading, body)
