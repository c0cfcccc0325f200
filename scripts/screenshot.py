"""Take docs/review.png again: the review page on the sample history of demo.py."""

import sys
import tempfile
from pathlib import Path

import demo
from browser import open_tab, serving

_PICTURE = Path(__file__).resolve().parents[1] / "docs" / "review.png"
_COMMAND = [sys.executable, "-m", "relnotes", "review", "v1.1.0", "--offline", "--no-open"]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        demo.build(folder)
        demo.write_drafts(folder)
        with serving(_COMMAND, folder) as address, open_tab(1280, 700) as page:
            page.goto(address)
            page.locator(".line", has_text="This release adds").click()
            page.keyboard.press("a")
            page.locator("#status.saved").wait_for()
            page.locator(".line", has_text="Activations").click()
            page.locator(".card").last.get_by_text("Why it is here").click()
            page.screenshot(path=_PICTURE)


if __name__ == "__main__":
    main()
