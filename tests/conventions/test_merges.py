"""Numbers that count in another project, or on another forge."""

import pytest

from tests.support.checks import prs, titles

ON_GITLAB = "https://gitlab.com/o/r"


@pytest.mark.parametrize(
    ("body", "number"),
    [
        ("See merge request !3", 3),
        ("See merge request O/R!3", 3),
        ("See merge request https://gitlab.com/o/r/-/merge_requests/3", 3),
        ("See merge request o/r!2\n\nSee merge request o/r!3", 3),
        ("See merge request upstream/r!3", None),
    ],
)
def test_gitlabs_trailer(repo, body, number):
    repo.commit(f"Work\n\n{body}")
    assert prs(repo.notes(repo=ON_GITLAB)) == [number]


def test_a_reverted_merge_request_cancels(repo):
    repo.commit("Work\n\nSee merge request o/r!1", {"a": "1"})
    repo.commit(
        "Revert \"Merge branch 'x' into 'main'\"\n\nThis reverts merge request !1", {"a": None}
    )
    assert [item.reason for item in repo.notes(repo=ON_GITLAB).left_out] == ["reverted"] * 2


def test_gitees_merge_is_no_squash_of_githubs(repo):
    repo.commit("!5 Work (#34)")
    release = repo.notes()
    assert (prs(release), titles(release)[0][:4]) == ([None], "Work")


@pytest.mark.parametrize("raw", ["o/r", "https://codeberg.org/o/r/src/branch/main"])
def test_a_named_repo_on_another_forge(repo, raw):
    repo.commit("Work (#5)")
    repo.git("remote", "set-url", "origin", "https://codeberg.org/o/r.git")
    assert repo.notes(repo=raw).entries[0].url == "https://codeberg.org/o/r/pulls/5"
