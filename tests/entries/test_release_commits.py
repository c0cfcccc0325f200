import re
from pathlib import Path

import pytest

from relnotes.entries.release_titles import ReleaseTitles
from relnotes.reporter import Reporter
from relnotes.workspace import open_workspace
from tests.support.checks import call, titles

PAGE = (Path(__file__).parents[2] / "docs/conventions/releases.md").read_text(encoding="utf-8")
EXAMPLES = [
    [cell.strip(" `") for cell in line.strip("|").split("|")]
    for line in PAGE.splitlines()
    if line.endswith(("| left out |", "| listed |"))
]
BUMPS = """\
Now working on version 2.3.1
back to dev
Back to development: 2.3.1
release: @shop/cart v2.3.0
version: bump up to 2.3.0
Upgrade to 2.3.0. (#8)
🔖 Release version 2.3.0
:bookmark: 2.3.0
[ci skip] Publish 2.3.0
Release 2.3.0 [no ci]
[release] Update version to 2.3.0 on main
remove +dev from version
Version Packages (#9)
chore: release main
Bump version: 2.2.0 → 2.3.0
[maven-release-plugin] prepare release widget-2.3.0
(cargo-release) version 2.3.0
(cargo-release) start next development iteration 2.3.1-alpha.0
chore: Release widget version 2.3.0
Prepare for 2.3.0 release
Prepare release 2.3.0rc1
Widget 2.3.0
chore(cart): bump version to 2.3.0
升级版本号至2.3.0
chore：发布 v2.3.0
[Changelog skip] Tidy up""".splitlines()
LOOK_ALIKES = """\
Release the GIL while hashing
Bump minimum Python to 3.10
Update to go 1.22
Publish wheels to the index
Publish drafts on a schedule
Sync the cursor with the preview
Merge two passes into one
chore(node): bump to 20.1
build(deps): update to 3.1.2
build(deps): update to 2.3.0
[cuda] Bump version to 12.4
Bump lodash from 2.2.0 to 2.3.0
Bump serde version to 3.0.0
Update to 12.4
fix: trim names [skip ci]
Fix version 2.3.0
Drop version 2.2.0
Add version
Update versions
update
Support 2.3.0
发布订阅 2.3.0
升级 solon 到 2.3.0""".splitlines()


@pytest.fixture
def repo(empty):
    empty.release("v2.2.0", "Start")
    return empty


def released(repo):
    repo.tag("v2.3.0")
    return repo.notes("v2.3.0")


def test_each_tools_bump_is_left_out(repo):
    repo.commits(*BUMPS)
    assert titles(released(repo)) == []


def test_look_alikes_stay(repo):
    repo.commits(*LOOK_ALIKES)
    assert [item.title for item in released(repo).left_out] == []


@pytest.mark.parametrize(("title", "file", "tag", "result"), EXAMPLES)
def test_the_manuals_examples(repo, title, file, tag, result):
    repo.commit(title, [file] if file else None)
    if tag:
        repo.tag(tag)
    assert len(released(repo).entries) == (result == "listed")


def test_each_row_has_an_example_in_the_manual(repo):
    with open_workspace({"repo_dir": repo.path, "offline": True}, Reporter()) as workspace:
        rules = workspace.settings.exclude
    read = ReleaseTitles(rules, "widget").read
    out = [(title, file) for title, file, _, result in EXAMPLES if result == "left out"]
    shown = set()
    for title, file in out:
        shown.update(read(title).forms if read(title) else ())
        shown.update(row for row in rules.changelogs if row.fits(title) and row.holds(file))
    assert shown == {*rules.releases, *rules.changelogs}


def test_the_manuals_config_adds_rows(repo):
    repo.commits("Ship 2.3.0", "Roll out v2.3.0", "Tidy\n\nchangelog: none", "Roll out 9.1")
    repo.commit("Write the journal", ["docs/journal.md"])
    repo.write(".relnotes.yml", re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
    assert titles(released(repo)) == ["Roll out 9.1"]


@pytest.mark.parametrize(
    ("body", "is_listed"),
    [
        ("Changelog: skip", False),
        ("Why.\n\nchangelog: ignore\r\nSigned-off-by: A <a@b>", False),
        ("We write Changelog: skip for chores.", True),
        ("changelog: skip empty sections", True),
        ("changelog: none", True),
        ("* Add paging\n\n* Typo\n\nChangelog: skip", True),
    ],
)
def test_a_trailer_opts_out(repo, body, is_listed):
    repo.commit(f"Work\n\n{body}")
    assert len(released(repo).entries) == is_listed


def test_a_release_squash_that_holds_prs_is_listed(repo):
    repo.commit("Release 2.3.0 (#70)\n\n* Add paging (#61)\n\n* Fix the tooltip (#64)")
    assert titles(released(repo)) == ["Release 2.3.0"]


def test_a_release_pr_whose_body_is_the_notes_is_left_out(repo):
    repo.commits("Add paging (#61)", "Release 2.3.0 (#70)\n\n* Add paging (#61)")
    assert titles(released(repo)) == ["Add paging"]


@pytest.mark.parametrize(("subject", "count"), [("Add paging", 1), ("Update the changelog", 0)])
def test_a_release_pr_is_listed_if_it_has_work_of_its_own(repo, subject, count):
    repo.pull(70, "Release 2.3.0", subject, "Bump version")
    assert len(released(repo).entries) == count


@pytest.mark.parametrize("guess", ["off", "place"])
@pytest.mark.parametrize(
    ("files", "count"),
    [
        (["CHANGELOG.zh.md", "CHANGELOG.md", ".relnotes/zh.po"], 0),
        ([".relnotes.yml", ".relnotes/zh.po"], 0),
        (["docs/en/release-notes.md"], 0),
        (["CHANGELOG/CHANGELOG-2.3.md"], 0),
        (["CHANGES.rst", "changes/12.feature.rst"], 0),
        (["CHANGELOG.md", "src/a.c"], 1),
        (["docs/changelog-guide.md"], 1),
        (["bin/changelog"], 1),
        (["README.md"], 1),
    ],
)
def test_changelogs_by_any_name(repo, files, count, guess):
    repo.commit("docs: notes for 2.3.0", files)
    assert len(repo.notes(guess=guess).entries) == count


def test_without_a_tag_the_next_version_counts(repo):
    repo.commits("2.2.1", "Upgrade to 2.3.0", "Upgrade to 7.1")
    assert titles(repo.notes()) == ["Upgrade to 7.1"]


@pytest.mark.parametrize(
    ("key", "listed"), [("exclude.titles", "Release 2.3.0"), ("exclude.when", "Edit the changelog")]
)
def test_replacing_a_key_lists_what_it_stood_for(repo, key, listed):
    repo.commit("Release 2.3.0")
    repo.commit("Edit the changelog", ["CHANGELOG.md"])
    repo.write(".relnotes.yml", f"replace: [{key}]")
    assert titles(released(repo)) == [listed]


def test_the_evidence_is_named(repo):
    repo.commit("Upgrade to 2.3.0")
    [item] = released(repo).left_out
    assert item.excluded_by == "exclude.releases: it names 2.3.0, the release's own version"


@pytest.mark.parametrize(
    ("title", "is_out"), [("chore(release): 9.1.0", True), ("[cuda] Update to 12.4", False)]
)
def test_lint_goes_by_the_wording(repo, title, is_out):
    assert ("left out" in call(repo, "lint", "--title", title).stdout) == is_out


@pytest.mark.parametrize(
    ("message", "highlights"),
    [
        ("[ci skip] Release v2.3.0", None),
        ("[maven-release-plugin] copy for tag widget-2.3.0", None),
        ("Tagging the 2.3.0 release", None),
        ("2024.05.06, Version 2.3.0 (Stable)\n\nSince 2.2.0:\n\n* Add\n  paging (Kim)", None),
        ("v2.3.0\n\nKim (1):\n      Add paging", None),
        ("v2.3.0\n\nTwice as fast.\n\nChanges:\n- Add paging", "Twice as fast."),
        ("v2.3.0\n\n- Lists have pages now", "- Lists have pages now"),
    ],
)
def test_a_tags_message_must_say_something(repo, message, highlights):
    repo.commit("Add paging")
    repo.tag("v2.3.0", message=message)
    assert repo.notes().highlights.get("*") == highlights


@pytest.mark.parametrize(("title", "count"), [("bump 2.5b1", 0), ("bump 2.5", 1)])
def test_files_vouch_for_no_bare_pair_of_numbers(repo, title, count):
    repo.commit(title, ["setup.py"])
    assert len(released(repo).entries) == count
