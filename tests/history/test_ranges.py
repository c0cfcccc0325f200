"""RANGE as people type it."""

import datetime

import pytest

from relnotes import RelnotesError, UsageError
from relnotes.history.range_ends import UnknownRevisionError
from tests.support.builder import REMOTE
from tests.support.checks import titles


@pytest.fixture
def repo(repo):
    repo.release("v1.1.0", "A")
    repo.commit("B")
    return repo


@pytest.mark.parametrize(
    "text",
    [
        "v1.0.0..v1.1.0",
        "v1.0.0...v1.1.0",
        "v1.1.0",
        "refs/tags/v1.1.0",
        " v1.0.0 .. v1.1.0\r\n",
        "v1.0.0。。v1.1.0",
        "v1.0.0…ｖ１.１.０",
        f"{REMOTE}/compare/v1.0.0...v1.1.0?diff=split",
    ],
)
def test_every_form_of_one_range(repo, text):
    release = repo.notes(text)
    assert (release.previous, release.version, titles(release)) == ("v1.0.0", "v1.1.0", ["A"])
    assert release.compare_url == f"{REMOTE}/compare/v1.0.0...v1.1.0"


def test_an_open_range_runs_to_head(repo):
    release = repo.notes("v1.0.0..")
    assert (release.version, release.unreleased, titles(release)) == (
        "Unreleased",
        True,
        ["B", "A"],
    )


def test_a_compare_link_names_commits_where_the_forge_would_not_know_the_name(repo):
    link = f"{REMOTE}/compare/{repo.id('v1.1.0')}...{repo.id('main')}"
    assert repo.notes("HEAD~1..main").compare_url == link


def test_no_range_means_the_tag_of_ci_else_the_tag_at_head_else_the_unreleased(repo, monkeypatch):
    assert repo.notes().version == "Unreleased"
    repo.tag("v1.2.0rc1")
    repo.tag("v1.2.0")
    repo.tag("nightly")
    monkeypatch.setenv("GITHUB_REF", "refs/heads/main")
    assert repo.notes().version == "v1.2.0"
    monkeypatch.setenv("GITHUB_REF", "refs/tags/v1.1.0")
    assert repo.notes().version == "v1.1.0"


def test_a_tag_wins_over_a_branch_of_its_name(repo):
    repo.git("branch", "v1.1.0", "main")
    assert titles(repo.notes("v1.0.0..v1.1.0")) == ["A"]


@pytest.mark.parametrize(
    ("text", "offer"),
    [
        ("v1.1.0..v1.0.0", "relnotes v1.0.0..v1.1.0"),
        ("main..v1.0.0", "relnotes v1.0.0..main"),
        ("v1.0.0..1.1.0", "relnotes v1.0.0..v1.1.0"),
        ("v1.0..v1.1.0", "relnotes v1.0.0..v1.1.0"),
        ("v1.1.o", "relnotes v1.1.0"),
        ("v1.0.0..mian", "relnotes v1.0.0..main"),
        ("..v1.1.0", "A..B"),
        ("@{u}", "name a tag or a commit"),
        ("--output=x", "git tag"),
    ],
)
def test_a_wrong_range_offers_the_likely_call(repo, text, offer):
    with pytest.raises(UsageError) as caught:
        repo.notes(text)
    assert offer in str(caught.value)


@pytest.mark.parametrize(
    "text", ["2024-09-03", "2024.9.3", "2024/09/03", "2024年9月3日", "20240903"]
)
def test_a_release_not_yet_tagged_takes_a_name_and_a_date(repo, text):
    release = repo.notes(name="v2.0.0", date=text)
    assert (release.version, release.date) == ("v2.0.0", datetime.date(2024, 9, 3))


@pytest.mark.parametrize("text", ["01/02/2024", "2024-13-01", "soon"])
def test_an_ambiguous_or_impossible_date_is_refused(repo, text):
    with pytest.raises(UsageError, match=text):
        repo.notes(date=text)


def test_the_date_is_the_tags_in_its_own_zone_unless_the_config_names_one(repo):
    repo.tag("v1.2.0", message="Made at 02:13 UTC on the 15th", zone="-0800")
    assert repo.notes("v1.2.0").date == datetime.date(2023, 11, 14)
    repo.write(".relnotes.yml", "timezone: asia/shanghai")
    assert repo.notes("v1.2.0").date == datetime.date(2023, 11, 15)


def test_strict_turns_a_warning_into_a_failure(empty):
    empty.commit("A")
    assert "no tags" in empty.notes().warnings[0]
    assert empty.notes(name="v1.0", strict=True).warnings == ()
    with pytest.raises(RelnotesError, match="no tags"):
        empty.notes(strict=True)


def test_an_unknown_end_is_named_on_the_error(repo):
    with pytest.raises(UnknownRevisionError) as raised:
        repo.notes("v1.0.0..nowhere")
    assert raised.value.name == "nowhere"


def test_a_version_that_is_not_tagged_yet_points_to_name(repo):
    with pytest.raises(UnknownRevisionError, match=r"write `--name v1\.10\.0`"):
        repo.notes("v1.10.0")
    with pytest.raises(UnknownRevisionError, match=r"did you mean `relnotes v1\.1\.0`"):
        repo.notes("1.1.0")
