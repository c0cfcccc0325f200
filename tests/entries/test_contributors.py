import json

import pytest

import relnotes
from tests.support.checks import Rendered, prs


def people(release):
    return {p.login or p.name: (p.is_first_time, p.is_bot) for p in release.contributors}


def test_authors_co_authors_first_timers_and_bots(repo):
    repo.release("v1.1.0", "Old\n\nCo-authored-by: Once Known <old@example.invalid>")
    trailers = "Co-authored-by: Dev Three <3+dev-3@users.noreply.github.com>\n"
    repo.commit(f"A (#1)\n\n{trailers}co-authored-by: Renamed <new@example.invalid>")
    repo.commit("B (#2)", author="nick")
    repo.commit("C (#3)", author="dependabot[bot]")
    repo.commit("D (#4)", author="@everyone *")
    mailmap = "Dev One <dev.one@example.invalid> <nick@example.invalid>\n"
    repo.write(".mailmap", mailmap + "Once Known <old@example.invalid> <new@example.invalid>\n")
    assert repo.notes().contributors == ()
    release = repo.notes(contributors=True)
    assert people(release) == {
        "Dev One": (False, False),
        "Once Known": (False, False),
        "dev-3": (True, False),
        "dependabot[bot]": (True, True),
        "@everyone *": (True, False),
    }
    text = relnotes.render(release, lang="en")
    assert ("p", "@everyone *, Dev One, @dev-3, Once Known") in Rendered(text).lines
    assert "@everyone" not in text


def test_two_logins_are_two_people_and_one_login_is_one(repo):
    repo.commits("A (#1)", "B (#2)")
    repo.commit("C (#3)", author="Laptop")
    pulls = [{"number": n, "author": login} for n, login in enumerate(["a", "b", "a"], start=1)]
    release = repo.notes(contributors=True, pulls=repo.write("p.json", json.dumps(pulls)))
    assert list(people(release)) == ["a", "b"]


@pytest.mark.parametrize(
    ("message", "author"),
    [
        ("Fix (#12) (#14)", "First Author"),
        ("Port (#14)\n\nBackport of #12", "First Author"),
        ("Port (#14)\n\n(cherry picked from commit {id})", "First Author"),
        ("Something else (#12) (#14)", "Back Porter"),
    ],
)
def test_a_backport_is_credited_to_its_original_author(repo, message, author):
    repo.branch("stable")
    fix = repo.commit("Fix (#12)", author="First Author")
    repo.pick(fix, "stable", message.format(id=fix))
    release = repo.notes("stable", contributors=True)
    assert (release.entries[0].author, list(people(release))) == (author, [author])


def test_the_forge_tells_the_original_authors_login(repo, github):
    repo.branch("stable")
    repo.pick(repo.commit("Fix (#12)"), "stable", "Fix (#12) (#14)")
    github.pull(12, author="dev-first")
    github.pull(14, author="dev-porter")
    assert repo.online("stable").entries[0].author == "dev-first"


def test_a_prs_body_can_name_its_origin_or_what_it_reverts(repo, github):
    repo.branch("stable")
    repo.commit("Fix (#12)")
    repo.revert(repo.commit("Try (#13)"), "Stop that (#15)")
    repo.commit("Stays (#16)")
    repo.release("v1.0.1", "Port (#14)", on="stable")
    for number in (12, 13, 16):
        github.pull(number, body="<!-- Backport of #14 -->")
    github.pull(14, body="Backport: https://github.com/acme/widget/pull/12")
    github.pull(15, body="Reverts acme/widget#13")
    assert prs(repo.online("v1.0.1..main")) == [16]


@pytest.mark.parametrize("holder", ["a tag", "a branch", "a branch of a vast history", "the base"])
def test_the_original_of_a_backport_is_found_anywhere(repo, holder, monkeypatch):
    monkeypatch.setattr("relnotes.history.repository._HUGE", 0 if "vast" in holder else 10**6)
    repo.branch("other")
    repo.commit("Mend it (#1)", on="main" if holder == "the base" else "other", author="Alice")
    repo.tag("v1.0.1")
    repo.commit("[Cherry-pick] Mend it (#1) (#2)", author="Porter")
    if holder == "a tag":
        repo.tag("kept", "other")
        repo.git("branch", "-D", "other")
    assert [entry.author for entry in repo.notes("v1.0.1..main").entries] == ["Alice"]
