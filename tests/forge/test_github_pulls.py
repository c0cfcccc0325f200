"""PR data from GitHub, with a token (GraphQL) and without (REST)."""

import os
import time

import pytest

from tests.support import github_graphql
from tests.support.builder import HOUR, START
from tests.support.checks import labels, prs, titles


@pytest.fixture(params=["token", "anonymous"])
def either(request, github):
    return request.getfixturevalue("anonymous") if request.param == "anonymous" else github


def test_title_labels_author_and_body_come_from_the_pr(repo, either):
    repo.commit("wip (#1)")
    either.pull(1, "Fuse add", ["op", "automerge"], body="Text\r\n\r\nBREAKING CHANGE: no more x")
    release = repo.online(guess="off")
    (entry,) = release.entries
    assert (entry.title, entry.author, entry.note) == ("Fuse add", "dev-a", "no more x")
    assert (labels(entry), release.warnings) == ({"op": "forge"}, ())
    assert either.requests[0].headers["x-github-api-version"] == "2022-11-28"


def test_a_number_that_is_no_pr_keeps_gits_title_and_harms_no_other(repo, either):
    repo.commits("ok (#1)", "issue (#2)", "none (#3)", "open (#4)", "huge (#99999999999)")
    either.pull(1)
    either.issues.add(2)
    either.pull(4, merged=False)
    release = repo.online()
    assert prs(release) == [99999999999, 4, 3, 2, 1]
    assert titles(release) == ["huge", "open", "none", "issue", "PR 1"]
    (warning,) = release.warnings
    assert "no merged PR #99999999999, #4, #3, #2" in warning


def test_a_deleted_author_and_a_bot(repo, either):
    repo.commits("a (#1)", "b (#2)")
    either.pull(1, author=None)
    either.pull(2, author="dependabot[bot]")
    assert [entry.author for entry in repo.online().entries] == ["dependabot[bot]", "Dev One"]


def test_rebased_commits_are_one_entry_when_the_forge_knows_the_pr(repo, either):
    direct, *rebased = repo.commits("direct", "one", "two", "three")
    either.pull(5, "The work", commits=rebased)
    either.pull(6, commits=[direct], merged=False)
    either.pull(7, commits=[direct], repository="upstream/widget")
    assert [(e.pr, e.title, len(e.commits)) for e in repo.online().entries] == [
        (5, "The work", 3),
        (None, "direct", 1),
    ]


def test_a_pr_that_only_carried_a_branch_onward_owns_none_of_its_commits(repo, github):
    repo.branch("develop")
    direct = repo.commit("direct", on="develop")
    repo.tag("v1.1.0rc1", "develop")
    merge = repo.merge("develop", "Merge pull request #9 from acme/develop\n\nSync")
    github.pull(9, commits=[direct, merge])
    assert prs(repo.online("v1.0.0..main")) == prs(repo.online("v1.1.0rc1")) == [None]


def test_a_renamed_repository(repo, either):
    repo.commit("a (#1)")
    either.name, either.old_name = "acme/gadget", "acme/widget"
    either.pull(1)
    either.pull(2, commits=[repo.commit("rebased")])
    assert titles(repo.online()) == ["PR 2", "PR 1"]


def test_a_private_or_missing_repository_is_not_taken_for_missing_prs(repo, either):
    repo.commit("a (#1)")
    either.name = "acme/other"
    assert "check the name (--repo)" in repo.online().warnings[0]
    either.name = "acme/widget"
    either.pull(1)
    assert titles(repo.online()) == ["PR 1"]


def test_over_a_hundred_labels(repo, github):
    repo.commit("a (#1)")
    github.pull(1, labels=[f"l{n}" for n in range(230)])
    assert len(repo.online(guess="off").entries[0].labels) == 230


def test_given_pr_data_or_offline_means_no_request(repo, github):
    repo.commit("a (#1)")
    assert titles(repo.online(pulls=repo.write("p.json", "[]"))) == titles(repo.notes()) == ["a"]
    assert github.requests == []


def fill(repo, github, in_range, newer):
    for number in range(1, in_range + newer + 1):
        if number <= in_range:
            repo.commit(f"x (#{number})", {})
        github.pull(number, at=START + (number + 1) * HOUR)


def test_a_token_batches_the_requests(repo, github):
    fill(repo, github, in_range=120, newer=0)
    assert titles(repo.online()) == [f"PR {n}" for n in range(120, 0, -1)]
    assert len(github.requests) == 3


@pytest.mark.parametrize(
    ("in_range", "newer", "has_search", "most"),
    [
        (2, 5000, True, 2),
        (250, 20, True, 3),
        (250, 5000, True, 4),
        (1100, 5000, True, 16),
        (250, 900, False, 13),
    ],
)
def test_without_a_token_the_cheapest_route_is_taken(
    repo, anonymous, in_range, newer, has_search, most
):
    fill(repo, anonymous, in_range, newer)
    anonymous.has_search = has_search
    assert titles(repo.online()) == [f"PR {n}" for n in range(in_range, 0, -1)]
    assert len(anonymous.requests) <= most


def test_without_a_token_many_direct_pushes_do_not_spend_the_hour(repo, anonymous):
    repo.commits(*(f"push {n}" for n in range(30)))
    assert "set GITHUB_TOKEN" in repo.online().warnings[0]
    assert anonymous.requests == []


def test_a_fresh_commits_lack_of_a_pr_is_not_cached(repo, github):
    commit = repo.commit("just merged", committed=int(time.time()))
    assert prs(repo.online()) == [None]
    github.pull(1, commits=[commit])
    assert prs(repo.online()) == [1]


def test_the_queries_run_on_githubs_own_schema(repo, github):
    if not os.environ.get("RELNOTES_TEST_GITHUB_SCHEMA"):
        pytest.skip("RELNOTES_TEST_GITHUB_SCHEMA does not name GitHub's schema.json")
    assert len(github_graphql.schema().type_map) > 1000
    github.pull(1, labels=map(str, range(101)), commits=[repo.commit("a")])
    github.pull(2)
    repo.commit("b (#2)")
    assert (titles(repo.online(strict=True)), len(github.requests)) == (["PR 2", "PR 1"], 3)
