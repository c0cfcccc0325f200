"""A server's own words, as a refusal quotes them."""

import base64
import html
import json
from urllib.parse import quote

import pytest

from relnotes.net.reasons import excerpt
from tests.support.checks import call
from tests.support.server import Reply

TOKEN = "glpat-a/b+c&d_0123456789"


@pytest.mark.parametrize(
    "echo",
    [
        TOKEN,
        TOKEN.upper(),
        quote(TOKEN, safe=""),
        quote(quote(TOKEN, safe="")),
        html.escape(TOKEN),
        json.dumps(TOKEN)[1:-1].replace("/", "\\/").replace("&", "\\u0026"),
        TOKEN.encode().hex(),
        base64.b64encode(TOKEN.encode()).decode(),
    ],
)
def test_an_echoed_token_is_hidden(echo):
    assert excerpt(f"bad {echo} here", [TOKEN]) == "bad *** here"


@pytest.mark.parametrize("user", ["x:", "me:", "you:"])
def test_a_token_inside_a_basic_login_is_hidden(user):
    login = base64.b64encode(f"{user}{TOKEN}".encode()).decode()
    assert len(excerpt(login, [TOKEN])) < 16


def test_a_token_is_hidden_before_the_words_are_cut():
    assert excerpt("x" * 190 + TOKEN, [TOKEN]).endswith("x***")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"message": {"tag": ["is protected"]}}, "tag is protected"),
        ({"message": "Failed", "errors": [{"field": "body"}]}, "Failed: field body"),
        (b"<html><h1>Blocked</h1>\n by policy", "Blocked by policy"),
        (b"<html><style>\np {margin: 0}</style><SCRIPT>go(1 < 2)</SCRIPT><p>Blocked", "Blocked"),
    ],
)
def test_the_words_are_found_in_each_shape(repo, github, body, words):
    github.overrides = [Reply(400, body)]
    assert f"({words})" in call(repo, "lint", "--pr", 1).stderr
