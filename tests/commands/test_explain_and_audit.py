import json

import pytest

from tests.support.builder import REMOTE
from tests.support.checks import call


@pytest.fixture
def repo(repo):
    repo.branch("stable")
    repo.pick(repo.commit("Fix (#1)"), "stable", "Fix (#1) (#2)")
    repo.tag("v1.0.1", "stable")
    repo.revert(repo.commit("Try (#3)"), number=4)
    repo.release(
        "v1.1.0", "[op] Add conv (#5)", "Extend (#5) (#6)", "Seven (#7)", "bump version (#8)"
    )
    repo.release("v1.2.0", "Nine (#9)")
    return repo


@pytest.mark.parametrize(
    ("asked", "says"),
    [
        ("#5", "is in v1.0.1..v1.1.0"),
        ("5", "Label op: from the title"),
        ("5", "Label feature: from a guess (the title matches"),
        ("5", "the first section that one of its labels, op, selects"),
        (f"{REMOTE}/pull/1", "v1.0.1 shipped it as #2, commit"),
        ("3", '(Revert "Try (#3)") reverted it'),
        ("4", "It reverts #3"),
        ("8", "excluded by exclude.titles"),
        ("9", "It came out in v1.2.0"),
        ("v1.1.0~1", "#7 (Seven) is in"),
        ("99", "nor in any tagged release"),
    ],
)
def test_explain(repo, asked, says):
    assert says in call(repo, "explain", asked, "v1.1.0", "--offline").stdout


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
