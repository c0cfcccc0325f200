"""Each kind of write, when the process is killed, interrupted, out of room or not alone."""

import os
import subprocess
import sys

import pytest

from relnotes.writing import locked
from tests.support.builder import History
from tests.support.checks import call, needs_posix, run

pytestmark = needs_posix

# Each command, its file, and what a person had put there.
WRITES = {
    "notes": (["-o", "notes.md"], "notes.md", "Mine\n"),
    "changelog": (["changelog"], "CHANGELOG.md", "# Mine\n"),
    "edit": (["edit"], ".relnotes/v1.1.0.yml", "# Mine\n"),
    "translate": (["translate", "--to", "zh"], ".relnotes/v1.1.0.zh.po", 'msgid "a"\nmsgstr "b"\n'),
    "init": (["init"], ".relnotes.yml", None),
    "learn": (["learn"], ".relnotes/labels.json", None),
}
# What happens to the process, as Python, and the exit code that follows.
FAULTS = {
    "killed": ("os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)", -9),
    "Ctrl-C": ("os.fsync = lambda _: signal.raise_signal(signal.SIGINT)", 130),
    "no room": ("resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))", 1),
}


@pytest.fixture
def repo(repo):
    for number in range(1, 121):
        repo.commit(f"[{'bug' if number % 2 else 'feature'}] Word{number % 2} (#{number})")
    repo.release("v1.1.0", "Unlabelled")
    return repo


def start(repo, prelude, *args):
    code = (
        "import os, resource, signal, time\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"{prelude}\nfrom relnotes.__main__ import run\nrun()"
    )
    command = [sys.executable, "-B", "-c", code, *args, "--offline"]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=repo.path, stdout=pipe, stderr=pipe, encoding="utf-8")


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("write", WRITES)
def test_the_file_stays_whole_and_the_next_run_works(repo, write, fault):
    (args, name, mine), (prelude, code) = WRITES[write], FAULTS[fault]
    path = repo.write(name, mine) if mine else repo.path / name
    process = start(repo, prelude, *args)
    said = process.communicate()[1]
    assert (process.returncode, "Traceback" in said) == (code, False), said
    assert (path.read_text() if path.exists() else None) == mine

    assert run(*args, "--offline", cwd=repo.path).returncode == 0
    assert path.read_text(encoding="utf-8") != mine
    assert list(repo.path.rglob("*.tmp")) == []


def test_two_runs_at_once_keep_each_others_section(repo):
    slow = "fsync = os.fsync\nos.fsync = lambda file: (time.sleep(0.3), fsync(file))"
    processes = [start(repo, slow, "changelog", tag) for tag in ("v1.0.0", "v1.1.0")]
    assert ["wrote" in process.communicate()[1] for process in processes] == [True, True]
    assert call(repo, "changelog", "--all", "--check", "--offline").exit_code == 0


def test_long_work_shows_progress_on_a_terminal(repo):
    screen, terminal = os.openpty()
    prelude = (
        f"os.dup2(os.open({os.ttyname(terminal)!r}, os.O_WRONLY | os.O_NOCTTY), 2)\n"
        "import relnotes.cli.reporter\nrelnotes.cli.reporter._QUIET_SECONDS = 0"
    )
    start(repo, prelude).communicate()
    assert b"\rReading the history... " in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares the work")
@pytest.mark.parametrize("worker", ["pass", "os.kill(os.getpid(), signal.SIGKILL)"])
def test_a_changelog_is_the_same_on_several_cores(tmp_path, worker):
    repo = History(tmp_path / "many")
    for minor in range(5):
        repo.release(f"v1.{minor}.0", f"Fix it (#{minor + 1})", f"Add thing {minor}")
    assert call(repo, "changelog", "--all", "--offline").exit_code == 0
    prelude = (
        "import relnotes.cli.process_pool as pool\npool._WORTH_A_PROCESS = 1\n"
        "os.sched_getaffinity = lambda _: {0, 1, 2}\n"
        "os.register_at_fork(before=lambda: os.write(1, b'+'))\n"
        f"os.register_at_fork(after_in_child=lambda: exec({worker!r}))"
    )
    process = start(repo, prelude, "changelog", "--all", "--check")
    assert (process.communicate()[0], process.returncode) == ("+++", 0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares the work")
def test_several_cores_speak_of_the_cache_once(repo, github):
    for number in range(1, 4):
        repo.release(f"v1.{number}.0", f"Fix it (#{number})")
        github.pull(number, "Fix it")
    assert call(repo, "changelog", "--all").exit_code == 0
    prelude = (
        "import relnotes.cli.process_pool as pool\npool._WORTH_A_PROCESS = 1\n"
        "os.sched_getaffinity = lambda _: {0, 1, 2}"
    )
    said = start(repo, prelude, "changelog", "--all").communicate()[1]
    assert (said.count("from the cache"), "PR data for 124 changes" in said) == (1, True), said


def test_a_folder_that_stays_locked_is_not_written_to(repo):
    prelude = "import relnotes.writing\nrelnotes.writing._LOCK_SECONDS = 0.1"
    with locked(repo.path / "CHANGELOG.md"):
        stderr = start(repo, prelude, "changelog").communicate()[1]
    assert ("locked" in stderr, (repo.path / "CHANGELOG.md").exists()) == (True, False)
