"""A reader who follows a guide word for word: its commands in order, and its steps on the page."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from tests.support.chat import ChatServer
from tests.support.review_server import Tab

ROOT = Path(__file__).parents[2]
GUIDES = {"en": ROOT / "docs/guide.md", "zh": ROOT / "docs/guide.zh.md"}
ENDPOINTS = {"local": "http://localhost:11434", "hosted": "https://api.deepseek.com"}
WRITERS = ("none", *ENDPOINTS)
KEY = "key-of-the-reader"
REWORDED = "Eager mode no longer crashes on an empty tensor."
TRANSLATIONS = {
    REWORDED: "修复空张量导致 Eager 模式崩溃的问题。",
    # The model's draft
    "This release adds two activation kernels and fixes a crash in eager mode.": (
        "本版本新增两个激活函数 kernel，并修复了 Eager 模式下的一处崩溃。"
    ),
    "Python 3.8 is no longer supported.": "不再支持 Python 3.8。",
    "**Activations**: `swish` and `mish` have kernels of their own.": (
        "**激活函数**：`swish` 和 `mish` 有了专用的 kernel。"
    ),
    "`Maybe<bool>` is parsed correctly.": "修复 `Maybe<bool>` 的解析。",
    "CI caches the compiler, and tests the new kernels.": "CI 会缓存编译器，并测试新的 kernel。",
}
_FORGE_COMMANDS = ("export GITEA_", "git remote add", "git push", "relnotes publish")
_PATIENCE = 120


@dataclass(frozen=True)
class Step:
    command: str
    """As the guide has it."""
    stdout: str
    stderr: str
    releases: list
    """What the forge held after it."""


def blocks(language):
    """Return the commands of each of the guide's code blocks, without comments."""
    text = GUIDES[language].read_text(encoding="utf-8")
    found = re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return [_commands(block) for block in found]


def _commands(block):
    return [line.partition("  #")[0].strip() for line in block.splitlines()]


def model_answer(prompt):
    """Answer as the model: with the demo's draft, or with the translations above."""
    texts = re.findall(r"^(\[t[0-9a-f]{8}\]) (.*)", prompt, re.MULTILINE)
    if texts:
        return "\n".join(f"{id_} {TRANSLATIONS[text]}" for id_, text in texts)
    return (ROOT / "scripts/demo_answers/draft.md").read_text(encoding="utf-8")


class Reader:
    """Starts in a clone of relnotes. Without a Gitea, it skips the commands that need a forge."""

    def __init__(self, folder, language, writer, gitea=None):
        self.folder = folder / "relnotes"
        self.folder.mkdir()
        (self.folder / "scripts").symlink_to(ROOT / "scripts")
        self.requests = []
        """What the model was sent."""
        self._language = language
        self._writer = writer
        self._api = None
        self._has_translated = False
        self._env = dict(os.environ)
        self._values = {"YOUR_KEY": KEY}
        if gitea:
            self._use_gitea(*gitea)

    def follow(self):
        """Run the guide, and return a Step for each command. Each must succeed."""
        with ChatServer(model_answer) as chat:
            self._values |= dict.fromkeys(ENDPOINTS.values(), chat.url)
            steps = [self._run(command) for command in self._chosen_commands()]
            self.requests = list(chat.requests)
        return steps

    def _use_gitea(self, api, address, token):
        api.post("/user/repos", json={"name": "sample"}).raise_for_status()
        self._api = api
        self._values |= {
            "https://gitea.example.com": address,
            "PROJECT_URL": f"{address}/dev/sample.git",
            "YOUR_TOKEN": token,
        }
        self._env |= {  # The reader's login, for `git push`.
            "GIT_ALLOW_PROTOCOL": "http",
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": f"http.{address}.extraHeader",
            "GIT_CONFIG_VALUE_0": f"Authorization: token {token}",
        }

    def _chosen_commands(self):
        others = [url for writer, url in ENDPOINTS.items() if writer != self._writer]
        for block in blocks(self._language):
            if any(word in block[0] for word in (*others, "GITHUB_TOKEN")):
                continue
            for command in block:
                if self._api or not command.startswith(_FORGE_COMMANDS):
                    yield command

    def _run(self, command):
        line = command
        for placeholder, value in self._values.items():
            line = line.replace(placeholder, value)
        assert set(re.findall(r"://([^:/\s]+)", line)) <= {"127.0.0.1"}, command
        program, *args = shlex.split(line)
        output = ("", "")
        if program == "export":
            self._env |= dict(arg.split("=", 1) for arg in args)
        elif program == "cd":
            self.folder = (self.folder / args[0]).resolve()
        else:
            output = self._run_program(program, args)
        if command.startswith("git push"):
            self._wait_for_gitea()
        self._has_translated |= command.startswith("relnotes translate")
        releases = self._api.get("/repos/dev/sample/releases").json() if self._api else []
        return Step(command, *output, releases)

    def _wait_for_gitea(self):
        """Gitea takes a push in after git has ended. Until then the project has no PRs page."""
        deadline = time.monotonic() + _PATIENCE
        while self._api.get("/repos/dev/sample/pulls").status_code == 404:
            assert time.monotonic() < deadline
            time.sleep(0.1)

    def _run_program(self, program, args):
        start = {
            "relnotes": [sys.executable, "-m", "relnotes"],
            "python3": [sys.executable],
            "git": ["git"],
        }[program]
        is_page = [program, args[0]] == ["relnotes", "review"]
        with subprocess.Popen(
            [*start, *args, *(["--no-open"] if is_page else [])],
            cwd=self.folder,
            env=self._env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            # A shell starts its background jobs with Ctrl-C ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        ) as process:
            try:
                address = process.stdout.readline() if is_page else ""
                if address:
                    self._use_page(Tab(address.strip()))
                    process.send_signal(signal.SIGINT)
                stdout, stderr = process.communicate(timeout=_PATIENCE)
            finally:
                process.kill()
        assert process.returncode == 0, (args, stderr)
        return address + stdout, stderr

    def _use_page(self, tab):
        if self._has_translated:
            self._type_translations(tab)
        else:
            [row] = [id_ for id_, row in tab.state["rows"].items() if row["cites"] == ["15"]]
            tab.act("reword", row=row, text=REWORDED).raise_for_status()
        tab.act("accept", rows=tab.state["order"]).raise_for_status()

    def _type_translations(self, tab):
        """Only a reader without a model has any to type."""
        if self._writer != "none":
            return
        for id_ in tab.state["order"]:
            row = tab.state["rows"][id_]
            if row["translations"]["zh"]["state"] == "missing":
                text = TRANSLATIONS.get(row["text"], "读者输入的译文")
                tab.act("translate", row=id_, language="zh", text=text).raise_for_status()
