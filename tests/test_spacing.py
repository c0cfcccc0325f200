"""A message inside a Chinese message gets the spaces that its own ends need."""

from gettext import NullTranslations

import pytest

from relnotes.messages import Message, verbatim


@pytest.mark.parametrize(
    ("template", "value", "expected"),
    [
        ("{part} 中有未知的键", "配置", "配置中有未知的键"),
        ("{part} 中有未知的键", "guess", "guess 中有未知的键"),
        ("{part} 未列入", "提交 4d9fa5f（订正）", "提交 4d9fa5f（订正）未列入"),
        ("来自{part}", "PR 的标签", "来自 PR 的标签"),
        ("来自{part}", "标题", "来自标题"),
        ("依据：{part}。", "exclude", "依据：exclude。"),
        ("共 {part} 个", "", "共  个"),
    ],
)
def test_the_spaces_follow_the_inner_message(template, value, expected):
    assert Message(template, part=verbatim(value)).translated(NullTranslations()) == expected


def test_a_users_own_words_keep_their_spaces():
    message = Message("位于 {topic} 之下", topic="文档")
    assert message.translated(NullTranslations()) == "位于 文档 之下"


def test_english_is_never_respaced():
    assert str(Message("{a}s", a=verbatim("文档"))) == "文档s"
