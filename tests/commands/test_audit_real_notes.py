"""Notes as people and their tools write them. v1.1.0 has PRs 5, 6 and 7; PR 9 came later."""

import json

import pytest

from tests.support.audited import add_releases
from tests.support.builder import REMOTE
from tests.support.checks import call


@pytest.fixture
def repo(repo):
    return add_releases(repo)


def audit(repo, files):
    paths = [repo.write(name, text) for name, text in files.items()]
    return json.loads(call(repo, "audit", *paths, "v1.1.0", "--offline", "--format", "json").stdout)


def with_others(text):
    return {"a.md": f"## Changes\n\n* a (#5)\n* b (#6)\n{text}\n"}


@pytest.mark.parametrize(
    "text",
    [
        "* c :pr:`7`",
        "* ``c`` (:pull:`7`, :issue:`9`, :issue:`90`), not ``#9``",
        "* `c` {pr}`7`, {pr}`other/repo#9`",
        "* :pr:`paging <7>`",
        "* c (GH-7), for gh-90",
        f"* c (`#7 <{REMOTE}/pull/7>`_)",
        f"* [Python 3]({REMOTE}/pull/7)",
        "* c (#7), closes #9 #90",
        "* c (#7). Fixes #9, #90 and #5",
        "* c (#7), closes #7",
        "* c (#7), which closes\n  #9",
        f"* c (#7), closes [#9]({REMOTE}/issues/9) [#90]({REMOTE}/issues/90)",
        f"* c (#7) for [#90]\n* again [#90]\n\n[#90]: {REMOTE}/issues/90",
        "* 分页（#7），修复 #9",
        "* c (#7)\n## New Contributors ❤️\n* @new in #7",
        f"* c (#7)\n## Thanks\n* @new made their first contribution in {REMOTE}/pull/7",
        "* c (#7)\n* @new made their first contribution in #7",
        "* c (#7)\n\n<details><summary><b>Contributors</b></summary>\n\n* @new (#7)\n</details>",
        "<details>\n<summary>Contributors</summary>\n\n* @new\n</details>\n\n* c (#7)",
        "### ⚠ BREAKING CHANGES\n* c (#7)\n### Features\n* c (#7)",
    ],
)
def test_no_finding(repo, text):
    assert audit(repo, with_others(text))["messages"] == []


@pytest.mark.parametrize(
    ("text", "kind", "number"),
    [
        ("* c (#7), closes #90 (#9)", "not_in_range", 9),
        ("* c :pr:`7, 9`", "not_in_range", 9),
        ("* c (#7) GH-9", "not_in_range", 9),
        ("* c (#7)\n## Fixes\n#9", "not_in_range", 9),
        ("### Features\n* c (#7)\n### Bug Fixes\n* c (#7)", "duplicated", 7),
        ("* @new made their first contribution in #7", "missing", 7),
    ],
)
def test_a_true_finding_stays(repo, text, kind, number):
    assert audit(repo, with_others(text))[kind] == [number]


def test_a_commit_link_cites_as_the_number_in_another_file_does(repo):
    [commit] = [entry.commits[0] for entry in repo.notes("v1.1.0").entries if entry.pr == 7]
    files = with_others(f"* c ([{commit[:7]}]({REMOTE}/commit/{commit}))")
    assert audit(repo, files | {"b.md": "#5\n- #6 #7"})["messages"] == []


def test_an_issue_in_one_file_is_no_finding(repo):
    assert (
        audit(repo, with_others("* c (#7), fixes #90") | {"b.md": "#5\n- #6 #7"})["only_in"] == {}
    )


@pytest.mark.parametrize(
    ("name", "release", "part"),
    [
        ("CHANGES.rst", "{}\n~~~~~\n\n", "{}\n^^^^^^^^^^^^^^^^\n\n"),
        ("CHANGES.rst", "=====\n{}\n=====\n\n", '{}\n""""""""""""""""\n\n'),
        ("NEWS", "Version {}\n\n", "{}:\n\n"),
        ("CHANGELOG.md", "## [{}]\n\n", "### {}\n\n"),
        ("changes.html", "<h2>{}<a href='#x'>¶</a></h2>", "<h3>{}</h3><p>"),
    ],
)
def test_of_a_whole_changelog_the_releases_part_is_read(repo, name, release, part):
    text = release.format("1.2.0") + "- later (#9)\n\n" + release.format("1.1.0")
    text += part.format("Breaking changes") + "- a (#5)\n\n"
    text += part.format("Features") + "- a (#5), b (#6)\n\n"
    text += release.format("1.0.0") + "- old (#2) (#7)\n"
    assert audit(repo, {name: text})["messages"] == ["missing: #7 Seven"]


def test_a_changelog_without_the_release_is_an_error(repo):
    path = repo.write("a.md", "## 1.0.0\n- #2\n## 0.9.0\n- #1\n")
    result = call(repo, "audit", path, "v1.1.0", "--offline")
    assert result.exit_code == 2
    assert "no section for v1.1.0" in result.stderr


def test_an_unreleased_section_stands_for_the_release(repo):
    assert audit(repo, {"a.md": "## Unreleased\n- #5\n- #6 #7\n## 1.0.0\n- #2\n"})["messages"] == []


def test_of_a_saved_page_only_the_releases_text_is_read(repo):
    page = f"""<!-- saved from url=(0020)https://example.org -->
<!DOCTYPE html><html><head><style>a {{color: #123}}</style><script>"#9"</script></head>
<body><header><a href="{REMOTE}/pull/9">Latest</a></header><main><p>Build #88
<div class="markdown-body my-3"><h2>What&#39;s Changed</h2><div><ul>
<li>a <code>#9</code> in <a href="{REMOTE}/pull/5" data-id="#9">#5</a>
<li><p>b in <a href="{REMOTE}/pull/6">#6</a>, closes <a href="{REMOTE}/issues/9">#9</a></p>
</ul></div><pre>#9</pre>
<ul><li>c in <a href="{REMOTE}/pull/7">#70</a></li></ul>
<h2>New Contributors</h2><ul><li>@new in <a href="{REMOTE}/pull/5">#5</a></li></ul>
</div><h2>Assets</h2><p>Run #99</p></main></body></html>"""
    found = audit(repo, {"saved": page})
    assert len(found["messages"]) == 1
    assert [link["line"] for link in found["wrong_links"]] == [8]


def test_our_page_with_a_written_file_for_each_language(repo):
    repo.write(".relnotes/v1.1.0.en.md", "# Ops\n\n- Conv. #5\n")
    repo.write(".relnotes/v1.1.0.zh.md", "# 算子\n\n- 卷积。 #5\n")
    page = call(repo, "v1.1.0", "--offline", "--format", "html").stdout
    assert audit(repo, {"a.html": page})["messages"] == []
