"""Running git through GitPython, with its failures put into our words.

Callers use plumbing commands, whose output no user setting changes.
"""

import errno
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, cast

from relnotes.errors import RelnotesError, UsageError
from relnotes.messages import Message

# GitPython hands its `istream` to Popen, though it declares only files.
_PIPE = cast(BinaryIO, subprocess.PIPE)
_OLDEST = (2, 22)  # It brought `%(trailers:key=...)`.
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


class GitError(RelnotesError):
    """git ran, and failed. `cause` is the last line that it printed."""

    def __init__(self, message: Message, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause


class NoRepositoryError(UsageError):
    """The folder is in no repository."""


class Git:
    """Runs git commands in one folder."""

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
        """Run a command with `lines` as its input, and return its output as text."""
        stdin = None
        if lines is not None:
            stdin = "".join(f"{line}\n" for line in lines).encode()
        return self.run(*args, stdin=stdin, or_none=or_none).decode(errors="replace")

    def run(self, *args: str, stdin: bytes | None = None, or_none: bool = False) -> bytes:
        """Run a command and return its output. With `or_none`, exit status 1 means no match."""
        wait = self.start(*args, stdin=stdin, or_none=or_none)
        return wait()

    def start(
        self, *args: str, stdin: bytes | None = None, or_none: bool = False
    ) -> Callable[[], bytes]:
        """Start a command, and return a function that sends its input and waits for its output."""
        pipe = None if stdin is None else _PIPE
        try:
            # GitPython ends the process if this is dropped before it is over.
            process = self._runner.execute(
                ["git", *args], istream=pipe, env=self._env, as_process=True
            )
        except self._not_found:
            raise _no_git() from None
        except OSError as error:
            if error.errno in (errno.EACCES, errno.ENOEXEC):
                raise _no_git() from None
            raise

        def wait() -> bytes:
            stdout, stderr = cast(tuple[bytes, bytes], process.communicate(stdin))
            if process.returncode == 0 or (process.returncode == 1 and or_none):
                return stdout
            raise self._error_for(args[0], stderr.decode(errors="replace"))

        return wait

    def look_up(self, names: Sequence[str]) -> list[str | None]:
        """Return the id of the object that each name means, or None where there is none."""
        if not names:
            return []
        output = self.text("cat-file", "--batch-check=%(objectname)", lines=names)
        return [None if " " in line else line for line in output.split("\n")[:-1]]

    def refuse_if_too_old(self) -> None:
        """Raise if git is too old. It costs a process, so call it when git has misbehaved."""
        version = re.search(r"(\d+)\.(\d+)[.\d]*", self.text("version"))
        if version and (int(version[1]), int(version[2])) < _OLDEST:
            raise RelnotesError(
                Message(
                    "git {version} is too old: relnotes needs git {oldest} or later",
                    hint="install a newer one from https://git-scm.com",
                    version=version[0].rstrip("."),
                    oldest=".".join(map(str, _OLDEST)),
                )
            )

    def _error_for(self, command: str, stderr: str) -> RelnotesError:
        if "not a git repository" in stderr:
            return NoRepositoryError(
                Message(
                    "{folder} is not in a git repository",
                    hint="run relnotes in one, or pass -C DIR",
                    folder=self._folder,
                )
            )
        if "safe.directory" in stderr:
            named = re.search(r"safe\.directory (.+)", stderr)
            return RelnotesError(
                Message(
                    "git distrusts {folder} because another user owns it",
                    hint="if you trust it, run: git config --global --add safe.directory {root}",
                    folder=self._folder,
                    root=named[1] if named else "DIR",
                )
            )
        if command == "version":
            return _no_git()
        self.refuse_if_too_old()  # This also finds a git that does not run at all.
        last_line = _CREDENTIALS.sub("", stderr).strip().rpartition("\n")[2]
        message = Message(
            "git {command} failed in {folder} ({cause})",
            hint="check the repository with git fsck, or clone it again",
            command=command,
            folder=self._folder,
            cause=last_line,
        )
        return GitError(message, last_line)


def _no_git() -> RelnotesError:
    if shutil.which("git"):
        return RelnotesError(Message("git is on PATH but does not run", hint="reinstall it"))
    return RelnotesError(
        Message(
            "git is not on PATH",
            hint="install it from https://git-scm.com or add its folder to PATH",
        )
    )
