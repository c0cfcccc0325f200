"""Reading PRs from a forge that fails now and then."""

import json

import pytest

from tests.forge.test_contract import forge, notes  # noqa: F401
from tests.support.checks import call, titles
from tests.support.server import Reply

BAD_GATEWAY = Reply(502, b"<html>")


def fill(repo, github, count):
    for number in range(1, count + 1):
        repo.commit(f"x (#{number})", {})
        github.pull(number)


@pytest.mark.parametrize("faults", [(1, 3, 5, 7, 9, 11), (0, 1, 3, 5, 7, 9), (2, 5, 8, 11, 14, 17)])
def test_the_batch_grows_back(repo, github, waits, faults):
    fill(repo, github, 700)
    github.overrides = [BAD_GATEWAY if n in faults else None for n in range(20)]
    assert repo.online(guess="off").warnings == ()
    assert len(github.requests) <= 40


def test_a_size_that_always_fails_is_given_up(repo, github, waits):
    def too_heavy(request, answer):
        return BAD_GATEWAY if request.body["query"].count("number:") > 15 else answer(request)

    fill(repo, github, 200)
    github.overrides = [too_heavy] * 100
    assert repo.online(guess="off").warnings == ()
    assert len(waits) <= 7


def test_a_later_page_of_labels_is_tried_again(repo, github, waits):
    repo.commit("a (#1)")
    github.pull(1, labels=map(str, range(101)))
    github.overrides = [None, BAD_GATEWAY]
    assert len(repo.online(guess="off").entries[0].labels) == 101


def cut_at(length):
    def cut(request, answer):
        content = json.dumps(answer(request).body).encode()[:length]
        return Reply(200, content, {"Content-Type": "application/json"})

    return cut


@pytest.mark.parametrize("length", [0, 40, -1])
def test_an_answer_that_is_cut_off_is_asked_for_again(repo, forge, length):  # noqa: F811
    forge.land(1)
    forge.overrides = [cut_at(length)]
    assert titles(notes(repo)) == ["PR 1"]


def test_answers_that_stay_cut_off_are_named_as_the_cause(repo, forge):  # noqa: F811
    forge.land(1)
    forge.overrides = [cut_at(40)] * 10
    assert "answer was cut off" in notes(repo).warnings[0]


@pytest.mark.parametrize("forge", ["gitea"], indirect=True)
@pytest.mark.parametrize("broken", [1, 3])
def test_a_pr_that_forgejo_cannot_load_harms_no_other_and_is_not_cached(repo, forge, broken):  # noqa: F811
    for number in range(1, 6):
        forge.land(number)
    forge.unloadable = {broken}
    release = notes(repo)
    assert titles(release) == ["git" if n == broken else f"PR {n}" for n in range(5, 0, -1)]
    assert f"could not load #{broken}" in release.warnings[0]
    assert call(repo, "publish", "--name", "v2.0").exit_code == 0
    forge.unloadable = ()
    assert f"PR {broken}" in titles(notes(repo))
