"""What the base already shipped.

Most tests have this shape, and ask for v1.0.1..main:

    v1.0.0 - Fix (#12) - main
          \\ backport - v1.0.1
"""

import pytest

from tests.support.builder import REMOTE, START
from tests.support.checks import accounted, left_out, prs, titles

CONFLICTED = {"src/else.c": "resolved another way\n"}


@pytest.fixture
def repo(repo):
    repo.branch("stable")
    return repo


def notes(repo):
    repo.tag("v1.0.1", "stable")
    release = repo.notes("v1.0.1..main")
    assert accounted(release) == sorted(repo.git("rev-list", "v1.0.1..main").split())
    return release


@pytest.mark.parametrize(
    "message",
    [
        "Fix (#12)",
        "Fix (#12) (#14)",
        "Fix (from #12) (#14)",
        "[1.0] Other words (from #11, #12) (#14)",
        "[cherry-pick #11 #12] x (#14)",
        "【Cherry-pick 12】x (#14)",
        "cherry pick from pr 12 (#14)",
        "x (#14)\n\nCherry-pick of PR #12 onto `stable`.",
        f"x (#14)\n\nBackport: {REMOTE}/pull/12",
        f"x (#14)\n\npicked from {REMOTE}/pull/12",
        f"x (#14)\n\ncherry-pick from main:\n{REMOTE}/pull/12.",
        "[1.0] Fix (#14)\n\nThe stable version of #12",
        "x (#14)\n\n* Fix (#12)\n\n* resolve",
        "x\n\n(cherry picked from commit {id})",
    ],
)
def test_a_backport_that_names_its_origin(repo, message):
    fix = repo.commit("Fix (#12)")
    backport = repo.pick(fix, "stable", message.format(id=fix), CONFLICTED)
    release = notes(repo)
    assert (prs(release), left_out(release)) == ([], {12: "already-released"})
    assert release.left_out[0].because_of == backport


@pytest.mark.parametrize(
    "message",
    [
        "Fix (#14)",
        "x (#14)\n\nSee #12",
        "x (#14)\n\nThis is partially cherry-picked from #12.",
        "x (#14)\n\nBackport: https://github.com/other/project/pull/12",
        'Revert "Fix (#12)" (#14)',
        "Backport 12 fixes (#14)",
        "x (#14)\n\nWe cannot backport #12.",
        "x (#14)\n\nToo risky to backport #12",
        "Other words (#12) (#14)",
        "x (#14)\n\nBackport of #123",
    ],
)
def test_a_mention_or_a_title_alone_proves_nothing(repo, message):
    repo.pick(repo.commit("Fix (#12)"), "stable", message, CONFLICTED)
    assert prs(notes(repo)) == [12]


@pytest.mark.parametrize("options", [[], ["-x"]])
def test_a_real_cherry_pick(repo, options):
    fix = repo.commit("Fix")
    repo.git("checkout", "-qf", "stable")
    repo.git("cherry-pick", *options, fix)
    repo.git("tag", "v1.0.1")
    assert left_out(repo.notes("v1.0.1..main")) == {"Fix": "already-released"}


def test_a_cherry_pick_with_conflicts_is_known_by_author_time_and_subject(repo):
    repo.pick(repo.commit("Fix"), "stable", files=CONFLICTED)
    assert titles(notes(repo)) == []


def test_the_same_patch_on_a_file_that_differs_elsewhere(empty):
    lines = "".join(f"line {n}\n" for n in range(30))
    empty.commit("Start", {"a.c": lines})
    empty.branch("stable")
    empty.commit("Top (#1)", {"a.c": "top\n" + lines})
    empty.commit("Fix (#2)", {"a.c": "top\n" + lines + "fix\n"})
    empty.commit("Reworded (#3)", {"a.c": lines + "fix\n"}, on="stable")
    assert prs(notes(empty)) == [1]


def test_a_forward_port_has_shipped_only_if_all_its_originals_have(repo):
    repo.commit("Fix (#12)", on="stable")
    repo.commits("Two fixes (from #12, #13) (#15)", "Port (from #12) (#14)")
    assert prs(notes(repo)) == [15]


def test_two_backports_of_one_pr_are_one_change_but_two_fixes_of_one_issue_are_not(repo):
    repo.commits("Fix (#12) (#14)", "Fix a (#100) (#150)")
    repo.commits("[1.0] Fix (#12) (#15)", "Fix b (#100) (#151)", on="stable")
    assert prs(notes(repo)) == [150]


def test_a_follow_up_that_cites_a_released_pr_is_new(repo):
    repo.commit("Old topic", on="stable")
    repo.release("v1.1.0", "Fix crash (#100)")
    repo.commit("Fix crash (#100) (#150)")
    repo.merge("stable")
    assert prs(repo.notes("v1.1.0..")) == [150, None]


def test_a_merged_pr_has_shipped_when_all_of_its_commits_have(repo):
    for number, picked in ((1, 2), (2, 1)):
        repo.pull(number, "Topic", f"first of {number}", f"second of {number}")
        second = repo.id(f"topic-{number}")
        for commit in (repo.made[second].parents[0], second)[:picked]:
            repo.pick(commit, "stable")
    assert prs(notes(repo)) == [2]


def test_a_backport_inside_a_merged_pr(repo):
    repo.commit("Fix (#12)")
    repo.pull(14, "Backports", "Fix (#12)", into="stable")
    assert prs(notes(repo)) == []


@pytest.mark.parametrize("files", [None, {}], ids=["merge", "merge -s ours"])
def test_a_stable_branch_that_was_merged_back(repo, files):
    repo.pick(repo.commit("Fix (#12)"), "stable", "Fix (#12) (#14)", CONFLICTED)
    repo.commit("Merge stable", files, merging=["stable"])
    assert left_out(notes(repo)) == {12: "already-released", "Merge stable": "merge"}
    assert [(e.pr, len(e.commits)) for e in repo.notes("v1.0.0..").entries] == [(12, 2)]


def test_a_cherry_pick_and_its_original_in_one_range_stand_once(repo):
    repo.pick(repo.commit("Fix"), "stable")
    repo.merge("stable")
    assert titles(repo.notes()) == ["Fix"]


def test_a_backport_that_was_reverted_did_not_ship(repo):
    fix, other = repo.commits("Fix (#12)", "Other (#13)")
    backport = repo.pick(fix, "stable")
    repo.pick(other, "stable")
    repo.revert(backport, on="stable")
    assert prs(notes(repo)) == [12]


def test_a_backport_that_was_reverted_and_made_again_did(repo):
    fix = repo.commit("Fix (#12)")
    repo.revert(repo.pick(fix, "stable", "Fix (#12) (#14)"), on="stable", number=15)
    repo.pick(fix, "stable", "Fix (#12) (#16)")
    assert prs(notes(repo)) == []


def test_the_revert_of_a_change_that_a_backport_shipped_is_news(repo):
    fix = repo.commit("Fix (#12)")
    repo.pick(fix, "stable")
    repo.revert(fix, number=13)
    assert prs(notes(repo)) == [13]


def test_a_shipped_change_that_was_reverted_and_reapplied_is_no_news(repo):
    fix = repo.commit("Fix (#12)")
    repo.pick(fix, "stable", "Port")
    repo.revert(repo.revert(fix, number=13), number=14)
    assert left_out(notes(repo)) == {12: "already-released", 13: "reverted", 14: "reverted"}


def test_after_a_rewrite_only_what_is_new_counts(repo):
    repo.pull(1, "One", "a", "b")
    repo.revert(repo.commit("Try (#2)"), number=3)
    repo.commit("Empty", {})
    repo.rewrite("main", onto="stable")
    repo.commit("Follow up (#1) (#4)")
    release = notes(repo)
    assert prs(release) == [4]
    assert set(left_out(release).values()) == {"already-released"}


def test_an_empty_patch_matches_nothing(repo):
    repo.commit("Empty here (#1)", {})
    repo.commit("Empty there (#2)", {}, on="stable")
    assert prs(notes(repo)) == [1]


@pytest.mark.parametrize("times", [{}, {"committed": START + 9000}], ids=["apart", "one second"])
def test_two_commits_with_one_title_both_count(repo, times):
    for branch in ("main", "stable"):
        repo.commit("Update README.md", ["README.md"], on=branch, **times)
    assert titles(notes(repo)) == ["Update README.md"]
    repo.merge("stable")
    assert titles(repo.notes("v1.0.0..")) == ["Update README.md"] * 2


def test_a_reworded_backport_that_cites_its_origin_and_shares_a_file(repo):
    repo.commit("Fix (#12)", ["a.c"])
    repo.commit("Other words (#12) (#14)", ["a.c", "b.c"], on="stable")
    assert prs(notes(repo)) == []


def test_a_squash_that_holds_one_cherry_pick_is_no_copy(repo):
    fix = repo.commit("Fix", on="stable")
    repo.commit(f"Scheduler (#20)\n\n* one\n\n* Fix\n\n(cherry picked from commit {fix})")
    assert prs(notes(repo)) == [20]


@pytest.mark.parametrize("how", ["inside a PR", "same patch", "-x"])
def test_a_backport_that_is_merged_back_stands_once(repo, how):
    fix = repo.commit("Fix (#12)")
    if how == "inside a PR":
        repo.pull(14, "Backport", "Fix (#12)", into="stable")
    elif how == "same patch":
        repo.pick(fix, "stable", "Port (#14)")
    else:
        repo.commit(f"Port\n\n(cherry picked from commit {fix})", on="stable")
    repo.merge("stable")
    assert prs(repo.notes("v1.0.0..")) == [12]


def test_a_shipped_change_that_is_reverted_and_lands_again_is_listed_with_its_revert(repo):
    fix = repo.commit("Fix (#12)")
    repo.pick(fix, "stable", "Fix (#12) (#14)", CONFLICTED)
    repo.revert(fix, number=15)
    repo.pick(fix, "main")
    assert prs(notes(repo)) == [12, 15]


def test_another_authors_commit_of_the_same_second_and_subject_is_no_copy(repo):
    for author, branch in (("Dev One", "main"), ("Dev Two", "stable")):
        repo.commit("Update", on=branch, author=author, authored=START)
    assert titles(notes(repo)) == ["Update"]


def test_a_long_list_of_numbers_in_a_title_does_not_hang(repo):
    repo.commit(f"Fix ({' '.join(f'#{n}' for n in range(100, 145))} etc) (#999)")
    repo.commit("Other", on="stable")
    assert prs(notes(repo)) == [999]


def test_a_match_on_the_title_alone_is_reported_and_the_entry_stays(repo):
    repo.commit("[Bugfix] Fix the hang (#12)")
    other = repo.commit("[1.0][BugFix]fix the hang (#14)", on="stable")
    release = notes(repo)
    assert (prs(release), release.entries[0].same_title_as) == ([12], other)
    assert "#12 (as #14)" in release.warnings[0]


@pytest.mark.parametrize("guess", ["off", "place"])
def test_a_patch_is_found_in_a_long_range(repo, guess, monkeypatch):
    monkeypatch.setenv("GIT_GLOB_PATHSPECS", "1")
    repo.branch("stable")
    fix = repo.commit("Mend it (#1)", {"a [1].c": "x\n", "b.c": "y\n"})
    repo.commits(*(f"Work (#{number})" for number in range(10, 260)))
    repo.pick(fix, "stable", "Other words")
    repo.tag("v1.0.1", "stable")
    assert left_out(repo.notes("v1.0.1..main", guess=guess)) == {1: "already-released"}


def test_a_backport_of_a_small_part_leaves_the_entry_until_a_person_decides(repo):
    repo.branch("stable")
    repo.commit("Add placement (#1)", ["a.c", "b.c", "c.c"])
    repo.commit("Tune the cache (#2)", ["d.c", "e.c", "f.c"])
    repo.commit("Mend a crash (#3)\n\nCherry-picked from #1", ["a.c"], on="stable")
    repo.commit("[1.0] Tune the cache (#4)\n\nCherry-picked from #2", ["d.c"], on="stable")
    repo.tag("v1.0.1", "stable")
    repo.tag("v1.1.0")
    release = repo.notes("v1.0.1..v1.1.0")
    assert (prs(release), left_out(release)) == ([1], {2: "already-released"})
    assert release.warnings[0].startswith("#1 is listed, as its released backport #3")
    for word, listed in (("show", [1]), ("hide", [])):
        repo.write(".relnotes/v1.1.0.yml", f"1: {{{word}: true}}")
        assert prs(repo.notes("v1.0.1..v1.1.0", strict=True)) == listed


def test_committing_the_editing_files_is_no_change(repo):
    repo.commit("Edit release notes", [".relnotes/v1.1.0.yml"])
    assert left_out(repo.notes()) == {"Edit release notes": "excluded"}
