"""Writing files whole or not at all, and one writer at a time."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from relnotes.errors import RelnotesError
from relnotes.files import cache_folder
from relnotes.messages import Message

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LOCK_SECONDS = 30
# A lock counts its holds for each thread, so a nested `locked` must get the same object.
_locks: dict[Path, "BaseFileLock"] = {}


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a kill or a full disk leaves the old one whole."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device cannot be replaced.
        else:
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
    a lock: where the cache folder cannot hold a lock file, the work goes on without.
    """
    folder = Path(os.path.realpath(path)).parent
    with ExitStack() as stack:
        try:
            stack.enter_context(_lock_of(folder).acquire(timeout=_LOCK_SECONDS))
            is_held = True
        except TimeoutError:
            raise RelnotesError(
                Message(
                    "another program keeps {folder} locked",
                    hint="run this again when it is done",
                    folder=folder,
                )
            ) from None
        except (OSError, RuntimeError):  # The second is for no home folder, or no `flock`.
            is_held = False
        yield is_held


def _lock_of(folder: Path) -> "BaseFileLock":
    from filelock import FileLock  # It loads asyncio, and most runs write no file.

    cache = cache_folder().absolute()
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds private text too.
    lock_file = cache / "locks" / f"{_digest(str(folder))}.lock"
    return _locks.setdefault(lock_file, FileLock(lock_file))


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    # Named for its target, since a run with another cache folder may be writing beside it.
    prefix = f".relnotes-{_digest(target.name)}-"
    scratch = target.with_name(f"{prefix}{os.urandom(6).hex()}.tmp")
    with locked(target) as is_held:
        if is_held:  # Then no other run is writing, so these are a killed one's.
            for stale in target.parent.glob(f"{prefix}*.tmp"):
                with suppress(OSError):
                    stale.unlink()
        try:
            with scratch.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                scratch.chmod(stat.S_IMODE(target.stat().st_mode))
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def _digest(name: str) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(name))).hexdigest()[:16]
