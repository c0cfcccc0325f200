"""The HTML that the server hands to the page."""

import random

import html5lib
import pytest

from relnotes.review.safe_html import document_html, inline_html
from tests.support.checks import HOSTILE_PIECES

PIECES = [
    *HOSTILE_PIECES,
    *(
        "<script>",
        "<img src=x onerror=y>",
        "![a](http://a.test/b)",
        "[a](javascript:b)",
        "<details",
    ),
    *("[a](//a.test)", "<details>", " open>", '[a](http://a.test "b")', "<a:b>", "\n|a|\n|-:|\n"),
]
LOADS_OR_RUNS = {"script", "img", "style", "iframe", "b"}


@pytest.mark.parametrize("convert", [inline_html, document_html])
def test_no_text_makes_an_element_that_loads_or_runs(convert):
    chance = random.Random(1)
    for _ in range(300):
        markdown = "".join(chance.choices(PIECES, k=12))
        tree = html5lib.parseFragment(convert(markdown), namespaceHTMLElements=False)
        for element in tree.iter():
            assert element.tag not in LOADS_OR_RUNS, markdown
            assert set(element.attrib) <= {"href", "target", "rel", "class", "start"}, markdown
            assert element.get("href", "http://").startswith("http://"), markdown


def test_a_document_keeps_its_folds():
    assert "<details>\n<summary>2</summary>" in document_html("<details>\n<summary>2</summary>\n")


def test_a_reference_link_has_its_address():
    assert 'href="https://a.test"' in inline_html("[guide]", {"GUIDE": "https://a.test"})
