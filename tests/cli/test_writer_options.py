import shlex
from pathlib import Path

import click
import pytest

from relnotes.cli.writer_options import WriterChoice, open_writer, writer_options
from relnotes.errors import UsageError
from relnotes.reporter import Reporter
from tests.support.chat import ChatServer

SERVER = {"ENDPOINT": "http://localhost:1", "MODEL": "m"}


@pytest.fixture
def choose(monkeypatch):
    def run(flags, variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"RELNOTES_{name}", value)
        chosen = []
        command = click.command("test")(writer_options(lambda writer: chosen.append(writer)))
        command.main(shlex.split(flags), standalone_mode=False)
        return chosen[0]

    return run


@pytest.mark.parametrize(
    ("flags", "variables", "expected"),
    [
        ("", {}, {}),
        ("", {"MODEL": "m", "WRITER": " "}, {}),
        ("", {"WRITER": "llm"}, {"command": "llm", "variables": ("RELNOTES_WRITER",)}),
        ("--writer llm --part-size 5", SERVER, {"command": "llm", "part_size": 5}),
        ("--brief b.md", {"WRITER": "llm"}, {"brief": Path("b.md")}),
        ("--answer a.md", SERVER, {"answer": Path("a.md")}),
        ("--endpoint e --model x", {"WRITER": "llm", **SERVER}, {"endpoint": "e", "model": "x"}),
        (
            "--model x",
            SERVER,
            {"endpoint": SERVER["ENDPOINT"], "model": "x", "variables": ("RELNOTES_ENDPOINT",)},
        ),
    ],
)
def test_flags_win_over_the_environment(choose, flags, variables, expected):
    assert choose(flags, variables) == WriterChoice(**expected)


@pytest.mark.parametrize(
    ("flags", "variables", "words"),
    [
        ("--endpoint e", {}, "go together"),
        ("--writer llm --model m", {}, "go together"),
        ("--writer llm --brief b", {}, "--writer, --brief each"),
        ("--brief b --answer a", {}, "two steps"),
        ("--part-size 3", {}, "needs a writer"),
        ("", {"ENDPOINT": "e"}, "set RELNOTES_MODEL"),
        ("", {"WRITER": "llm", **SERVER}, "unset one"),
    ],
)
def test_a_choice_that_makes_no_sense_is_refused(choose, flags, variables, words):
    with pytest.raises(UsageError, match=words):
        choose(flags, variables)


def test_a_brief_opens_no_writer():
    with open_writer(WriterChoice(brief=Path("b")), False, Reporter()) as writer:
        assert writer is None


def test_a_writer_from_the_environment_is_announced(choose, monkeypatch):
    notes = []
    monkeypatch.setattr(Reporter, "note", lambda _, message: notes.append(str(message)))
    with ChatServer("Yes") as chat:
        choice = choose("", {"ENDPOINT": chat.url, "MODEL": "m"})
        with open_writer(choice, True, Reporter()) as writer:
            assert writer.ask("Write.") == "Yes"
    assert notes == [f"the writer is m @ {chat.host}, from RELNOTES_ENDPOINT, RELNOTES_MODEL"]


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]"])
def test_offline_allows_loopback(host):
    choice = WriterChoice(endpoint=f"http://{host}:1", model="m")
    with open_writer(choice, True, Reporter()) as writer:
        assert writer is not None


def test_offline_refuses_another_host():
    choice = WriterChoice(endpoint="http://localhost.invalid", model="m")
    with pytest.raises(UsageError, match="--offline"), open_writer(choice, True, Reporter()):
        pass
