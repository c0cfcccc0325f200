import re

import pytest

from relnotes.drafting.translation import MOST_FAILURES
from relnotes.edits.po_file import PoFile
from tests.support.chat import CUT_ANSWER, ChatServer, refusal
from tests.support.checks import call

NOTES = """\
---
rest: omit
---
# Tensor views

Most modules follow the usual names.

- Tensors can be sliced. #1
- See [the guide](https://docs.example/guide) for `reshape`. #2
"""
CHINESE = {
    "Tensor views": "张量视图",
    "Most modules follow the usual names.": "多数模块沿用常见的名字。",
    "Tensors can be sliced.": "张量支持切片。",
    "See [the guide](https://docs.example/guide) for `reshape`.": (
        "`reshape` 的用法见[指南](https://docs.example/guide)。"
    ),
}


@pytest.fixture
def repo(repo):
    repo.release("v1.1.0", "Slice (#1)", "Reshape (#2)")
    repo.write(".relnotes/v1.1.0.en.md", NOTES)
    return repo


def translate(repo, *args):
    return call(repo, "translate", "--to", "zh", "--offline", *args)


def asked(prompt):
    return re.findall(r"^\[(t\w{8})\] (.*)", prompt, re.MULTILINE)


def answer(prompt, line="[{}] {}"):
    lines = [line.format(id_, CHINESE.get(text, "新的译文。")) for id_, text in asked(prompt)]
    return "\n".join(lines) or CHINESE.get(prompt, "新的译文。")


def entries(repo, version="v1.1.0"):
    text = (repo.path / f".relnotes/{version}.zh.po").read_text(encoding="utf-8")
    return {entry.msgid: entry for entry in PoFile(text, "f").entries()}


def translations(repo, version="v1.1.0"):
    return {text: e.translation for text, e in entries(repo, version).items() if e.translation}


def brief(repo):
    path = repo.path / "brief.md"
    translate(repo, "--brief", str(path))
    return path.read_text(encoding="utf-8")


def take(repo, text):
    return translate(repo, "--answer", str(repo.write("answer.md", text)))


def reviewed(repo):
    take(repo, answer(brief(repo)))
    call(repo, "accept", "--offline")


def reword(repo, old, new):
    repo.write(".relnotes/v1.1.0.en.md", NOTES.replace(old, new))


def chinese_notes(repo):
    return call(repo, "--offline", "--lang", "zh").stdout


@pytest.mark.parametrize(
    "line",
    ["[{}] {}", "1. [{}] {}", "- **[{}]** {}", "\\[{}\\] {}", "【{}】：{}", "`{}`: {}", "[{}]\n{}"],
)
def test_a_chats_answer_is_read_however_it_sets_the_ids(repo, line):
    take(repo, f"Sure!\n\n```text\n{answer(brief(repo), line)}\n```\nAnything else?")
    assert translations(repo) == CHINESE


def test_the_brief_has_the_texts_in_order_with_topic_and_terms(repo):
    repo.write(".relnotes.yml", "glossary: {tensor: {zh: 张量}, pipeline: {zh: 流水线}}")
    prompt = brief(repo)
    assert [text for _, text in asked(prompt)] == list(CHINESE)
    assert "(Topic: Tensor views)" in prompt
    assert "tensor → 张量" in prompt
    assert "流水线" not in prompt


def test_an_answer_never_lands_on_a_text_that_changed_after_the_brief(repo):
    prompt = brief(repo)
    reword(repo, "- Tensors can be sliced.", "- A new bullet.\n- Tensors cannot be sliced.")
    assert "1 answer is not used" in take(repo, answer(prompt)).stderr
    assert translations(repo).items() == CHINESE.items() - {
        ("Tensors can be sliced.", "张量支持切片。")
    }


def test_a_brief_has_no_more_texts_than_the_part_size(repo):
    path = repo.path / "brief.md"
    for count in (3, 1):
        translate(repo, "--brief", str(path), "--part-size", "3")
        prompt = path.read_text(encoding="utf-8")
        assert len(asked(prompt)) == count
        take(repo, answer(prompt))
    assert translations(repo) == CHINESE


def test_an_answer_without_ids_is_refused(repo):
    result = take(repo, "张量支持切片。")
    assert result.exit_code == 2
    assert "answer.md: no line starts with a text's id" in result.stderr


def test_the_brief_given_back_as_the_answer_translates_nothing(repo):
    take(repo, brief(repo))
    assert translations(repo) == {}


def test_batches_are_halved_when_they_are_too_long(repo):
    with ChatServer(CUT_ANSWER, answer) as chat:
        translate(repo, *chat.flags)
    assert [len(asked(prompt)) for prompt in chat.prompts] == [4, 2, 2]
    assert translations(repo) == CHINESE


def test_each_batch_is_saved_and_a_second_run_asks_for_the_rest(repo):
    seen = []

    def fail(prompt):
        seen.append(len(translations(repo)))
        return refusal("no", 401)

    with ChatServer(answer, fail, answer) as chat:
        translate(repo, *chat.flags, "--part-size", "2")
        translate(repo, *chat.flags)
    assert seen == [2]
    assert [text for _, text in asked(chat.prompts[-1])] == list(CHINESE)[2:]


def test_rejected_texts_are_asked_for_once_more_with_the_reason(repo):
    def careless(prompt):
        return answer(prompt).replace("`reshape`", "`view`").replace("切片", "3 种切片")

    with ChatServer(careless) as chat:
        result = translate(repo, *chat.flags)
    assert [len(asked(prompt)) for prompt in chat.prompts] == [4, 2]
    assert "rejected: the translation alters a code span" in chat.prompts[1]
    assert "rejected 1 answer: the translation alters a number" in result.stderr


def test_a_server_that_takes_only_one_bare_text_still_translates(repo):
    with ChatServer(lambda prompt: CHINESE.get(prompt, "?")) as chat:
        translate(repo, *chat.flags)
    assert translations(repo) == CHINESE


def test_a_useless_writer_is_given_up(repo):
    reword(repo, "# Tensor views", "".join(f"- Make it {n} times better.\n" for n in range(90)))
    with ChatServer("") as chat:
        result = translate(repo, *chat.flags)
    assert result.exit_code == 1
    assert len(chat.prompts) == MOST_FAILURES


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Tensors can be sliced.", "Slicing works."),
        ("Most modules follow the usual names.", "All modules follow the usual names."),
        ("Most modules follow the usual names.", "Nothing was renamed."),
    ],
)
def test_a_reworded_text_keeps_its_translation_as_outdated(repo, old, new):
    reviewed(repo)
    reword(repo, old, new)
    assert "3 translated, 1 to review" in translate(repo).stderr
    assert entries(repo)[new].previous_id == old
    assert translations(repo)[new] == CHINESE[old]
    assert "1 translation is outdated" in call(repo, "accept", "--offline").stderr
    assert CHINESE[old] not in chinese_notes(repo)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("sliced. #1", "sliced. #1 #2"),
        ("Tensors can", "Tensors (#2) can"),
        ("- Tensors", "# 切片\n\n- Tensors"),
    ],
)
def test_a_bullet_that_gains_a_citation_or_moves_keeps_its_translation(repo, old, new):
    reviewed(repo)
    reword(repo, old, new)
    assert "4 translated, 0 to review, 0 missing" in translate(repo).stderr
    assert "张量支持切片" in chinese_notes(repo)


def test_a_models_new_translation_keeps_the_outdated_one_as_a_comment(repo):
    reviewed(repo)
    reword(repo, "Tensors can be sliced.", "Slicing works.")
    take(repo, answer(brief(repo)))
    assert "Earlier translation: 张量支持切片。" in entries(repo)["Slicing works."].values(
        "comment"
    )
    assert "新的译文。" in chinese_notes(repo)


def next_release(repo):
    repo.release("v1.2.0", "More (#3)")
    repo.write(".relnotes/v1.2.0.en.md", "---\nrest: omit\n---\n# Tensor views\n- Fast. #3\n")


def test_reviewed_translations_of_earlier_releases_are_reused_and_shown_as_style(repo):
    reviewed(repo)
    next_release(repo)
    assert "→ 多数模块沿用常见的名字。" in brief(repo)
    assert translations(repo, "v1.2.0") == {"Tensor views": "张量视图"}
    assert not entries(repo, "v1.2.0")["Tensor views"].fuzzy


def test_a_models_translations_never_pass_for_reviewed(repo):
    take(repo, answer(brief(repo)))
    assert "0 translated, 4 to review" in translate(repo).stderr
    next_release(repo)
    assert "张量视图" not in brief(repo)
    assert translations(repo, "v1.2.0") == {}


def test_a_pre_releases_unreviewed_translations_carry_over_unreviewed(repo):
    repo.release("v1.2.0-rc1", "More (#3)")
    with ChatServer("更多") as chat:
        translate(repo, *chat.flags)
    repo.release("v1.2.0", "修复 (#4)")
    assert "0 translated, 1 to review, 0 missing" in translate(repo).stderr


def test_another_releases_broken_file_only_warns(repo):
    repo.write(".relnotes/v1.0.0.zh.po", "rubbish\n")
    result = translate(repo)
    assert result.exit_code == 0
    assert "v1.0.0.zh.po:1: not a PO line" in result.stderr
