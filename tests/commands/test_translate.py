import pytest

import relnotes
from relnotes import UsageError
from relnotes.commands import translate as command
from relnotes.edits import po_file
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
    [instruction, title] = server.requests[-1 if reason is None else 1].body["messages"]
    assert title["content"] in ("Fix `a` by 5%", 'Tune the "kernel"')
    assert ("核函数" in instruction["content"]) == ("kernel" in title["content"])
    assert path.read_text(encoding="utf-8").count("#, fuzzy") == (1 if reason else 2)
    assert (reason or "0 missing") in result.stderr
    assert "核函数" not in relnotes.render(repo.notes())


def test_what_was_translated_before_an_error_is_kept(repo):
    replies = [Reply(200, {"choices": [{"message": {"content": "调整"}}]}), Reply(401, {})]
    with Server(lambda _: replies.pop(0)) as server:
        result, path = translate(repo, "--endpoint", server.url, "--model", "m", "--part-size", "1")
    assert (result.exit_code, "调整" in path.read_text(encoding="utf-8")) == (1, True)


def reply(text):
    return Reply(200, {"choices": [{"message": {"content": text}}]})


def test_what_is_typed_during_a_slow_run_is_kept_beside_the_answers(repo):
    _, path = translate(repo)

    def answer(request):
        fill(path, '5%"\nmsgstr ""', '5%"\nmsgstr "我的"')
        is_fix = "Fix" in request.body["messages"][-1]["content"]
        return reply("把 `a` 修复 5%" if is_fix else "调整")

    with Server(answer) as server:
        translate(repo, "--endpoint", server.url, "--model", "m")
    entries = po_file.PoFile(path.read_text(encoding="utf-8"), "f").entries()
    assert {e.translation: e.fuzzy for e in entries} == {"我的": False, "调整": True}


@pytest.mark.parametrize(("seconds", "expected"), [(600, 2), (0, 21)])
def test_answers_are_saved_by_the_clock_not_one_by_one(repo, monkeypatch, seconds, expected):
    repo.release("v1.2.0", *[f"Mend {'x' * n} (#{n})" for n in range(10, 30)])
    writes = []
    write = po_file.write_atomically
    monkeypatch.setattr(po_file, "write_atomically", lambda *args: writes.append(write(*args)))
    monkeypatch.setattr(command, "_SECONDS_BETWEEN_SAVES", seconds)
    with Server(lambda _: reply("调整")) as server:
        translate(repo, "--endpoint", server.url, "--model", "m")
    assert len(writes) == expected


def retitled(repo):
    return "--pulls", repo.write("p.json", '[{"number": 1, "title": "Mend it"}]')


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def test_an_unreviewed_translation_returns_unreviewed(repo):
    _, path = translate(repo)
    fill(path, 'msgid "Fix `a` by 5%"\nmsgstr ""', '#, fuzzy\nmsgid "Fix `a` by 5%"\nmsgstr "机器"')
    translate(repo, *retitled(repo))
    assert "0 translated, 1 to review" in translate(repo)[0].stderr


def test_a_translation_pasted_below_its_empty_entry_is_used(repo):
    _, path = translate(repo)
    append(path, '\nmsgid "Fix `a` by 5%"\nmsgstr "粘贴"\n')
    assert "1 translated" in translate(repo)[0].stderr
    assert "粘贴" in relnotes.render(repo.notes())


def test_a_second_msgstr_is_refused_with_its_line(repo):
    _, path = translate(repo)
    append(path, 'msgstr "第二"\n')
    before = path.read_bytes()
    assert f"zh.po:{len(before.splitlines())}: this entry has a" in translate(repo)[0].stderr
    assert path.read_bytes() == before


def test_the_comments_on_an_untranslated_entry_follow_its_new_title(repo):
    _, path = translate(repo)
    fill(path, 'msgid "Fix', '# Ask first\n#. A note\nmsgid "Fix')
    translate(repo, *retitled(repo))
    entry = po_file.PoFile(path.read_text(encoding="utf-8"), "f").get("Mend it")
    assert entry.values("comment") == ["Ask first"]
    assert "A note" in entry.references


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_new_title_adds_its_entry_and_changes_no_other_byte(repo, codec):
    _, path = translate(repo)
    fill(path, "# The texts", "# PROJECT VERSION YEAR\n# The texts")
    fill(path, '"MIME-', '"X-Generator: Poedit 3.4\\n"\n"MIME-')
    fill(path, '5%"\nmsgstr ""', '5%"\nmsgstr ""\n"折"\n  "行"')
    text = path.read_text(encoding="utf-8")
    tail = '\n#, fuzzy\n#~| msgid "Older"\n#~ msgid "Old"\n#~ msgstr "旧"\n\n# The end'
    path.write_bytes((text + tail).replace("\n", "\r\n").encode(codec))
    translate(repo, "--pulls", repo.write("p.json", '[{"number": 3, "title": "New"}]'))
    new = '\n#. https://github.com/acme/widget/pull/3\nmsgid "New"\nmsgstr ""\n'
    assert path.read_bytes() == (text + new + tail).replace("\n", "\r\n").encode(codec)


@pytest.mark.parametrize(
    "field",
    [
        "PO-Revision-Date: 2026-01-02 03:04:05+0800",
        "PO-Revision-Date: 2026-01-02 03:04+08:00",
        "PO-Revision-Date: 2026-01-02T03:04:05Z",
        "PO-Revision-Date: 2026-01-02",
        "Language: Chinese Simplified",
        "Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;",
        "Plural-Forms: nplurals=1; plural=EXPRESSION;",
        "Content-Type: text/plain; charset=CHARSET",
    ],
)
def test_a_header_stops_no_command(repo, field):
    header = f'msgid ""\nmsgstr "{field}\\n"\n\n'
    repo.write(".relnotes/v1.1.0.zh.po", header + 'msgid "Fix `a` by 5%"\nmsgstr "修好"\n')
    repo.write(".relnotes/locale/zh.po", header + 'msgid "Full changelog"\nmsgstr "全部"\n')
    shown = call(repo, "--offline", "--lang", "zh").stdout
    assert "修好" in shown
    assert "全部" in shown
