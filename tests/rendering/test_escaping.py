"""Titles stay text under cmark-gfm, GitHub's own renderer."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import relnotes
from relnotes.rendering.markdown import escape
from relnotes.text import one_line
from tests.support.builder import REMOTE
from tests.support.checks import HOSTILE_PIECES, Rendered


@pytest.mark.parametrize(
    "title",
    [
        "Support Maybe<bool>",
        "Fix __init__",
        "a*b*c",
        "</details>",
        "a | b",
        "a \\| b",
        "1. x",
        "![x](y)",
        "[x](http://y) broken",
        "See www.example.invalid/_a_ or me@example.invalid",
        "# ~~x~~ &amp; $a$ \\",
        "> quoted",
    ],
)
def test_a_title_reads_as_written(repo, title):
    repo.commit(f"{title} (#1)")
    release = repo.notes()
    page = Rendered(relnotes.render(release))
    assert page.items() == [f"{title} #1"]
    assert page.links == [f"{REMOTE}/pull/1", release.compare_url]
    assert json.loads(relnotes.render(release, "json"))["entries"][0]["title"] == title


@pytest.mark.parametrize(
    "title",
    [
        "Raise `MAX_BATCH_SIZE` for `a*b*c`",
        "[bug][op] indexed_slices: use List[int] in x[0] (fast)",
        "a * b < c -> d, R&D, ~5%, $HOME, C++ #12",
    ],
)
def test_what_needs_no_escape_gets_none(title):
    assert escape(title) == title


@pytest.mark.parametrize("title", ["Speed up @schema", "Bump @scope/pkg"])
def test_a_title_mentions_no_one(title):
    assert not re.search(r"@\w", Rendered(escape(title)).html)


def test_a_label_cannot_become_a_checkbox(repo):
    repo.commit("[x] done (#1)")
    assert Rendered(relnotes.render(repo.notes())).items() == ["[x] done #1"]


@pytest.mark.parametrize("format_", ["markdown", "json"])
def test_a_title_commands_no_terminal_or_runner_and_moves_no_marker(repo, format_):
    repo.commits("\x1b[31mred\x1b]0;x\x07 \u202eb\x9b", "::error::x", "a ##[error]x `##[error]x`")
    repo.commits("a\r::error::x", "<!-- relnotes:end --> `<!-- relnotes:end -->`")
    text = relnotes.render(repo.notes(), format_)
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x9b\u202e]|##\[|^\s*::", text, re.MULTILINE)
    assert format_ == "json" or "<!-- relnotes" not in text


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(HOSTILE_PIECES), min_size=1, max_size=12).map("".join))
def test_any_text_stays_text(raw):
    text = one_line(raw)
    source = escape(text)
    assert "##[" not in source
    assert not source.startswith("::")
    page = Rendered(f"- {source} [#1](/1)\n\n## {source}\n\n- [{source}](/2)")
    assert [tag for tag in page.tags if tag != "code"] == ["ul", "li", "a", "h2", "ul", "li", "a"]
    shown = [line for _, line in page.lines]
    if "`" in text:  # A code span drops its backticks and its padding.
        assert re.sub("[` ]", "", shown[1]) == re.sub("[` ]", "", text)
    elif text:
        assert shown == [f"{text} #1", text, text]
