"""GitHub's stacked PRs, which can share one merge commit."""

import json
import sqlite3
from contextlib import closing

import pytest

from relnotes.forge.cache import FILE_NAME
from tests.support.checks import accounted, call, left_out, prs, titles


def build_stack(repo, github):
    """Three PRs of two commits each, every one on the branch of the last."""
    repo.branch("stack")
    for number in (1, 2, 3):
        commits = [repo.commit(f"wip {number}{x}", [f"p{number}{x}/f"], on="stack") for x in "ab"]
        github.pull(number, commits=commits, head=commits[-1], stack=[1, 2, 3])


def merge(repo, github, number, named=None):
    subject = f"Merge pull request #{named or number} from acme/stack\n\nTitle"
    commit = repo.merge(github.pulls[number]["head"], subject)
    github.pulls[number]["commits"].append(commit)
    return commit


@pytest.fixture
def repo(repo, github):
    build_stack(repo, github)
    return repo


@pytest.mark.parametrize("named", [1, 3])
@pytest.mark.parametrize("access", ["github", "anonymous"])
def test_each_pr_of_a_shared_merge_is_listed_with_its_commits(repo, github, request, named, access):
    request.getfixturevalue(access)
    own = {number: set(pull["commits"]) for number, pull in github.pulls.items()}
    merge(repo, github, 3, named)
    release = repo.online()
    assert titles(release) == ["PR 3", "PR 2", "PR 1"]
    assert {entry.pr: set(entry.commits) for entry in release.entries} == own
    assert accounted(release) == sorted(repo.git("rev-list", "v1.0.0..main").split())
    assert release.warnings == ()
    assert repo.notes() == release  # from the cache


def test_a_merge_commit_for_each_pr(repo, github):
    for number in (1, 2, 3):
        merge(repo, github, number)
    release = repo.online()
    assert [len(entry.commits) for entry in release.entries] == [3, 3, 3]
    assert len(github.requests) == 1


def test_a_stack_merged_in_parts(repo, github):
    merge(repo, github, 1)
    repo.tag("v1.1.0")
    merge(repo, github, 3)
    assert prs(repo.online("v1.1.0..main")) == [3, 2]


def test_the_open_top_of_a_stack_is_no_entry_and_no_warning(repo, github):
    github.pulls[3]["merged"] = False
    merge(repo, github, 2)
    release = repo.online()
    assert (prs(release), release.warnings) == ([2, 1], ())


def test_a_package_gets_only_the_pr_that_touches_it(repo, github):
    merge(repo, github, 3)
    result = call(repo, "--path", "p2a", "--format", "json")
    assert [entry["pr"] for entry in json.loads(result.stdout)["entries"]] == [2]


def test_reverting_the_shared_merge_takes_out_the_stack(repo, github):
    repo.revert(merge(repo, github, 3))
    release = repo.online()
    assert prs(release) == []
    assert left_out(release)[3] == "reverted"


def test_a_server_without_stacks_is_asked_for_them_once(repo, github, waits):
    github.has_stacks = False
    for number in range(4, 64):
        repo.commit(f"x (#{number})", {})
        github.pull(number)
    assert repo.online().warnings == ()
    assert ["stack" in r.body["query"] for r in github.requests] == [True, False, False]
    assert waits == []


def test_other_prs_are_cached_in_the_form_that_knows_no_stacks(repo, github, cache_dir):
    repo.commit("x (#9)")
    github.pull(9)
    repo.online()
    with closing(sqlite3.connect(cache_dir / FILE_NAME)) as database:
        ((text,),) = database.execute("SELECT pulls FROM answers")
    assert set(json.loads(text)[0]) == {
        "number",
        "title",
        "labels",
        "author",
        "body",
        "merge_commit",
    }
    assert titles(repo.notes()) == ["PR 9"]
