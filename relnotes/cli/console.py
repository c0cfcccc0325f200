"""Writing to the terminal: UTF-8 whatever the locale, and nothing that commands it."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from difflib import unified_diff
from typing import TextIO

from relnotes.errors import RelnotesError
from relnotes.messages import Message
from relnotes.text import one_line, visible_lines, without_ci_commands
from relnotes.ui_language import localized


def write_out(text: str) -> None:
    try:
        _write(sys.stdout, text)
    except OSError as error:
        discard_output()
        if isinstance(error, BrokenPipeError):  # `| head` has all that it wants.
            return
        raise RelnotesError(
            Message("cannot write the output: {cause}", hint="try -o FILE", cause=error.strerror)
        ) from None


def discard_output() -> None:
    """Drop what could not be written. Python would try again, and fail again, as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def write_err(text: str) -> None:
    with suppress(OSError):  # There is nowhere left to say so.
        _write(sys.stderr, text)


def write_lines(lines: Iterable[Message | str]) -> None:
    write_out("".join(f"{sanitize(localized(line))}\n" for line in lines))


def write_diff(old: str, new: str) -> None:
    lines = unified_diff(old.splitlines(), new.splitlines(), "now", "new", lineterm="")
    write_lines(lines)


def sanitize(line: str) -> str:
    """One line, with its spacing, that commands neither a terminal nor a CI runner."""
    line = line if line.isprintable() else " ".join(visible_lines(line).splitlines())
    return without_ci_commands(line.rstrip())


def say(message: Message) -> None:
    write_err(f"relnotes: {sanitize(one_line(localized(message)))}\n")


def annotate(level: str, messages: Iterable[Message]) -> None:
    """Write an annotation of GitHub Actions for each message."""
    for message in messages:
        text = sanitize(localized(message)).replace("%", "%25")
        write_out(f"::{level} title=relnotes::{text}\n")


def _write(stream: TextIO, text: str) -> None:
    stream.flush()
    stream.buffer.write(text.encode(errors="replace"))
    stream.buffer.flush()
