import ast
import pickle
from pathlib import Path

import pytest

import relnotes
from relnotes.errors import RelnotesError, UsageError
from relnotes.messages import Location, Message, listing
from relnotes.reporter import Reporter

SOURCES = sorted(Path(relnotes.__file__).parent.rglob("*.py"))


def calls_of(*names):
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "").endswith(names):
                yield f"{path}:{node.lineno}", node


def test_it_prints_its_place_its_text_and_its_hint():
    message = Message("no {thing}", hint="add {thing}", at=Location("a.yml", 3), thing="{x}")
    assert str(message) == "a.yml:3: no {x}; add {x}"


@pytest.mark.parametrize(("count", "text"), [(0, "0 PRs"), (1, "1 PR"), (1200, "1,200 PRs")])
def test_the_count_chooses_the_plural(count, text):
    assert str(Message("{count:,} PR", plural="{count:,} PRs", count=count)) == text


def test_a_long_list_is_cut():
    assert str(listing("abcd", most=2)) == "a, b and 2 more"


def test_an_error_keeps_its_message_in_another_process():
    error = pickle.loads(pickle.dumps(UsageError(Message("no {thing}", thing="tag"))))
    assert error.args == ("no tag",)
    assert error.message.values == {"thing": "tag"}


def test_a_program_may_raise_an_error_with_plain_text():
    assert str(RelnotesError("a {b}").message) == "a {b}"


def test_only_a_strict_reporter_stops_at_warnings():
    lenient, strict = Reporter(), Reporter(strict=True)
    for reporter in (lenient, strict):
        reporter.warn(Message("a"), Message("b"), Message("a"))
    lenient.check()
    with pytest.raises(RelnotesError, match=r"^--strict stops at 2 warnings: a; b$"):
        strict.check()


def test_no_message_is_built_from_pieces():
    built = []
    for place, call in calls_of("Message"):
        texts = [*call.args, *(k.value for k in call.keywords if k.arg in ("plural", "hint"))]
        if any(isinstance(text, ast.JoinedStr | ast.BinOp) for text in texts):
            built.append(place)
    assert built == []


def test_our_errors_hold_messages():
    plain = [
        place
        for place, call in calls_of("UsageError", "RelnotesError", "ForgeError")
        if any(isinstance(text, ast.Constant | ast.JoinedStr | ast.BinOp) for text in call.args)
    ]
    assert plain == []
