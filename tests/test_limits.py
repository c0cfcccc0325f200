import json

import pytest

from relnotes import limits
from tests.support.checks import call
from tests.support.server import Reply, Server


def refusal(repo, *args):
    result = call(repo, *args)
    assert (result.exit_code > 0, result.stdout, len(result.stderr) < 400) == (True, "", True)
    return result.stderr


def test_a_huge_message_and_its_cure(repo, monkeypatch):
    commit = repo.commit("Big (#1)\n\n" + "x" * limits.MESSAGE)
    assert f"`git replace --edit {commit[:12]}`" in refusal(repo, "--offline")
    monkeypatch.setenv("GIT_EDITOR", 'f() { head -n 6 "$1" > "$1.new"; mv "$1.new" "$1"; }; f')
    repo.git("replace", "--edit", commit[:12])
    assert [entry.title for entry in repo.notes().entries] == ["Big"]


@pytest.mark.parametrize("flag", ["--config", "--pulls", "--template"])
def test_a_huge_file(repo, flag):
    with (path := repo.path / "huge").open("wb") as file:
        file.truncate(limits.PULLS_FILE + 1)
    assert "MB; check that it is the right file" in refusal(repo, "--offline", flag, path)


@pytest.mark.parametrize(("key", "most"), [("title", limits.TITLE), ("body", limits.BODY)])
def test_a_huge_field_of_a_pr(repo, key, most):
    pulls = repo.write("pulls.json", json.dumps([{"number": 1, key: "x" * (most + 1)}]))
    assert f"item 1: '{key}' has over {most:,}" in refusal(repo, "--pulls", pulls)


def test_a_huge_comment(repo):
    comments = [{"author": None, "body": "x" * (limits.BODY + 1)}]
    issue = {"title": "2024.09.09~2024.09.23", "body": "- @a", "comments": comments}
    path = repo.write("issue.json", json.dumps(issue))
    assert "comment 1 has over" in refusal(repo, "digest", "--from", path)


def test_a_huge_answer(repo, monkeypatch):
    repo.commit("Work (#1)")
    monkeypatch.setattr(limits, "ANSWER", 1_000_000)
    with Server(lambda _: Reply(body=b" " * 1_000_001)) as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        assert "answer is over 1 MB" in refusal(repo, "--strict")


def test_the_docs_state_each_limit(pytestconfig):
    text = (pytestconfig.rootpath / "docs/limits.md").read_text(encoding="utf-8")
    values = [value for name, value in vars(limits).items() if name.isupper()]
    assert [n for n in values if f"{n:,} " not in text and f"{n // 10**6} MB" not in text] == []
