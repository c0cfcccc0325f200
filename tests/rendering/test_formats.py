"""reStructuredText under docutils, plain text, and HTML."""

import re
from dataclasses import replace

import html5lib
import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import relnotes
from relnotes.text import one_line
from tests.support.checks import HOSTILE_PIECES, call

PROSE = """\
# Top 亮点

Some **bold**, `code`, [a link](http://example.invalid/a_) and <script>alert(1)</script>.

- one
  ```python
  x = 1
  ```
- two

> quoted

| a | b |
|---|---|
| 1 | 2 |

### Skips a level
"""


def as_rst_tree(text):
    return publish_doctree(text, settings_overrides={"halt_level": 2, "report_level": 2})


@pytest.fixture
def release(repo):
    repo.release("v1.1.0", "feat!: Drop `x` (#1)\n\nBREAKING CHANGE: use y", "[op] 修复 (#2)")
    repo.write(".relnotes/v1.1.0.md", PROSE)
    repo.write(".relnotes/v1.1.0.yml", "topics: [{title: T, section: op, intro: Why., changes: 2}]")
    return repo.notes(contributors=True)


@pytest.mark.parametrize("bilingual", ["paired", "stacked"])
def test_rst_passes_docutils(release, bilingual):
    tree = as_rst_tree(relnotes.render(release, "rst", bilingual=bilingual))
    assert [title.astext() for title in tree.findall(nodes.title)][:3] == [
        "v1.1.0 (15/11/2023)",
        "Top 亮点",
        "Skips a level",
    ]
    assert next(tree.findall(nodes.literal_block)).astext() == "x = 1"
    assert {"Drop x #1", "use y"} <= {
        p.astext().removeprefix("[feature] ") for p in tree.findall(nodes.paragraph)
    }
    assert next(tree.findall(nodes.table)).astext().split() == ["a", "b", "1", "2"]


def test_plain_text(release):
    text = relnotes.render(release, "text", lang="en")
    assert text.startswith("v1.1.0 (15/11/2023)\n===================\n")
    assert "\n- [feature] Drop `x` #1 <https://github.com/acme/widget/pull/1>\n\n  use y\n" in text


def test_the_page_is_valid_and_runs_no_html_from_prose(release):
    page = html5lib.HTMLParser(strict=True, namespaceHTMLElements=False).parse(
        relnotes.render(release, "html")
    )
    assert len(page.findall(".//script")) == 1
    assert [element for element in page.iter() if element.get("src") or element.tag == "link"] == []


@pytest.mark.parametrize(
    ("ending", "start"), [("html", "<!doctype"), ("rst", "v1.1.0"), ("txt", "v1.1.0")]
)
def test_the_ending_implies_the_format_whatever_the_preset(repo, release, ending, start):
    call(repo, "--offline", "--template", "github.md.j2", "-o", repo.path / f"n.{ending}")
    assert (repo.path / f"n.{ending}").read_text(encoding="utf-8").startswith(start)


@settings(max_examples=250, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.sampled_from([*HOSTILE_PIECES, "</script>", "x_", "a.", ".. "]), min_size=1, max_size=10
    )
)
def test_any_title_stays_text_in_every_format(release, pieces):
    title = one_line("".join(pieces)) or "x"
    entry = replace(release.entries[0], title=title, labels=())
    hostile = replace(release, entries=(entry,), highlights={}, contributors=(), compare_url=None)
    texts = {
        name: relnotes.render(hostile, name, layout="flat", lang="en")
        for name in ("rst", "html", "text")
    }
    assert not re.search(r"##\[|^\s*::", "\n".join(texts.values()), re.MULTILINE)

    def same(shown):  # A code span drops its backticks and its padding.
        return shown.strip() == f"{title} #2" or (
            "`" in title and re.sub("[` ]", "", shown) == re.sub("[` ]", "", f"{title}#2")
        )

    (item,) = as_rst_tree(texts["rst"]).findall(nodes.list_item)
    assert same(item.astext())
    assert [n.tagname for n in item.findall(nodes.Element) if n.tagname != "literal"] == [
        "list_item",
        "paragraph",
        "reference",
    ]
    (item,) = html5lib.parse(texts["html"], namespaceHTMLElements=False).findall(".//li")
    assert same(" ".join("".join(item.itertext()).split()))
    assert [child.tag for child in item.iter() if child.tag != "code"] == ["li", "a"]
    assert title.replace(" ", "") in texts["text"].replace(" ", "")
