"""How long the review page takes in Chromium, as `benchmark.py review` prints it.

usage: python scripts/page_benchmark.py RUNS COMMAND...
"""

import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from browser import open_tab, serving
from playwright.sync_api import Page

# A task that is queued in a frame's callback runs when that frame is painted.
_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"

# The page's own clock runs from the key to the first frame in which nothing is being saved.
_WATCH = f"""() => {{
  window.timed = new Promise((done) => addEventListener("keyup", async () => {{
    const status = document.getElementById("status");
    while (status.className === "saving") {{
      await new Promise((changed) =>
        new MutationObserver(changed).observe(status, {{ attributes: true }}));
    }}
    await {_PAINTED};
    done((performance.now() - window.pressedAt) / 1000);
  }}, {{ once: true }}));
  addEventListener("keydown", (event) => {{ window.pressedAt = event.timeStamp; }}, true);
}}"""

_KEYS = {"down": "j", "shift": "Alt+ArrowDown", "accept": "a", "hide": "Shift+H"}
_TYPED = {"reword": "e", "translate": "t"}


def _press(page: Page, key: str) -> float:
    page.evaluate(_WATCH)
    page.keyboard.press(key)
    seconds = page.evaluate("window.timed")
    if page.locator("#status.not_saved").count():
        sys.exit(f"the page refused {key}: {page.inner_text('header')}")
    return seconds


def _time_keys(page: Page, run: int, seconds: dict[str, list[float]]) -> None:
    """Each run takes another bullet, and undoes what it did."""
    bullets = page.locator(".line.item:has(.cites)")
    for name, key in {**_KEYS, **_TYPED}.items():
        bullets.nth(bullets.count() // 2 + run).locator(".gutter").dispatch_event("click")
        if name in _TYPED:
            page.keyboard.press(key)
            page.locator("textarea").fill(f"Other words {run}")
        page.evaluate(_PAINTED)
        taken = _press(page, "Enter" if name in _TYPED else key)
        has_saved = page.locator(".do-undo").is_enabled()
        if has_saved or name == "down":  # A person's own text has nothing to accept.
            seconds[name].append(taken)
        if has_saved:
            seconds["undo"].append(_press(page, "z"))


def main() -> None:
    runs, *command = sys.argv[1:]
    seconds: dict[str, list[float]] = defaultdict(list)
    with open_tab(1440, 900) as page:
        for run in range(int(runs)):
            page.goto("about:blank")
            start = time.perf_counter()
            with serving(command, Path.cwd()) as address:
                page.goto(address)
                page.wait_for_selector(".line", state="attached")
                page.evaluate(_PAINTED)
                seconds["from the command to the page"].append(time.perf_counter() - start)
                _time_keys(page, run, seconds)
    print("  in Chromium, from the key to the painted page:")
    for name, own in seconds.items():
        print(f"  {name:32} {statistics.median(own) * 1000:8.0f} ms", flush=True)


if __name__ == "__main__":
    main()
