import pytest

import relnotes
from relnotes import UsageError
from tests.support.checks import Rendered, call
from tests.support.server import Reply, Server


@pytest.fixture
def repo(repo):
    repo.release("v1.1.0", "Fix `a` by 5% (#1)", 'Tune the "kernel" (#2)', "修复崩溃 (#3)")
    return repo


def translate(repo, *args):
    result = call(repo, "translate", "--to", "zh-CN", "--offline", *args)
    return result, repo.path / ".relnotes/v1.1.0.zh.po"


def fill(path, before, after):
    path.write_text(path.read_text(encoding="utf-8").replace(before, after), encoding="utf-8")


def test_translations_are_used_survive_updates_and_turn_fuzzy(repo):
    result, path = translate(repo)
    text = path.read_text(encoding="utf-8")
    assert '#. https://github.com/acme/widget/pull/1\nmsgid "Fix `a` by 5%"\nmsgstr ""' in text
    assert ("修复崩溃" in text, "2 missing" in result.stderr) == (False, True)
    fill(path, '5%"\nmsgstr ""', '5%"\nmsgstr "修复 <b>"')
    done = path.read_bytes()
    assert translate(repo)[1].read_bytes() == done
    shown = call(repo, "--offline", "--lang", "zh")
    assert {"修复 <b> #1", 'Tune the "kernel" #2'} < set(Rendered(shown.stdout).items())
    assert "1 translation missing in zh" in shown.stderr
    assert "修复 <b> / Fix a by 5% #1" in Rendered(relnotes.render(repo.notes())).items()

    pulls = "--pulls", repo.write("p.json", '[{"number": 1, "title": "Mend it"}]')
    assert "1 to review" in translate(repo, *pulls)[0].stderr
    assert 'msgid "Mend it"\nmsgstr "修复 <b>"' in path.read_text(encoding="utf-8")
    fuzzy = path.read_bytes()
    assert translate(repo, *pulls)[1].read_bytes() == fuzzy
    assert "Mend it" in call(repo, "--offline", "--lang", "zh", *pulls).stdout
    assert "1 translated" in translate(repo)[0].stderr


def test_a_translation_in_curly_quotes_is_not_misread(repo):
    fill(translate(repo)[1], '5%"\nmsgstr ""', '5%"\nmsgstr 修复它')
    with pytest.raises(UsageError, match=r"zh\.po:\d+: put the text"):
        repo.notes()


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("把 `a` 修复 5%", None),
        ("把 `b` 修复 5%", "code span"),
        ("把 `a` 修复 6%", "number"),
        ("Fix `a` by 5%", "language"),
    ],
)
def test_a_server_fills_in_translations_for_review(repo, monkeypatch, answer, reason):
    def serve(request):
        text = answer if "Fix" in request.body["messages"][-1]["content"] else "调整核函数"
        return Reply(200, {"choices": [{"message": {"content": text}}]})

    repo.write(".relnotes.yml", "glossary: {kernel: {zh: 核函数}}")
    monkeypatch.setenv("RELNOTES_TRANSLATE_KEY", "SECRET")
    with Server(serve) as server:
        translate(repo)
        assert server.requests == []
        result, path = translate(repo, "--endpoint", server.url, "--model", "m")
    assert {(r.path, r.headers["authorization"]) for r in server.requests} == {
        ("/v1/chat/completions", "Bearer SECRET")
    }
    assert ["核函数" in r.body["messages"][0]["content"] for r in server.requests] == [True, False]
    assert path.read_text(encoding="utf-8").count("#, fuzzy") == (1 if reason else 2)
    assert (reason or "0 missing") in result.stderr
    assert "核函数" not in relnotes.render(repo.notes())


def test_what_was_translated_before_an_error_is_kept(repo):
    replies = [Reply(200, {"choices": [{"message": {"content": "调整"}}]}), Reply(401, {})]
    with Server(lambda _: replies.pop(0)) as server:
        result, path = translate(repo, "--endpoint", server.url, "--model", "m")
    assert (result.exit_code, "调整" in path.read_text(encoding="utf-8")) == (1, True)


def test_an_edit_during_a_slow_run_is_kept(repo):
    _, path = translate(repo)

    def answer(_):
        path.write_text("# Mine\n", encoding="utf-8")
        return Reply(200, {"choices": [{"message": {"content": "调整"}}]})

    with Server(answer) as server:
        result, _ = translate(repo, "--endpoint", server.url, "--model", "m")
    assert ("was changed during this run" in result.stderr, path.read_text()) == (True, "# Mine\n")
