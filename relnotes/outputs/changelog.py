"""Writing releases into a changelog, and keeping every other byte of it.

A release's heading stands above its markers, so that people can write under it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from relnotes.model import Release
from relnotes.outputs import marked
from relnotes.outputs.outline import (
    UNRELEASED,
    Part,
    is_comparable,
    is_same_release,
    read_outline,
)
from relnotes.rendering.document import render_markdown, render_part
from relnotes.versions import parse_version

_HEADING = re.compile(r"#{1,6} .*\n")


class Notes(NamedTuple):
    name: str
    text: str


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


def update_changelog(
    text: str, where: str, releases: Sequence[Release], *, force: bool, folding: bool
) -> Outcome:
    """`releases` run highest first. With `folding`, a final release replaces its pre-releases."""
    if not text.lstrip("\ufeff").strip():
        text += render_part("changelog-title.md.j2", releases[0])
    notes = [Notes(r.version, render_markdown(r, r.style)) for r in releases]
    return _Changelog(text, where, force=force).update(notes, folding=folding)


class _Changelog:
    def __init__(self, text: str, where: str, *, force: bool) -> None:
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self._lines = marked.split_lines(text.removeprefix(self._mark))
        self._newline = marked.line_end(text)
        self._outline = read_outline(self._lines, where)
        self._force = force
        self._edits: list[_Edit] = []
        self._outcome = Outcome()

    def update(self, releases: Sequence[Notes], *, folding: bool) -> Outcome:
        parts = self._outline.parts
        for notes in reversed(releases) if self._is_ascending() else releases:
            same = [part for part in parts if is_same_release(part, notes.name)]
            part = next((part for part in same if part.block), same[0] if same else None)
            if part is None:
                self._insert(notes)
            elif part.block:
                self._replace(part, part.block, notes)
            elif self._force:
                stop = self._next_start(part)
                self._write(notes, part.start, stop, _section(notes) + self._gap_before(stop))
            else:
                self._outcome.hand_written.append(notes.name)
        for part in parts:
            if self._is_superseded(part, releases, folding=folding):
                self._remove(part)
        self._outcome.text = self._apply()
        return self._outcome

    def _insert(self, notes: Notes) -> None:
        place = self._place(notes.name)
        self._write(notes, place, place, _section(notes) + self._gap_before(place))

    def _replace(self, part: Part, block: marked.Block, notes: Notes) -> None:
        heading, body = _split_heading(notes)
        if part.heading is None and "heading" not in block.fields:
            heading, body = "", notes.text
        old_heading = "".join(self._lines[n] for n in part.heading or ())
        is_ours = block.fields.get("heading") == marked.checksum(old_heading)
        new_heading = (
            is_ours and heading and marked.checksum(heading) != marked.checksum(old_heading)
        )
        if block.was_made_from(body) and not new_heading and not (self._force and block.is_edited):
            return
        if (
            block.is_edited
            and not self._force
            and marked.checksum(block.text) != marked.checksum(body)
        ):
            self._outcome.conflicts.append(notes.name)
            return
        if new_heading and part.heading:
            self._edits.append(_Edit(part.heading.start, part.heading.stop, heading))
        self._write(notes, block.start, block.stop, _block(notes.name, heading, body))

    def _is_superseded(self, part: Part, releases: Sequence[Notes], *, folding: bool) -> bool:
        """Whether it is ours, untouched, and lists what a release that is written now holds."""
        if (
            not part.block
            or part.block.is_edited
            or any(is_same_release(part, r.name) for r in releases)
        ):
            return False
        if part.name == UNRELEASED:
            newest = parse_version(releases[0].name)
            is_new = not any(is_same_release(p, releases[0].name) for p in self._outline.parts)
            return is_new and not any(
                newest and p.version and newest.precedes(p.version) for p in self._outline.parts
            )
        finals = (v for r in releases if (v := parse_version(r.name)) and v.is_final)
        return (
            folding
            and part.version is not None
            and not part.version.is_final
            and any(map(part.version.precedes, finals))
        )

    def _remove(self, part: Part) -> None:
        assert part.block is not None
        start, stop = part.block.start, part.block.stop
        limit = self._next_start(part)
        while stop < limit and not self._lines[stop].strip():
            stop += 1
        # The heading goes too, unless a person changed it or wrote under it.
        above = "".join(self._lines[part.start : start])
        if stop == limit and part.block.fields.get("heading") == marked.checksum(above):
            start = part.start
        self._edits.append(_Edit(start, stop, ""))
        self._outcome.removed.append(part.name)

    def _place(self, name: str) -> int:
        """The line that the new section goes before."""
        version, parts, is_ascending = (
            parse_version(name),
            self._outline.parts,
            self._is_ascending(),
        )
        for part in parts:
            if version is None:
                follows = not is_ascending and (part.version is not None or name == UNRELEASED)
            elif part.version is None or not is_comparable(part.version, version):
                follows = is_ascending and part.name == UNRELEASED
            else:
                follows = (part.version.order > version.order) == is_ascending
            if follows:
                return part.start
        others = [part for part in parts if part.version]
        if (
            version
            and others
            and not any(is_comparable(p.version, version) for p in others if p.version)
        ):
            return others[0].start  # The first of its prefix is the newest thing in the file.
        return self._outline.end

    def _is_ascending(self) -> bool:
        orders = [part.version.order for part in self._outline.parts if part.version]
        rises = sum(a < b for a, b in zip(orders, orders[1:], strict=False))  # noqa: RUF007
        return rises * 2 > len(orders) - 1 > 0

    def _next_start(self, part: Part) -> int:
        later = (other.start for other in self._outline.parts if other.start > part.start)
        return next(later, self._outline.end)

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
            pieces += marked.split_lines(text.replace("\n", self._newline))
            done = max(done, stop)
        return "".join([self._mark, *pieces, *self._lines[done:]])


def _split_heading(notes: Notes) -> tuple[str, str]:
    """The first line, if it is a heading by which the section can be found again."""
    first = _HEADING.match(notes.text)
    parts = read_outline([first[0]], "").parts if first else []
    if first and parts and is_same_release(parts[0], notes.name):
        return first[0], notes.text[first.end() :]
    return "", notes.text


def _block(name: str, heading: str, body: str) -> str:
    return marked.wrap(name, body, **({"heading": marked.checksum(heading)} if heading else {}))


def _section(notes: Notes) -> str:
    heading, body = _split_heading(notes)
    return f"{heading}\n" * bool(heading) + _block(notes.name, heading, body)
