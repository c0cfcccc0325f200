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
        ('"$@" --help >/dev/full', 1, "relnotes: error: cannot write the output: No space"),
        ('"$@" --version >/dev/full', 1, "relnotes: error: cannot write the output: No space"),
        ('echo Mine >log; "$@" -o /dev/stdout >>log; head -1 log', 0, "Mine"),
        ('echo Mine >log; "$@" -o /dev/stderr 2>>log; head -1 log', 0, "Mine"),
        ('echo Mine >log; "$@" -o /dev/fd/3 3>>log; head -1 log', 0, "Mine"),
        ('{ "$@" -o /dev/stdout; echo End; } >log; grep -q Fuse log && tail -1 log', 0, "End"),
    ],
)
def test_what_a_shell_hands_down(repo, script, status, says):
    command = ["bash", "-c", script, "bash", sys.executable, "-m", "relnotes", "--offline"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, check=False)
    assert (done.returncode, says in (done.stdout + done.stderr).decode()) == (status, True)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs ulimit")
@pytest.mark.parametrize("option", ["--offline", "--help"])
def test_cut_output_is_an_error_when_python_is_unbuffered(repo, option):
    repo.commits(*(f"Fix crash {number} (#{number})" for number in range(3, 60)))
    script = 'ulimit -f 1; PYTHONUNBUFFERED=1 "$@" >notes.md'
    command = ["bash", "-c", script, "bash", sys.executable, "-B", "-m", "relnotes", option]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, check=False)
    assert done.returncode == 1
    assert b"cannot write the output: File too large" in done.stderr


def test_a_lack_of_memory_is_a_short_error(repo):
    code = (
        "import relnotes.cli.main as cli, relnotes.__main__ as process\n"
        "cli.print_notes = lambda *_: bytes(2**60)\nprocess.run()"
    )
    command = [sys.executable, "-c", code, "--offline"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, check=False)
    assert done.returncode == 1
    assert done.stderr.startswith(b"relnotes: error: out of memory; ")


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
