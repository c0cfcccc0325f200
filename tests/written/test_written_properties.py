"""What holds for any written file."""

import random
import re

import pytest

import relnotes
from relnotes.written.document import parse_document
from relnotes.written.merge import add_topics
from tests.support.parsers import merged_topics
from tests.support.written import FORMATS, PULL, page, shown, translate, written

BLOCKS = [
    *("# W", "## W C", "#### W", "W\n===", "# W <!-- fold -->", "# Same", "## Same", "**W**"),
    *("W C W.", "W (C).\nW", "- W C", "- W C, C W\n    - W C", "1. W\n\n   W C", "> W C\nW"),
    *("* [W](https://example.invalid) `W`", "```\nW\n```", "| W | W |\n|-|-|\n| W C | C |"),
    *("<details><summary>W</summary>\n\nW C\n\n</details>", "<!-- changes -->", "***"),
]


def any_text(seed):
    """Each W becomes a word of its own, and each C a citation."""
    chance = random.Random(seed)
    text = "\n\n".join(chance.choices(BLOCKS, k=12))
    text = re.sub("W", lambda place: f"w{seed}x{place.start()}z", text)
    return re.sub("C", lambda _: chance.choice(["#1", "#2", f"{PULL}/3"]), text)


@pytest.mark.parametrize("seed", range(12))
def test_each_word_is_in_each_format(repo, seed):
    text = any_text(seed)
    release = written(repo, text, "fold")
    for format_ in FORMATS:
        output = shown(release, format_)
        assert [word for word in re.findall(r"w\d+x\d+z", text) if word not in output] == []


@pytest.mark.parametrize("seed", range(12))
def test_both_languages_cite_the_same_changes(repo, seed):
    chance = random.Random(seed)
    source = written(repo, any_text(seed)).source_texts
    translate(repo, "zh", {one.text: chance.choice(["译", "译{1}。", "{2}译"]) for one in source})
    release = written(repo, any_text(seed), lang="zh,en")
    assert "译" in relnotes.render(release, lang="zh")
    chinese, english = (page(release, lang=code).links for code in ("zh", "en"))
    assert sorted(filter(is_pull, chinese)) == sorted(filter(is_pull, english))


def is_pull(link):
    return link.startswith(PULL)


def test_adding_topics_keeps_every_line_and_word():
    for seed in range(200):
        merged_topics(f"{any_text(seed)}\n---\n{any_text(seed + 1000)}")


@pytest.mark.parametrize(
    ("old", "new", "merged"),
    [
        ("# A\n\n- a\n\n# B\n", "## a\n- b", "# A\n\n- a\n- b\n\n# B\n"),
        ("# A <!-- fold -->\n", "# B\n- b", "# B\n- b\n\n# A <!-- fold -->\n"),
        ("# All\n<!-- changes -->\n", "# B\n- b", "# B\n- b\n\n# All\n<!-- changes -->\n"),
    ],
)
def test_where_new_text_goes(old, new, merged):
    assert add_topics(parse_document(old), parse_document(new)) == merged
