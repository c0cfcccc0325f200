"""Backports' titles, and the manual's page on backports and reverts."""

import re
from pathlib import Path

import pytest

from relnotes.settings.loading import load_settings
from tests.support.checks import labels, titles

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
