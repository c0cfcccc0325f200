"""The process that runs a command."""

import gc
import io
import os
import signal
import sys

from relnotes.errors import INTERRUPTED
from relnotes.messages import Message

_NO_MEMORY = Message("error: out of memory", hint="allow more memory, or name a shorter range")


def run() -> None:
    gc.disable()  # A run makes much data and few cycles, and all of it ends with the process.
    _mend_what_was_inherited()
    try:
        from relnotes.cli.main import main  # Here, so that Ctrl-C while it loads is caught too.

        # On Windows, Click would expand `*` and `%NAME%` in a title or a path pattern.
        main(prog_name="relnotes", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except MemoryError as error:
        error.__traceback__ = None  # Its frames hold the memory.
        sys.exit(f"relnotes: {_NO_MEMORY}")
    finally:
        gc.freeze()  # Else Python searches the whole history for cycles as it exits.


def _mend_what_was_inherited() -> None:
    # While this signal is ignored, no child's exit status can be had, git's neither.
    if sys.platform != "win32":
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # It was closed, as by `2>&-`.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    # Under PYTHONUNBUFFERED, a write that only partly succeeds raises no error.
    if isinstance(sys.stdout.buffer, io.FileIO):
        buffer = io.BufferedWriter(io.FileIO(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffer, sys.stdout.encoding, sys.stdout.errors)


if __name__ == "__main__":
    run()
