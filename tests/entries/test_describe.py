import json

import pytest

from tests.support.checks import labels, left_out, titles


def entry_for(repo, message, pull=None, **options):
    repo.commit(message)
    if pull:
        options["pulls"] = repo.write("pulls.json", json.dumps([{"number": 1, **pull}]))
    (entry,) = repo.notes(**{"guess": "off", **options}).entries
    return entry


@pytest.mark.parametrize(
    ("raw_title", "names", "title"),
    [
        ("[enhancement][op] x", "enhancement op", "x"),
        ("[op] [enhancement]x", "enhancement op", "x"),
        ("[ Bug Fix ]: x", "bug", "x"),
        ("[BUG_FIX][fix] - x", "bug", "x"),
        ("【bug】x", "bug", "x"),
        ("［ＯＰ］x", "op", "x"),
        ("fix：修复", "bug", "修复"),
        ("Feat(vm, op): x", "feature op vm", "x"),
        ("[XRT] docs: x", "documentation XRT", "x"),
        ("[Doc&Fix][P/D] x", "bug documentation P/D", "x"),
        ("[fix](op) x", "bug op", "x"),
        ("[automerge] x", "", "x"),
        ("[Doc](dsa_cp): x", "documentation dsa_cp", "x"),
    ],
)
def test_labels_are_found_and_normalized(repo, raw_title, names, title):
    entry = entry_for(repo, raw_title)
    assert ([label.name for label in entry.labels], entry.title) == (names.split(), title)
    assert {label.origin for label in entry.labels} <= {"title"}


@pytest.mark.parametrize(
    "title",
    [
        "Use List[int] in x[0]",
        "[x](http://y) broken",
        "[x](y) broken",
        "GRPC: close the queue",
        "test::Case is slow",
        "Fix bug: null shape",
        "[] is not handled",
        "fix:",
        "[bug]",
    ],
)
def test_a_title_without_labels_stays_whole(repo, title):
    entry = entry_for(repo, title)
    assert (entry.title, entry.labels) == (title, ())


def test_pr_data_wins_over_the_commit(repo):
    pull = {"title": "[op] Right", "labels": [{"name": "Bug"}], "author": {"login": "dev-a"}}
    entry = entry_for(repo, "[feature] Wrong (#1)", pull)
    assert (entry.title, entry.author) == ("Right", "dev-a")
    assert labels(entry) == {"bug": "forge", "op": "title"}


def test_the_commits_labels_serve_when_the_pr_has_none(repo):
    entry = entry_for(repo, "[op] Wrong (#1)", {"title": "Right"})
    assert (entry.title, labels(entry)) == ("Right", {"op": "title"})


def test_the_config_adds_aliases_prefixes_and_hidden_labels(repo):
    config = "labels: {aliases: {op: [算子], repair: [fix]}, prefixes: [grpc], hidden: ['size/*']}"
    repo.write(".relnotes.yml", config)
    entry = entry_for(repo, "[算子][size/XL][fix] GRPC: close")
    assert (list(labels(entry)), entry.title) == (["GRPC", "op", "repair"], "close")


@pytest.mark.parametrize(
    ("message", "note"),
    [
        ("feat(op)!: x", None),
        ("x\n\nBREAKING CHANGE: gone:\n\n- a\n- b\n\nThanks", "gone: • a • b"),
        ("[Breaking Change][op] x", None),
        ("x\n\nBREAKING CHANGE: call\nrun() instead\nRefs: #3", "call run() instead"),
    ],
)
def test_a_breaking_change_goes_to_the_top(repo, message, note):
    repo.commits(message, "[op] Another")
    release = repo.notes()
    entry = release.sections[0].entries[0]
    assert (entry.title, entry.breaking, entry.section, entry.note) == ("x", True, "breaking", note)


@pytest.mark.parametrize("body", ["<!--\nBREAKING CHANGE: say here\n-->", "BREAKING CHANGE: None."])
def test_a_templates_hint_or_a_denial_breaks_nothing(repo, body):
    assert not entry_for(repo, f"x\n\n{body}").breaking


def test_a_breaking_commit_makes_its_pr_breaking(repo):
    repo.pull(4, "Clean up", "feat!: remove the old API")
    assert repo.notes().entries[0].breaking


def test_version_bumps_are_excluded_and_their_lookalikes_are_not(repo):
    bumps = ["Bump v1.2", "bump version", "1.2b3", "chore(release): 1.2.0", "release: v1.2.0"]
    bumps += ["Bump version: 1.1 → 1.2", "chore: bump version to 1.2.0", "发布 v1.2.0"]
    kept = ["Bump zlib from 1.2 to 1.3", "Release the lock", "Fix version check", "Support 3.12"]
    repo.commits(*bumps, *kept)
    repo.tag("v1.2.0")  # A bare number is a bump only if it is the project's.
    assert titles(repo.notes()) == kept[::-1]
    assert left_out(repo.notes()) == dict.fromkeys(bumps, "excluded")


def test_exclusions_by_label_author_and_title(repo):
    config = (
        "exclude: {labels: [docs], authors: [Dependabot, dev.two@example.invalid], titles: ^wip}"
    )
    repo.write(".relnotes.yml", config)
    repo.commits("[Doc] a (#1)", "WIP b (#2)", "Describe the docs (#3)")
    repo.commit("c (#4)", author="dependabot[bot]")
    repo.pull(5, "d")
    assert left_out(repo.notes()) == dict.fromkeys([1, 2, 4, 5], "excluded")
    assert labels(repo.notes().entries[0]) == {"documentation": "guessed"}
