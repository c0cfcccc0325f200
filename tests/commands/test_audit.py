import json

import pytest

from tests.support.audited import add_releases
from tests.support.builder import REMOTE
from tests.support.checks import call


@pytest.fixture
def repo(repo):
    return add_releases(repo)


def audit(repo, *texts):
    files = [repo.write(f"{number}.md", text) for number, text in enumerate(texts)]
    result = call(repo, "audit", *files, "v1.1.0", "--offline", "--format", "json")
    return result.exit_code, json.loads(result.stdout)


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--bilingual", "stacked"],
        ["--preset", "github"],
        ["--format", "text"],
        ["--format", "rst"],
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
