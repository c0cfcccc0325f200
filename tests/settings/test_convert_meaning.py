"""Other tools' configs mean what they mean there."""

import json

import pytest

from tests.support.checks import Rendered, call

DRAFTER = ".github/release-drafter.yml"
BIG = "version-resolver: {major: {labels: [big]}, minor: {labels: [breaking]}}"
DEFAULT = "version-resolver: {default: minor, patch: {labels: [tiny]}, major: {labels: [big]}}"
DEFAULT_CATEGORY = """\
categories:
  - {type: version-resolver, semver-increment: minor}
  - {type: version-resolver, when: {label: tiny}}
  - {type: version-resolver, semver-increment: major, when: {label: big}}
"""
DEFAULT_MAJOR = """\
categories: [{title: New, label: new, semver-increment: minor}]
version-resolver: {default: major, minor: {labels: [small]}}
"""
LOOKS = """\
name-template: v$RESOLVED_VERSION
header: "Hello：\\n\\n"
template: |
  # $REPOSITORY $RESOLVED_VERSION

  $CHANGES

  By $CONTRIBUTORS, since $PREVIOUS_TAG; not $NEXT_MAJOR_VERSION. See $HOME.
footer: Bye
category-template: '**$TITLE**'
no-changes-template: Nothing *new*
categories: [{title: Fixes, label: bug}]
replacers:
  - {search: '/\\[SHOP-(\\d+)\\]/g', replace: '[S$1](https://example.com/$1)'}
  - {search: 'fix: ', replace: ''}
  - {search: '/\\p{L}/u', replace: x}
"""


def project(repo, config, *pulls, after="v2.3.1", name=DRAFTER):
    """Return a way to run relnotes on these PRs, each a title and its labels."""
    repo.git("tag", "--delete", "v1.0.0")
    repo.release(after, "Start")
    data = []
    for number, (title, *labels) in enumerate(pulls, start=7):
        repo.commit(f"{title} (#{number})")
        data.append({"number": number, "labels": labels, "author": f"dev{number}"})
    repo.write(name, config)
    options = "--offline", "--pulls", repo.write("p.json", json.dumps(data))
    return lambda *args: call(repo, *args, *options)


def headings(result):
    return [text for tag, text in Rendered(result.stdout).lines if tag == "h3"]


def listed(result):
    return {entry["pr"] for entry in json.loads(result.stdout)["entries"]}


@pytest.mark.parametrize(
    ("name", "config"),
    [
        (DRAFTER, "exclude-labels: [release]"),
        (DRAFTER, "categories: [{type: pre-exclude, when: {label: release}}]"),
        (".github/release.yml", "changelog: {exclude: {labels: [release]}}"),
    ],
)
def test_only_a_prs_own_label_excludes_it(repo, name, config):
    pulls = ["fix(release): upload the wheels"], ["Sign them", "release"], ["[release] Zip them"]
    run = project(repo, config, *pulls, name=name)
    assert listed(run("--format", "json")) == {7, 9}


def test_without_pr_data_a_type_excludes_and_a_scope_does_not(repo):
    project(repo, "exclude-labels: [chore, release]", ["fix(release): a"], ["chore: b"])
    assert listed(call(repo, "--offline", "--format", "json")) == {7}


def test_our_own_config_still_excludes_by_a_scope(repo):
    pulls = ["fix(release): a"], ["b"]
    run = project(repo, "exclude: {labels: [release]}", *pulls, name=".relnotes.yml")
    assert listed(run("--format", "json")) == {8}


@pytest.mark.parametrize(
    ("config", "after", "pulls", "expected"),
    [
        (BIG, "v0.3.1", [["a", "big"]], "v1.0.0"),
        (BIG, "v2.3.1", [["a", "breaking"]], "v2.4.0"),
        (BIG, "v2.3.1", [["feat(big)!: a"]], "v2.3.2"),
        (DEFAULT, "v2.3.1", [["a"]], "v2.4.0"),
        (DEFAULT, "v2.3.1", [["a", "tiny"]], "v2.3.2"),
        (DEFAULT, "v2.3.1", [["a", "tiny"], ["b"]], "v2.3.2"),
        (DEFAULT, "v2.3.1", [["a", "tiny"], ["b", "big"]], "v3.0.0"),
        (DEFAULT_MAJOR, "v2.3.1", [["a", "new"]], "v3.0.0"),
        (DEFAULT_MAJOR, "v2.3.1", [["a", "new"], ["b", "small"]], "v2.4.0"),
        (DEFAULT_CATEGORY, "v2.3.1", [["a"]], "v2.4.0"),
        (DEFAULT_CATEGORY, "v2.3.1", [["a", "tiny"]], "v2.3.2"),
        (DEFAULT_CATEGORY, "v2.3.1", [["a", "big"]], "v3.0.0"),
    ],
)
def test_the_version_resolver(repo, config, after, pulls, expected):
    assert project(repo, config, *pulls, after=after)("next-version").stdout == f"{expected}\n"


def test_an_increment_that_cannot_be_kept_is_named(repo):
    run = project(repo, DEFAULT_MAJOR.replace("minor: {", "patch: {"), ["a", "new"])
    assert "semver-increment, where it is below the default" in run("next-version").stderr


def test_our_own_default_is_still_the_least_that_is_raised(repo):
    config = "bump: {default: major, minor: [small]}"
    run = project(repo, config, ["a", "small"], name=".relnotes.yml")
    assert run("next-version").stdout == "v3.0.0\n"


@pytest.mark.parametrize(
    ("name", "form"), [(DRAFTER, "{}"), (".github/release.yml", "changelog: {{{}}}")]
)
def test_breaking_changes_get_no_second_heading(repo, name, form):
    config = (
        "categories: [{title: A, labels: [a]}, {title: Incompatible, labels: ['type: breaking']}]"
    )
    pulls = ["feat!: drop XML", "type: breaking"], ["b", "a"]
    assert headings(project(repo, form.format(config), *pulls, name=name)()) == [
        "A",
        "Incompatible",
    ]


@pytest.mark.parametrize("order", [["Rest", "A", "B"], ["A", "Rest", "B"]])
def test_a_catch_all_is_printed_where_it_stands(repo, order):
    rows = [{"title": title, "labels": [] if title == "Rest" else [title]} for title in order]
    run = project(repo, json.dumps({"categories": rows}), ["a", "A"], ["b", "B"], ["c"])
    assert headings(run()) == order


def test_a_title_chooses_the_category_only_if_the_prs_labels_do_not(repo):
    config = "categories: [{title: Web, label: web}, {title: Fixes, label: bug}]"
    run = project(repo, config, ["fix(web): a", "bug"], ["fix(web): b"])
    entries = json.loads(run("--format", "json").stdout)["entries"]
    assert {entry["pr"]: entry["section"] for entry in entries} == {7: "fixes", 8: "web"}


def test_the_notes_look_as_they_did_and_init_keeps_that(repo):
    run = project(repo, LOOKS, ["fix: [SHOP-1] a [SHOP-2]", "bug"], ["docs: b"])
    repo.tag("v2.4.0")
    name = repo.notes().project.rpartition("/")[2]
    expected = (
        f"Hello：\n\n# {name} 2.4.0\n\n* docs: b (#8) @dev8\n\n**Fixes**\n\n"
        "* [S1](https://example.com/1) a [S2](https://example.com/2) (#7) @dev7\n\n"
        "By @dev7 and @dev8, since v2.3.1; not 3.0.0. See $HOME.\nBye\n"
    )
    result = run("v2.4.0")
    assert result.stdout == expected
    assert "no effect: the replacer /\\p{L}/u (bad escape \\p), name-template\n" in result.stderr
    run("init")
    assert "  text: |" in (repo.path / ".relnotes.yml").read_text("utf-8")
    assert run("v2.4.0").stdout == expected


def test_no_changes(repo):
    run = project(repo, LOOKS, ["a", "skip-changelog"])
    assert "Unreleased\n\nNothing *new*\n\nBy No contributors," in run("v2.3.1..").stdout


def test_a_changelog_keeps_its_release_heading(repo):
    run = project(repo, LOOKS, ["fix: a", "bug"])
    repo.tag("v2.4.0")
    run("changelog", "v2.4.0")
    text = (repo.path / "CHANGELOG.md").read_text("utf-8")
    assert "* a (#7)" in text
    assert "Hello" not in text


def test_a_config_that_reads_pr_templates_warns_without_pr_data(repo):
    repo.commit("[CINN] Fix a (#7)")
    assert "no PR data" in call(repo, "--offline", "--preset", "paddle").stderr


def test_it_does_not_warn_if_the_commits_hold_the_answers(repo):
    repo.commit("Fix a (#7)\n\n### PR types\nBug fixes")
    assert "no PR data" not in call(repo, "--offline", "--preset", "paddle").stderr
