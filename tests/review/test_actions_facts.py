"""The actions on the editing file and on the PO files."""

import pytest

from relnotes.edits.po_file import BY_MACHINE, is_outdated, is_unreviewed
from relnotes.edits.write import with_key, with_keys
from relnotes.errors import UsageError
from tests.support.acting import Acting

PO = 'msgid ""\nmsgstr ""\n\n# Mine.\nmsgid "a"\nmsgstr "甲"\n\nmsgid ""\n"b"\nmsgstr  "乙"\n'
BY_MODEL = PO.replace("# Mine.", f"# {BY_MACHINE}\n#, fuzzy")


@pytest.fixture
def page(repo):
    return Acting(repo)


def test_hiding_keeps_the_other_bytes(page):
    page.start(None, edits="# Mine.\n'#1':\n  show: true  # why\n  note:   x\n3: {hide: true}\n")
    assert page.do("hide", changes=[1, 2, 3]).outcome.texts == {
        "edits": "# Mine.\n'#1':\n  # why\n  note:   x\n  hide: true\n"
        "3: {hide: true}\n2: {hide: true}\n"
    }


def test_show_brings_a_change_back(page):
    assert len(page.do("hide", changes=[1, 2]).do("show", changes=[1]).release.entries) == 8


def test_a_change_keeps_the_name_that_the_file_has_for_it(page):
    commit = page.entry(1).commits[0][:12]
    page.start(None, edits=f"{commit}: {{note: x}}\n").do("breaking", changes=[1], value=False)
    assert page.texts["edits"] == f"{commit}: {{note: x, breaking: false}}\n"


@pytest.mark.parametrize("edits", ["", "1: {labels: [feature]}\n", "1: {remove_labels: [gpu]}\n"])
def test_labels_come_and_go(page, edits):
    page.start(None, edits=edits).do("labels", changes=[1], add=["gpu", "x"], remove=["feature"])
    page.do("labels", changes=[1], remove=["x"])
    assert [label.name for label in page.entry(1).labels] == ["gpu"]


def test_a_title_notes_the_one_it_replaces(page):
    page.do("title", change="1", text="One").do("title", change="1", text="Two: #2")
    assert page.texts["edits"] == '1: {was: Add op1, title: "Two: #2"}\n'


def test_an_empty_title_brings_back_the_first(page):
    page.do("title", change="1", text="One").do("title", change="1", text="")
    assert not page.texts["edits"]


def test_a_second_language_keeps_the_first(page):
    page.do("note", change="1", text="Call f").do("note", change="1", text="调用", language="zh")
    assert page.entry(1).notes == {"en": "Call f", "zh": "调用"}


def test_a_section_is_set(page):
    assert page.do("section", changes=[1], section="other").entry(1).section == "other"


def test_the_release_is_named(page):
    assert page.do("name", text="春", language="zh").release.name == {"zh": "春"}


@pytest.mark.parametrize(
    "text",
    ["{1: {hide: true}}\n", "1: &a {note: x}\n3: *a\n", "  1: {note: x}", "1：{note: x}\r\n"],
)
def test_many_keys_are_set_as_one_at_a_time(text):
    values = {("2", "hide"): True, ("4", "title", "zh"): "甲", ("5", "hide"): None}
    expected = text
    for keys, value in values.items():
        expected = with_key(expected, keys, value, "f")
    assert with_keys(text, values, "f") == expected


def test_many_keys_cannot_make_a_wrong_file():
    with pytest.raises(UsageError, match="f:2"):
        with_keys("2: {note: x}\n1: {show: true}\n", {("1", "hide"): True}, "f")


def test_rewording_outdates_the_translation_in_place(page):
    page.start("- a #1\n", po=PO).do("reword", row="a", text="x")
    assert page.texts["po:zh"] == PO.replace('msgid "a"', '#, fuzzy\n#| msgid "a"\nmsgid "x"')


@pytest.mark.parametrize("po", [PO, BY_MODEL])
def test_the_old_words_get_their_translation_back(page, po):
    page.start("- a\n", po=po).do("reword", row="a", text="x").do("reword", row="x", text="a")
    assert page.texts["po:zh"] == po


def test_a_copy_keeps_its_translation(page):
    page.start("- a #1\n- a #1\n", po=PO).do("reword", row="a", text="x")
    assert not page.po.get("a").fuzzy
    assert is_outdated(page.po.get("x"))


def test_merging_joins_the_translations(page):
    entry = page.start("- a\n- b\n", po=PO).do("merge", rows=["a", "b"]).po.get("a; b")
    assert entry.translation == "甲；乙"
    assert is_outdated(entry)


@pytest.mark.parametrize("text", ["在 {1} 中", "在 #1 中 #2"])
def test_a_translation_begins_the_file(page, text):
    page.start("- a in #1 b #2\n").do("translate", row="a", language="zh", text=text)
    assert page.po.get("a in {1} b").translation == "在 {1} 中"


def test_a_typed_translation_is_reviewed(page):
    page.start("- a\n", po=BY_MODEL).do("translate", row="a", language="zh", text="丙")
    assert not page.po.get("a").fuzzy


def test_each_cell_is_translated(page):
    page.start("| a | | b |\n|-|-|-|\n").do("translate", row="a", language="zh", text="甲 | 乙")
    assert [entry.translation for entry in page.po.entries()] == ["甲", "乙"]


def test_a_title_is_translated(page):
    page.do("translate", change="1", field="title", language="zh", text="甲")
    assert page.po.get("Add op1").translation == "甲"


@pytest.mark.parametrize(("languages", "waits"), [([], False), (["zh"], False), (["en"], True)])
def test_accepting_takes_the_translations_asked_for(page, languages, waits):
    page.start("- a\n", po=BY_MODEL).do("accept", rows=["a"], languages=languages)
    assert is_unreviewed(page.po.get("a")) == waits


def test_a_key_between_others_changes_alone():
    text = "1: {hide: true}\n2:\n  note: |\n    x\n3: {hide: true}\n4: {hide: true}\n"
    new = with_keys(text, {("2", "breaking"): True, ("4", "hide"): None}, "f")
    assert new == "1: {hide: true}\n2:\n  note: |\n    x\n  breaking: true\n3: {hide: true}\n"
