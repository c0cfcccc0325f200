"""`relnotes review` as a process, and a client that keeps its state as the page does."""

import signal
import subprocess
import sys
import time

import httpx

_PATIENCE = 60


class ReviewServer:
    def __init__(self, folder, *arguments):
        command = [sys.executable, "-m", "relnotes", "review", "-C", folder, "--offline"]
        self.process = subprocess.Popen(
            [*command, "--no-open", *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            # A shell starts its background jobs with Ctrl-C ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
        self.address = self.process.stdout.readline().strip()

    def end(self, how=signal.SIGKILL):
        """Send the signal, and return what was printed on stderr."""
        self.process.send_signal(how)
        return self.process.communicate(timeout=_PATIENCE)[1]


class Tab:
    def __init__(self, address):
        self._address = address
        self.state = {"revision": None}
        self.poll()

    def request(self, method, path, **options):
        options |= {"timeout": _PATIENCE, "trust_env": False, "verify": False}
        return httpx.request(method, self._address + path, **options)

    def get(self, path, /, **query):
        return self.request("GET", f"api/{path}", params=query).json()

    def poll(self):
        self._take(self.get("state", since=self.state["revision"]))
        return self.state

    def post(self, path, **body):
        body["since"] = self.state["revision"]
        response = self.request("POST", f"api/{path}", json=body)
        if response.is_success:
            self._take(response.json())
        return response

    def act(self, type, **fields):
        return self.post("action", action={"type": type, **fields})

    def reword(self, old, new):
        return self.act("reword", row=self.row_id(old), text=new)

    def wait_for(self, is_reached):
        deadline = time.monotonic() + _PATIENCE
        while not is_reached(self.poll()):
            assert time.monotonic() < deadline, self.state
            time.sleep(0.05)
        return self.state

    def wait_for_job(self):
        return self.wait_for(lambda state: not state["job"] or state["job"]["error"])["job"]

    def texts(self):
        return [self.state["rows"][id_]["text"] for id_ in self.state["order"]]

    def row_id(self, text):
        return self.state["order"][self.texts().index(text)]

    def row(self, text):
        return self.state["rows"][self.row_id(text)]

    def _take(self, news):
        if news.get("unchanged"):
            return
        known = {"rows": {}, "changes": {}} if news["full"] else self.state
        rows = known["rows"] | news["rows"]
        changes = known["changes"] | news["changes"]
        self.state = known | news | {"rows": rows, "changes": changes}
