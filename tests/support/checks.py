"""Ways to look at a release, and at what GitHub's renderer makes of it."""

import os
import subprocess
import sys
from html.parser import HTMLParser

import cmarkgfm
import pytest
from click.testing import CliRunner
from cmarkgfm.cmark import Options

from relnotes.cli.main import main

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX system")

HOSTILE_PIECES = [
    *"\\`*_{}[]()<>#+-.!|~$&@:;=\"'/^ \n\t",
    *("a", "x", "1", "中", "，", "é", "  ", "``", "**", "__", "http://", "www.", ".com", "a@b.co"),
    *("<!--", "-->", "&amp;", "&#35;", "[x]", "[ ]", "1.", "1)", "##[", "::", "mailto:", "<b>"),
]


def titles(release):
    return [entry.title for entry in release.entries]


def prs(release):
    return [entry.pr for entry in release.entries]


def left_out(release):
    """The reason for each change that is left out, by PR number, else by title."""
    return {item.pr or item.title: item.reason for item in release.left_out}


def labels(entry):
    return {label.name: label.origin for label in entry.labels}


def accounted(release):
    items = (*release.entries, *release.left_out)
    return sorted(commit for item in items for commit in item.commits)


class Rendered(HTMLParser):
    """`lines` has (tag, text) for each heading, item and paragraph; `tags` every tag."""

    def __init__(self, markdown):
        super().__init__()
        self.lines, self.tags, self.links, self.texts = [], [], [], []
        options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
        self.html = cmarkgfm.github_flavored_markdown_to_html(markdown, options=options)
        self.feed(self.html)
        self.lines = [(tag, text.strip("\n")) for tag, text in self.lines]

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        if tag == "a":
            self.links.append(dict(attrs)["href"])
        if tag in ("li", "p", "h1", "h2", "h3", "h4", "h5", "h6"):
            self.lines.append((tag, ""))

    def handle_data(self, data):
        if self.lines:
            self.lines[-1] = self.lines[-1][0], self.lines[-1][1] + data

    def items(self):
        return [text for tag, text in self.lines if tag == "li"]


def call(repo, *args):
    """A command in this process, where the clock can be stood in for."""
    words = [*map(str, args), "-C", str(repo.path)]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert "SECRET" not in result.output
    return result


def run(*args, cwd=None, env=None):
    """The command in a process of its own. Output is decoded as UTF-8, which it must be."""
    done = subprocess.run(
        [sys.executable, "-m", "relnotes", *map(str, args)],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        check=False,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done
