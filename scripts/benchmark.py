"""Whole-process time and peak memory of relnotes, in turns with git-cliff and bare git log.

usage: python scripts/benchmark.py REPOSITORY RANGE CLIFF_CONFIG [RUNS]
"""

import os
import statistics
import subprocess
import sys
import time


def measure(command: list[str], folder: str) -> tuple[float, float]:
    """Seconds, and megabytes of the largest process."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return time.perf_counter() - start, kilobytes / 1024


def main(folder: str, span: str, cliff_config: str, runs: str = "15") -> None:
    commands = {
        "git-cliff": ["git-cliff", "--offline", "-c", os.path.realpath(cliff_config), span],
        "relnotes": ["relnotes", "--offline", span],
        "git log": ["git", "log", span],
    }
    turns = [[measure(c, folder) for c in commands.values()] for _ in range(int(runs))]
    for column, name in enumerate(commands):
        seconds, megabytes = (statistics.median(t[column][i] for t in turns) for i in (0, 1))
        ratio = statistics.median(turn[column][0] / turn[0][0] for turn in turns)
        print(f"{name:10} {seconds:6.3f} s  {megabytes:5.0f} MB  {ratio:5.2f} x git-cliff")


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
