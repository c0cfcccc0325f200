"""Headless Chromium that can reach loopback, and nothing else."""

import shutil
from contextlib import contextmanager

import pytest

# The browser may look up no name, and fetches nothing by itself.
FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-quic",
]


@contextmanager
def chromium():
    program = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=FLAGS)
