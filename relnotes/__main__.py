"""The process: it runs the command, and ends without taking Python apart."""

import gc
import os
import signal
import sys
from contextlib import suppress

from relnotes.errors import INTERRUPTED


def run() -> None:
    gc.disable()  # A run makes much data and few cycles, and all of it ends with the process.
    sys.setswitchinterval(0.001)  # A thread that waits for git needs Python after every pipeful.
    _mend_what_was_inherited()
    try:
        from relnotes.cli.main import main
        from relnotes.cli.packages import import_lazily

        import_lazily("git", "gitdb")  # Only GitPython's runner is used, which is half of it.

        # On Windows, Click would expand `*` and `%NAME%` in a title or a path pattern.
        main(prog_name="relnotes", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except SystemExit as end:
        # Every file is closed by now, and freeing the history object by object is slow.
        if isinstance(end.code, int) and sys.getprofile() is None:
            with suppress(OSError):
                sys.stdout.flush()
                sys.stderr.flush()
            os._exit(end.code)
        raise


def _mend_what_was_inherited() -> None:
    # While this signal is ignored, no child's exit status can be had, git's neither.
    if sys.platform != "win32":
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # It was closed, as by `2>&-`.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115


if __name__ == "__main__":
    run()
