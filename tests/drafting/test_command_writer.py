import json
import os
import shlex
import signal
import socket
import subprocess
import sys

import pytest

from relnotes import limits
from relnotes.drafting.command import CommandWriter
from relnotes.errors import RelnotesError, UsageError

PYTHON = f"{shlex.quote(sys.executable)} -I -S"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and #!")


def python(code):
    return f"{PYTHON} -c {shlex.quote('import json, os, sys, time; ' + code)}"


def ask(command, prompt="Write.", **variables):
    return CommandWriter(command, {**os.environ, **variables}).ask(prompt)


def test_the_prompt_goes_in_and_the_answer_comes_out_clean():
    echo = python("sys.stdout.buffer.write(sys.stdin.buffer.read())")
    assert ask(echo, "\ufeff<think>a</think>\x1b[1m# 标题\x1b[0m\r\n- b\r\n") == "# 标题\n- b"


def test_a_command_need_not_read_a_long_prompt():
    assert ask(python("print('Yes')"), "x" * 1_000_000) == "Yes"


def test_each_prompt_starts_in_an_empty_folder():
    writer = CommandWriter(python("print(os.listdir()); open('left', 'w')"), os.environ)
    assert [writer.ask("a"), writer.ask("b")] == ["[]", "[]"]


@posix_only
@pytest.mark.parametrize("command", ["./write.sh", "sh write.sh", "sh ./write.sh", "~/write.sh"])
def test_a_relative_path_is_found(command, tmp_path, monkeypatch):
    script = tmp_path / "write.sh"
    script.write_text("#!/bin/sh\necho Yes\n")
    script.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert ask(command) == "Yes"


def test_only_arguments_that_look_like_paths_become_full_paths(tmp_path, monkeypatch):
    for name in ("run", "style.md"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    long = "Be brief. " * 50
    command = python("print(json.dumps(sys.argv[1:]))") + f" run . --style=style.md '' '{long}'"
    assert json.loads(ask(command)) == ["run", ".", f"--style={tmp_path / 'style.md'}", "", long]


def test_the_forges_tokens_stay_out_of_the_environment():
    names = (
        "GITHUB_TOKEN GH_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN GITLAB_TOKEN "
        "CI_JOB_TOKEN GITEA_TOKEN FORGEJO_TOKEN GITEE_TOKEN GITEE_ACCESS_TOKEN INPUT_TOKEN "
        "ACTIONS_RUNTIME_TOKEN ACTIONS_ID_TOKEN_REQUEST_TOKEN CI_REGISTRY_PASSWORD "
        "GIT_CONFIG_VALUE_0 RELNOTES_WRITER_KEY RELNOTES_TRANSLATE_KEY"
    )
    secrets = {name: f"secret-of-{name}" for name in names.split()}
    secrets["COPY"] = secrets["GH_TOKEN"]
    secrets["CI_REPOSITORY_URL"] = f"https://ci:{secrets['CI_JOB_TOKEN']}@forge.invalid/a.git"
    own = {"OPENAI_API_KEY": secrets["RELNOTES_WRITER_KEY"], "HF_TOKEN": "the model's"}
    seen = ask(python("print(*os.environ)"), **secrets, **own).split()
    assert set(seen) & {*secrets, *own} == set(own)


def test_a_token_that_the_command_found_elsewhere_is_masked():
    assert ask(python("print('a ghp_12345678')"), GITHUB_TOKEN="ghp_12345678") == "a ***"


@pytest.mark.parametrize("stream", ["stderr", "stdout"])
def test_a_failure_shows_the_end_of_what_was_printed(stream):
    code = f"print('noise ' * 999, 'No key', file=sys.{stream}); sys.exit(3)"
    with pytest.raises(RelnotesError, match=r"status 3 \(\.\.\..{1,400}No key\)"):
        ask(python(code))


@pytest.mark.parametrize(
    ("limit", "value", "code", "words"),
    [
        ("WRITER_SECONDS", 0.1, "time.sleep(60)", "gave no answer"),
        ("WRITER_OUTPUT", 100, "print('x' * 200)", "printed over"),
        ("WRITER_OUTPUT", 100, "os.write(2, b'x' * 200); time.sleep(60)", "printed over"),
    ],
)
def test_time_and_output_are_bounded(limit, value, code, words, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(RelnotesError, match=words):
        ask(python(code))


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (" ", "is empty"),
        ("llm 'a", "close the quote"),
        ("llm | tee log", "needs a shell"),
        ("KEY=1 llm", "needs a shell"),
        ("./missing", "no program"),
    ],
)
def test_a_command_that_cannot_run_is_refused_at_once(command, words):
    with pytest.raises(UsageError, match=words):
        CommandWriter(command, os.environ)


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_the_commands_children_end_with_relnotes(name):
    program = (
        "import os, signal, sys; from relnotes.drafting.command import CommandWriter; "
        "signal.signal(signal.SIGINT, signal.default_int_handler); "
        "signal.signal(signal.SIGHUP, signal.SIG_DFL); "
        "CommandWriter(sys.argv[1], os.environ).ask('')"
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        address = listener.getsockname()
        command = python(
            f"import socket; os.fork() and os.wait(); s = socket.create_connection({address}); "
            "s.recv(1)"
        )
        arguments = [sys.executable, "-c", program, command]
        with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
            connection, _ = listener.accept()
            process.send_signal(getattr(signal, name))
            with connection:
                connection.settimeout(30)
                assert connection.recv(1) == b""  # The grandchild's end has closed.
