"""A writer that is the user's own program. PR text steers it, so it gets no forge's token."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from relnotes import limits
from relnotes.drafting.writer import without_thinking
from relnotes.errors import RelnotesError, UsageError
from relnotes.messages import Message
from relnotes.net.chat import KEY_VARIABLES
from relnotes.text import one_line

_FORGE_TOKEN = re.compile(
    r"(\w+_)?(GITHUB|GH|GITLAB|GL|GLAB|GITEA|FORGEJO|GITEE)_(\w+_)?(TOKEN|PAT)"
    r"|ACTIONS_\w*TOKEN|INPUT_TOKEN|CI_\w*(TOKEN|PASSWORD|JWT)(_V\d)?",
    re.IGNORECASE,
)
# These lead back to the repository, or may hold a token in another encoding.
_GIT_SETTING = re.compile(r"GIT_(DIR|WORK_TREE|ASKPASS|CONFIG_(COUNT|PARAMETERS|KEY_.*|VALUE_.*))")
_SHORTEST_SECRET = 8  # A shorter one would be found inside values that have nothing to do with it.
_SHELL_OPERATORS = frozenset(["|", "||", "&&", ";", "<", ">", ">>", "2>&1", "2>/dev/null"])
_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_LONGEST_QUOTE = 400
_POLL_SECONDS = 0.05


class CommandWriter:
    """Runs the command once for each prompt, in a new empty folder."""

    def __init__(self, command: str, environ: Mapping[str, str]) -> None:
        program, *arguments = _split(command)
        self.name = Path(program).name  # The arguments may hold a key.
        self._arguments = [_find_program(program), *map(_with_full_path, arguments)]
        self._tokens = _forge_tokens(environ)
        self._environ = _without_secrets(environ, self._tokens)
        self._running: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
        """End the process that another thread is still waiting for, if there is one."""
        process = self._running
        if process:
            _end_with_children(process)

    def ask(self, prompt: str, instruction: str = "") -> str:
        """Return what the command prints for the prompt, without the model's thinking."""
        if instruction:
            prompt = f"{instruction}\n{prompt}"
        # With files in place of pipes, nothing blocks whatever the command reads or leaves open.
        with (
            tempfile.TemporaryDirectory(prefix="relnotes-", ignore_cleanup_errors=True) as folder,
            tempfile.TemporaryFile() as stdin,
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            stdin.write(prompt.encode(errors="replace"))
            stdin.seek(0)
            with _exit_on_termination():
                process = self._start(folder, stdin, stdout, stderr)
                try:
                    self._running = process
                    self._wait(process, stdout, stderr)
                finally:
                    self._running = None
                    _end_with_children(process)
            answer = self._read(stdout)
            if process.returncode != 0:
                raise self._failure(process.returncode, self._read(stderr).strip() or answer)
        return without_thinking(answer)

    def _start(
        self, folder: str, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                self._arguments,
                cwd=folder,
                env={**self._environ, "PWD": folder},
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        except OSError as error:
            message = Message(
                "cannot start the writer {name} ({reason})",
                hint="for a script, check its #! line or name its interpreter first",
                name=self.name,
                reason=error.strerror,
            )
            raise RelnotesError(message) from None

    def _wait(self, process: subprocess.Popen[bytes], *outputs: IO[bytes]) -> None:
        deadline = time.monotonic() + limits.WRITER_SECONDS
        while time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            if any(os.fstat(file.fileno()).st_size > limits.WRITER_OUTPUT for file in outputs):
                message = Message(
                    "the writer {name} printed over {megabytes:g} MB",
                    hint="make it print the answer alone",
                    name=self.name,
                    megabytes=limits.WRITER_OUTPUT / 10**6,
                )
                raise RelnotesError(message)
            if process.returncode is not None:
                return
        message = Message(
            "the writer {name} gave no answer in {minutes:g} minutes",
            hint="pass a smaller --part-size, or choose a faster model",
            name=self.name,
            minutes=limits.WRITER_SECONDS / 60,
        )
        raise RelnotesError(message)

    def _read(self, file: IO[bytes]) -> str:
        file.seek(0)
        text = file.read(limits.WRITER_OUTPUT).decode("utf-8-sig", errors="replace")
        text = _TERMINAL_CODE.sub("", text).replace("\r\n", "\n")
        for token in self._tokens:  # The command can still find one in a file.
            if len(token) >= _SHORTEST_SECRET:
                text = text.replace(token, "***")
        return text

    def _failure(self, status: int, output: str) -> RelnotesError:
        words = one_line(output)
        if len(words) > _LONGEST_QUOTE:
            words = "..." + words[-_LONGEST_QUOTE:]
        hint = Message("try the command alone, with a prompt on its stdin")
        message = Message(
            "the writer {name} failed with status {status}",
            hint=None if words else hint,
            name=self.name,
            status=status,
        )
        if words:
            message = Message("{cause} ({reason})", hint=hint, cause=message, reason=words)
        return RelnotesError(message)


def _split(command: str) -> list[str]:
    if sys.platform == "win32":  # There a backslash is part of a path.
        command = command.replace("\\", "\\\\")
    try:
        words = shlex.split(command)
    except ValueError:
        message = Message("the writer's command ends inside a quotation", hint="close the quote")
        raise UsageError(message) from None
    if not words:
        raise UsageError(Message("--writer is empty", hint="name a program, such as llm"))
    if _SHELL_OPERATORS.intersection(words) or re.match(r"\w+=", words[0]):
        message = Message(
            "the writer's command needs a shell, and none runs it",
            hint="put it in a script, or write sh -c 'COMMAND'",
        )
        raise UsageError(message)
    return words


def _find_program(program: str) -> str:
    found = shutil.which(_with_home(program))
    # On Windows, `which` looks in the current folder first, which a repository fills.
    if found is None or not (_names_folder(program) or Path(found).is_absolute()):
        message = Message(
            "the writer {program} is no program that can be run",
            hint="install it, or give its path and make it executable",
            program=program,
        )
        raise UsageError(message)
    return str(Path(found).absolute())


def _with_full_path(argument: str) -> str:
    """Keep a file's path valid in the empty folder. A bare word, such as `run`, is no path."""
    option = ""
    path = argument
    if argument.startswith("-"):
        name, equals, path = argument.partition("=")
        option = name + equals
    file = Path(_with_home(path))
    with suppress(OSError):  # An instruction to the model may be too long for a file's name.
        if (_names_folder(path) or "." in path) and file.is_file():
            return option + str(file.absolute())
    return argument


def _with_home(path: str) -> str:
    return str(Path(path).expanduser()) if path.startswith("~/") else path


def _names_folder(path: str) -> bool:
    return Path(path).name != path


def _forge_tokens(environ: Mapping[str, str]) -> set[str]:
    return {value.strip() for name, value in environ.items() if _FORGE_TOKEN.fullmatch(name)} - {""}


def _without_secrets(environ: Mapping[str, str], tokens: set[str]) -> dict[str, str]:
    long_tokens = [token for token in tokens if len(token) >= _SHORTEST_SECRET]
    kept = {}
    for name, value in environ.items():
        holds_token = value.strip() in tokens or any(token in value for token in long_tokens)
        if not (holds_token or name in KEY_VARIABLES or _GIT_SETTING.fullmatch(name)):
            kept[name] = value
    return kept


@contextmanager
def _exit_on_termination() -> Iterator[None]:
    """The command has a session of its own, which no signal to ours reaches. So we must end it."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    numbers = [n for n in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _end_with_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
            arguments = [str(taskkill), "/T", "/F", "/PID", str(process.pid)]
            subprocess.run(arguments, capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
