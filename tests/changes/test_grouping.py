"""Which PR owns each commit."""

import pytest

from tests.support.builder import REMOTE, History
from tests.support.checks import left_out, prs, titles


@pytest.mark.parametrize(
    ("message", "pr", "title"),
    [
        ("Add conv (#12)", 12, "Add conv"),
        ("Add conv (#12).", 12, "Add conv"),
        ("Add conv(#12)", 12, "Add conv"),
        ("添加卷积（#12）", 12, "添加卷积"),
        ("Add conv (#12) (#12)", 12, "Add conv"),
        ("Fix crash (#100) (#150)", 150, "Fix crash (#100)"),
        ("Fix it (#663)\n\ncloses #627", 663, "Fix it"),
        ("A very long ti… (#12)\n\n…tle indeed\n\nBody", 12, "A very long title indeed"),
        ("Fix #12 at last", None, "Fix #12 at last"),
        ("Big (#99999999999)", 99999999999, "Big"),
    ],
)
def test_a_squash_merge(repo, message, pr, title):
    repo.commit(message)
    assert [(e.pr, e.title) for e in repo.notes().entries] == [(pr, title)]


def test_a_merge_commit_and_its_commits_are_one_entry(repo):
    merge = repo.pull(12, "Add conv", "one", "two", "three")
    (entry,) = repo.notes().entries
    assert (entry.pr, entry.title, entry.author) == (12, "Add conv", "Dev Two")
    assert (entry.commits[0], len(entry.commits)) == (merge, 4)
    pulls = repo.write("pulls.json", '[{"number": 12, "title": "Convolution"}]')
    assert titles(repo.notes(pulls=pulls)) == ["Convolution"]


def test_a_merge_without_a_body_is_titled_from_its_first_commit(repo):
    repo.pull(12, "", "Add conv", "Tidy")
    assert titles(repo.notes()) == ["Add conv"]


@pytest.mark.parametrize("source", ["x/y", "x/develop"])
def test_a_forks_own_pr_stays_inside_ours(repo, source):
    repo.branch("fork")
    repo.pull(3, "In the fork", into="fork")
    repo.merge("fork", f"Merge pull request #12 from {source}\n\nOurs")
    assert prs(repo.notes()) == [12]
    assert repo.notes().left_out == ()


@pytest.mark.parametrize("remote", [REMOTE, None])
@pytest.mark.parametrize(
    "message",
    [
        "Merge branch 'develop'",
        "Merge pull request #9 from acme/develop\n\nMerge develop",
        "Merge pull request #9 from acme/release/1.1\n\nRelease",
        "Merge develop (#9)",
    ],
)
def test_a_long_lived_branch_is_opened_up(tmp_path, message, remote):
    repo = History(tmp_path, remote)
    repo.release("v1.0.0")
    repo.branch("develop")
    repo.pull(1, "One", into="develop")
    repo.commit("Two (#2)", on="develop")
    repo.commit("Hotfix (#3)")
    repo.merge("main", into="develop")
    repo.merge("develop", message)
    release = repo.notes()
    assert prs(release) == [3, 2, 1]
    assert set(left_out(release).values()) == {"merge"}


def test_long_lived_branches_are_configurable(repo):
    repo.branch("next")
    repo.commit("One (#1)", on="next")
    repo.merge("next", "Merge pull request #9 from acme/next\n\nNext")
    assert prs(repo.notes()) == [9]
    repo.write(".relnotes.yml", "long_lived_branches: [next]")
    assert prs(repo.notes()) == [1]


def test_a_topic_that_merged_main_does_not_swallow_mains_prs(repo):
    repo.branch("topic")
    repo.commit("Work", on="topic")
    repo.commit("Other (#1)")
    repo.merge("main", into="topic")
    repo.merge("topic", "Merge pull request #2 from x/topic\n\nTopic")
    assert [(e.pr, len(e.commits)) for e in repo.notes().entries] == [(2, 3), (1, 1)]


def test_a_git_pull_that_put_main_on_the_second_parent_keeps_its_prs(repo):
    repo.branch("theirs")
    repo.pull(1, "One", into="theirs")
    repo.commit("Local")
    repo.merge("theirs", "Merge branch 'main' of example.invalid:acme/widget")
    assert titles(repo.notes()) == ["Local", "One"]


def test_an_octopus_merge(repo):
    for name in "ab":
        repo.branch(name)
        repo.commit(name, on=name)
    repo.commit("Merge branches", {}, merging=["a", "b"])
    assert titles(repo.notes()) == ["b", "a"]


def test_rebased_commits_without_a_number_are_separate_offline(repo):
    repo.commits("one", "two", "three")
    assert prs(repo.notes()) == [None, None, None]


def test_commits_with_one_number_are_one_entry(repo):
    repo.commits("Add conv (#12)", "Test conv (#12)")
    assert [(e.title, len(e.commits)) for e in repo.notes().entries] == [("Add conv", 2)]


def test_a_direct_push_is_linked_by_its_commit(repo):
    commit = repo.commit("Tune the cache")
    (entry,) = repo.notes().entries
    assert (entry.reference, entry.url) == (commit[:7], f"{REMOTE}/commit/{commit}")


def test_a_commit_made_before_a_release_and_merged_after_it_is_in_the_next(repo):
    repo.branch("slow")
    repo.commit("Old work", on="slow")
    repo.release("v1.1.0", "A")
    repo.merge("slow")
    repo.tag("v1.2.0")
    assert (titles(repo.notes("v1.1.0")), titles(repo.notes("v1.2.0"))) == (["A"], ["Old work"])
