import pytest

from tests.support.checks import left_out, prs, titles


@pytest.mark.parametrize(
    "message",
    [
        'Revert "A (#1)" (#2)\n\nThis reverts commit {id}.',
        'Revert "A (#1)" (#2)\n\nThis reverts commit 0123456789abcdef0123456789abcdef01234567.',
        'Revert "A" (#2)',
        '[BugFix] Revert "A (#1)"(#2)',
        "Revert #1 (#2)",
        "Back A out (#2)\n\nThis reverts commit {short}.",
        "revert: A (#2)\n\nThis reverts commit {id}.",
        "revert: A (#2)",
        "Undo A (#2)\n\nReverts #1",
        "[Revert] Bring the old way back (reverts #1) (#2)",
        "Revert the cache (#2)\n\nThis PR reverts #1 because it is slow.",
    ],
)
def test_a_change_and_its_revert_cancel(repo, message):
    change = repo.commit("A (#1)")
    repo.revert(change, message.format(id=change, short=change[:9]))
    release = repo.notes()
    assert (prs(release), left_out(release)) == ([], {1: "reverted", 2: "reverted"})


def test_they_cancel_even_when_the_change_is_excluded(repo):
    repo.revert(repo.commit("[skip-changelog] A (#1)"), number=2)
    assert left_out(repo.notes()) == {1: "reverted", 2: "reverted"}


def test_the_revert_of_a_released_change_is_listed(repo):
    (change,) = repo.release("v1.1.0", "Update README.md")
    repo.commit("Update README.md")
    repo.revert(change)
    assert titles(repo.notes()) == ['Revert "Update README.md"', "Update README.md"]


@pytest.mark.parametrize(("reverts", "listed"), [(1, []), (2, [1]), (3, []), (4, [1])])
def test_reverts_of_reverts(repo, reverts, listed):
    commit = repo.commit("A (#1)")
    for number in range(reverts):
        commit = repo.revert(commit, number=number + 2)
    assert prs(repo.notes()) == listed


def test_reapply_without_a_commit_id(repo):
    repo.commits("A", 'Revert "A"', 'Reapply "A"')
    assert titles(repo.notes()) == ["A"]


def test_a_change_that_lands_again_after_its_revert_stands_once(repo):
    change = repo.commit("A (#1)")
    repo.revert(change, number=2)
    again = repo.pick(change, "main")
    assert [entry.commits for entry in repo.notes().entries] == [(again,)]


@pytest.mark.parametrize(
    "message",
    [
        "Revert paper order and tidy warnings (#9)",
        'Revert "A (#1)" partially (#9)',
        'Revert "A (#1)" (#9)\n\nThis partially reverts commit {id}.',
        "Use an LRU (#9)\n\nThis reverts commit {id} and adds an LRU instead.",
        "Undo that (#9)\n\nReverts other/project#1",
        "Partially revert A (#9)\n\nThis reverts commit {id}.",
        'Other work (#9)\n\n* Revert "A"\n\nThis reverts commit {id}.\n\n* more',
    ],
)
def test_not_every_mention_of_a_revert_is_one(repo, message):
    repo.commit(message.format(id=repo.commit("A (#1)")))
    assert prs(repo.notes()) == [9, 1]


def test_githubs_revert_button_on_a_merged_pr(repo):
    merge = repo.pull(1, "A", "one", "two")
    repo.pull(2, 'Revert "A"', f'Revert "A"\n\nThis reverts commit {merge}, reversing\nchanges.')
    assert left_out(repo.notes()) == {1: "reverted", 2: "reverted"}


def test_reverting_one_commit_of_a_pr_leaves_both_listed(repo):
    repo.pull(1, "A", "one", "two")
    repo.revert(repo.id("topic-1"))
    assert titles(repo.notes()) == ['Revert "two"', "A"]


def test_a_revert_inside_a_pr_is_only_how_it_was_written(repo):
    repo.branch("topic")
    repo.revert(repo.commit("Try", on="topic"), on="topic")
    repo.commit("Do", on="topic")
    repo.merge("topic", "Merge pull request #1 from x/topic\n\nA")
    assert titles(repo.notes()) == ["A"]


def test_a_revert_of_old_and_new_work_stays_for_the_old(repo):
    (old,) = repo.release("v1.1.0", "Old")
    new = repo.commit("New")
    repo.commit(f"Revert both\n\nThis reverts commit {old}.\nThis reverts commit {new}.")
    assert titles(repo.notes()) == ["Revert both"]


def test_a_cherry_picked_revert_cancels_the_cherry_picked_change(repo):
    repo.branch("stable")
    change = repo.commit("A")
    for commit in (change, repo.revert(change)):
        repo.pick(commit, "stable")
    assert titles(repo.notes("v1.0.0..stable")) == []


def test_a_revert_in_prose_that_changes_other_files_is_listed_with_a_warning(repo):
    repo.commits("A (#1)", "Revert #1 and add B (#2)")
    release = repo.notes()
    assert prs(release) == [2, 1]
    assert release.warnings[0].startswith("#2 says that it reverts #1")


def test_a_revert_names_its_target_by_number_before_title(repo):
    repo.release("v1.1.0", "Update deps (#5)")
    repo.commits("Update deps (#8)", 'Revert "Update deps" (#9)\n\nReverts acme/widget#5')
    assert prs(repo.notes()) == [9, 8]


def test_the_revert_of_a_released_part_leaves_the_new_part(repo):
    (part,) = repo.release("v1.1.0", "Part one (#12)")
    repo.commit("Part two (#12)")
    repo.revert(part)
    assert titles(repo.notes()) == ['Revert "Part one (#12)"', "Part two"]


def test_a_revert_by_number_takes_every_part(repo):
    repo.commits("One (#7)", "Two (#7)", "Revert #7")
    assert titles(repo.notes()) == []


def test_the_revert_of_a_plain_merge_takes_all_that_it_brought(repo):
    repo.branch("topic")
    repo.commits("A", "B", on="topic")
    repo.revert(repo.merge("topic"))
    assert titles(repo.notes()) == []


@pytest.mark.parametrize(("revert_on", "listed"), [("main", []), ("stable", [12])])
def test_a_revert_takes_the_copies_that_it_builds_on(repo, revert_on, listed):
    repo.branch("stable")
    fix = repo.commit("Fix (#12)")
    backport = repo.pick(fix, "stable", "Fix (#12) (#14)")
    if revert_on == "stable":
        repo.revert(backport, on="stable")
    repo.merge("stable")
    if revert_on == "main":
        repo.revert(fix)
    assert prs(repo.notes()) == listed


@pytest.mark.parametrize(
    ("backport", "revert"),
    [
        ("Port\n\n(cherry picked from commit {id})", "Undo\n\nThis reverts commit {id}."),
        ("Fix (#12) (#14)", 'Revert "Fix (#12)"'),
    ],
)
def test_a_revert_that_names_the_original_cancels_its_backport(repo, backport, revert):
    repo.branch("stable")
    fix = repo.commit("Fix (#12)")
    repo.commits(backport.format(id=fix), revert.format(id=fix), on="stable")
    assert titles(repo.notes("v1.0.0..stable")) == []
