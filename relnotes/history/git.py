"""Running git through GitPython, with its failures put into our words.

Callers use plumbing commands, whose output no user setting changes.
"""

import errno
import os
import re
import shutil
import threading
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, cast

from relnotes.errors import RelnotesError, UsageError

_FITS_ANY_PIPE = 512
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


class GitError(RelnotesError):
    """git ran, and failed."""

    def __init__(self, what: str, cause: str) -> None:
        super().__init__(f"{what} ({cause}); check the repository with git fsck, or clone it again")
        self.cause = cause


class NoRepositoryError(UsageError):
    """The folder is in no repository."""


class Git:
    def __init__(self, folder: Path, *, offline: bool) -> None:
        try:
            import git  # Not at the top: GitPython fails to import where git does not run.
        except ImportError:
            raise _no_git() from None
        self._folder = folder
        self._runner = git.Git(folder)
        self._not_found = git.GitCommandNotFound
        # Without GIT_FLUSH, git makes one system call for each commit that it prints to a pipe.
        self._env = {"GIT_TERMINAL_PROMPT": "0", "GIT_FLUSH": "0"}
        # A path is only a path, whatever the user's environment says.
        self._env |= {f"GIT_{kind}_PATHSPECS": "0" for kind in ("GLOB", "NOGLOB", "ICASE")}
        self._env["GIT_LITERAL_PATHSPECS"] = "1"
        if offline:
            # A partial clone fetches missing objects by itself.
            self._env["GIT_ALLOW_PROTOCOL"] = "file"

    def text(self, *args: str, lines: Iterable[str] | None = None, or_none: bool = False) -> str:
        """The command's output. With `or_none`, exit status 1 means that nothing matched."""
        stdin = None if lines is None else "".join(f"{line}\n" for line in lines).encode()
        return self.run(*args, stdin=stdin, or_none=or_none).decode(errors="replace")

    def run(self, *args: str, stdin: bytes | None = None, or_none: bool = False) -> bytes:
        return self.start(*args, stdin=stdin, or_none=or_none)()

    def start(
        self, *args: str, stdin: bytes | None = None, or_none: bool = False
    ) -> Callable[[], bytes]:
        """Git runs from now on. The function that this returns waits for its output."""

        try:
            with nullcontext() if stdin is None else _pipe_of(stdin) as pipe:
                # GitPython ends the process if this is dropped before it is over.
                running = self._runner.execute(
                    ["git", *args], istream=pipe, env=self._env, as_process=True
                )
        except self._not_found:
            raise _no_git() from None
        except OSError as error:
            if error.errno in (errno.EACCES, errno.ENOEXEC):
                raise _no_git() from None
            raise

        def output() -> bytes:
            printed, complaint = cast(tuple[bytes, bytes], running.communicate())
            if running.returncode == 0 or (running.returncode == 1 and or_none):
                return printed
            raise self._explain(args[0], complaint.decode(errors="replace"))

        return output

    def _explain(self, command: str, complaint: str) -> RelnotesError:
        if "not a git repository" in complaint:
            return NoRepositoryError(
                f"{self._folder} is not in a git repository; run relnotes in one, or pass -C DIR"
            )
        if "safe.directory" in complaint:
            named = re.search(r"safe\.directory (.+)", complaint)
            return RelnotesError(
                f"git distrusts {self._folder} because another user owns it; if you trust it, "
                f"run: git config --global --add safe.directory {named[1] if named else 'DIR'}"
            )
        if command == "version":
            return _no_git()
        if command == "rev-parse":  # The first call: the fault may be git's own.
            self.run("version")
        last_line = _CREDENTIALS.sub("", complaint).strip().rpartition("\n")[2]
        return GitError(f"git {command} failed in {self._folder}", last_line)


def _no_git() -> RelnotesError:
    if shutil.which("git"):
        return RelnotesError("git is on PATH but does not run; reinstall it")
    return RelnotesError(
        "git is not on PATH; install it from https://git-scm.com or add its folder to PATH"
    )


def _pipe_of(data: bytes) -> BinaryIO:
    """GitPython takes input only as a file. A pipe is one that needs no room on the disk."""
    reading, writing = os.pipe()
    if len(data) <= _FITS_ANY_PIPE:
        _feed(writing, data)
    else:
        threading.Thread(target=_feed, args=[writing, data], daemon=True).start()
    return os.fdopen(reading, "rb")


def _feed(writing: int, data: bytes) -> None:
    with suppress(OSError), os.fdopen(writing, "wb") as pipe:  # Git may end before it reads all.
        pipe.write(data)
