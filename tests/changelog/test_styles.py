"""A changelog is found, and continued in its own style and syntax."""

import datetime
import io
import random
import re
from unittest.mock import ANY

import pytest
from docutils.core import publish_doctree

from relnotes.changelog.notes import Notes
from relnotes.changelog.sections import release_sections
from relnotes.changelog.syntax import MARKDOWN, syntax_of
from relnotes.changelog.update import update_changelog
from relnotes.errors import RelnotesError
from tests.support.checks import call

SITE = "https://example.invalid/shop"
MARKER = re.compile(r"^(?:<!--|\.\.) relnotes:.*\n\n?", re.MULTILINE)
# The file's name and text, with § where the section goes; and that section, without its markers.
STYLES = {
    "keep a changelog": (
        "CHANGELOG.md",
        "# Changelog\n\n## [Unreleased]\n\n§## [1.4.0] - 2024-02-09\n\n### Added\n\n- Carts\n",
        "## [1.5.0] - 2024-03-01\n\n### Fixes\n\n- A crash\n",
    ),
    "release-please": (
        "CHANGELOG.md",
        f"# Changelog\n\n§## [1.4.0]({SITE}/compare/v1.3.0...v1.4.0) (2024-02-09)\n\n\n"
        "### Features\n\n* carts\n",
        f"## [1.5.0]({SITE}/compare/v1.4.0...v1.5.0) (2024-03-01)\n\n### Fixes\n\n* A crash\n",
    ),
    "patches a level down": (
        "CHANGELOG.md",
        "§## 1.4.1\n\n### Fixes\n\n* a\n\n# 1.4.0\n\n### Features\n\n* b\n",
        "# 1.5.0\n\n### Fixes\n\n* A crash\n",
    ),
    "under a heading": (
        "HISTORY.md",
        "# Shop\n\n## Releases\n\n§### v1.4.0\n\n+ Carts\n",
        "### v1.5.0\n\n#### Fixes\n\n+ A crash\n",
    ),
    "underlined markdown": (
        "NEWS.md",
        "§Shop 1.4.0\n==========\n\n- Carts\n",
        "Shop 1.5.0\n==========\n\n## Fixes\n\n- A crash\n",
    ),
    "towncrier": (
        "NEWS.rst",
        "Notes\n#####\n\n.. towncrier release notes start\n\n§Shop 1.4.0 (2024-02-09)\n"
        "=======================\n\nFeatures\n--------\n\n- Carts\n",
        "Shop 1.5.0 (2024-03-01)\n=======================\n\nFixes\n-----\n\n- A crash\n",
    ),
    "sphinx": (
        "CHANGES.rst",
        "=======\nChanges\n=======\n\n§.. _v1-4:\n\nRelease 1.4.0 (released Feb 09, 2024)\n"
        "=====================================\n\nBugs fixed\n~~~~~~~~~~\n\n* Carts\n",
        "Release 1.5.0 (released Mar 01, 2024)\n=====================================\n\n"
        "Fixes\n~~~~~\n\n* A crash\n",
    ),
    "a date under the title": (
        "CHANGES.rst",
        "§Version 1.4.0\n-------------\n\nReleased 2024-02-09\n\n-   Carts\n",
        "Version 1.5.0\n-------------\n\nReleased 2024-03-01\n\nFixes\n~~~~~\n\n-   A crash\n",
    ),
    "gnu": (
        "NEWS",
        "Shop NEWS    -*- outline -*-\n\n* Noteworthy changes in release ?.? (????-??-??) [?]\n\n"
        "§* Noteworthy changes in release 1.4.0 (2024-02-09) [stable]\n\n** Bug fixes\n\n"
        "  Carts work again.\n  [bug introduced in 1.2.0]\n\nCopyright (C) 2024 The authors\n",
        "* Noteworthy changes in release 1.5.0 (2024-03-01) [stable]\n\n** Fixes\n\n- A crash\n",
    ),
    "version and date": (
        "NEWS",
        "§Version 1.4.0 (9 Feb 2024)\n\n  * Carts\n",
        "Version 1.5.0 (1 Mar 2024)\n\nFixes:\n\n  * A crash\n",
    ),
    "a long lead-in": (
        "NEWS",
        "§What's new in my-web-shop 1.4.0:\n\n* Carts\n",
        "What's new in my-web-shop 1.5.0:\n\nFixes:\n\n* A crash\n",
    ),
    "a date under a plain title": (
        "NEWS",
        "§Version 1.4.0\n=============\n\nReleased: 2024-02-09\n\n* Carts\n",
        "Version 1.5.0\n=============\n\nReleased: 2024-03-01\n\nFixes\n-----\n\n* A crash\n",
    ),
    "from one version to the next": (
        "NEWS",
        "§Changes from 1.3.0 to 1.4.0:\n\n* Carts\n\nChanges from 1.2.0 to 1.3.0:\n\n* Tills\n",
        "Changes from 1.4.0 to 1.5.0:\n\nFixes:\n\n* A crash\n",
    ),
    "a sentence above the releases": (
        "NEWS",
        "Version 2.0.0 is going to need a newer tool than 3.1.\n\n§=== 1.4.0 ===\n\n* Carts\n",
        "=== 1.5.0 ===\n\nFixes:\n\n* A crash\n",
    ),
    "a release to come": (
        "CHANGELOG.md",
        "## 2.0.0 - 2024-MM-DD\n\n§## \\[1.4.0\\] - 2024-02-09\n\n- Carts\n",
        "## \\[1.5.0\\] - 2024-03-01\n\n### Fixes\n\n- A crash\n",
    ),
    "date and version": (
        "ChangeLog",
        "§2024.02.09, Version 1.4.0 (Stable), 0a1b2c3d\n\nChanges since version 1.3.0:\n\n"
        "* cart: need tool 2.0.0\n\n\n2024.01.02, Version 1.3.0 (Stable), 4e5f6a7b\n\n* first\n",
        "2024.03.01, Version 1.5.0 (Stable)\n\nFixes:\n\n* A crash\n",
    ),
}


def notes(syntax, name="v1.5.0", previous="v1.4.0", entry="A crash"):
    text = f"{name} (01/03/2024)\n====================\n\nFixes\n-----\n\n- {entry}\n"
    if syntax is MARKDOWN:
        text = f"## {name} (01/03/2024)\n\n### Fixes\n\n- {entry}\n"
    return Notes(name, text, False, "", 1, (), datetime.date(2024, 3, 1), name, previous)


def update(text, file="CHANGELOG.md", force=False, **release):
    syntax = syntax_of(text, file)
    releases = [notes(syntax, **release)]
    return update_changelog(
        text, file, releases, force=force, replace_prereleases=False, syntax=syntax
    ).text


def warnings_of_docutils(text):
    said = io.StringIO()
    publish_doctree(text, settings_overrides={"warning_stream": said})
    return said.getvalue()


@pytest.mark.parametrize(("file", "old", "section"), STYLES.values(), ids=STYLES)
class TestEachStyle:
    def test_the_section_looks_like_its_neighbours(self, file, old, section):
        new = update(old.replace("§", ""), file)
        assert MARKER.sub("", new) == old.replace("§", f"{section}\n")

    @pytest.mark.parametrize("force", [False, True])
    def test_a_second_run_changes_nothing(self, file, old, section, force):
        new = update(old.replace("§", ""), file)
        assert update(new, file, force=force) == new

    def test_the_release_after_it_has_the_style_too(self, file, old, section):
        new = update(old.replace("§", ""), file)
        later = update(new, file, name="v1.6.0", previous="v1.5.0")
        expected = section.replace("1.5.0", "1.6.0").replace("1.4.0", "1.5.0")
        assert f"\n{expected}" in "\n" + MARKER.sub("", later)

    def test_changed_notes_keep_the_style(self, file, old, section):
        old = old.replace("§", "")
        changed = update(update(old, file), file, force=True, entry="A hang")
        assert changed == update(old, file, entry="A hang")

    def test_every_other_byte_is_kept(self, file, old, section):
        chance = random.Random(old)
        words = ["Thanks to all.", "  indented  ", "中文\u2028字", "Needs tool 9.1.0 now.", "\ttab"]
        for _ in range(15):
            noisy = old + "".join(f"\n{word}\n" for word in chance.sample(words, 3))
            noisy = noisy.replace("\n", chance.choice(["\n", "\r\n"]))
            noisy = chance.choice(["", "\ufeff"]) + chance.choice([noisy, noisy.rstrip()])
            above, below = noisy.split("§")
            new = update(above + below, file)
            added = new.removeprefix(above).removesuffix(below)
            assert new == above + added + below
            assert MARKER.sub("", added.replace("\r\n", "\n")) == f"{section}\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.4.0 (February 9th, 2024)", "1.5.0 (March 1st, 2024)"),
        ("v1.4.0 / 02/19/2024", "v1.5.0 / 03/01/2024"),
        ("1.4.0 - 19.02.2024", "1.5.0 - 01.03.2024"),
        ("1.4.0（2024年2月9日）", "1.5.0（2024年3月1日）"),
        ('1.4.0 "Otter" (2024-02-09)', "1.5.0 (2024-03-01)"),
        ("[1.4.0] - 2024-02-09 [YANKED]", "[1.5.0] - 2024-03-01"),
        ("Shop 1.4 (9 Feb 2024)", "Shop 1.5.0 (1 Mar 2024)"),
        ("Shop 1.4, the otter release", "Shop 1.5.0"),
        ("Version 1.4: faster carts", "Version 1.5.0"),
        (f"[v1.4.0]({SITE}/tree/v1.4.0)", f"[v1.5.0]({SITE}/tree/v1.5.0)"),
        (f"[1.4.0]({SITE}/milestone/7)", "1.5.0"),
        ("[1.4.0][1.4.0]", "[1.5.0][1.5.0]"),
        ("[Shop 1.4.0][otter]", "Shop 1.5.0"),
        ("1.4.0 - Tue, 13 Feb 2024", "1.5.0 - Fri, 1 Mar 2024"),
        ("1.4.0 (Tuesday February 13, 2024)", "1.5.0 (Friday March 1, 2024)"),
        ("1.4.0 (at commit 0a1b2c3, 2024-02-09)", "1.5.0 (2024-03-01)"),
        ("1.4.0 & 1.3.9 - 2024-02-09", "1.5.0 - 2024-03-01"),
        ("What is new in 1.4.0?", "What is new in 1.5.0?"),
        ("Changes between Shop 1.3.0 and Shop 1.4.0", "Changes between Shop 1.4.0 and Shop 1.5.0"),
        ("1.4.0 (19-02-2024)\n## 1.3.0 (01-19-2024)", "1.5.0 (01-03-2024)"),
    ],
)
def test_the_headings_form(old, new):
    assert update(f"## {old}\n").split("\n")[0] == f"## {new}"


@pytest.mark.parametrize(("label", "end"), [("Unreleased", "HEAD"), ("unreleased", "main")])
def test_the_link_definitions_move_on(label, end):
    older = f"[1.4.0]: {SITE}/releases/tag/v1.4.0\n[guide]: {SITE}\n"
    old = f"## [{label}]\n\n## [1.4.0]\n\n[{label}]: {SITE}/compare/v1.4.0...{end}\n{older}"
    assert update(old).endswith(
        f"\n\n[{label}]: {SITE}/compare/v1.5.0...{end}\n"
        f"[1.5.0]: {SITE}/compare/v1.4.0...v1.5.0\n{older}"
    )


def test_a_rule_at_the_top_opens_no_front_matter():
    new = update("---\n\n## 1.4.0\n\n- Old\n\n---\n\n## 1.3.0\n\n- Older\n")
    assert re.findall(r"(?m)^## (\S+)", new) == ["1.5.0", "1.4.0", "1.3.0"]


def test_a_backport_leaves_the_unreleased_link():
    link = f"[Unreleased]: {SITE}/compare/v1.4.0...HEAD\n"
    assert link in update(f"## [1.4.0]\n\n{link}", name="v1.3.1", previous="v1.3.0")


def test_a_linked_title_in_rst_gets_its_target():
    old = f"`1.4.0`_\n========\n\n- a\n\n.. _1.4.0: {SITE}/compare/v1.3.0...v1.4.0\n"
    assert warnings_of_docutils(update(old, "CHANGES.rst")) == ""


@pytest.mark.parametrize("below", ["", "## Older versions\n\nSee the wiki.\n"])
@pytest.mark.parametrize(
    "marker", ["insertion marker", "towncrier release notes start", "version list"]
)
def test_the_first_release_goes_below_the_insertion_marker(marker, below):
    above = f"# Log\n\n<!-- {marker} -->\n\n"
    section = "## v1.5.0 (01/03/2024)\n\n### Fixes\n\n- A crash\n\n"
    assert MARKER.sub("", update(above + below)) == above + section + below


SERIES = "## Shop 2.2\n\n### Shop 2.2.1\n\n- a\n\n### Shop 2.2.0\n\n- b\n\n## Shop 2.1\n"


def test_a_release_under_its_series_is_its_section():
    assert update(SERIES, name="v2.2.1") == SERIES


def test_a_patch_release_goes_under_its_series():
    assert update(SERIES, name="v2.2.2").startswith("## Shop 2.2\n\n### Shop 2.2.2\n")


@pytest.mark.parametrize(
    ("file", "form"),
    [
        ("NEWS.md", "## {}\n\n- a\n\n"),
        ("NEWS.md", "## [{}] - 2024-02-09\n\n- a\n\n"),
        ("NEWS.rst", "Shop {}\n============\n\n- a\n\n"),
        ("NEWS", "{}\n=======\n* a\n\n"),
        ("NEWS", "Overview of changes in {}\n\n* a\n\n"),
    ],
)
class TestVersionsOfOneNumber:
    @pytest.mark.parametrize(("name", "place"), [("43.1", 0), ("42.1", 2)])
    def test_a_release_goes_in_its_place_among_them(self, file, form, name, place):
        expected = ["43", "43.beta", "42.0"]
        new = update("".join(map(form.format, expected)), file, name=name)
        expected.insert(place, name)
        assert [one.name for one in release_sections(new, file)] == expected

    def test_such_a_section_is_not_written_again(self, file, form):
        old = form.format("43") + form.format("42.0")
        assert update(old, file, name="43.0") == old


@pytest.mark.parametrize("above", ["# Version 1\n\n", "## Python 3\n\n", "## 1. Overview\n\n"])
def test_a_number_in_another_form_of_heading_is_no_release(above):
    assert update(f"{above}## 1.4.0\n").startswith(f"{above}## 1.5.0\n")


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("NEWS.md", "**1.4.0** (2024-02-09)"),
        ("NEWS.md", "Version 1.4.0 - faster carts"),
        ("NEWS.md", "- 1.4.0"),
        ("NEWS.md", "##1.4.0"),
        ("NEWS.md", "<h2>1.4.0</h2>"),
        ("NEWS.md", "| 1.4.0 | Carts |"),
        ("NEWS.md", "## February 2024"),
        ("NEWS.rst", "**1.4.0**"),
        ("NEWS.rst", "* :release:`1.4.0 <2024-02-09>`"),
    ],
)
class TestReleasesWithoutHeadings:
    def test_the_line_is_named_and_nothing_goes_to_the_foot(self, file, line):
        with pytest.raises(RelnotesError, match=f"{file}:3: this looks like a release"):
            update(f"Our news\n\n{line}\n\n- a\n", file)

    def test_an_insertion_marker_gives_the_place(self, file, line):
        marker = ".. insertion marker" if file.endswith("rst") else "<!-- insertion marker -->"
        new = update(f"Our news\n\n{marker}\n\n{line}\n\n- a\n", file)
        assert new.endswith(f"\n\n{line}\n\n- a\n")
        assert update(new, file) == new


@pytest.mark.parametrize("text", ["It follows SemVer 2.0.0.", "## Unreleased\n\n- 3.5x faster"])
def test_a_number_in_a_sentence_is_no_release(text):
    assert "A crash" in update(f"# Log\n\n{text}\n")


@pytest.mark.parametrize(
    "line", ["2024-02-09  Ann Lee", "2024-02-09 10:11  ann", "2024-02-09  Ann (a@example.invalid)"]
)
def test_a_days_work_is_no_release(line):
    with pytest.raises(RelnotesError, match="no line here heads a release"):
        update(f"{line}\n\n\t* cart.c: New.\n", "ChangeLog")


def test_a_date_alone_names_a_release():
    old = "2024-02-09\n\n* Carts\n"
    assert update(old, "NEWS", name="2024-02-09") == old


def test_nothing_goes_below_many_entries_of_an_unknown_form():
    old = "Spring\n\n* Carts\n\n" * 60 + "Version 1.0.0\n\n* Tills\n"
    with pytest.raises(RelnotesError, match="NEWS:241: this is the first line that reads like"):
        update(old, "NEWS")


def test_oldest_first_plain_text_is_continued_above_its_footer():
    new = update("Version 1.3\n\n- a\n\nVersion 1.4\n\n- b\n\nCopyright 2024 Shop\n", "NEWS")
    assert new.endswith("- b\n\nVersion 1.5.0\n\nFixes:\n\n- A crash\n\nCopyright 2024 Shop\n")


def test_a_section_in_the_templates_form_stays_so_among_others():
    old = update("# Log\n") + "\n## [1.4.0] - 2024-02-09\n\n* Carts\n"
    assert update(old) == old


@pytest.mark.parametrize(
    ("file", "own"),
    [("CHANGES.rst", "1.5.0\n=====\n\n- Mine\n\n"), ("NEWS", "1.5.0\n\n- Mine\n\n")],
)
class TestForce:
    @pytest.mark.parametrize("below", ["1.4.0\n=====\n\n- Old\n", "----\n\nA footer\n"])
    def test_it_stops_at_an_older_release_or_a_rule(self, file, own, below):
        new = update(own + below, file, force=True)
        assert new.endswith(f"\n\n{below}")
        assert "Mine" not in new

    @pytest.mark.parametrize("below", ["Made by us.\n", "- 1.4.0: fixes\n", "Older releases\n"])
    def test_an_unclear_end_is_refused(self, file, own, below):
        with pytest.raises(RelnotesError, match="cannot tell"):
            update(own + below, file, force=True)


@pytest.mark.parametrize("line", ["Released 2024-02-19", "`2024-02-19`"])
def test_force_replaces_a_section_that_opens_with_its_date(line):
    older = "## 1.4.0\n\n- Carts\n"
    new = update(f"## 1.5.0\n\n{line}\n\n- Mine\n\n{older}", force=True)
    assert "Mine" not in new
    assert new.endswith(older)


def test_force_keeps_rst_targets_and_labels():
    old = f".. _new:\n\n1.5.0\n=====\n\n- a\n\n.. _guide: {SITE}\n\n- b\n\n1.4.0\n=====\n\n"
    new = update(f"{old}guide_, new_\n", "CHANGES.rst", force=True)
    assert warnings_of_docutils(new) == ""


def test_force_leaves_a_release_between_rst_markers():
    old = update("1.3.0\n=====\n", "CHANGES.rst")
    edited = old.replace(".. relnotes:end", "1.4.0\n=====\n\n- Old\n\n.. relnotes:end")
    with pytest.raises(RelnotesError, match="between the markers"):
        update(edited, "CHANGES.rst", force=True)


def changelog(repo, *args):
    return call(repo, "changelog", "--offline", "--guess", "off", *args)


def names(path):
    return [one.name for one in release_sections(path.read_text(encoding="utf-8"), path.name)]


@pytest.mark.parametrize(
    ("file", "old"),
    [
        ("CHANGES.md", "## 1.0.0\n"),
        ("History.md", "## 1.0.0\n"),
        ("CHANGELOG.rst", "1.0.0\n=====\n"),
        ("docs/changelog.rst", "1.0.0\n=====\n"),
        ("NEWS", "Version 1.0.0\n"),
    ],
)
def test_the_changelog_that_is_there_is_continued(repo, file, old):
    repo.release("v1.1.0", "Fix a crash (#1)")
    repo.write("ChangeLog", "2024-02-09  A  <a@example.invalid>\n\n\t* cart.c: New.\n")
    path = repo.write(file, old)
    changelog(repo)
    assert names(path) == [ANY, "1.0.0"]
    assert not (repo.path / "CHANGELOG.md").exists()


@pytest.mark.parametrize(
    ("file", "old", "added"),
    [
        ("CHANGELOG.md", "## shop-1.0.0\n\n- Carts\n", ["## shop-1.1.0"]),
        ("CHANGES.rst", "Shop_v1.0.0\n===========\n\n- Carts\n", ["Shop_v1.1.0"]),
        ("NEWS", "shop-1.0.0\n==========\n\n* Carts\n", ["shop-1.1.0"]),
        (
            "CHANGELOG.md",
            f"## [shop-1.0.0]\n\n- Carts\n\n[shop-1.0.0]: {SITE}/compare/v0.9.0...v1.0.0\n",
            ["## [shop-1.1.0]", f"[shop-1.1.0]: {SITE}/compare/v1.0.0...v1.1.0"],
        ),
    ],
)
def test_a_heading_may_join_the_projects_name_to_the_version(repo, file, old, added):
    repo.release("v1.1.0", "Fix a crash (#1)")
    path = repo.write(file, old)
    changelog(repo, "--all", "--repo", "o/shop")
    assert len(names(path)) == 2
    assert set(added) <= set(path.read_text(encoding="utf-8").splitlines())
    assert changelog(repo, "--all", "--repo", "o/shop", "--check").exit_code == 0
    repo.release("v1.2.0", "Fix a leak (#2)")
    changelog(repo, "--repo", "o/shop")
    later = {line.replace("1.1.0", "1.2.0").replace("1.0.0", "1.1.0") for line in added}
    assert later <= set(path.read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize(("tag", "heading"), [("v1.1.0", "cli-1.1.0"), ("cli-1.1.0", "shop-1.1.0")])
def test_another_packages_heading_is_not_the_releases(repo, tag, heading):
    repo.release(tag, "Fix a crash (#1)")
    path = repo.write("CHANGELOG.md", f"## {heading}\n\n- Carts\n")
    changelog(repo, f"v1.0.0..{tag}", "--repo", "o/shop", "--force")
    assert sorted(names(path)) == sorted([tag, heading])


@pytest.mark.parametrize(
    ("tags", "old"),
    [
        (["shop-1.0.0"], "## shop-1.1.0\n\n- Kept\n"),
        ([], "## shop-1.1.0\n\n- Kept\n\n## v1.1.0\n\n- Old\n"),
        ([], "## v1.2.0\n\n### shop-1.1.0 users: how to upgrade\n\n- Kept\n\n## v1.1.0\n\n- Old\n"),
        ([], "## Changes from shop-1.1.0 to shop-1.2.0\n\n- Kept\n\n## shop-1.1.0\n\n- Old\n"),
    ],
)
def test_force_spares_what_only_looks_like_the_projects_heading(repo, tags, old):
    for tag in tags:
        repo.tag(tag)
    repo.release("v1.1.0", "Fix a crash (#1)")
    path = repo.write("CHANGELOG.md", old)
    changelog(repo, "v1.0.0..v1.1.0", "--repo", "o/shop", "--force")
    new = path.read_text(encoding="utf-8")
    assert "Fix a crash" in new
    assert "- Kept" in new
    assert "- Old" not in new


def test_audit_and_import_find_a_release_under_the_projects_name(repo):
    repo.release("v1.1.0", "Fix a crash (#1)")
    text = "# Changelog\n\n## shop-1.1.0\n\n- No crash (#1)\n\n## shop-1.0.0\n\n- Carts (#9)\n"
    args = [repo.write("CHANGELOG.md", text), "v1.1.0", "--offline", "--repo", "o/shop"]
    assert "0 findings" in call(repo, "audit", *args).stderr
    call(repo, "import", *args)
    imported = (repo.path / ".relnotes/v1.1.0.en.md").read_text(encoding="utf-8")
    assert imported.rpartition("---\n")[2].strip() == "- No crash (#1)"


def test_a_package_continues_its_own_changelog(repo):
    repo.commit("Fix a crash (#1)", ["cli/main.py"])
    repo.tag("v1.1.0")
    repo.write("CHANGELOG.md", "## 1.0.0\n")
    path = repo.write("cli/HISTORY.rst", "1.0.0\n=====\n")
    changelog(repo, "--path", "cli")
    assert names(path) == ["v1.1.0", "1.0.0"]


@pytest.mark.parametrize("file", ["CHANGELOG.adoc", "CHANGES.asciidoc", "NEWS.org", "History.rdoc"])
def test_no_changelog_is_begun_beside_one_in_another_syntax(repo, file):
    repo.release("v1.1.0", "Fix a crash (#1)")
    repo.write(file, "== 1.0.0\n")
    assert f"{file}: a changelog is written as" in changelog(repo).stderr


def test_markdown_that_was_written_into_asciidoc_stays_up_to_date(repo):
    repo.release("v1.1.0", "Fix a crash (#1)")
    changelog(repo)
    path = (repo.path / "CHANGELOG.md").rename(repo.path / "CHANGELOG.adoc")
    repo.release("v1.2.0", "Fix a leak (#2)")
    changelog(repo, "--file", path)
    assert names(path) == ["v1.2.0", "v1.1.0"]


def test_plain_text_of_an_unknown_form_is_refused_by_name(repo):
    repo.release("v1.1.0", "Fix a crash (#1)")
    old = "2024-02-09  A  <a@example.invalid>\n\n\t* cart.c: New.\n"
    path = repo.write("ChangeLog", old)
    assert "ChangeLog: no line here heads a release" in changelog(repo).stderr
    assert path.read_text(encoding="utf-8") == old


@pytest.mark.parametrize("bilingual", ["paired", "stacked"])
@pytest.mark.parametrize("file", ["CHANGES.rst", "NEWS"])
def test_every_release_goes_into_a_new_file_once(repo, file, bilingual):
    repo.release("v1.1.0", "Fix a *crash* in `x_` (#1)")
    path = repo.path / file
    args = ["--all", "--file", path, "--bilingual", bilingual]
    changelog(repo, *args)
    assert names(path) == ["v1.1.0", "v1.0.0"]
    assert changelog(repo, *args, "--check").exit_code == 0
    if path.suffix:
        assert warnings_of_docutils(path.read_text(encoding="utf-8")) == ""


@pytest.mark.parametrize("style", ["towncrier", "sphinx", "a date under the title", "gnu"])
def test_written_notes_go_into_each_syntax(repo, style):
    file, old, _ = STYLES[style]
    repo.release("v1.5.0", "Fix a crash (#1)")
    repo.write(
        ".relnotes/v1.5.0.en.md",
        "A **big** one.\n\n## Carts\n\n### Speed\n\n- No crash (#1)\n  - at all\n\n"
        "  ```\n  - code\n  ```\n",
    )
    path = repo.write(file, old.replace("§", ""))
    changelog(repo, "--lang", "en")
    new = path.read_text(encoding="utf-8")
    assert "No crash" in new
    assert changelog(repo, "--lang", "en", "--check").exit_code == 0
    if path.suffix:
        assert warnings_of_docutils(new) == ""


def test_all_follows_the_history_from_dates_to_versions(repo):
    repo.git("tag", "-d", "v1.0.0")
    for tag in ("2019.11.0", "2020.2.3", "v1.0.0", "v1.1.0"):
        repo.release(tag)
    changelog(repo, "--all")
    assert names(repo.path / "CHANGELOG.md") == ["v1.1.0", "v1.0.0", "2020.2.3", "2019.11.0"]
