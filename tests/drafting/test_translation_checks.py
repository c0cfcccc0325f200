import pytest

from relnotes.drafting.translation import check_answer
from relnotes.drafting.translation_prompt import Item
from relnotes.forge.remotes import find_project
from relnotes.forge.site import find_site
from relnotes.settings.loading import load_settings

SITE = find_site(find_project("acme/widget", {}, {}), load_settings(None, None).forge, {})


def check(text, translation, language="zh"):
    item = Item(id="t00000000", text=text)
    checked = check_answer(translation, [item], language, SITE, may_be_bare=True)
    return checked.translations.get(text) or str(checked.faults[item.id])


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        ("Apple Silicon", "Apple Silicon"),
        ("Python APIs", "Python API"),
        ("relu, gelu, `mish`", "relu、gelu、`mish`"),
        ("Add three ops, twice as fast", "新增 3 个算子，速度为 2 倍"),
        ("Up to 1,000 rows in 2 steps", "分两步处理至多 1000 行"),
        ("After {1}, see {2}.", "见 {2}，它在 {1} 之后。"),
        ("**Speed**: `a<b>` is *fast*", "**速度**：`a<b>` 很 *快*"),
        (
            "Read [the `x` guide](https://a.example/x_(y))",
            "阅读 [`x` 指南](https://a.example/x_(y))",
        ),
        ("Read [the guide][g] or <https://a.example>", "阅读[指南][g]或 <https://a.example>"),
        ("Thanks, @ann, for <kbd>Tab</kbd>", "感谢 @ann 实现 <kbd>Tab</kbd>"),
        ("Undo \\#12 and other/project#3", "撤销 \\#12 和 other/project#3"),
    ],
)
def test_a_right_translation_is_saved_as_it_is(text, translation):
    assert check(text, translation) == translation


@pytest.mark.parametrize(
    ("text", "translation", "reason"),
    [
        ("Add ReLU", "Add ReLU", "language"),
        ("Eager mode", "Eager mode", "language"),
        ("Docker", "Sorry", "language"),
        ("After {1}, it works.", "之后可用。", "placeholder"),
        ("It works.", "可用 {1}。", "placeholder"),
        ("Faster by 5%", "快了 50%", "number"),
        ("Add 12 ops", "新增算子 #12", "citation"),
        ("Undo \\#12", "撤销 #12", "citation"),
        ("Press <kbd>Tab</kbd>", "按 <a onclick=x>Tab</kbd>", "markup"),
        ("It works.", "可用 @ann", "mention"),
        ("It works.", "[可用](https://github.com/acme/widget/pull/1)", "link"),
        ("See https://a.example", "见 https://a.example.evil.example", "link"),
        ("See [it](https://a.example)", "见 ![它](https://a.example)", "markup"),
        ("It works.", "# 可用", "markup"),
        ("It works.", "可用 <!-- fold -->", "markup"),
        ("It has `<script>`.", "有 `<script>` <script>", "markup"),
        ("It works.", "好的：\n\n可用。", "more than"),
        ("It works well. " * 20, "可用。", "leaves out"),
    ],
)
def test_a_wrong_translation_is_rejected(text, translation, reason):
    assert reason in check(text, translation)


def test_chinese_after_an_address_does_not_become_a_part_of_it():
    assert (
        check("See https://a.example now", "见 https://a.example了解")
        == "见 https://a.example 了解"
    )


def test_a_link_of_the_text_cannot_be_swapped_for_another():
    assert check("See [it][guide]", "见[它][other]") == "见\\[它\\]\\[other\\]"


def test_english_may_spell_a_number_and_may_not_stay_chinese():
    assert check("新增三个算子", "Add 3 operators", "en") == "Add 3 operators"
    assert "language" in check("新增算子", "Add 算子", "en")
