import json

import pytest

from tests.support.audited import add_releases
from tests.support.builder import REMOTE
from tests.support.checks import call


@pytest.fixture
def repo(repo):
    return add_releases(repo)


def audit(repo, *texts, options=()):
    files = [repo.write(f"{number}.md", text) for number, text in enumerate(texts)]
    result = call(repo, "audit", *files, "v1.1.0", "--offline", "--format", "json", *options)
    return result.exit_code, json.loads(result.stdout)


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--bilingual", "stacked"],
        ["--preset", "github"],
        ["--format", "text"],
        ["--format", "rst"],
        ["--format", "html"],
    ],
)
def test_our_own_notes_pass(repo, options):
    repo.commit("x", author="New")
    code, found = audit(repo, call(repo, "v1.1.0", "--offline", *options).stdout)
    assert (code, found["messages"]) == (0, [])


def test_of_a_changelog_only_the_releases_part_is_read(repo):
    call(repo, "changelog", "--all", "--offline", "--contributors")
    assert audit(repo, (repo.path / "CHANGELOG.md").read_bytes())[0] == 0


def test_findings(repo):
    code, found = audit(
        repo,
        f"• a＃5\n- [#6]({REMOTE}/pull/5) #9 #3 other/repo#70 `#71`\n<!--\n#72\n-->\n```\n#73\n```",
        f"{REMOTE}/pull/5 #7".encode("utf-16"),
    )
    assert (code, found["missing"], found["not_in_range"], found["duplicated"]) == (
        1,
        [6],
        [3, 9],
        [5],
    )
    assert found["released_in"] == {"9": "v1.2.0"}
    assert [(link["line"], link["text"], link["address"]) for link in found["wrong_links"]] == [
        (2, 6, 5)
    ]
    assert list(found["only_in"].values()) == [[3, 9], [7]]


def test_ordinary_markdown_is_no_finding(repo):
    text = f"* Contributors guide [#5][a]\n\n---\n\n* [#6]({REMOTE}/issues/6) #7\n\n"
    text += f"[a]: {REMOTE}/pull/5"
    assert audit(repo, text)[1]["messages"] == []


@pytest.mark.parametrize(
    "text",
    [
        "# Highlights\n## Speed\nConv (#5).\n# Ops\n- Conv #5\n",
        "## v1.1.0\nConv is here (#5).\n### Ops\n- Conv #5\n",
        "# Highlights\n- #5\n# Breaking changes\n- #5\n# Upgrade notes\n- #5\n# Ops\n- #5\n",
        "Highlights\n\nConv (#5).\n\nOps\n\nConv #5\n",
        "# 算子 / Ops\n- 卷积 #5\n- Conv #5\n",
    ],
)
def test_a_summary_or_a_translation_is_no_duplicate(repo, text):
    assert audit(repo, f"{text}- #6\n- #7")[1]["messages"] == []


@pytest.mark.parametrize(
    "text",
    [
        "# Highlights\nConv (#5).\n# Ops\n- Conv #5\n# Fixes\n- Conv #5\n",
        "# Highlights\n- Conv #5\n- Conv #5\n",
        "# 算子\n- 卷积 #5\n- 卷积 #5\n- Conv #5\n",
    ],
)
def test_a_second_bullet_is_still_a_duplicate(repo, text):
    assert audit(repo, text)[1]["duplicated"] == [5]


def test_what_is_left_out_on_purpose_is_accepted(repo):
    repo.write(".relnotes/v1.1.0.yml", "6: {hide: true}")
    repo.write(".relnotes/v1.1.0.en.md", "---\nrest: omit\n---\n- Conv #5\n")
    assert audit(repo, "Nothing")[1]["missing"] == [5]
    code, found = audit(repo, "Nothing", options=["--accept", "#5"])
    assert code == 0
    assert found["accepted"] == [
        {"pr": 5, "by": "--accept"},
        {"pr": 6, "by": "hide: true"},
        {"pr": 7, "by": "rest: omit"},
    ]


def test_accept_takes_only_numbers(repo):
    result = call(repo, "audit", repo.write("a.md", ""), "--offline", "--accept", "5,all")
    assert result.exit_code == 2


@pytest.mark.parametrize("rest", ["list", "fold", "omit"])
@pytest.mark.parametrize("bilingual", ["paired", "stacked"])
@pytest.mark.parametrize("format_", ["markdown", "text", "rst", "html"])
def test_our_own_written_notes_pass(repo, rest, bilingual, format_):
    body = "# Why\n\nConv is here (#5).\n\n# Ops\n\n- Conv. #5 #6\n- It fixes #90. #5\n"
    repo.write(".relnotes/v1.1.0.en.md", f"---\nrest: {rest}\n---\n{body}")
    repo.write(".relnotes/v1.1.0.yml", "6: {note: Call load, section: op}")
    repo.write(".relnotes/v1.1.0.zh.po", 'msgid "Conv is here."\nmsgstr "卷积来了。"\n')
    notes = call(repo, "v1.1.0", "--offline", "--bilingual", bilingual, "--format", format_).stdout
    assert audit(repo, notes)[1]["messages"] == []


def test_a_commits_id_cites_its_pr(repo):
    [commit] = [entry.commits[0] for entry in repo.notes("v1.1.0").entries if entry.pr == 7]
    assert audit(repo, f"- #5\n- #6\n- {commit[:7]}")[1]["missing"] == []
