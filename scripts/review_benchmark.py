"""How long `relnotes review` takes to start and to answer, as `benchmark.py review` prints it."""

import json
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

_MANY = 100


class _Page:
    """It asks the server what the page would."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._opener = build_opener(ProxyHandler({}))
        self._revision = None

    def ask(self, name: str, **body: object) -> Any:
        request = Request(f"{self._address}api/{name}")
        if name != "state":
            request.data = json.dumps({"since": self._revision, **body}).encode()
            request.add_header("Content-Type", "application/json")
        with self._opener.open(request) as response:
            state = json.load(response)
        self._revision = state["revision"]
        return state


def time_review(title: str, command: Sequence[str], clone: Path, runs: int) -> None:
    """Print the time to the first state, and the median time of each kind of action."""
    seconds: dict[str, list[float]] = defaultdict(list)
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=clone, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            page = _Page(server.stdout.readline().strip())
            state = page.ask("state")
            seconds["from the command to the state"].append(time.perf_counter() - start)
            for run in range(runs):
                for name, action in _actions(state, run):
                    start = time.perf_counter()
                    has_saved = page.ask("action", action=action)["can_undo"]
                    middle = time.perf_counter()
                    if has_saved:  # A person's own text has nothing to accept.
                        page.ask("undo")
                        seconds[name].append(middle - start)
                        seconds["undo"].append(time.perf_counter() - middle)
        finally:
            server.terminate()
    print(f"\n{title}: {len(state['rows']):,} rows (medians of {runs})")
    for name, own in seconds.items():
        print(f"  {name:32} {statistics.median(own) * 1000:8.0f} ms", flush=True)


def _actions(state: Any, run: int) -> Iterator[tuple[str, dict[str, object]]]:
    """Each run takes another bullet, so that no text is parsed already."""
    rows = state["rows"]
    bullets = [id_ for id_ in state["order"] if rows[id_]["kind"] == "item" and rows[id_]["cites"]]
    row = bullets[len(bullets) // 2 + run]
    changes = rows[row]["cites"][:1]
    listed = [key for key in state["change_order"] if state["changes"][key]["state"] == "listed"]
    language = state["other_languages"][0]
    yield "reword", {"type": "reword", "row": row, "text": f"Other words {run}"}
    yield "shift", {"type": "shift", "rows": [row], "by": 1}
    yield "accept", {"type": "accept", "rows": [row]}
    yield "translate", {"type": "translate", "row": row, "language": language, "text": "译文"}
    yield "hide", {"type": "hide", "changes": changes}
    labels = {"type": "labels", "add": [f"label{run}"], "remove": []}
    yield "labels", {**labels, "changes": changes}
    yield f"labels of {_MANY} changes", {**labels, "changes": listed[:_MANY]}
