from pathlib import Path

import pytest

import relnotes
from relnotes import UsageError
from tests.support.checks import Rendered

GOLDEN = Path(__file__).parent.parent / "golden"


@pytest.fixture
def release(repo):
    repo.commits("[op][enhancement] Fuse `add_n` (#1)", "[bug][system] 修复死锁 (#2)")
    repo.commit("feat!: Drop the old loader (#3)\n\nBREAKING CHANGE: call load() instead")
    repo.release("v1.1.0", "Add a <b> parser", "Bump v1.1.0")
    return repo.notes("v1.1.0")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("paired.md", {}),
        ("zh-flat.md", {"lang": "zh", "layout": "flat"}),
        ("stacked.md", {"bilingual": "stacked"}),
        ("release.json", {"format": "json"}),
    ],
)
def test_golden_files(release, name, options):
    assert relnotes.render(release, **options) == (GOLDEN / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("code", ["zh-CN", "zh_CN", "ZH", "zh-Hans", " zh，", ["zh"], "zh,zh-cn"])
def test_spellings_of_a_language(release, code):
    assert relnotes.render(release, lang=code) == relnotes.render(release, lang="zh")


def test_the_order_of_the_languages_is_kept(release):
    assert "### System components / 系统组件\n" in relnotes.render(release, lang="en-GB,zh")


@pytest.mark.parametrize(
    ("code", "expected"),
    [("ja", "locale/ja.po"), ("zh-TW", "no catalog"), ("enn", "did you mean 'en'")],
)
def test_a_language_without_a_catalog_is_refused(release, code, expected):
    with pytest.raises(UsageError, match=expected):
        relnotes.render(release, lang=code)


def test_dates_and_plurals_follow_the_language(repo):
    repo.release("v1.1.0")
    text = relnotes.render(repo.notes(preset="base"))
    assert text.startswith("## v1.1.0 (2023年11月15日 / November 15, 2023)\n")
    assert text.endswith("(1 项变更 / 1 change)\n")


def test_a_further_language_needs_a_catalog_and_section_titles(repo):
    repo.commits("[bug] a", "[bug] b")
    catalog = (
        'msgid "Unreleased"\r\nmsgstr "Не выпущено"\r\n\r\nmsgid "%(count)s change"\r\n'
        'msgid_plural "%(count)s changes"\r\nmsgstr[0] "%(count)s изменение"\r\n'
        'msgstr[1] "%(count)s изменения"\r\nmsgstr[2] "%(count)s изменений"\r\n'
    )
    repo.write(".relnotes/locale/ru.po", catalog.encode("utf-8-sig"))
    assert "no 'ru' title for the sections bug" in repo.notes(lang="ru").warnings[0]
    repo.write(".relnotes.yml", "languages: ru\nsections: [{id: bug, title: {ru: Исправления}}]")
    release = repo.notes()
    lines = [text for _, text in Rendered(relnotes.render(release)).lines]
    assert lines[:2] == ["Не выпущено", "Исправления"]
    assert release.warnings == ()
    assert lines[-1].endswith("(2 изменения)")


def test_a_broken_catalog_names_its_line(repo):
    repo.write(".relnotes/locale/ru.po", 'msgid "a"\nmsgstr "b"\n\nnonsense\n')
    with pytest.raises(UsageError, match=r"ru\.po:4"):
        repo.notes(lang="ru")


def test_an_empty_range_prints_no_changes(repo):
    assert "\nNo changes.\n" in relnotes.render(repo.notes("v1.0.0.."), lang="en")


def test_nested_sections_get_deeper_headings(repo):
    repo.write(".relnotes.yml", "sections: [{id: op, sections: [bug]}]")
    repo.commits("[op][bug] a", "[op] b")
    lines = Rendered(relnotes.render(repo.notes(), lang="en")).lines
    assert [tag for tag, _ in lines] == ["h2", "h3", "li", "h4", "li", "p"]


def test_a_tags_name_stays_text(repo):
    repo.release("v1.1.0-<b>_x_)")
    page = Rendered(relnotes.render(repo.notes()))
    assert page.lines[0] == ("h2", "v1.1.0-<b>_x_) (15/11/2023)")
    assert page.links[-1].endswith("v1.0.0...v1.1.0-%3Cb%3E_x_%29")
