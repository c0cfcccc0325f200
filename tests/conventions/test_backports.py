"""Backports' titles, and the manual's page on backports and reverts."""

import re
from pathlib import Path

import pytest

from relnotes.settings.loading import load_settings
from tests.support.checks import labels, left_out, prs, titles

PAGE = (Path(__file__).parents[2] / "docs/conventions/backports.md").read_text(encoding="utf-8")
SETTINGS = load_settings(None, "base")


def section(heading):
    return PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]


def examples(heading):
    return re.findall(r"^\|[^|`]*\| `(.+)` \| `?(.+?)`? \|$", section(heading), re.MULTILINE)


def config_under(heading):
    return section(heading).split("```yaml\n")[1].split("```")[0]


def test_each_title_on_the_page_is_listed_as_it_says(repo):
    typed, listed = zip(*examples("Titles"), strict=True)
    repo.commits(*(f"{title} (#{100 + place})" for place, title in enumerate(typed)))
    entries = sorted(repo.notes().entries, key=lambda entry: entry.pr)
    assert tuple(entry.title for entry in entries) == listed
    assert {name for entry in entries for name in labels(entry)} <= {"bug"}


@pytest.mark.parametrize("wrapper", SETTINGS.backports.wrappers)
def test_each_wrapper_has_an_example(wrapper):
    assert any(wrapper.search(title) for title, _ in examples("Titles"))


def test_a_config_adds_a_wrapper(repo):
    repo.write(".relnotes.yml", config_under("Titles"))
    repo.commit("[train-7] Ported to lts <Fix tax> (#5)")
    assert titles(repo.notes()) == ["Fix tax"]


@pytest.mark.parametrize(
    "title",
    [
        "Backport PR #360: Fix tax",
        "Backport PR #360 on branch 2.2.x (Fix tax)",
        "Backport PR #360 on branch 2.2.x (Fix tax) (#365)",
        "Automated cherry pick of #360: Fix tax",
        "cherry-pick of #360: Fix tax",
        "[release-2.2] Fix tax",
        "[2.2] Backport: [release-2.3] Fix tax (backport #360) (#365)",
    ],
)
def test_a_backport_is_placed_by_its_inner_title(repo, title):
    repo.commit(f"{title} (#370)")
    (entry,) = repo.notes().entries
    assert entry.title == "Fix tax"
    assert list(labels(entry)) == ["bug"]


@pytest.mark.parametrize(
    "title",
    [
        "Backport of #360",
        "Backport #360 to 2.2",
        "Backport tooling: skip merged branches",
        "Cherry-pick commits from the toolbar",
        "Use importlib (backport on old Pythons)",
        "Add the zoneinfo (backport) extra",
        "v2.2: a new look",
    ],
)
def test_a_title_with_no_inner_title_stays_whole(repo, title):
    repo.commit(f"{title} (#370)")
    assert titles(repo.notes()) == [title]


@pytest.mark.parametrize(
    ("source", "title"), [("kim/backport-tax", "Fix tax"), ("kim/tax", "Fix tax (#360)")]
)
def test_a_merge_loses_the_number_in_its_body_if_its_branch_is_a_backport(repo, source, title):
    repo.pull(370, "Fix tax (#360)", "Round it", source=source)
    assert titles(repo.notes()) == [title]


def test_a_merge_loses_the_number_of_its_original(repo):
    repo.branch("stable")
    repo.commit("Fix tax (#360)")
    repo.pull(370, "Fix tax (#360)", "Round it", into="stable")
    assert titles(repo.notes("v1.0.0..stable")) == ["Fix tax"]


@pytest.mark.parametrize(("message", "ships"), examples("Several backports in one PR"))
def test_each_backport_on_the_page_ships_what_it_says(repo, message, ships):
    repo.branch("stable")
    repo.branch("topic")
    repo.commit("Fix tax (#12)", {"tax.c": "new\n"})
    repo.commit("Fix rounding (#13)", {"round.c": "new\n"})
    if message.startswith("Merge"):
        repo.commit("Fixes", {"tax.c": "old\n", "round.c": "old\n"}, on="topic")
        repo.merge("topic", f"{message}\n\nFixes for the old shop", into="stable")
    else:
        repo.commit(message, on="stable")
    repo.tag("v1.0.1", "stable")
    assert prs(repo.notes("v1.0.1..main")) == {"both": [], "#12": [13], "neither": [13, 12]}[ships]


def test_a_number_in_a_branch_needs_a_file_in_common(repo):
    repo.branch("stable")
    repo.commit("Fix tax (#12)")
    repo.pull(20, "Fixes", into="stable", source="kim/backport-12")
    assert prs(repo.notes("stable..main")) == [12]


@pytest.mark.parametrize("form", ["Backport PR #330: {} (#340)", "{} (#330) (#340)"])
@pytest.mark.parametrize(
    "title", ["Undo keeps the selection", "Longer scrollback", "Revert button keeps its focus"]
)
def test_a_word_in_a_backports_title_makes_no_revert(repo, form, title):
    repo.branch("stable")
    change = repo.commit(f"{title} (#330)")
    repo.pick(change, "stable", form.format(title), {"else.c": "x\n"})
    assert left_out(repo.notes("stable..main")) == {330: "already-released"}


def test_a_change_that_opens_with_revert_is_not_cancelled_by_its_backport(repo):
    repo.branch("stable")
    change = repo.commit("Revert button keeps its focus (#330)")
    repo.pick(change, "stable", "Revert button keeps its focus (#330) (#340)")
    repo.merge("stable")
    assert prs(repo.notes()) == [330]


@pytest.mark.parametrize(("message", "result"), examples("Reverts"))
def test_each_revert_on_the_page_is_read_as_it_says(repo, message, result):
    change = repo.commit("Cache the prices (#12)\n\nDifferential Revision: D1234")
    repo.revert(change, message.replace(" ⏎ ", "\n\n"))
    assert len(repo.notes().entries) == {"cancels": 0, "both are listed": 2}[result]


@pytest.mark.parametrize("pattern", [*SETTINGS.review_ids.own, *SETTINGS.review_ids.reverted])
def test_each_review_id_has_an_example(pattern):
    assert any(map(pattern.search, re.findall("`([^`]+)`", section("Reverts"))))


def test_a_config_adds_a_review_tool(repo):
    repo.write(".relnotes.yml", config_under("Reverts"))
    repo.commits("A\n\nReview: CR-1", "B\n\nReview: CR-12", "Revert CR-1")
    assert titles(repo.notes()) == ["B"]


def test_the_revert_of_a_released_review_is_listed(repo):
    repo.release("v1.1.0", "A\n\nDifferential Revision: https://review.example/D7")
    repo.commit("Revert D7 (#351)")
    assert prs(repo.notes()) == [351]


@pytest.mark.parametrize(
    ("title", "files"),
    [
        ("Parse dates once", {"a.c": "old\n", "b.c": "more\n"}),
        ("Parse dates once", {"a.c": "third\n"}),
        ('Revert "A" and parse dates once', {"a.c": "old\n", "b.c": "more\n"}),
    ],
)
def test_a_revert_that_does_more_is_listed(repo, title, files):
    repo.commit("Start", {"a.c": "old\n"})
    repo.tag("v1.1.0")
    change = repo.commit("A", {"a.c": "new\n"})
    repo.commit(f"{title}\n\nThis reverts commit {change}.", files)
    assert titles(repo.notes()) == [title, "A"]


@pytest.mark.parametrize(("more", "listed"), [({}, []), ({"b.c": "more\n"}, [2, 1])])
def test_a_squashed_revert_cancels_unless_it_changes_further_files(repo, more, listed):
    change = repo.commit("A (#1)", {"a.c": "new\n"})
    body = f'* Revert "A (#1)"\n\nThis reverts commit {change}.\n\n* tidy'
    repo.commit(f'Revert "A" (#2)\n\n{body}', {"a.c": None, **more})
    assert prs(repo.notes()) == listed
