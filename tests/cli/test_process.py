"""The command as a process: what a shell hands down, and what it leaves behind."""

import subprocess
import sys

import pytest

import relnotes
from tests.support.checks import run


@pytest.fixture
def repo(repo):
    repo.commits("[op] Fuse `add` (#1)", "bump version", "修复 crash (#2)")
    return repo


def python(code, cwd=None):
    done = subprocess.run([sys.executable, "-c", code], cwd=cwd, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


@pytest.mark.parametrize("format_", ["markdown", "html", "rst", "text"])
def test_the_command_prints_what_the_library_renders(repo, format_):
    printed = run("--offline", "--format", format_, cwd=repo.path).stdout
    assert printed == relnotes.render(repo.notes(), format_)


def test_a_users_template_reads_what_is_left_out(repo):
    repo.write("own.j2", "{{ release.left_out[0].title }} {{ language_name }}")
    assert run("--offline", "--template", "own.j2", cwd=repo.path).stdout == "bump version 中文\n"


def test_a_templates_fault_is_reported_once(repo):
    repo.write("own.j2", "\n{{ relase }}")
    done = run("--offline", "--template", "own.j2", cwd=repo.path)
    assert (done.returncode, done.stderr.count("own.j2:2")) == (2, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/stdin and a POSIX shell")
@pytest.mark.parametrize(
    ("script", "status", "says"),
    [
        ("echo '{{ nope }}' | \"$@\" --template /dev/stdin", 2, "'nope' is undefined"),
        ("trap '' CHLD; exec \"$@\"", 0, "Fuse"),
        ('"$@" >&-', 0, "entries"),
        ('"$@" 2>&-', 0, "Fuse"),
        ('"$@" <&-', 0, "Fuse"),
    ],
)
def test_what_a_shell_hands_down(repo, script, status, says):
    command = ["bash", "-c", script, "bash", sys.executable, "-m", "relnotes", "--offline"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, check=False)
    assert (done.returncode, says in (done.stdout + done.stderr).decode()) == (status, True)


@pytest.mark.skipif(sys.platform != "linux", reason="it counts /proc/self/fd")
def test_a_failed_call_of_the_library_leaves_no_git_behind(repo):
    printed = python(
        "import os, relnotes\nkept = []\nfor _ in range(3):\n"
        "    try: relnotes.generate(offline=True, config='nope.yml')\n"
        "    except relnotes.UsageError as error: kept.append(error)\n"
        "    print(len(os.listdir('/proc/self/fd')))",
        repo.path,
    )
    assert len(set(printed.split())) == 1
