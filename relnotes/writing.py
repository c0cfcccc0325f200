"""Writing files whole or not at all, and one run at a time."""

import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from relnotes.errors import RelnotesError

_SCRATCH = ".relnotes-{}.tmp"
_LOCK_TRIES, _LOCK_PAUSE = 600, 0.05
_held: set[Path] = set()


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a kill or a full disk leaves the old one whole."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device cannot be replaced.
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise RelnotesError(
            f"cannot write {path}: {error.strerror}; nothing was changed. "
            "Check the folder, its permissions and the free space"
        ) from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Around reading a file and writing it back, so that two runs keep each other's work.

    It locks the folder, which leaves no file behind. A system without locks goes on without.
    """
    folder = Path(os.path.realpath(path)).parent
    with ExitStack() as stack:
        with suppress(OSError):
            if sys.platform != "win32" and folder not in _held:
                stack.callback(os.close, handle := os.open(folder, os.O_RDONLY))
                if not any(_try_lock(handle) for _ in range(_LOCK_TRIES)):
                    raise RelnotesError(
                        f"another program keeps {folder} locked; run this again when it is done"
                    )
                _held.add(folder)
                stack.callback(_held.discard, folder)
        yield


def _try_lock(handle: int) -> bool:
    import fcntl

    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        time.sleep(_LOCK_PAUSE)
        return False
    return True


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(_SCRATCH.format(os.urandom(6).hex()))
    with locked(target):
        if target.parent in _held:  # Then no other run is writing, so these are a killed one's.
            for stale in target.parent.glob(_SCRATCH.format("[0-9a-f]" * 12)):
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
