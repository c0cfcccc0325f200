"""Warnings and notes on stderr, and a line of progress when that is a terminal."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.cells import cell_len

from relnotes.cli import console
from relnotes.messages import Message
from relnotes.reporter import Reporter
from relnotes.ui_language import localized

_BAR_WIDTH = 30
_QUIET_SECONDS = 1.0
_TICK_SECONDS = 0.25


class TerminalReporter(Reporter):
    def __init__(self, *, strict: bool = False) -> None:
        super().__init__(strict=strict)
        self._printed = 0
        self._shown = ""
        self._process = os.getpid()
        self._start = time.monotonic()

    def flush(self) -> None:
        for warning in self.warnings[self._printed :]:
            self.note(Message("warning: {warning}", warning=warning))
        self._printed = len(self.warnings)

    def note(self, message: Message) -> None:
        self.finish()
        console.say(message)

    def advance(self, task: Message, done: int, total: int) -> None:
        if sys.stderr.isatty():
            filled = "#" * (_BAR_WIDTH * done // total)
            self._show(f"{localized(task)} [{filled:-<{_BAR_WIDTH}}] {done:,}/{total:,}")

    def finish(self) -> None:
        if self._shown:
            console.write_err(f"\r{' ' * cell_len(self._shown)}\r")
        self._shown = ""

    @contextmanager
    def working(self, task: Message) -> Iterator[None]:
        if not sys.stderr.isatty() or os.getpid() != self._process:  # Only one process draws.
            yield
            return
        is_over = threading.Event()
        ticker = threading.Thread(target=self._tick, args=[task, is_over], daemon=True)
        ticker.start()
        try:
            yield
        finally:
            is_over.set()
            ticker.join()
            self.finish()

    def _tick(self, task: Message, is_over: threading.Event) -> None:
        while not is_over.is_set():
            if (seconds := time.monotonic() - self._start) >= _QUIET_SECONDS:
                self._show(
                    localized(Message("{task}... {seconds:.0f} s", task=task, seconds=seconds))
                )
            is_over.wait(_TICK_SECONDS)

    def _show(self, line: str) -> None:
        self._shown = line
        console.write_err(f"\r{line}")
