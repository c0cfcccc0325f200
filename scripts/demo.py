"""Take a small sample history to a written release in two languages.

usage: python scripts/demo.py            print that release
       python scripts/demo.py FOLDER     only build the history, in FOLDER

No model runs here: demo_answers/ holds model-written answers to the two briefs.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ANSWERS = Path(__file__).resolve().parent / "demo_answers"


class Sample:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._day = 1
        folder.mkdir(parents=True, exist_ok=True)

    def git(self, *args: str) -> None:
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            env[f"GIT_{role}_NAME"] = "Sample"
            env[f"GIT_{role}_EMAIL"] = "sample@example.invalid"
            env[f"GIT_{role}_DATE"] = f"2025-03-{self._day:02}T12:00:00+08:00"
        subprocess.run(["git", *args], cwd=self._folder, env=env, check=True, capture_output=True)

    def commit(self, message: str, path: str) -> None:
        self._day += 1
        (self._folder / path).write_text(message, encoding="utf-8")
        self.git("add", path)
        self.git("commit", "-m", message)


def build(folder: Path) -> None:
    sample = Sample(folder)
    sample.git("init", "-b", "main")
    sample.git("remote", "add", "origin", "https://github.com/example/app")
    sample.commit("Start", "main.c")
    sample.git("tag", "v1.0.0")
    sample.commit("[bug][system] Fix a deadlock on exit (#11)", "exit.c")
    sample.git("checkout", "-b", "stable", "v1.0.0")
    sample.commit("Fix a deadlock on exit (#11) (#12)", "exit.c")
    sample.git("tag", "v1.0.1")
    sample.git("checkout", "main")
    sample.commit("[feature][op] Add a `swish` kernel (#13)", "swish.c")
    sample.commit("Try a new allocator (#14)", "alloc.c")
    sample.commit("【eager】【bug】修复空张量崩溃 (#15)", "eager.c")
    sample.commit('Revert "Try a new allocator (#14)" (#16)', "alloc.c")
    sample.commit("feat!: Drop Python 3.8 (#17)", "setup.py")
    sample.commit("Fix parsing of Maybe<bool> (#18)", "parse.c")
    sample.commit("[feature][op] Add a `mish` kernel (#19)", "mish.c")
    sample.commit("[ci] Cache the compiler between jobs (#20)", "ci.yml")
    sample.commit("[test] Test the new kernels (#21)", "test_kernels.py")
    sample.commit("Bump v1.1.0", "version.txt")
    sample.git("tag", "v1.1.0")


def _relnotes(folder: Path, *args: str | Path, is_quiet: bool = True) -> None:
    command = [sys.executable, "-m", "relnotes", *args, "v1.1.0", "--offline", "-C", folder]
    subprocess.run(command, check=True, capture_output=is_quiet)


def write_drafts(folder: Path) -> None:
    _relnotes(folder, "draft", "--answer", ANSWERS / "draft.md")
    _relnotes(folder, "translate", "--to", "zh", "--answer", ANSWERS / "translate.txt")


def write_release(folder: Path) -> None:
    write_drafts(folder)
    _relnotes(folder, "accept")
    _relnotes(folder, is_quiet=False)


def main() -> None:
    if sys.argv[1:]:
        build(Path(sys.argv[1]))
        return
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch))
        write_release(Path(scratch))


if __name__ == "__main__":
    main()
