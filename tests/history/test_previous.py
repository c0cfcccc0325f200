"""Which release came before."""

import pytest

from tests.support.builder import START
from tests.support.checks import titles


def test_a_final_release_looks_back_to_the_last_final(repo):
    repo.release("v2.0.0-rc1", "A")
    repo.release("v2.0.0", "B")
    release = repo.notes("v2.0.0")
    assert (release.previous, titles(release)) == ("v1.0.0", ["B", "A"])


def test_a_pre_release_looks_back_to_the_tag_before_it(repo):
    repo.release("v2.0.0-rc1", "A")
    repo.release("v2.0.0-rc2", "B")
    assert titles(repo.notes("v2.0.0-rc2")) == ["B"]


@pytest.mark.parametrize("asked", ["v1.1.0-rc1", "v1.1.0"])
def test_of_two_tags_on_a_commit_the_one_asked_for_names_the_release(repo, asked):
    repo.release("v1.1.0-rc1", "A")
    repo.tag("v1.1.0")
    release = repo.notes(asked)
    assert (release.version, release.previous, titles(release)) == (asked, "v1.0.0", ["A"])


@pytest.mark.parametrize(
    ("tags", "base"),
    [
        ("v1.2.0 v1.9.0 v1.10.0 v1.11.0", "v1.10.0"),
        ("v0.6 v0.51 v0.52", "v0.51"),
        ("2025.07.15 2025.08.01 2025.10.01", "2025.08.01"),
        ("release/0.7.0 release/0.8.0 release/0.10.0", "release/0.8.0"),
        ("v0.4 v0.5rc2 v0.5rc10", "v0.5rc2"),
        ("v0.7.3 v0.7.3.post1 v0.8.0", "v0.7.3.post1"),
        ("v1 nightly experiment grpc0 7 v2", "v1"),
        ("a-v1.0.0 b-v3.0.0 b-v1.0.5 a-v1.1.0", "a-v1.0.0"),
        ("1.9.0 v2.0.0", "1.9.0"),
        ("1.9.0 v2.0.0 v.2.1.0", "v2.0.0"),
    ],
)
def test_the_base_is_the_version_before_with_the_same_prefix(empty, tags, base):
    for tag in tags.split():
        empty.release(tag)
    assert empty.notes(tag).previous == base


def test_a_patch_on_a_stable_branch_looks_back_along_its_branch(repo):
    """v1.0.0 - A - v2.0.0
    \\ C - v1.0.1
    """
    repo.branch("stable")
    repo.release("v2.0.0", "A")
    repo.release("v1.0.1", "C", on="stable")
    release = repo.notes("v1.0.1")
    assert (release.previous, titles(release)) == ("v1.0.0", ["C"])
    assert repo.notes("v2.0.0").previous == "v1.0.0", "v1.0.1 came later; old notes do not change"


def test_tags_on_their_own_branches_still_follow_each_other(empty):
    for tag in ("v1.0", "v1.1", "v1.2"):
        empty.commit(f"Before {tag}")
        empty.branch(f"cut-{tag}")
        empty.release(tag, f"Bump {tag}", on=f"cut-{tag}")
    empty.commit("After")
    release = empty.notes("v1.2")
    assert (release.previous, titles(release)) == ("v1.1", ["Before v1.2"])
    assert (empty.notes().previous, titles(empty.notes())) == ("v1.2", ["After"])


def test_a_lower_version_tagged_later_is_not_the_base_and_gets_a_warning(repo):
    repo.release("v1.1.1", "A")
    repo.release("v1.1.0", "Much later")
    assert repo.notes("v1.1.1").previous == "v1.0.0"
    assert repo.notes("v1.1.1").warnings == ()
    assert "newer commit than v1.1.1" in repo.notes("v1.1.0").warnings[0]


def test_a_descendant_is_not_the_base_even_when_the_clock_stood_still(repo):
    for tag in ("v1.2.0", "v1.1.0"):
        repo.commit(f"For {tag}", committed=START + 9000)
        repo.tag(tag)
    assert repo.notes("v1.2.0").previous == "v1.0.0"


def test_an_ancestor_that_was_tagged_afterwards_is_the_base(empty):
    first = empty.commit("A")
    empty.commit("B")
    empty.tag("v2.0", message="Two")
    empty.tag("v1.0", first, message="One")
    assert empty.notes("v2.0").previous == "v1.0"


def test_the_only_tag_holds_every_commit_and_has_no_compare_link(empty):
    empty.release("v1.0.0", "Root", "A")
    release = empty.notes("v1.0.0")
    assert (release.previous, release.compare_url, titles(release)) == (None, None, ["A", "Root"])


def test_unreleased_work_on_a_stable_branch_ignores_the_next_major(repo):
    repo.branch("stable")
    repo.release("v2.0.0", "A")
    repo.commit("C", on="stable")
    assert repo.notes("stable").previous == "v1.0.0"


def test_unreleased_work_follows_a_patch_release_on_a_branch(repo):
    repo.branch("stable")
    fix, _ = repo.commits("Fix", "Feature")
    repo.pick(fix, on="stable")
    repo.tag("v1.0.1", "stable")
    assert (repo.notes().previous, titles(repo.notes())) == ("v1.0.1", ["Feature"])


def test_a_named_final_release_looks_past_its_candidates(repo):
    repo.release("v2.0.0rc1", "A")
    repo.commit("B")
    assert titles(repo.notes()) == ["B"]
    assert titles(repo.notes(name="v2.0.0")) == ["B", "A"]


def test_a_tag_that_is_no_version_is_not_compared_with_later_releases(repo):
    repo.commit("A")
    repo.branch("trial")
    repo.release("experiment", "Try", on="trial")
    repo.release("v2.0.0", "B")
    assert repo.notes("experiment").previous == "v1.0.0"


def test_a_tag_of_a_tag_is_a_release_and_a_tag_of_a_file_is_not(repo):
    repo.commit("A")
    repo.tag("inner", message="Inner")
    repo.git("tag", "-m", "Outer", "v1.1.0", "inner")
    repo.git("tag", "v1.0.5", "HEAD^{tree}")
    assert (repo.notes("v1.1.0").previous, titles(repo.notes("v1.1.0"))) == ("v1.0.0", ["A"])


def test_a_floating_major_tag_is_no_release(repo):
    repo.release("v1.1.0", "A")
    repo.tag("v1")
    repo.tag("v1.1")
    assert (repo.notes().version, repo.notes().previous) == ("v1.1.0", "v1.0.0")


def test_a_change_of_prefix_gets_a_warning(empty):
    empty.release("rel-1.1.0")
    empty.release("v1.2.0")
    assert "rel-1.1.0..v1.2.0" in empty.notes().warnings[0]


def test_tags_that_are_no_versions_get_a_warning(empty):
    for name in ("2023d", "2024a", "2024b"):
        empty.release(name)
    assert "ask for 2024a..2024b" in empty.notes("2024b").warnings[0]
    assert empty.notes("2023d").warnings == ()
    assert empty.notes("2024a..2024b").warnings == ()


def test_a_name_that_is_another_commits_tag_gets_a_warning(repo):
    repo.commit("A")
    assert "already the tag of another commit" in repo.notes(name="v1.0.0").warnings[0]


def test_a_final_on_a_stable_branch_may_be_newer_than_the_next_candidate(repo):
    repo.branch("stable")
    repo.release("v1.0.2rc1", "A")
    repo.release("v1.0.1", "C", on="stable")
    assert repo.notes("v1.0.1").warnings == ()
