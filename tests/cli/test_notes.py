import json
import os
import subprocess
import sys

import pytest

import relnotes
from tests.support.checks import run


@pytest.fixture
def repo(repo):
    repo.revert(repo.commit("Try (#1)"), number=2)
    repo.release("v1.1.0", "Fix a crash (#3)", "[op] Direct", "Bump v1.1.0")
    return repo


def test_notes_go_to_stdout_and_the_summary_to_stderr(repo):
    done = run("v1.1.0", "--offline", "-C", repo.path, "--layout", "FLAT")
    assert (done.returncode, done.stdout) == (0, relnotes.render(repo.notes(layout="flat")))
    assert done.stderr.splitlines() == [
        "relnotes: v1.0.0..v1.1.0: 2 entries (1 PR) from 5 commits; labels guessed for 1",
        "relnotes: commits left out: 2 reverted, 1 excluded",
    ]


def test_the_output_files_ending_implies_the_format(repo):
    assert run("--offline", "-o", "out/n.JSON", cwd=repo.path).stdout == ""
    assert json.loads((repo.path / "out/n.JSON").read_bytes())["version"] == "v1.1.0"


@pytest.mark.parametrize(
    ("args", "code"), [(["v9"], 2), (["--lang", "xx"], 2), (["--pulls", "no"], 2), (["--nope"], 2)]
)
def test_a_failed_run_leaves_the_output_file_alone(repo, args, code):
    old = repo.write("notes.md", "old")
    done = run("--offline", "-o", old, *args, cwd=repo.path)
    assert (done.returncode, done.stdout, old.read_text()) == (code, "", "old")


def test_a_warning_fails_only_a_strict_run(empty):
    empty.commit("A")
    assert run("--offline", cwd=empty.path).stderr.count("relnotes: warning: ") == 1
    assert run("--offline", "--strict", cwd=empty.path).returncode == 1


def test_a_closed_pipe_is_no_error(repo):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "relnotes", "--offline"]
    done = subprocess.run(
        command, cwd=repo.path, stdout=writer, stderr=subprocess.PIPE, check=False
    )
    os.close(writer)
    assert (done.returncode, b"Error" in done.stderr) == (0, False)


def test_an_error_that_quotes_a_name_commands_no_runner(repo):
    assert "##[" not in run("x\n##[error]y", "--offline", cwd=repo.path).stderr


@pytest.mark.parametrize(
    ("flag", "says"), [("--help", "Examples:"), ("--version", relnotes.__version__)]
)
def test_help_and_version(flag, says):
    assert says in run(flag).stdout


def test_offline_notes_load_no_library_that_they_do_not_need(repo):
    done = run("--offline", cwd=repo.path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "jinja2" in loaded
    assert loaded.isdisjoint({"httpx", "markdown_it", "sklearn"})


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("v1.0.0..v1.1", "v1.0.0..v1.1.0"),
        ("--lay", "--layout"),
        ("completion z", "zsh"),
        ("comp", "completion"),
    ],
)
def test_completion(repo, words, offered):
    assert "_RELNOTES_COMPLETE" in run("completion", "zsh").stdout
    env = {"COMP_WORDS": f"relnotes {words}", "COMP_CWORD": str(len(words.split()))}
    done = run(cwd=repo.path, env=env | {"_RELNOTES_COMPLETE": "bash_complete"})
    assert done.stdout.split() == [f"plain,{offered}"]


def test_a_misspelt_command(repo):
    assert "`relnotes publish`?" in run("pubish", "--offline", cwd=repo.path).stderr
