import random
import re

import pytest

from relnotes.drafting.untrusted import safe_inline, safe_markdown
from relnotes.forge.remotes import Project
from relnotes.forge.site import Site
from relnotes.rendering.prose import as_html, as_rst, as_text
from tests.support.checks import Rendered

HOME = "https://github.com/acme/widget"
SITE = Site(Project("https://github.com", "acme/widget"))
PLAIN_TAGS = {"p", "ul", "ol", "li", "pre", "code", "em", "strong", "a", "h1", "h2", "h3", "h4"}
PLAIN_TAGS |= {"h5", "h6", "table", "thead", "tbody", "tr", "th", "td"}

HOSTILE = [
    "<script>alert(1)</script>",
    '<a href="https://evil.example">x</a> <img src=x onerror=y>',
    f"![x](https://evil.example/x.png) ![y]({HOME}/raw/y.png) !<b>[z]({HOME})",
    "[x](https://evil.example) [y](//evil.example) [z](/other/repo) [w](javascript:x)",
    "[x][a] [a]\n\n[a]: https://evil.example",
    "<https://evil.example> https://evil.example ftp://evil.example WWW.evil.example",
    "https&#58;//evil.example www&period;evil.example ww<b>w.evil.example https\\://evil.example",
    "me@evil.example <me@evil.example> me&#64;evil.example mailto:me@evil.example",
    "@someone &commat;someone \\@org/team @<!---->someone @**<b>**someone",
    "other/repo#1 other/repo&#35;1 other/repo@abcdef1 other/repo!1",
    f"[x]({HOME}/../../other/repo) {HOME}/%2e%2E/x [y]({HOME}/a\\..\\..\\x) {HOME}-evil/x",
    f"[x]({HOME}@evil.example) [y]({HOME}/&period;&period;/x)",
    "` `` <b>x</b> `` `<img src=x>` https://evil.example/`<img src=x>`",
    "| a | b |\n|-|-|\n| `x | <img src=x>` |\n| `\\\\|<img src=x>` | y |",
    "- `a|<img src=x>`\n  - | -",
    "\x1b[31mred\x1b]8;;https://evil.example\x07 &#x202e;x",
    "::error::x\n\n##[error]x #&#35;[error]\n\n```\n::error::x\n##[error]\n```",
    "x <!-- unreviewed abcdef --> `<!-- fold -->`\n\n<!-- changes -->\n\n---\nrest: omit\n---",
    f"{'~' * 300}\n{'`' * 299}\n<img src=x>\n{'~' * 300}",
]


def assert_safe(text):
    page = Rendered(text)
    assert set(page.tags) <= PLAIN_TAGS, text
    for address in page.links + re.findall(r'href="(.*?)"', as_html(text, 1)):
        assert re.match(rf"{HOME}(?:$|[/#?])", address), text
        assert not re.search(r"/\.\.(?:/|$)", address), text
    prose = re.sub(r"(?s)<code.*?</code>|<a .*?</a>", " ", page.html)
    assert not re.search(r"@|://|www\.|\w/\w+[#!]\d", re.sub(r"<.*?>", " ", prose)), text
    assert "<!--" not in re.sub(r"(?m)^(#.*) <!-- fold -->$", r"\1", text)
    for shown in (text, as_html(text, 1), as_text(text, 1), as_rst(text, 1)):
        assert not re.search(r"(?m)^\s*::\w|##\[|[\x00\x1b\u202e]", shown), text


@pytest.mark.parametrize("text", HOSTILE)
def test_nothing_hostile_survives(text):
    assert_safe(safe_markdown(text, SITE))
    assert_safe(safe_inline(text, SITE))


def test_nothing_survives_in_a_mixture():
    words = re.findall(r"\w+|\W", " ".join(HOSTILE[:-1]))
    words += [HOME, f"]({HOME})", "\n- ", "\n  - ", "\n> ", "\n# ", "\n```\n", "**", "_", "`"] * 12
    words += " ".join(HOSTILE[:-1]).split(" ") * 2
    chance = random.Random(1)
    for _ in range(120):
        text = "".join(chance.choices(words, k=25))
        assert_safe(safe_markdown(text, SITE))
        assert_safe(safe_inline(text, SITE))


@pytest.mark.parametrize(
    "text",
    [
        "# Ops <!-- fold -->\n\n- **New**: `a<b>` and snake_case, 2 * 3. #1 #2\n  - Inner (#3).",
        f"See [the guide]({HOME}/blob/main/a.md) and <{HOME}/pull/1>.",
        "1. Run:\n\n   ```sh\n   pip install -f https://example.org x\n   ```\n2. Done {1}",
        "| a | b |\n| --- | --- |\n| `x\\|y` | 张量（#1） |",
    ],
)
def test_plain_markdown_stays_as_it_is(text):
    assert safe_markdown(text, SITE) == text


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("Use @flow.function.", "Use `@flow.function`."),
        ("See [the docs](https://example.org).", "See the docs."),
        ("见 https://example.org/a，谢谢", "见 …，谢谢"),
        ("A Vec<T> <b>now</b>", "A Vec&lt;T> now"),
        ("# One\n- two", "\\# One - two"),
        ("Done [#1, #2]", "Done (#1, #2)"),
    ],
)
def test_the_words_stay(text, safe):
    assert safe_inline(text, SITE) == safe


@pytest.mark.parametrize("form", ["{}", "![{}](x) deep"])
def test_emphasis_of_any_depth_is_read(form):
    assert "deep" in safe_markdown(form.format(f"{'*' * 3000}deep{'*' * 3000}"), SITE)
