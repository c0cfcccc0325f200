import pytest

from relnotes.rendering.replacing import mark, replaced
from relnotes.settings.schema import Replacement
from tests.support.checks import Rendered


def run(search, replace, title):
    return replaced(f"- {mark(title)}", [Replacement(search=search, replace=replace)])


@pytest.mark.parametrize(
    ("search", "replace", "title", "expected"),
    [
        ("/a/", "b", "a a", "b a"),
        ("/a/g", "b", "a A a", "b A b"),
        ("/a/gi", "b", "a A", "b b"),
        ("a.", "b", "a. ax a.", "b ax b"),
        ("/(a)(x)?/", "$2$10$3$$$&", "a", "a0$3$a"),
        (r"/(?<n>\d)\k<n>/", "$<n>", "x 11", "x 1"),
        (r"/\w+$/", "b", "修复a", "修复b"),
        (r"/a\sb[\s]c/", "d", "a\u3000b\xa0c", "d"),
        (r"/\u{1F41B} /u", "", "🐛 a", "a"),
        ("@bot", "the bot", "by @bot", "by the bot"),
        ("/_a_/", "a", "x _a_", "x a"),
    ],
)
def test_it_replaces_as_javascript_does(search, replace, title, expected):
    assert run(search, replace, title) == f"- {expected}"


@pytest.mark.parametrize(
    ("search", "replace", "title", "shown"),
    [
        ("`", "", "`<b>`", "<b>"),
        ("X", "", "[a]X(https://example.com)", "[a](https://example.com)"),
        ("X", "b", "a <X>", "a <b>"),
        ("/X(.*)/", "$1", "X# <b>", "# <b>"),
        ("/<b>/", "\\$&", "a <b>", "a <b>"),
        ("X", "y", "` X `a` `<b>`", "` y `a` `<b>`"),
    ],
)
def test_text_from_a_pr_stays_text(search, replace, title, shown):
    page = Rendered(run(search, replace, title))
    assert page.items() == [shown]
    assert page.tags == ["ul", "li"]
