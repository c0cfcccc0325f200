import pytest

from tests.support.checks import call


@pytest.mark.parametrize(
    ("tags", "change", "options", "expected"),
    [
        ("v1.2.3", "feat!: x", "", "v2.0.0"),
        ("v1.2.3", "feat: x", "", "v1.3.0"),
        ("v1.2.3", "Add x", "", "v1.3.0"),
        ("v1.2.3", "Add x", "--guess off", "v1.2.4"),
        ("1.2.9", "fix: x", "", "1.2.10"),
        ("v0.2.3", "feat!: x", "", "v0.3.0"),
        ("release/0.8.0", "feat: x", "", "release/0.9.0"),
        ("v0.51", "fix: x", "", "v0.52"),
        ("v2", "fix: x", "", "v3"),
        ("v0.7.3 v0.7.3.post1", "fix: x", "", "v0.7.4"),
        ("v1.2.3 v1.3.0-rc.1", "fix: x", "", "v1.3.0"),
        ("v1.2.3 v1.3.0-rc.1", "fix: x", "--pre", "v1.3.0-rc.2"),
        ("v1.2.3 v1.3.0-rc.1", "fix!: x", "--pre", "v2.0.0-rc.1"),
        ("v1.2.3 v1.3.0b2", "fix: x", "--pre rc", "v1.3.0rc1"),
        ("v1.2.3", "fix: x", "--pre beta", "v1.2.4-beta.1"),
        ("v1.0.0rc1", "fix: x", "", "v1.0.0"),
        ("2025.08.01", "feat!: x", "--date 2025-09-03", "2025.09.03"),
        ("2025.08.01", "fix: x", "--date 2025-08-01", "2025.08.01.1"),
        ("v2025.8.3", "fix: x", "--date 2025-08-20", "v2025.8.4"),
        ("v2025.8.3", "fix: x", "--date 2025-09-20", "v2025.9.0"),
        ("20251112", "fix: x", "--date 2026-01-02", "20260102"),
        ("v1.2.3.RELEASE", "feat: x", "", "v1.3.0.RELEASE"),
        ("23.11", "fix: x", "--date 2024-10-02", "24.10"),
        ("2023.11.14", "fix: x", "--date 2023-12-25", "2023.12.25"),
        ("", "fix: x", "", "v0.1.0"),
    ],
)
def test_the_next_tag(empty, tags, change, options, expected):
    for tag in tags.split():
        empty.release(tag)
    empty.commit(change)
    assert call(empty, "next-version", "--offline", *options.split()).stdout == f"{expected}\n"


def test_the_reason_goes_to_stderr(repo):
    repo.commits("fix: a", "feat!: b (#7)")
    assert "2 changes since v1.0.0; breaking: #7" in call(repo, "next-version", "--offline").stderr


def test_nothing_to_release(repo):
    result = call(repo, "next-version", "--offline")
    assert (result.exit_code, result.stdout) == (1, "")


def test_a_stable_branch_does_not_take_mains_number(repo):
    repo.release("v1.1.0", on="main")
    repo.branch("stable", "v1.0.0")
    repo.commit("feat: x", on="stable")
    repo.git("symbolic-ref", "HEAD", "refs/heads/stable")
    assert call(repo, "next-version", "--offline").stdout == "v1.0.1\n"


def test_main_goes_past_a_number_that_a_branch_took(repo):
    repo.branch("cut")
    repo.release("v1.1.0", on="cut")
    repo.commit("feat: x")
    assert call(repo, "next-version", "--offline").stdout == "v1.2.0\n"


def test_a_breaking_change_counts_though_the_notes_hide_it(repo):
    repo.commits("fix: a", "[skip-changelog] feat!: b")
    assert call(repo, "next-version", "--offline").stdout == "v2.0.0\n"
