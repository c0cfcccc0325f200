"""The language that the commands speak."""

import os
import subprocess
import sys
from dataclasses import asdict

import pytest
import yaml
from click.testing import CliRunner
from rich.cells import cell_len

import relnotes
from relnotes.cli.columns import table_lines, wrap
from relnotes.cli.main import main
from relnotes.messages import Table
from relnotes.ui_language import choose_language, language
from tests.support.builder import git
from tests.support.checks import needs_posix
from tests.support.english import english_of_ours


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    choose_language({}, is_terminal=False)


@pytest.fixture
def project(tmp_path):
    git(tmp_path, "init")
    git(tmp_path, "commit", "--allow-empty", "-m", "Begin")
    git(tmp_path, "tag", "v1.0.0")
    for title in ("fix: Close the log (#1)", "Speed up loading (#2)", "wip (#3)", "v1.1.0 (#4)"):
        git(tmp_path, "commit", "--allow-empty", "-m", title)
    return tmp_path


def say(*args, folder=None, **env):
    place = ["-C", str(folder), "--offline"] if folder else []
    return CliRunner().invoke(main, [*args, *place], env=env)


@pytest.mark.parametrize(
    ("environ", "is_terminal", "expected"),
    [
        ({"RELNOTES_LANG": "zh"}, False, "zh"),
        ({"RELNOTES_LANG": " ZH-cn "}, False, "zh"),
        ({"RELNOTES_LANG": "en", "LANG": "zh_CN.UTF-8"}, True, "en"),
        ({"LANG": "zh_CN.UTF-8"}, True, "zh"),
        ({"LANG": "zh_CN.UTF-8"}, False, "en"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, True, "en"),
        ({"LANG": "de_DE.UTF-8"}, True, "en"),
    ],
)
def test_the_choice(environ, is_terminal, expected):
    choose_language(environ, is_terminal=is_terminal)
    assert language() == expected


def test_an_unknown_language_is_refused():
    result = say("--help", RELNOTES_LANG="fr")
    assert result.exit_code == 2
    assert "RELNOTES_LANG cannot be 'fr'; use zh or en" in result.stderr


@pytest.mark.parametrize("args", [["--help"], ["--nope"], ["--offline"], ["v9", "--offline"]])
def test_a_chinese_locale_changes_nothing_in_a_pipe(project, args):
    outputs = []
    for name in ("C.UTF-8", "zh_CN.UTF-8"):
        env = os.environ | {"LANG": name, "LANGUAGE": name, "LC_MESSAGES": name}
        command = [sys.executable, "-m", "relnotes", *args]
        done = subprocess.run(command, cwd=project, env=env, capture_output=True, check=False)
        outputs.append(done.stdout + done.stderr)
    assert outputs[0] == outputs[1]


@needs_posix
def test_a_chinese_locale_chooses_on_a_terminal():
    reader, terminal = os.openpty()
    env = os.environ | {"LC_ALL": "zh_CN.UTF-8"}
    command = [sys.executable, "-m", "relnotes", "schema", "--help"]
    subprocess.run(command, stdout=terminal, stderr=terminal, env=env, check=True)
    assert "用法：" in os.read(reader, 4096).decode()
    os.close(terminal)
    os.close(reader)


@pytest.mark.parametrize("command", ["", *main.commands])
def test_the_help_is_chinese_and_fits_the_screen(command):
    text = say(*command.split(), "--help", RELNOTES_LANG="zh").stdout
    assert english_of_ours(" ".join(text.split())) == []
    assert max(map(cell_len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    "args",
    [
        "--nope",
        "--ofline",
        "--format pdf",
        "--format",
        "--offline=1",
        "-o .",
        "v1 v2",
        "translate",
        "explain",
        "completion",
        "review --port x",
        "review --port 99999",
    ],
)
def test_clicks_errors_are_chinese(args):
    result = say(*args.split(), RELNOTES_LANG="zh")
    assert result.exit_code == 2
    assert "Usage" not in result.stderr
    assert english_of_ours(result.stderr) == []
    assert not result.stderr.partition("错误：")[2].isascii()


@pytest.mark.parametrize("number", "1234")
def test_explain_gives_its_reasons_in_the_chosen_language(project, number):
    assert english_of_ours(say("explain", number, folder=project).stdout) != []
    assert english_of_ours(say("explain", number, folder=project, RELNOTES_LANG="zh").stdout) == []


def test_the_json_does_not_change(project):
    (project / "notes.md").write_text("- Something (#99)\n")
    for args in (["--format", "json"], ["audit", str(project / "notes.md"), "--format", "json"]):
        english = say(*args, folder=project).stdout
        assert english.startswith("{")
        assert say(*args, folder=project, RELNOTES_LANG="zh").stdout == english


def test_the_api_gives_plain_english(project, monkeypatch):
    monkeypatch.setenv("RELNOTES_LANG", "zh")
    entry = asdict(relnotes.generate(repo_dir=project, offline=True).entries[0])
    assert "no other section" in yaml.safe_dump(entry["placed_by"])


def test_an_editing_file_with_chinese_comments_finds_its_tag(project):
    assert say("edit", folder=project, RELNOTES_LANG="zh").exit_code == 0
    file = project / ".relnotes/unreleased.yml"
    assert english_of_ours(file.read_text("utf-8")) == []
    file.write_text(file.read_text("utf-8") + "1: {title: Logs are closed}\n", "utf-8")
    git(project, "tag", "v1.1.0")
    git(project, "commit", "--allow-empty", "-m", "fix: Later (#5)")
    git(project, "tag", "v1.2.0")
    assert "Logs are closed" in say("v1.1.0", folder=project).stdout


def test_the_help_begins_with_the_main_path():
    text = say("--help").stdout
    places = [text.index(f"\n  {word} ") for word in ("draft", "publish", "learn", "--format")]
    assert places == sorted(places)


def test_an_unused_option_is_accepted_but_not_shown(project):
    assert "--layout" not in say("explain", "--help").stdout
    assert "--layout" in say("publish", "--help").stdout
    assert say("explain", "1", "--layout", "flat", folder=project).exit_code == 0


def test_columns_line_up_with_wide_characters():
    lines = table_lines(Table(["类型", "召回率"], [["bug", "7%"], ["新功能", "100%"]]))
    assert len(set(map(cell_len, lines))) == 1


def test_no_line_begins_with_closing_punctuation():
    assert wrap("写入文件，格式由此决定。", 8) == ["写入文", "件，格式", "由此决", "定。"]
