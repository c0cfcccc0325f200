"""Writing files whole or not at all, and one writer at a time."""

import hashlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from relnotes.errors import RelnotesError
from relnotes.files import short_path
from relnotes.messages import Location, Message

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LOCK_SECONDS = 30
# Not `TMPDIR`, which differs between users and between CI jobs.
_SHARED_FOLDER = Path(tempfile.gettempdir() if sys.platform == "win32" else "/tmp")
_MOST_LINKS = 40
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
# A lock counts its holds for each thread, so a nested `locked` must get the same object.
_locks: dict[Path, "BaseFileLock"] = {}


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file so that a kill or a full disk leaves the old one whole.

    It keeps its owner, group, mode and links. A read-only file is refused.
    """
    try:
        descriptor = _descriptor_named(path)
        if descriptor is not None:  # Opened anew, it would lose the place that `>>` gave it.
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device cannot be replaced.
        else:
            _refuse_read_only(path)
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise RelnotesError(
            Message(
                "cannot write {path}: {reason}",
                hint="nothing was changed. Check the folder, its permissions and the free space",
                path=path,
                reason=error.strerror,
            )
        ) from None


@contextmanager
def locked(path: Path) -> Iterator[bool]:
    """Keep other threads and processes from writing in the file's folder.

    Hold it from reading a file to writing it back; it may be nested. It yields whether there is
    a lock: where no lock file can be made, the work goes on without.
    """
    folder = Path(os.path.realpath(path)).parent
    is_held = False
    with ExitStack() as stack:
        for lock_file in _lock_files(folder):
            try:
                stack.enter_context(_lock_at(lock_file).acquire(timeout=_LOCK_SECONDS))
            except TimeoutError:
                raise RelnotesError(
                    Message(
                        "another program keeps {folder} locked",
                        hint="run this again when it is done",
                        folder=folder,
                    )
                ) from None
            except (OSError, NotImplementedError):  # The second is for no `flock`.
                continue
            is_held = True
        yield is_held


def _lock_files(folder: Path) -> list[Path]:
    """Users of one machine share the first; containers that mount one clone share the second."""
    shared = Path(os.environ.get("RELNOTES_LOCK_DIR") or _SHARED_FOLDER)
    files = [shared / f"relnotes-{_digest(str(folder))}.lock"]
    for root in (folder, *folder.parents):
        if os.path.isfile(root / ".git" / "HEAD"):  # noqa: PTH113 (Path's raises without access.)
            inner = folder.relative_to(root).as_posix()
            return [*files, root / ".git" / f"relnotes-{_digest(inner)}.lock"]
    return files


def _lock_at(lock_file: Path) -> "BaseFileLock":
    from filelock import FileLock  # It loads asyncio, and most runs write no file.

    # The file is empty and stays, so the next user must be able to open it.
    return _locks.setdefault(lock_file, FileLock(lock_file, mode=0o666))


def _descriptor_named(path: Path) -> int | None:
    """Return the open file that a name such as `/dev/stdout` or `/dev/fd/3` stands for."""
    descriptors = os.path.realpath("/dev/fd")
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == descriptors:
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _refuse_read_only(path: Path) -> None:
    """Replacing a file needs no right to write it, and root has every right."""
    if path.exists() and not (path.stat().st_mode & _WRITE_BITS and os.access(path, os.W_OK)):
        raise RelnotesError(
            Message(
                "this file is read-only, so nothing was changed",
                hint="make it writable, and run this again",
                at=Location(short_path(path)),
            )
        )


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    # Named for its target, since a run that got no lock may be writing beside it.
    prefix = f".relnotes-{_digest(target.name)}-"
    scratch = target.with_name(f"{prefix}{os.urandom(6).hex()}.tmp")
    with locked(target) as is_held:
        if is_held:  # Then no other run is writing, so these are a killed one's.
            for stale in target.parent.glob(f"{prefix}*.tmp"):
                with suppress(OSError):
                    stale.unlink()
        try:
            with scratch.open("xb") as file:
                can_replace = not target.exists() or _make_alike(scratch, target)
                _fill(file, data)
            if can_replace:
                scratch.replace(target)
            else:
                _overwrite(target, data, scratch)
        finally:
            scratch.unlink(missing_ok=True)


def _make_alike(scratch: Path, target: Path) -> bool:
    """Give it the target's mode and owner. Return whether it can then take the target's place."""
    old = target.stat()
    new = scratch.stat()
    shutil.copystat(target, scratch)
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        try:
            shutil.chown(scratch, old.st_uid, old.st_gid)
        except OSError:  # Only root may give a file away.
            return False
    return old.st_nlink <= 1


def _overwrite(target: Path, data: bytes, scratch: Path) -> None:
    """Write into the file itself. That takes several steps, so a kill leaves a whole copy."""
    old = target.read_bytes()
    with target.open("r+b") as file:
        copy = scratch.replace(scratch.with_suffix(".new"))
        try:
            _fill(file, data)
        except BaseException:
            with suppress(OSError):
                file.close()  # It may hold bytes that it could not write.
            with target.open("r+b") as again:
                _fill(again, old)
            copy.unlink()
            raise
    copy.unlink()


def _fill(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.truncate()
    os.fsync(file.fileno())


def _digest(name: str) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(name))).hexdigest()[:16]
