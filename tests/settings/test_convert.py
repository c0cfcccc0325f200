import json

import pytest

from tests.support.checks import Rendered, call

RELEASE_YML = """\
changelog:
  exclude: {labels: [ignore], authors: [octo]}
  categories:
    - {title: Breaking 🛠, labels: [breaking-change]}
    - {title: Fixes, labels: [bug], exclude: {authors: [dev-b]}}
    - {title: All else, labels: ["*"], exclude: {labels: [dependencies]}, colour: red}
    - {title: Deps, labels: [dependencies, enhancement]}
"""
OLD_DRAFTER = """\
template: $CHANGES
change-template: '* $TITLE @$AUTHOR (#$NUMBER) $BODY'
exclude-labels: [ignore]
exclude-paths: [vendor/]
categories:
  - title: Rest
  - {title: Fixes, label: bug, collapse-after: 1}
  - {title: Deps, labels: [dependencies]}
version-resolver: {major: {labels: [enhancement]}}
"""
NEW_DRAFTER = """\
categories:
  - {type: pre-exclude, when: [{label: ignore}, {path: 'lib.c'}]}
  - {title: Both, when: {labels: [bug, dependencies], labels-mode: all}}
  - {title: Only bugs, when: {label: bug, labels-mode: only}, exclusive: true}
  - {title: Features, when: {conventional: {types: [feat], scope: api}}}
  - {title: Docs, when: {paths: ['*.md']}}
"""
PULLS = [
    ("a", ["bug"], "dev-a", "a.c"),
    ("b", ["bug", "dependencies"], "dev-b", "b.c"),
    ("Fix c", ["ignore"], "dev-a", "c.c"),
    ("d", [], "octo", "x/vendor/lib.c"),
    ("feat(api): e", ["enhancement"], "dev-a", "e.c"),
    ("Fix f", [], "dev-a", "docs/f.md"),
]


@pytest.fixture
def notes(repo):
    pulls = []
    for number, (title, labels, login, path) in enumerate(PULLS, start=1):
        repo.commit(f"{title} (#{number})", [path])
        pulls.append({"number": number, "labels": labels, "author": login})
    options = "--offline", "--pulls", repo.write("p.json", json.dumps(pulls))
    return lambda *args: call(repo, *args, *options)


def placed(result):
    document = json.loads(result.stdout)
    titles = {section["id"]: [*section["title"].values()][-1] for section in document["sections"]}
    return {entry["pr"]: titles[entry["section"]] for entry in document["entries"]}


@pytest.mark.parametrize(
    ("name", "text", "expected", "unused"),
    [
        (
            "release.yml",
            RELEASE_YML,
            {1: "Fixes", 2: "Deps", 5: "All else", 6: "All else"},
            "changelog.categories[].colour",
        ),
        (
            "release-drafter.yml",
            OLD_DRAFTER,
            {1: "Fixes", 2: "Fixes", 5: "Rest", 6: "Rest"},
            "$BODY in change-template",
        ),
        (
            "release-drafter.yaml",
            NEW_DRAFTER,
            {1: "Only bugs", 2: "Both", 5: "Features", 6: "Docs"},
            None,
        ),
    ],
    ids=["github", "drafter", "drafter with when"],
)
def test_another_tools_file_is_read_as_it_is_and_init_converts_it(
    repo, notes, name, text, expected, unused
):
    repo.write(f".github/{name}", text.replace("\n", "\r\n").encode("utf-8-sig"))
    result = notes("--format", "json", "--strict")
    assert placed(result) == expected
    assert f".github/{name}" in result.stderr
    assert f"no effect: {unused}\n" in result.stderr if unused else "no effect" not in result.stderr
    before = notes("--lang", "en").stdout
    assert notes("init").exit_code == 0
    assert notes().stdout == before
    assert "using" not in notes().stderr


def test_the_line_template_and_the_version_resolver(repo, notes):
    repo.write(".github/release-drafter.yml", OLD_DRAFTER)
    direct = repo.commit("Direct <b>", author="A Name")
    page = Rendered(notes().stdout)
    assert {"a @dev-a (#1)", f"Direct <b> A Name ({direct[:7]})"} < set(page.items())
    assert "details" in page.tags
    assert notes("next-version").stdout == "v2.0.0\n"


def test_without_a_line_template_lines_keep_our_form(repo, notes):
    repo.write(".github/release.yml", RELEASE_YML)
    assert "[bug] a #1" in Rendered(notes().stdout).items()


def test_our_config_or_a_preset_comes_first(repo, notes):
    repo.write(".github/release.yml", RELEASE_YML)
    assert "All else" not in notes("--preset", "base").stdout
    repo.write(".relnotes.yml", "")
    assert "All else" not in notes().stdout
    assert "All else" in notes("--config", repo.path / ".github/release.yml").stdout


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        (
            "release-drafter.yml",
            "categories:\n- title: A\n  when: {lables: [op]}",
            ":3: unknown key 'lables'",
        ),
        (
            "release-drafter.yml",
            "categories:\n- title: A\n  lables: [op]",
            "did you mean 'labels'?",
        ),
        ("release.yml", "changelog:\n  categories:\n  - title: A", ":3: a category needs"),
    ],
)
def test_a_mistake_in_it_gives_its_line(repo, notes, name, text, says):
    repo.write(f".github/{name}", text)
    assert notes().exit_code == 2
    assert says in notes().stderr


@pytest.mark.parametrize("address", ["https://github.com/$AUTHOR", "$AUTHOR_URL"])
def test_only_a_login_is_linked_to_a_profile(repo, notes, address):
    repo.write(".relnotes.yml", f"line: '- $TITLE by [@$AUTHOR]({address})'\n")
    repo.commit("Pushed directly")
    lines = notes().stdout.splitlines()
    assert "- a by [@dev-a](https://github.com/dev-a)" in lines
    [pushed] = [line for line in lines if "Pushed directly" in line]
    assert not {"@", "["} & set(pushed)
