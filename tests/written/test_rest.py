"""Folds, and the changes that the text does not cite."""

import pytest

import relnotes
from tests.support.checks import call
from tests.support.written import headings, in_view, page, save, written

TEXT = "# Eager\n\n- ELU is a module. #1"
EVERY_REST = pytest.mark.parametrize("rest", ["list", "fold", "omit"])
EVERY_LAYOUT = pytest.mark.parametrize("layout", ["sections", "flat"])


def with_breaking_change(repo):
    repo.git("tag", "-d", "v1.1.0")
    repo.release("v1.1.0", "feat!: drop load (#4)\n\nBREAKING CHANGE: Call read instead")


@EVERY_LAYOUT
@pytest.mark.parametrize(
    ("rest", "is_printed", "is_in_view"),
    [("list", True, True), ("fold", True, False), ("omit", False, False)],
)
def test_rest(repo, layout, rest, is_printed, is_in_view):
    release = written(repo, TEXT, rest, layout=layout)
    assert ("mend a leak" in relnotes.render(release)) is is_printed
    assert ("mend a leak" in in_view(release)) is is_in_view
    assert "add ELU" not in relnotes.render(release)
    assert len(release.entries) == 3


def test_omitted_changes_are_counted(repo):
    save(repo, TEXT)
    assert "2 changes that the text does not cite are omitted" in call(repo, "--offline").stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# A\na\n# B\nb", ["h3 A", "h3 B", "h3 Other changes"]),
        ("<!-- changes -->\n# A\na", ["h3 Other changes", "h3 A"]),
        ("# A\na\n<!--CHANGES-->\n# B\nb", ["h3 A", "h3 Other changes", "h3 B"]),
        ("# A\n\n<!-- changes -->\n# B\nb", ["h3 A", "h4 Other changes", "h3 B"]),
        ("# A\na\n```\n<!-- changes -->\n```\n# B\nb", ["h3 A", "h3 B", "h3 Other changes"]),
    ],
)
def test_the_markers_places(repo, text, expected):
    lines = page(written(repo, text, "list", layout="flat")).lines[1:]
    assert [f"{tag} {words}" for tag, words in lines if tag.startswith("h")] == expected


@pytest.mark.parametrize(
    "text", ["<!-- changes -->\n<!-- changes -->", "# A\n<!-- fold -->", "\n**A** <!-- fold -->"]
)
def test_a_mark_out_of_place_gets_a_warning(repo, text):
    release = written(repo, text)
    assert "v1.1.0.en.md:5: the comment does nothing here" in release.warnings[0]
    assert "<!--" not in relnotes.render(release)


def test_a_mark_in_code_is_text(repo):
    assert headings(written(repo, "# Use `<!-- fold -->`\na")) == ["Use <!-- fold -->"]


def test_a_fold_holds_its_inner_topics(repo):
    release = written(repo, "# Inside <!-- fold -->\n- a #1\n## CI\n- b #2\n# Outside\n- c")
    folded = relnotes.render(release).partition("<details>")[2].partition("</details>")[0]
    assert "<summary>2 changes</summary>" in folded
    assert "#### CI" in folded
    assert "Outside" not in folded


@EVERY_LAYOUT
@EVERY_REST
@pytest.mark.parametrize("text", [TEXT, "<!-- changes -->\n# In <!-- fold -->\n- Tidy #4"])
def test_a_breaking_change_is_in_view(repo, layout, rest, text):
    with_breaking_change(repo)
    assert "Call read instead" in in_view(written(repo, text, rest, layout=layout))


def test_an_upgrade_bullet_stands_for_its_breaking_change(repo):
    with_breaking_change(repo)
    text = relnotes.render(written(repo, "# Upgrade notes\n\n- `load` is gone. #4"))
    assert "/4)\n  - Call read instead\n" in text
    assert "drop load" not in text


@EVERY_LAYOUT
@EVERY_REST
def test_a_later_change_is_in_view(repo, layout, rest):
    release = written(repo, TEXT, rest, keys="covers: 1-2\n", layout=layout)
    assert "mend a leak" in in_view(release)
    assert headings(release).count("Other changes") <= 1


@pytest.mark.parametrize(("keys", "is_collapsed"), [("", True), ("covers: 1-2\n", False)])
def test_a_long_section_is_collapsed_unless_it_has_a_later_change(repo, keys, is_collapsed):
    repo.write(".relnotes.yml", "sections: [{id: all, title: A, labels: ['*'], collapse_after: 1}]")
    release = written(repo, TEXT, "list", keys=keys, preset=None)
    assert ("<details>" in relnotes.render(release)) is is_collapsed


def test_a_hidden_change_stays_hidden_though_it_is_later(repo):
    repo.write(".relnotes/v1.1.0.yml", "3: {hide: true}")
    assert "leak" not in relnotes.render(written(repo, TEXT, "list", keys="covers: 1\n"))


def test_citing_a_hidden_change_gets_a_warning(repo):
    repo.write(".relnotes/v1.1.0.yml", "1: {hide: true}")
    assert "#1 is cited, but left out as excluded" in written(repo, TEXT).warnings[0]


@EVERY_REST
def test_the_editing_files_topics_and_bullets_stay_in_view(repo, rest):
    repo.write(
        ".relnotes/v1.1.0.yml",
        "topics: [{title: Memory, intro: Less of it., changes: [3]}]\n"
        "bullets: [{title: Slices, changes: [2]}]",
    )
    release = written(repo, TEXT, rest)
    assert "Less of it." in in_view(release)
    assert "Slices" in in_view(release)
    assert [bullet.prs for bullet in release.bullets] == [(1,), (2,)]


def test_a_section_joins_the_topic_of_its_name(repo):
    release = written(repo, "# Features\n\n- ELU #1", "list")
    assert headings(release).count("Features") == 1
    assert "slice tensors" in relnotes.render(release).partition("ELU")[2].partition("###")[0]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("---\nrest: flod\n---\n", "md:2: rest cannot be 'flod'"),
        ("---\nrest: fold\n# A\n", "md:1: the front matter does not end"),
        ("---\nrest: fold\ncovers: 1 two\n---\n", "md:3: covers holds 'two'"),
    ],
)
def test_faulty_front_matter(repo, text, problem):
    repo.write(".relnotes/v1.1.0.en.md", text)
    result = call(repo, "--offline")
    assert result.exit_code == 2
    assert problem in result.stderr
