"""`relnotes review` in headless Chromium, which can reach loopback and nothing else."""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
]


@contextmanager
def open_tab(width: int, height: int) -> Iterator[Page]:
    """Yield an empty tab of this size."""
    program = shutil.which("chromium") or sys.exit("chromium is not on PATH; install it")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=_FLAGS)
        yield browser.new_page(viewport={"width": width, "height": height})


@contextmanager
def serving(command: Sequence[str], folder: Path) -> Iterator[str]:
    """Run a `relnotes review` command, and yield its address."""
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip()
            if not address.startswith("http"):
                sys.exit(f"relnotes review did not start: {address}")
            yield address
        finally:
            server.terminate()
