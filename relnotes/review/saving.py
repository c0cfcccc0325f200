"""Saving several files as one: all of them change, or none does."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from relnotes.errors import RelnotesError
from relnotes.files import decode_for_rewrite, read_bytes, short_path
from relnotes.messages import Location, Message
from relnotes.review.actions import StaleError
from relnotes.writing import write_atomically
from relnotes.written.file import with_line_ends_of


@dataclass(frozen=True)
class FileChange:
    """A file's bytes before and after. None stands for no file."""

    path: Path
    before: bytes | None
    after: bytes | None


def content_of(path: Path) -> bytes | None:
    """Return a file's bytes, or None if it is missing."""
    return read_bytes(path) if path.exists() else None


def encoded_like(old: bytes | None, text: str, path: Path) -> bytes:
    """Return a text with the byte order mark, the encoding and the line ends of the old file."""
    raw, codec = decode_for_rewrite(old or b"", short_path(path))
    return with_line_ends_of(raw, text).encode(codec)


@contextmanager
def saved(changes: Sequence[FileChange]) -> Iterator[None]:
    """Write the files, and put them all back if that fails or the block raises. Hold the lock."""
    done = []
    try:
        for change in changes:
            _write(change)
            done.append(change)
        yield
    except BaseException:
        for change in reversed(done):
            _write(FileChange(change.path, change.after, change.before))
        raise


def _write(change: FileChange) -> None:
    place = Location(short_path(change.path))
    # A text editor takes no lock.
    if content_of(change.path) != change.before:
        raise StaleError(Message("the file has just changed", hint="try again", at=place))
    if change.after is not None:
        write_atomically(change.path, change.after)
        return
    try:
        change.path.unlink()
    except OSError as error:
        message = Message(
            "cannot remove the file: {reason}",
            hint="check the folder's permissions",
            at=place,
            reason=error.strerror,
        )
        raise RelnotesError(message) from None
