"""Undo and redo, as patches that leave later edits of other lines alone."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from relnotes.files import clean_text, short_path
from relnotes.messages import Location, Message
from relnotes.review.actions import StaleError
from relnotes.review.saving import FileChange, content_of, encoded_like


@dataclass(frozen=True)
class Step:
    """What one action or one job did to the files, in order."""

    packed: tuple[FileChange, ...] = ()
    """Compressed, since a day's work has thousands of steps."""

    def followed_by(self, changes: Sequence[FileChange]) -> "Step":
        """Return this step with more changes at its end."""
        more = [FileChange(c.path, _pack(c.before), _pack(c.after)) for c in changes]
        return Step((*self.packed, *more))

    def reversal(self) -> list[FileChange]:
        """Return the changes that take this step out of the files as they are now."""
        now = {change.path: content_of(change.path) for change in self.packed}
        wanted = dict(now)
        for change in reversed(self.packed):
            before, after = _unpack(change.before), _unpack(change.after)
            wanted[change.path] = _reverted(change.path, before, after, wanted[change.path])
        return [
            FileChange(path, now[path], wanted[path]) for path in now if wanted[path] != now[path]
        ]


@dataclass(frozen=True)
class _Hunk:
    start: int
    stop: int
    lines: tuple[str, ...]
    """What takes the place of those lines."""


def merge_lines(base: str, one: str, other: str) -> str | None:
    """Return `base` with the edits of both texts, or None if they concern the same lines."""
    lines = base.split("\n")
    ours = _hunks(lines, one.split("\n"))
    theirs = _hunks(lines, other.split("\n"))
    merged: list[str] = []
    last = None
    for hunk in sorted(ours | theirs, key=lambda hunk: (hunk.start, hunk.stop)):
        if last and _collide(last, hunk):
            return None
        merged += lines[last.stop if last else 0 : hunk.start]
        merged += hunk.lines
        last = hunk
    return "\n".join(merged + lines[last.stop if last else 0 :])


def _hunks(old: Sequence[str], new: Sequence[str]) -> set[_Hunk]:
    hunks = set()
    for kind, start, stop, new_start, new_stop in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            hunks.add(_Hunk(start, stop, tuple(new[new_start:new_stop])))
    return hunks


def _collide(first: _Hunk, second: _Hunk) -> bool:
    if second.start != first.stop:
        return second.start < first.stop
    # An indented line belongs to the one above it, and a translation to its text.
    return bool(second.lines) and second.lines[0].startswith((" ", "\t", '"', "msgstr"))


def _reverted(
    path: Path, before: bytes | None, after: bytes | None, now: bytes | None
) -> bytes | None:
    if now in (after, before):
        return before
    name = short_path(path)
    merged = None
    # Without its first lines, what is left of written notes would be highlights.
    is_edited_draft = before is None and path.suffix.lower() == ".md"
    if now is not None and after is not None and not is_edited_draft:
        texts = [clean_text(data, name) for data in (after, before or b"", now)]
        merged = merge_lines(*texts)
    if merged is None:
        raise StaleError(
            Message(
                "these lines have been edited since, and that edit would be lost",
                hint="take that edit back first, or make the change by hand",
                at=Location(name),
            )
        )
    return encoded_like(now, merged, path)


def _pack(data: bytes | None) -> bytes | None:
    return None if data is None else zlib.compress(data, level=1)


def _unpack(data: bytes | None) -> bytes | None:
    return None if data is None else zlib.decompress(data)
