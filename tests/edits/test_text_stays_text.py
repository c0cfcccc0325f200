import random
import re

import cmarkgfm
import html5lib
import pytest
from cmarkgfm.cmark import Options
from docutils.core import publish_doctree
from docutils.nodes import reference

import relnotes
from relnotes.rendering.comments import comment_as_markdown
from relnotes.rendering.sanitize import sanitize
from tests.support.editing import edited

PIECES = [
    *(
        "`",
        "`",
        "``",
        "\\",
        "\n",
        "\n\n",
        " ",
        "a",
        "|",
        "\n|-|-|\n",
        "\n```\n",
        "> ",
        "- ",
        "    ",
    ),
    *("<img src=x onerror=1>", "[x](javascript:1)", "[x](", ")", "http://a.invalid/", "[x]"),
    *("<javascript:1>", ": javascript:1", "[x](&#106;avascript:1)", "[x](http://a.invalid/", "\t"),
]


def live_markup(markdown):
    """What would run, as GitHub's own parser reads it."""
    html = cmarkgfm.markdown_to_html_with_extensions(
        markdown, Options.CMARK_OPT_UNSAFE, ["table", "autolink"]
    )
    found = []
    for element in html5lib.parseFragment(html).iter():
        if "onerror" in element.attrib or element.get("href", "").startswith("javascript"):
            found.append(element.attrib)
    return found


def tagged(repo, message):
    repo.commit("x")
    repo.tag("v1.2.0", message=message)
    return repo.notes()


@pytest.mark.parametrize(
    "message",
    [
        "Notes ` x\n\n<img src=x onerror=1>",
        "Notes `` x ` <img src=x onerror=1> ``` y",
        "Notes \\` <img src=x onerror=1> `",
        "Notes http://a.invalid/`<img src=x onerror=1>`",
        "See [x](javascript:alert(1))",
        "See [x](\njavascript:alert(1))",
        "See [x]\n\n[x]: javascript:alert(1)",
    ],
)
def test_nothing_in_a_tags_message_runs(repo, message):
    assert live_markup(relnotes.render(tagged(repo, message))) == []


def test_restructured_text_links_only_to_the_web_and_to_mail(repo):
    release = tagged(repo, "See [x](javascript:alert(1)), http://a.invalid:81/b or me@a.invalid")
    links = publish_doctree(relnotes.render(release, "rst")).findall(reference)
    addresses = [link["refuri"] for link in links if "github" not in link["refuri"]]
    assert addresses == ["http://a.invalid:81/b", "mailto:me@a.invalid"]


def test_a_strangers_code_and_ordinary_links_stay():
    text = "`Maybe<T>` and [a](https://a.invalid), [b](docs/b.md)\n\n```\n<b>f[0](x:y)\n```"
    assert sanitize(text) == text


def test_no_mix_of_marks_lets_markup_through():
    chance = random.Random(0)
    for _ in range(500):
        text = "".join(chance.choices(PIECES, k=chance.randrange(2, 12)))
        assert live_markup(comment_as_markdown(text, 3)) == [], text


@pytest.mark.parametrize("format_", ["markdown", "html", "rst", "text"])
def test_no_stored_text_commands_a_terminal(repo, format_):
    odd = r'"A\e[2J\u202eB"'
    repo.write(".relnotes/v1.1.0.md", "A\x1b[2J\u202eB")
    repo.write(".relnotes/v1.1.0.zh.po", 'msgid "Two"\nmsgstr "A\x1b[2J\u202eB"\n')
    text = f"name: {odd}\n1: {{labels: [{odd}]}}\ntopics: [{{title: {odd}, intro: {odd}}}]"
    assert not re.search("[\x1b\u202e]", relnotes.render(edited(repo, text), format_))
