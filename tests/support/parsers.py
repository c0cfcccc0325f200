"""Each parser that we wrote, as a function of any text that asserts what must hold for it.

The tests run these on a few hard inputs, and scripts/fuzz.py on millions.
"""

import re
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from relnotes.changelog.markers import split_lines
from relnotes.changelog.notes import Notes
from relnotes.changelog.update import update_changelog
from relnotes.conventions.backports import BackportReader, picked_from
from relnotes.conventions.reverts import RevertReader
from relnotes.digest.data import rollup_data
from relnotes.digest.report_parser import ReportParser
from relnotes.digest.rollup import read_rollup
from relnotes.digest.thread import read_thread
from relnotes.edits.highlights import tag_highlights
from relnotes.entries.bullets import share_bullets
from relnotes.entries.conditions import exclusion
from relnotes.entries.describe import describe
from relnotes.entries.release_commits import ReleaseCommits, ReleaseFacts
from relnotes.errors import RelnotesError
from relnotes.files import clean_lines
from relnotes.forge.remotes import Project, find_project, parse_remote
from relnotes.forge.site import find_site
from relnotes.guess.rules import Guesser
from relnotes.records import Change, Commit, Pull
from relnotes.rendering import markdown, rst
from relnotes.rendering.comments import comment_as_html, comment_as_markdown
from relnotes.rendering.raw_html import without_escapes, without_html
from relnotes.settings.labels import LabelSet
from relnotes.settings.loading import load_settings, preset_names
from relnotes.text import one_line
from relnotes.versions import parse_version, plain_prefix, split_tag
from relnotes.written.citations import CitationReader
from relnotes.written.document import parse_document
from relnotes.written.front_matter import read_written, with_front_matter
from relnotes.written.merge import add_topics
from relnotes.written.passages import cite_blocks, passages_between
from relnotes.written.topics import KnownTitles, build_outline
from tests.support.checks import Rendered

SITES = [
    find_site(Project(f"https://{host}", "acme/widget"), None, {}, load_settings().merges)
    for host in ("github.com", "gitlab.com", "gitee.com", "codeberg.org")
]
BASE = load_settings()
RELEASE_COMMITS = ReleaseCommits(BASE.exclude, "widget")
READERS = [
    (site, BackportReader(site, BASE.backports), RevertReader(site, BASE.reverts)) for site in SITES
]


@cache
def _preset(name):
    settings = load_settings(None, name)
    label_set = LabelSet(settings)
    tree = {path for rule in settings.guess.rules for path in rule.tree}
    return settings, label_set, Guesser(settings.guess, label_set, tree, {})


def _commit(message):
    subject, _, body = message.strip().partition("\n")
    return Commit("a" * 40, ("b" * 40,), "Dev", "dev@example.invalid", 0, 0, subject.strip(), body)


def _described(pull, presets):
    for settings, label_set, guesser in map(_preset, presets):
        item = describe(Change((_commit("x"),), "x", 1), pull, settings, label_set)
        assert item.title and item.title == one_line(item.title)
        assert all(label.name for label in item.labels)
        exclusion(item, settings.exclude, label_set, RELEASE_COMMITS, ReleaseFacts())
        guesser.guesses(item, ())
        yield share_bullets([item], settings.titles)[0]


def title(text):
    for shown in {item.title for item in _described(Pull(number=1, title=text), preset_names())}:
        rst.escape(shown)
        page = Rendered(f"- {markdown.escape(shown)}")
        assert set(page.tags) <= {"ul", "li", "code"}
        assert "`" in shown or page.items() == [shown]


def pr_body(text):
    assert list(_described(Pull(number=1, body=text), ["paddle", "conventional"]))


def merge_message(text):
    commit = _commit(text)
    picked_from(commit)
    for site, backports, reverts in READERS:
        mark = site.parse_merge(commit)
        assert mark is None or mark.number is None or mark.number > 0
        backports.read(commit.subject, commit.body)
        backports.mentioned(commit.body)
        backports.squashed(commit.body)
        reverts.read(Change((commit,), commit.subject))


def tag_message(text):
    for highlights in tag_highlights(text, "v1.0.0", ["a"], RELEASE_COMMITS.titles).values():
        assert set(Rendered(highlights).tags).isdisjoint({"script", "iframe"})


def version(text):
    plain_prefix(text)
    one, other = (parse_version(part) for part in text.partition(" ")[::2])
    if one:
        spelling = split_tag(text.partition(" ")[0])
        assert tuple(map(int, spelling.numbers)) == one.written
    if one and other and one.tag_prefix == other.tag_prefix:
        assert one.precedes(other) + other.precedes(one) + (one == other) == 1


def remote(text):
    projects = [parse_remote(text)]
    with suppress(RelnotesError):
        projects.append(find_project(text, {}, {}))
    for project in filter(None, projects):
        assert "@" not in project.server and project.host and project.owner is not None
        assert not set(find_site(project, None, {}).pull_url(1)) & set(' \n"<>()')


def changelog(text):
    notes = [Notes("v2.0.0", "## v2.0.0\n\n- New\n", False, "# Changelog\n", 1, ())]
    try:
        first = update_changelog(text, "C.md", notes, force=False, replace_prereleases=False)
    except RelnotesError:
        return
    if not first.removed and "relnotes:" not in text:
        lines = iter(line.strip() for line in split_lines(first.text.lstrip("\ufeff")))
        old = (line.strip() for line in split_lines(text.lstrip("\ufeff")))
        assert all(line in lines for line in old if line), "a line was lost"
    again = update_changelog(first.text, "C.md", notes, force=False, replace_prereleases=False)
    assert again.text == first.text, "a second run changed it"


def rollup(text):
    form = ReportParser(_preset("base")[0].digest)
    with tempfile.TemporaryDirectory() as folder, suppress(RelnotesError):
        page = Path(folder, "page.txt")
        head = "2024.09.09~2024.09.23\n[host]\n- [ ] @dev\n"
        page.write_bytes(f"{head}{text}\n[dev]\n本周工作\n{text}".encode(errors="replace"))
        found = read_rollup(read_thread(page, form), form, None, None)
        found.next_issue()
        for person in rollup_data(found)["people"]:
            html = Rendered(comment_as_markdown(person["done"], 3)).html
            assert "<script" not in html + comment_as_html(person["done"], 3)


def _words(text):
    return set(re.findall(r"[^\W_]+", text.casefold()))


def front_matter(text):
    text = clean_lines(text)
    with suppress(RelnotesError):
        read_written(text, "v1.md", "en")
        read_written(f"---\nrest: list\n{text}\n---\n", "v1.md", "en")
    covers = {"1", "2", "abcdef0123"}
    notes = with_front_matter(f"# Notes\n{text}", rest="omit", covers=covers)
    assert read_written(notes, "v1.md", "en").covers == covers


def written_text(text):
    document = parse_document(clean_lines(text).replace("\0", ""))
    for site in SITES[:2]:
        reader = CitationReader(SimpleNamespace(entries=(), left_out=()), site)
        blocks = cite_blocks(document, reader, {})
        build_outline(document, blocks, (), KnownTitles([]), {})
        passages = passages_between(document, blocks, 0, len(document.lines))
        printed = "".join(passage.texts["*"] for passage in passages)
        without_escapes(without_html(printed))
        may_go = {"fold", "changes", "unreviewed", "abcdef"}
        assert all(word in printed.casefold() for word in _words(document.text) - may_go)


def merged_topics(text):
    old, _, new = clean_lines(text).replace("\0", "").partition("\n---\n")
    merged = add_topics(parse_document(old), parse_document(new))
    lines = iter(merged.split("\n"))
    assert all(line in lines for line in old.split("\n") if line.strip()), "a line was lost"
    assert _words(new) - {"changes", "unreviewed", "abcdef"} <= _words(merged), "a word was lost"


PARSERS = {
    parser.__name__: parser
    for parser in (
        *(title, pr_body, merge_message, tag_message, version, remote, changelog, rollup),
        *(front_matter, written_text, merged_topics),
    )
}

# What the parsers look for: a dictionary for the fuzzer, and the stuff of hostile titles.
WORDS = [
    *'[]()（）【】#!:：-_*`~<>&@\\"/.,|$ \t\n1a中',
    *("[a]", "[a](", "(#1)", "(#1", "#1 ", "(a ", "1.", "v1.0.0", "-rc.1", "a-", "a.", "a/", "aA"),
    *("fix(", "fix: ", 'Revert "', "revert ", "reverts #1", "This reverts commit ", "cherry-pick "),
    *("backport of #1", "cherry picked from commit ", "Merge pull request #1 from ", "bump a "),
    *("Merge pull request '", "' (#1) from ", "Merge branch '", "See merge request ", "from 1 to "),
    *("part 1", "step ", "No.1", "[1/N]", "update ", "Co-authored-by: a ", "BREAKING CHANGE:"),
    *("\n### PR types\n", "\n### Release note\n", "\n```release-note\n", "\n```\n", "\n- ", "\n* "),
    *("<!--", "-->", "<details", "<script>", "https://", "ssh://", "git@", "github.com", ".git"),
    *("\n## v1.0.0\n", "\n## Unreleased\n", "\n## v3.0.0\n", "\n---\n", "\r\n", "\n> ", "\n    "),
    *("<!-- relnotes:begin v1.0.0 sum=0 -->\n", "<!-- relnotes:end -->\n", "\n[a]: b\n", "\ufeff"),
    *("\n### 下周工作\n", "\n[dev]\n", "\n- [x] @a (@b)", "在 2024 1:00 ", "写道：", "On 2024 @ "),
    *("\n# a", " <!-- fold -->", "\n<!-- changes -->\n", " <!-- unreviewed abcdef -->", "{1}"),
    *("\ncovers: ", "\n| a | b |\n|-|-|\n", "<summary>", "</summary>", "\n  - "),
]
