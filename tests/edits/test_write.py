import random
from dataclasses import replace

import pytest

from relnotes import RelnotesError, UsageError
from relnotes.edits.schema import Edit, read_edits
from relnotes.edits.write import append_comments, with_key
from relnotes.files import clean_lines


def changed(text, path, value):
    return with_key(text, path.split("."), value, "e.yml")


@pytest.mark.parametrize(
    ("before", "path", "value", "after"),
    [
        ("", "12.hide", True, "12: {hide: true}\n"),
        ("\ufeff", "base", "v1.0", "\ufeffbase: v1.0\n"),
        ("# a\r\n# b", "12.title.zh", "新", "# a\r\n# b\r\n12: {title: {zh: 新}}\r\n"),
        (
            "1: {hide: yes}  # a\n# b\n",
            "2.show",
            True,
            "1: {hide: yes}  # a\n2: {show: true}\n# b\n",
        ),
        ("1:   { title: a }\n", "1.hide", True, "1:   { title: a, hide: true }\n"),
        ("1: {}", "1.labels", ["a b", "c#"], '1: {labels: [a b, "c#"]}'),
        ("1:\n2:\n", "1.hide", True, "1: {hide: true}\n2:\n"),
        ("1: {title: , hide: no}", "1.title", "a", "1: {title: a , hide: no}"),
        ("1:\n\ttitle: a\n", "1.hide", True, "1:\n\ttitle: a\n\thide: true\n"),
        (
            "1:\n  note: |\n    a\n\n# b",
            "1.hide",
            True,
            "1:\n  note: |\n    a\n  hide: true\n\n# b",
        ),
        ("1:\n  title: 'a' # b\n", "1.title", "c", '1:\n  title: "c" # b\n'),
        ("1:\n  labels:\n  - a  # b\n  - c\n", "1.labels", [], "1:\n  # b\n  labels: []\n"),
        ('"#12": {Title: {zh-CN: a}}', "12.title.zh_cn", "🛠", '"#12": {Title: {zh-CN: "🛠"}}'),
        ("123456: {}\n0123456: {}", "0123456.hide", True, "123456: {}\n0123456: {hide: true}"),
        ("1234e56: {title: a}", "1234E56.title", "null", '1234e56: {title: "null"}'),
        ("1：\n\u3000labels：【a，b】\n", "1.labels", ["c"], "1：\n\u3000labels：[c]\n"),
        ("1：｛title：甲，hide：no｝", "1.hide", True, "1：｛title：甲，hide：true｝"),
        ("1：｛title：甲，hide：no｝\n2：", "1.title", "a: b", '1: {title: "a: b", hide: no}\n2：'),
        ("1: {title: a, hide: yes}", "1.title", None, "1: {hide: yes}"),
        ("1: {title: a, hide: yes}", "1.hide", None, "1: {title: a}"),
        ("\ufeff1: {title: {zh: a}}\r\n2:\r\n", "1.title.zh", None, "\ufeff2:\r\n"),
        ("1: {hide: yes}  # a\n", "1", None, "# a\n"),
        ("1:\n# a\n  title: '# b'\n# c\n2:\n", "1", None, "# a\n# c\n2:\n"),
        ('{"1": {"hide": true},}', "1.hide", None, "{}"),
        ("1: {}", "1.title.zh", None, "1: {}"),
        ("1: {title: 'a'}", "1.title", "a", "1: {title: 'a'}"),
    ],
)
def test_only_the_key_changes(before, path, value, after):
    assert changed(before, path, value) == after


@pytest.mark.parametrize(
    ("text", "path", "value", "error", "says"),
    [
        ("1: {hide: true}", "1.show", True, UsageError, "contradict"),
        ("", "1.titel", "a", UsageError, "did you mean 'title'"),
        ("", "1.title", "", UsageError, "empty value"),
        ("1: {title: a}", "1.title.zh", "b", UsageError, "change all of 'title'"),
        ("1: {title: [", "2.hide", True, UsageError, "not valid YAML"),
        ("1: &a {title: a}\n2: *a", "2.hide", True, RelnotesError, "by hand"),
        ("1: &a {title: a}\n2: *a", "1", None, RelnotesError, "by hand"),
        ("1: {hide: true}\n'#1': {hide: true}", "1", None, UsageError, "already set"),
    ],
)
def test_what_would_not_read_back_is_refused(text, path, value, error, says):
    with pytest.raises(error, match=says):
        changed(text, path, value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_keeps_its_encoding_and_line_ends(tmp_path, encoding, end):
    def saved(text):
        return f"\ufeff{text}".replace("\n", end).encode(encoding)

    file = tmp_path / "e.yml"
    file.write_bytes(saved("# 注\n1:\n  title: 甲"))
    append_comments(file, "# 尾\n")
    assert file.read_bytes() == saved("# 注\n1:\n  title: 甲\n# 尾\n")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_new_key_has_the_texts_line_ends(end):
    text = "\ufeff# 注\n1:\n  title: 甲\n".replace("\n", end)
    assert changed(text, "1.hide", True) == f"{text}  hide: true{end}"


def test_a_new_file_starts_with_its_opening(tmp_path):
    file = tmp_path / "new/e.yml"
    append_comments(file, "# b\n", opening="# a\n")
    assert file.read_bytes() == b"# a\n# b\n"


TARGETS = ["1", "22", "0123456", "1234e56"]
LAYOUTS = [
    "KEY: {title: {zh: 甲🛠, en: 'b # c'}, labels: [a, b]}  # COMMENT\n",
    '"#KEY": { breaking: no, }\n',
    "KEY:  # COMMENT\n>title:\n>>en: “a”\n# COMMENT\n>labels:\n>- a  # COMMENT\n>- b\n",
    "KEY:\n>hide: no\n>note:\n>>en: |\n>>>a：b\n>>># text\n\n",
    "KEY：｛labels：a，hide：no｝\n",
    "KEY：\n>labels：【a、b】\n>title：{zh：甲，en：b}\n",
    "KEY: {\n>hide: no,  # COMMENT\n>labels: [a]\n>}\n",
    "KEY:\n",
    '# KEY: {was: "COMMENT", labels: []}\n',
]
PIECES = [
    *"a中 #:：，,{}[]'\"\\\n\t|🛠“”-*&\x85\u2028\u3000\xa0",
    "null",
    "no",
    "#12",
    "010",
    "x: y",
]


def random_file(rng):
    parts = [rng.choice(LAYOUTS).replace("KEY", key) for key in rng.sample(TARGETS, 3)]
    indent = rng.choice(["  ", "    ", "\t", "\u3000"])
    text = "".join(parts)
    if indent == "\u3000":  # It cannot indent a `|` text.
        text = text.replace(">>>", " " * 6)
    text = text.replace(">", indent)
    for number in range(text.count("COMMENT")):
        text = text.replace("COMMENT", f"<comment {number}>", 1)
    text = rng.choice([text, text.rstrip("\n")])
    return rng.choice(["", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\r\n"]))


def random_change(rng, edit):
    """A path below a change, a value for it, and the Edit that must come of it."""
    key = rng.choice(["title", "note", "labels", "hide", "breaking", None])
    removes = rng.random() < 0.35
    if key is None:
        return [], None, Edit()
    if key in ("title", "note"):
        language = rng.choice(["zh", "en"])
        text = "".join(rng.choices(PIECES, k=rng.randint(0, 3))) + "z"
        texts = {**getattr(edit, key), language: text}
        if removes:
            del texts[language]
        return [key, language], texts.get(language), replace(edit, **{key: texts})
    if removes:
        return [key], None, replace(edit, **{key: getattr(Edit(), key)})
    value = rng.choice([True, False])
    if key == "labels":
        value = tuple(rng.sample(["a", "b c", "C#", "null", "中"], rng.randint(0, 2)))
    return [key], value, replace(edit, **{key: value})


def comparable(edit):
    notes = {language: text.rstrip("\n") for language, text in edit.note.items()}
    return replace(edit, title=dict(edit.title), note=notes, where=None)


def edits_in(text):
    changes = read_edits(clean_lines(text), "e.yml").changes
    return {target: comparable(changes.get(target, Edit())) for target in TARGETS}


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_changes_reads_back_and_keeps_the_comments(seed):
    rng = random.Random(seed)
    for _ in range(25):
        text = first = random_file(rng)
        expected = edits_in(text)
        for target in rng.choices(TARGETS, k=6):
            keys, value, edit = random_change(rng, expected[target])
            expected[target] = comparable(edit)
            text = with_key(text, [target, *keys], value, "e.yml")
            assert edits_in(text) == expected
            assert text.count("<comment") == first.count("<comment")
            assert text.startswith("\ufeff") == first.startswith("\ufeff")
            assert text.count("\r\n") in (0, text.count("\n"))


@pytest.mark.parametrize("seed", range(2))
def test_setting_a_new_key_and_removing_it_gives_the_same_bytes(seed):
    rng = random.Random(seed)
    for _ in range(50):
        text = random_file(rng).rstrip("\r\n")
        text += "\r\n" if "\r" in text else "\n"
        targets = [key for key, edit in edits_in(text).items() if edit != comparable(Edit())]
        keys = [rng.choice([*targets, "99"]), "show"]
        assert with_key(with_key(text, keys, True, "e"), keys, None, "e") == text
