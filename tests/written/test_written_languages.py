"""One file with a PO file, and a file for each language."""

import json

import pytest

import relnotes
from tests.support.written import FORMATS, headings, page, save, shown, translate, written

ENGLISH = "# Highlights\n\nSo:\n```\nx[1:]\n```\n- Slices work. #2"
CHINESE = "# 版本亮点\n\n例：\n```\nx[1:]\n```\n- 支持切片。 #2"


@pytest.fixture(params=["from English", "from Chinese"])
def release(repo, request):
    if request.param == "from English":
        translate(repo, "zh", {"Slices work.": "支持切片。"})
        return written(repo, ENGLISH, lang="zh,en")
    translate(repo, "en", {"支持切片。": "Slices work."})
    return written(repo, CHINESE, language="zh", lang="zh,en")


@pytest.mark.parametrize(
    ("style", "titles", "items"),
    [
        ({"lang": "en"}, ["Highlights"], ["Slices work. #2"]),
        ({"lang": "zh"}, ["版本亮点"], ["支持切片。 #2"]),
        ({"bilingual": "paired"}, ["版本亮点 / Highlights"], ["支持切片。\nSlices work. #2"]),
        ({"bilingual": "stacked"}, ["版本亮点"], ["支持切片。 #2", "Slices work. #2"]),
    ],
)
def test_one_file_with_a_po_file(release, style, titles, items):
    assert headings(release, **style)[:1] == titles
    assert page(release, **style).items() == items


@pytest.mark.parametrize("format_", FORMATS)
def test_paired_notes_print_code_once(release, format_):
    assert relnotes.render(release, format_, bilingual="paired").count("x[1:]") == 1


def test_the_json_has_both_languages(release):
    (bullet,) = json.loads(relnotes.render(release, "json"))["bullets"]
    assert bullet["text"] == {"en": "Slices work.", "zh": "支持切片。"}
    assert bullet["prs"] == [2]


@pytest.mark.parametrize(
    ("text", "message_id", "translation", "expected"),
    [
        ("Fast (#1).", "Fast.", "快。", "快 (#1)。"),
        ("A (#1) and B #2", "A {1} and B", "乙和甲 {1}", "乙和甲 (#1) #2"),
        ("A (#1) too", "A {1} too", "甲", "甲 (#1)"),
        ("A #1 too", "A {1} too", "快!{1}", "快!#1"),
        ("As #1 has `{1}`", "As {2} has `{1}`", "{2} 有 `{1}`", "#1 有 {1}"),
    ],
)
def test_citations_are_put_into_the_translation(repo, text, message_id, translation, expected):
    translate(repo, "zh", {message_id: translation})
    assert page(written(repo, f"- {text}", lang="zh")).items() == [expected]


def test_a_file_with_no_language_serves_all(repo):
    release = written(repo, "- Slices #2", language=None, lang="zh,en")
    assert page(release, bilingual="paired").items() == ["Slices #2"]
    assert page(release, lang="zh").items() == ["Slices #2"]


@pytest.mark.parametrize("format_", FORMATS)
def test_two_files_are_each_used_as_they_are(repo, format_):
    save(repo, "# 切片\n\n- 支持切片。 #2", language="zh")
    release = written(repo, ENGLISH, lang="zh,en")
    assert "支持切片" in shown(release, format_)
    assert "Slices work" in shown(release, format_)
    assert "Slices work" not in shown(release, format_, lang="zh")


def test_a_change_that_only_one_file_cites(repo):
    save(repo, "- 切片 #2 #3", language="zh")
    (warning,) = written(repo, ENGLISH).warnings
    assert "v1.1.0.zh.md cites #3, and" in warning


@pytest.mark.parametrize("format_", FORMATS)
def test_a_file_without_rest_is_its_languages_highlights(repo, format_):
    repo.write(".relnotes/v1.1.0.zh.md", "重要版本。\n")
    release = written(repo, ENGLISH, lang="zh,en")
    chinese = shown(release, format_, lang="zh")
    assert chinese.index("重要版本") < chinese.index("Slices work")
    assert "重要版本" not in shown(release, format_, lang="en")
