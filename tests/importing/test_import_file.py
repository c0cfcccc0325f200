import pytest

from relnotes.written.document import as_unreviewed, parse_document
from relnotes.written.marks import mark_unreviewed
from tests.support.checks import Rendered, call

PRESETS = ["oneflow", "paddle", "conventional", "keep-a-changelog", "github", "base"]
FILE = ".relnotes/v1.1.0.en.md"
PO = ".relnotes/v1.1.0.zh.po"
PULL = "https://github.com/acme/widget/pull"

REAL = """\
# Tensors

**Slicing**

- Tensors can be sliced. #1
    - Steps must be positive.
- Slices are views. #1 [issue](https://github.com/acme/widget/issues/9)
- Thanks to all who tested.

| Before | After |
|---|---|
| `read` | `load` #2 |

```python
# v1.0.0
x[1:2]  # [#1](https://github.com/acme/widget/pull/1)
```

![A chart](chart.png)
"""
WRITTEN = """\
---
rest: fold
---
# Tensors

Slices have come.

- Tensors can be sliced. #1
- Faster loading #2

# Chores <!-- fold -->

- Wheels are cached. #4
"""
TRANSLATED = {
    "Tensors": "张量",
    "Slices have come.": "切片来了。",
    "Tensors can be sliced.": "张量支持切片。",
    "Faster loading": "加载更快",
}


def notes(repo, *args):
    return call(repo, "--offline", *args).stdout


def take(repo, text, *args, code=0):
    result = call(repo, "import", repo.write("notes.md", text), "--offline", *args)
    assert result.exit_code == code, result.stderr
    return result


def body(repo, name=FILE):
    return (repo.path / name).read_text("utf-8").split("---\n", 2)[2]


def stored(repo):
    return {path.name: path.read_bytes() for path in (repo.path / ".relnotes").iterdir()}


def bilingual(repo, flags=""):
    repo.write(FILE, WRITTEN)
    entries = [f'{flags}msgid "{a}"\nmsgstr "{b}"\n' for a, b in TRANSLATED.items()]
    repo.write(PO, "\n".join(entries))


@pytest.mark.parametrize(
    "saved",
    [REAL, REAL.replace("\n", "\r\n"), "\ufeff" + REAL, REAL.encode("utf-16")],
    ids=["plain", "CRLF", "BOM", "UTF-16"],
)
def test_real_notes_come_back_whole(repo, saved):
    assert take(repo, saved).stdout.strip().endswith(FILE)
    assert (repo.path / FILE).read_text() == f'---\nrest: fold\ncovers: "1-4"\n---\n{REAL}'


def test_rest_is_the_flags_else_the_files(repo):
    take(repo, REAL, "--rest", "omit")
    take(repo, REAL)
    assert repo.notes().written.rest == "omit"


def test_text_from_a_page_gets_its_bullets_titles_and_code(repo):
    take(repo, "张量\n\n• 支持切片 #1\n◦ 步长为正\n\n# 用法\nx = f(y)\n")
    expected = "# 张量\n\n- 支持切片 #1\n  - 步长为正\n\n```\n# 用法\nx = f(y)\n```\n"
    assert body(repo, ".relnotes/v1.1.0.zh.md") == expected


def test_a_title_above_a_paragraph_is_no_pair(repo):
    repo.write(PO, 'msgid "Tensors"\nmsgstr "张量"\n')
    take(repo, "Highlights\n\n切片来了。\n", "--lang", "en")
    assert body(repo) == "Highlights\n\n切片来了。\n"


def test_githubs_generated_notes(repo):
    take(
        repo,
        f"## What's Changed\n* Slicing by @ann in {PULL}/1\n\n## New Contributors\n"
        f"* @ann made their first contribution in {PULL}/1\n\n"
        "**Full Changelog**: https://github.com/acme/widget/compare/v1.0.0...v1.1.0\n",
    )
    assert body(repo) == (
        "# What's Changed\n* Slicing by @ann in #1\n\n# New Contributors\n"
        "* @ann made their first contribution in #1\n"
    )


CHANGELOG = """\
# Changelog

## [Unreleased]

- Soon

## [1.1.0] - 2024-01-02

### Added

- Slicing, as the [guide] says #1

### Upgrading from 1.0.0

- Nothing to do

## [1.0.0] - 2024-01-01

- First

[guide]: https://example.invalid/guide
[1.0.0]: https://example.invalid/1
"""


def test_one_section_of_a_changelog(repo):
    take(repo, CHANGELOG)
    assert body(repo) == (
        "# Added\n\n- Slicing, as the [guide] says #1\n\n# Upgrading from 1.0.0\n\n"
        "- Nothing to do\n\n[guide]: https://example.invalid/guide\n"
    )


def test_a_changelog_without_the_release_is_refused(repo):
    assert "no section for v1.1.0" in take(repo, CHANGELOG.replace("1.1.0", "0.9.0"), code=2).stderr


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    "flags",
    ["--lang en --contributors", "--contributors", "--bilingual stacked", "--layout flat"],
)
def test_printed_notes_round_trip(repo, preset, flags):
    flags = ["--preset", preset, *flags.split()]
    edited = notes(repo, *flags).replace("slicing", "fine slices")
    take(repo, edited, *flags)
    assert (
        Rendered(with_short_links(notes(repo, *flags))).lines
        == Rendered(with_short_links(edited)).lines
    )
    first = stored(repo)
    take(repo, edited, *flags)
    assert stored(repo) == first
    take(repo, notes(repo, *flags), *flags)
    assert stored(repo) == first


def with_short_links(text):
    return text.replace(f" {PULL}/", " #")


def test_an_edited_upgrade_note_stands_once(repo):
    edited = notes(repo, "--lang", "en").replace("call `load` instead", "Use `load`.")
    take(repo, edited)
    assert notes(repo, "--lang", "en") == edited


def test_words_in_the_heading_and_below_the_footer_stay(repo):
    heading, rest = notes(repo, "--lang", "en").split("\n", 1)
    take(repo, f"{heading} The big one\n{rest}\nSee you soon.\n")
    assert body(repo).startswith("The big one\n")
    assert body(repo).endswith("<!-- changes -->\n\nSee you soon.\n")


@pytest.mark.parametrize("style", ["paired", "stacked"])
def test_bilingual_notes_go_back_to_their_source(repo, style):
    bilingual(repo)
    before, catalog = notes(repo, "--bilingual", style), stored(repo)["v1.1.0.zh.po"]
    take(repo, before)
    assert body(repo).startswith(WRITTEN.split("---\n")[2])
    assert stored(repo)["v1.1.0.zh.po"] == catalog
    assert notes(repo, "--bilingual", style) == before


@pytest.mark.parametrize("style", ["paired", "stacked"])
@pytest.mark.parametrize(
    "edits",
    [
        {"can be sliced": "can now be sliced"},
        {"支持切片": "现已支持切片"},
        {"can be sliced": "can now be sliced", "支持切片": "现已支持切片"},
        {"Faster loading": "Much faster loading", "加载更快": "加载快多了"},
        {"Slices have come": "Slices have come at last", "切片来了": "切片终于来了"},
        {"切片来了": "切片终于来了"},
        {"Faster loading": "No more waiting", "加载更快": "无需等待"},
    ],
)
def test_changed_halves_go_to_the_file_and_the_po_file(repo, style, edits):
    bilingual(repo)
    edited = notes(repo, "--bilingual", style)
    for old, new in edits.items():
        edited = edited.replace(old, new)
    take(repo, edited)
    assert body(repo).isascii()
    assert notes(repo, "--bilingual", style) == edited
    first = stored(repo)
    take(repo, edited)
    assert stored(repo) == first


def test_a_citation_inside_a_changed_sentence(repo):
    repo.write(FILE, "---\nrest: omit\n---\n- Since #1 it slices.\n")
    repo.write(PO, 'msgid "Since {1} it slices."\nmsgstr "自 {1} 起支持切片。"\n')
    take(repo, notes(repo).replace("支持切片", "可以切片"))
    assert repo.notes().translations["zh"] == {"Since {1} it slices.": "自 {1} 起可以切片。"}


def test_what_is_no_known_pair_stays_and_is_named(repo):
    bilingual(repo)
    result = take(repo, notes(repo).replace("- 加载更快", "- 感谢 / With thanks\n- 加载更快"))
    assert "- 感谢 / With thanks\n" in body(repo)
    assert "cannot be told what translates what: 感谢 / With thanks" in result.stderr


def test_a_bullet_in_only_one_of_the_stacked_documents_stays(repo):
    bilingual(repo)
    take(repo, notes(repo, "--bilingual", "stacked").replace("- 加载更快", "- 感谢\n- 加载更快"))
    assert "- 感谢\n" in body(repo)


def test_stacked_notes_of_two_files_go_back_to_both(repo):
    repo.write(FILE, "---\nrest: omit\n---\n# Tensors\n\n- Slices #1\n")
    repo.write(".relnotes/v1.1.0.zh.md", "---\nrest: omit\n---\n# 张量\n\n- 切片 #1\n")
    edited = notes(repo).replace("Slices", "Views").replace("切片", "视图")
    take(repo, edited)
    assert notes(repo) == edited


def test_a_models_text_stays_unreviewed_until_it_is_edited(repo):
    bullets = "".join(f"- {mark_unreviewed(text)}\n" for text in ("Slices #1", "Loading #2"))
    repo.write(FILE, f"---\nrest: fold\n---\n# Tensors\n\n{bullets}")
    take(repo, notes(repo).replace("Loading", "Quick loading"))
    assert [bullet.unreviewed for bullet in repo.notes().bullets[:2]] == [True, False]


def test_a_models_translation_stays_unreviewed(repo):
    bilingual(repo, "# Translated by machine.\n#, fuzzy\n")
    take(repo, notes(repo).replace("Faster", "Quicker").replace("切片来了", "切片到了"))
    unreviewed = repo.notes().written.unreviewed_translations["zh"]
    assert "Quicker loading" in unreviewed
    assert "Slices have come." not in unreviewed


@pytest.mark.parametrize("highlights", ["Big news.\n", "# Highlights\n\nBig news.\n"])
@pytest.mark.parametrize("is_printed", [False, True])
def test_highlights_stay_at_the_top_once(repo, highlights, is_printed):
    repo.write(FILE, highlights)
    text = notes(repo) if is_printed else REAL
    take(repo, text)
    take(repo, text)
    assert body(repo).startswith(highlights)
    assert body(repo).count("Big news.") == 1


def test_the_other_languages_highlights_are_not_taken(repo):
    repo.write(FILE, "Big news.\n")
    repo.write(".relnotes/v1.1.0.zh.md", "大新闻。\n")
    take(repo, notes(repo))
    assert notes(repo).count("大新闻") == 1


def test_a_deleted_bullet_goes_and_is_named(repo):
    repo.write(FILE, WRITTEN)
    result = take(repo, notes(repo).replace(f"- Faster loading [#2]({PULL}/2)\n", ""))
    assert "Faster" not in body(repo)
    assert "replaced or removed: Faster loading #2" in result.stderr


def test_a_later_local_edit_needs_force(repo):
    repo.write(FILE, WRITTEN)
    printed = notes(repo)
    repo.write(FILE, WRITTEN.replace("- Faster", "- Mine\n- Faster"))
    notes(repo)
    before = stored(repo)
    refusal = take(repo, printed, code=1).stderr
    assert "v1.1.0.en.md:9" in refusal
    assert "--force" in refusal
    assert stored(repo) == before
    assert "replaced or removed: Mine" in take(repo, printed, "--force").stderr


def test_a_later_translation_needs_force(repo):
    bilingual(repo)
    printed = notes(repo)
    repo.write(PO, (repo.path / PO).read_text("utf-8").replace("加载更快", "我的译文"))
    assert "我的译文" in take(repo, printed, code=1).stderr


def test_notes_in_the_other_language_do_not_replace_the_file(repo):
    bilingual(repo)
    before = stored(repo)
    assert "pass --lang zh" in take(repo, notes(repo, "--lang", "zh"), "--force", code=1).stderr
    assert stored(repo) == before


def test_a_models_translation_stays_unreviewed_in_a_file_of_its_own(repo):
    bilingual(repo, "# Translated by machine.\n#, fuzzy\n")
    edited = notes(repo, "--lang", "zh").replace("加载更快", "加载快了")
    take(repo, edited, "--lang", "zh")
    blocks = parse_document(body(repo, ".relnotes/v1.1.0.zh.md")).blocks
    unreviewed = [block.text for block in blocks if block.is_unreviewed]
    assert unreviewed == ["张量", "切片来了。", "张量支持切片。 #1"]
    assert notes(repo, "--lang", "zh") == edited
    call(repo, "accept", "--offline")
    take(repo, edited, "--lang", "zh")
    assert "unreviewed" not in body(repo, ".relnotes/v1.1.0.zh.md")


def test_paired_notes_without_a_heading_are_known_as_printed(repo):
    flags = ["--preset", "github", "--lang", "zh,en"]
    bilingual(repo)
    pairs = [(f"Note {letter}.", f"说明 {letter}。") for letter in "ABCDEFGH"]
    bullets = "".join(f"- {text}\n" for text, _ in pairs)
    written = WRITTEN.replace("- Faster loading #2\n", bullets)
    repo.write(FILE, written)
    entries = "".join(f'\nmsgid "{text}"\nmsgstr "{other}"\n' for text, other in pairs)
    repo.write(PO, (repo.path / PO).read_text("utf-8") + entries)
    take(repo, notes(repo, *flags), *flags)
    assert "mend the crash" not in body(repo)


def test_a_new_pair_of_paragraphs_stays_and_is_named(repo):
    bilingual(repo)
    edited = notes(repo).replace("Slices have come.\n", "Slices have come.\n\n谢谢。\n\nThanks.\n")
    assert "谢谢。 Thanks." in take(repo, edited).stderr
    assert "谢谢。\n\nThanks." in body(repo)


def test_an_empty_file_is_refused(repo):
    assert "there are no notes" in take(repo, "\n", code=2).stderr


@pytest.mark.parametrize("args", [[], ["a", "b", "c"], ["--release", "a", "b"], ["--release"]])
def test_wrong_arguments(repo, args):
    assert call(repo, "import", "--offline", *args).exit_code == 2


def test_a_models_table_comes_back_as_it_went(repo):
    head, row = (as_unreviewed("row", text, ()) for text in ("| What | PR |", "| Slices | #1 |"))
    text = f"# Tensors\n\n{head}\n| --- | --- |\n{row}\n"
    repo.write(FILE, f"---\nrest: omit\n---\n{text}")
    result = take(repo, notes(repo))
    assert body(repo).startswith(text)
    assert "replaced" not in result.stderr


@pytest.mark.parametrize(("own", "other"), [("en", "zh"), ("zh", "en")])
def test_citations_in_brackets_keep_their_place_and_nothing_is_accepted(repo, own, other):
    ids = {"en": "It slices {1}, and it loads.", "zh": "支持切片 {1}，也能加载。"}
    bullet = mark_unreviewed(ids[own].replace("{1}", "(#1)") + " #2")
    file, po = f".relnotes/v1.1.0.{own}.md", f".relnotes/v1.1.0.{other}.po"
    repo.write(file, f"---\nrest: omit\n---\n- {bullet}\n")
    catalog = f'# Translated by machine.\n#, fuzzy\nmsgid "{ids[own]}"\nmsgstr "{ids[other]}"\n'
    repo.write(po, catalog)
    take(repo, notes(repo))
    assert body(repo, file).startswith(f"- {bullet}\n")
    assert (repo.path / po).read_text("utf-8") == catalog


@pytest.mark.parametrize("language", ["en", "zh,en"])
def test_the_flat_layouts_fold_is_left_to_be_printed_again(repo, language):
    flags = ["--layout", "flat", "--lang", language]
    repo.write(FILE, "---\nrest: fold\n---\n# Tensors\n\n- Slices #1\n")
    for _ in range(2):
        take(repo, notes(repo, *flags), *flags)
        assert "<details>" not in body(repo)
        assert "#4" not in body(repo)
        assert notes(repo, *flags).count("cache the wheels") == 1
        assert notes(repo, *flags).count("Other changes") == 1


def test_words_typed_into_the_flat_layouts_fold_stay_folded(repo):
    flags = ["--layout", "flat", "--lang", "en"]
    repo.write(FILE, "---\nrest: fold\n---\n# Tensors\n\n- Slices #1\n")
    take(repo, notes(repo, *flags).replace("cache the wheels", "keep the wheels"), *flags)
    assert "keep the wheels" in body(repo).partition("# Other changes <!-- fold -->")[2]


@pytest.mark.parametrize(("word", "is_named"), [("支持切片", True), ("现已支持切片", False)])
def test_a_text_that_was_reworded_without_its_translation_is_named(repo, word, is_named):
    bilingual(repo)
    edited = notes(repo).replace("can be sliced", "can now be sliced").replace("支持切片", word)
    stderr = take(repo, edited).stderr
    assert ("its translation was not: Tensors can now be sliced." in stderr) == is_named


@pytest.mark.parametrize(
    ("languages", "first_half", "new"),
    [("zh,en", "切片来了。", "Please upgrade."), ("en,zh", "Slices have come.", "请升级。")],
)
def test_a_new_paragraph_takes_no_half_of_the_pair_below_it(repo, languages, first_half, new):
    bilingual(repo)
    before = stored(repo)["v1.1.0.zh.po"]
    take(repo, notes(repo, "--lang", languages).replace(first_half, f"{new}\n\n{first_half}"))
    assert f"{new}\n\nSlices have come.\n\n- " in body(repo)
    assert stored(repo)["v1.1.0.zh.po"] == before


def test_paragraphs_that_differ_only_in_their_citations_are_each_unpaired(repo):
    bilingual(repo)
    repo.write(FILE, WRITTEN.replace("come.", "come. #1\n\nSlices have come. #2"))
    take(repo, notes(repo))
    assert "切片" not in body(repo)
