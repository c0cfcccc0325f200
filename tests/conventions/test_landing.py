"""How PRs land: the manual's examples, and the shapes of history that one message cannot show."""

import re
from pathlib import Path

import pytest

from relnotes.conventions.merges import MergeReader
from relnotes.errors import UsageError
from relnotes.records import Commit
from relnotes.settings.loading import load_settings
from tests.support.builder import REMOTE
from tests.support.checks import labels, left_out, prs, titles

PAGE = (Path(__file__).parents[2] / "docs/conventions/landing.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^\| (\w+) \| `(.+)` \| (.+) \| (.+) \|$", PAGE, re.MULTILINE)
RULES = load_settings().merges


def read(forge, message):
    subject, _, body = message.replace("⏎", "\n").partition("\n\n")
    reader = MergeReader(RULES, forge, lambda name: name.endswith("acme/widget"))
    return reader.read(Commit("a", (), "", "", 0, 0, subject, body))


@pytest.mark.parametrize(("forge", "message", "numbers", "title"), EXAMPLES)
def test_each_example_is_read_as_the_page_says(forge, message, numbers, title):
    merge = read(forge, message)
    pulls = merge.batch or [(merge.number or "none", merge.title)]
    assert [", ".join(map(str, column)) for column in zip(*pulls, strict=True)] == [numbers, title]


def test_each_form_has_an_example():
    assert {read(forge, message).form for forge, message, *_ in EXAMPLES} == set(RULES.forms)


def test_the_pages_config_adds_rows(repo):
    repo.write(".relnotes.yml", PAGE.split("```yaml")[1].split("```")[0])
    repo.commits("Land 5: Add paging", "Fix tax\n\nLanded-as: 6", "Fix rounding (#7)")
    assert prs(repo.notes()) == [7, 6, 5]


def test_a_config_that_extends_nothing_still_reads_merges(repo):
    repo.write(".relnotes.yml", "extends: none")
    repo.commit("Add paging (#7)")
    assert prs(repo.notes()) == [7]


@pytest.mark.parametrize("row", ["forms: [{subject: '('}]", "forms: [{needs: x}]", "syncs: ['(']"])
def test_a_wrong_row_is_refused_with_its_place(repo, row):
    repo.write(".relnotes.yml", f"merges:\n  {row}")
    with pytest.raises(UsageError, match=r"\.relnotes\.yml:2"):
        repo.notes()


@pytest.mark.parametrize(
    ("body", "number"),
    [
        (f"PR-URL: {REMOTE}/pull/312\r\nReviewed-By: Lee", 312),
        (f"PR-URL: {REMOTE}/pull/312\nBackport-PR-URL: {REMOTE}/pull/340", 312),
        (f"PR-URL: {REMOTE}/pull/312\nPR-URL: {REMOTE}-private/pull/3", 312),
        (f"COPYBARA_INTEGRATE_REVIEW={REMOTE}/pull/312 from kim:paging 1a2b3c4", 312),
        ("Closes #312 from kim/paging.", 312),
        ("PR-URL: https://github.com/other/widget/pull/312", None),
        (f"Refs: {REMOTE}/pull/312", None),
        ("Closes #290", None),
        ("Closes #290 from last week", None),
    ],
)
def test_a_trailer(repo, body, number):
    repo.commit(f"[SHOP #290] Page long lists\n\n{body}")
    assert prs(repo.notes()) == [number]


def land(repo, message, *commits):
    repo.branch("topic")
    repo.commits(*commits, on="topic")
    repo.merge("topic", message)


@pytest.mark.parametrize(
    ("message", "number"),
    [
        ("Auto merge of #310 - kim:paging, r=lee\n\nPage long lists", 310),
        ("Merge #311\n\n311: Page long lists r=lee a=kim\n\nWhy", 311),
        ("Merge commit from fork\n\nPage long lists", None),
    ],
)
def test_a_merge_and_its_commits_are_one_entry(repo, message, number):
    land(repo, message, "one", "two", "three")
    entries = [(e.pr, e.title, len(e.commits)) for e in repo.notes().entries]
    assert entries == [(number, "Page long lists", 4)]


def test_an_advisorys_merge_is_a_security_fix(repo):
    repo.commit("Merge commit from fork\n\n* Escape the search term\n\n* Add a test")
    assert "security" in labels(repo.notes().entries[0])


def test_a_trailer_is_no_title(repo):
    land(repo, "Merge pull request #371 from o:tax\n\nPiperOrigin-RevId: 5550001", "Tax", "Tidy")
    assert titles(repo.notes()) == ["Tax"]


def test_a_batch_is_an_entry_for_each_pr(repo):
    for name in "ab":
        repo.branch(name)
        repo.commits(f"{name} one", f"{name} two", on=name)
    repo.commit("Merge #7 #8\n\n7: Page r=x a=y\n\n8: Cache r=x a=y", {}, merging=["a", "b"])
    entries = {(e.pr, e.title, len(e.commits)) for e in repo.notes().entries}
    assert entries == {(7, "Page", 2), (8, "Cache", 2)}


def test_a_rollup_is_opened_up(repo):
    repo.branch("rollup")
    repo.branch("a")
    repo.commit("Work", on="a")
    repo.merge("a", "Rollup merge of #7 - kim:a, r=lee\n\nPage", into="rollup")
    repo.merge("rollup", "Auto merge of #90 - lee:rollup-1, r=lee\n\nRollup of 1 pull requests")
    assert prs(repo.notes()) == [7]


@pytest.mark.parametrize(
    ("source", "commits", "numbers"),
    [
        ("kim/v3-sync-main", ["Fix tax (#315)", "Add coupons (#317)"], [317, 315]),
        ("kim/checkout", ["Fix tax (#315)", "Add coupons (#317)"], [320]),
        ("kim/v3-sync-main", ["Fix tax (#315)", "Mine (#3)"], [None, 315]),
        ("kim/v3-sync-main", ["Mine (#2)", "Mine too (#3)"], [320]),
        ("kim/fix-sync", ["Fix the sync (#315)"], [320]),
        ("kim/tax", ["Fix tax (#315)", "Test tax (#315)"], [320]),
    ],
)
def test_a_sync_from_a_fork(repo, source, commits, numbers):
    repo.pull(320, "Work", *commits, source=source)
    assert prs(repo.notes()) == numbers


def test_several_peoples_prs_in_a_forks_topic_are_opened_up(repo):
    repo.branch("topic")
    repo.commit("Fix tax (#315)", on="topic", author="Dev One")
    repo.commit("Add coupons (#317)", on="topic", author="Dev Two")
    repo.merge("topic", "Merge pull request #320 from kim/catch-up\n\nCatch up")
    assert prs(repo.notes()) == [317, 315]


@pytest.mark.parametrize(
    "message",
    ["Merge remote-tracking branch 'upstream/v2' into x", f"Merge branch 'v2' of {REMOTE} into x"],
)
def test_a_pr_that_merged_another_branch_stays_beside_its_prs(repo, message):
    repo.branch("v2")
    repo.commit("Fix tax (#15)", on="v2")
    repo.branch("topic")
    repo.commit("Work", on="topic")
    repo.merge("v2", message, into="topic")
    repo.merge("topic", "Merge pull request #320 from kim/coupons\n\nAdd coupons")
    assert prs(repo.notes()) == [320, 15]


@pytest.mark.parametrize(("owner", "numbers"), [("oldorg", [92, 91]), ("someone", [93])])
def test_a_former_owners_develop(repo, owner, numbers):
    repo.pull(90, "Old", source="oldorg/old")
    repo.tag("v1.1.0")
    repo.branch("develop")
    repo.pull(91, "One", into="develop", source="oldorg/one")
    repo.pull(92, "Two", into="develop", source="oldorg/two")
    repo.merge("develop", f"Merge pull request #93 from {owner}/develop\n\nDevelop")
    assert prs(repo.notes("v1.1.0..HEAD")) == numbers


@pytest.mark.parametrize("is_released", [False, True])
def test_an_imported_historys_numbers_are_no_prs_here(repo, is_released):
    repo.commit("Add paging (#3)")
    if is_released:
        repo.tag("v1.1.0")
    repo.commits("Begin", "Add lexer (#3)", on="lexer")
    repo.merge("lexer")
    repo.commit("Fix lexer (#4)", on="lexer")
    repo.merge("lexer")
    numbers = {entry.title: entry.pr for entry in repo.notes().entries}
    assert (numbers["Add lexer"], numbers["Fix lexer"]) == (None, None)


@pytest.mark.parametrize(
    ("message", "numbers"),
    [
        ("Merge commit 'abc1234'", {310}),
        ("Auto merge of #312 - kim:up, r=lee\n\nUpdate the lexer", {310, 312}),
        ("Update the lexer (#312)", {310, 312}),
    ],
)
def test_a_subtree_syncs_numbers_are_no_prs_here(repo, message, numbers):
    repo.commit("Add paging (#310)")
    theirs = [f"Auto merge of #{n} - a:b, r=c\n\nWork {n}" for n in (120455, 120456)]
    land(repo, message, *theirs)
    assert set(prs(repo.notes())) - {None} == numbers


def test_a_history_that_was_cut_short_keeps_its_numbers(repo):
    repo.commits("Fix tax (#315)", on="develop")
    repo.merge("develop")
    assert left_out(repo.notes()).keys() == {"Merge branch 'develop'"}
    assert prs(repo.notes()) == [315]


AZURE = "https://dev.azure.com/acme/shop/_git/widget"
DATA_CENTER = "https://git.example.com/projects/ACME/repos/widget/pull-requests/12"


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("https://acme@dev.azure.com/acme/shop/_git/widget", f"{AZURE}/pullrequest/12"),
        ("git@ssh.dev.azure.com:v3/acme/shop/widget", f"{AZURE}/pullrequest/12"),
        ("https://tfs.example.com/a/_git/w", "https://tfs.example.com/a/_git/w/pullrequest/12"),
        ("git@bitbucket.org:acme/widget.git", "https://bitbucket.org/acme/widget/pull-requests/12"),
        ("https://git.example.com/scm/acme/widget.git", DATA_CENTER),
        ("ssh://git@git.example.com:7999/acme/widget.git", DATA_CENTER),
    ],
)
def test_azure_and_bitbucket_are_linked_and_never_asked(repo, github, remote, url):
    repo.git("remote", "set-url", "origin", remote)
    lead = "Merged PR 12" if "_git" in url else "Pull request #12"
    repo.commit(f"{lead}: feat: paging")
    assert [(e.title, e.url) for e in repo.online().entries] == [("paging", url)]
    assert github.requests == []


@pytest.mark.parametrize(
    ("alias", "real", "host"),
    [
        ("office", "github.com", "github.com"),
        ("office", "ssh.github.com", "github.com"),
        ("github-work", "git.example.com", "git.example.com"),
        ("git.example.com", "inner.example.com", "git.example.com"),
    ],
)
def test_an_ssh_alias(repo, tmp_path, monkeypatch, program, alias, real, host):
    program("ssh")
    (tmp_path / ".ssh").mkdir()
    (tmp_path / ".ssh/config").write_text(f"Host other {alias}\n  HostName {real}\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    repo.git("remote", "set-url", "origin", f"git@{alias}:o/r.git")
    repo.commit("Work (#5)")
    assert repo.notes().entries[0].url == f"https://{host}/o/r/pull/5"


@pytest.mark.parametrize("forge", ["github", "anonymous"])
@pytest.mark.parametrize(
    ("message", "title", "is_used"),
    [
        ("Cache the fonts (#7)", "Cache the fonts", True),
        ("Cache the fonts (#7)", "[Merged by Bors] - Cache the fonts", True),
        (f"Cache the fonts\n\nPR-URL: {REMOTE}/pull/7", "Try a cache", True),
        ("Cache the fonts (#7)", "Drop the fonts", False),
    ],
)
def test_a_pr_that_a_bot_closed(repo, request, forge, message, title, is_used):
    request.getfixturevalue(forge).pull(7, title, ["bug"], merged=False)
    repo.commit(message)
    for release in (repo.online(), repo.notes()):  # The second reads the cache.
        assert titles(release) == ["Cache the fonts"]
        assert (labels(release.entries[0]).get("bug") == "forge") == is_used
        assert bool(release.warnings) != is_used
