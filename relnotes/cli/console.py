"""Writing to the terminal: UTF-8 whatever the locale, and nothing that commands it."""

import os
import sys
from typing import TextIO

from relnotes.errors import RelnotesError
from relnotes.text import one_line


def write_out(text: str) -> None:
    try:
        _write(sys.stdout, text)
    except OSError as error:
        # Python would try again, and fail again, as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # `| head` has all that it wants.
            raise RelnotesError(f"cannot write the output: {error.strerror}; try -o FILE") from None


def say(message: str) -> None:
    # GitHub Actions obeys `##[command]` anywhere in a line.
    _write(sys.stderr, f"relnotes: {one_line(message).replace('##[', '## [')}\n")


def warn(message: str) -> None:
    say(f"warning: {message}")


def _write(stream: TextIO, text: str) -> None:
    stream.flush()
    stream.buffer.write(text.encode(errors="replace"))
    stream.buffer.flush()
