import pytest

from relnotes.commands.accept import accept_texts, find_unreviewed
from relnotes.pipeline.build import build
from relnotes.pipeline.ranges import find_range
from relnotes.reporter import Reporter
from relnotes.workspace import open_workspace
from relnotes.written.marks import mark_unreviewed, without_unreviewed
from tests.support.checks import call

NOTES = f"""\
---
rest: omit
---
{mark_unreviewed("It is a small release.")}

- {mark_unreviewed("Tensors can be sliced. #1")}
- {mark_unreviewed("Views are 9 times faster. #2", ["9"])}
-   A person's   own words.
"""
PO = """\
# Translated by machine.
#, fuzzy
msgid "Tensors can be sliced."
msgstr "张量"
"支持切片。"

# Translated by machine.
#, fuzzy
#| msgid "It is a release."
msgid "It is a small release."
msgstr "这是一个版本。"

#, fuzzy
msgid "A person's own words."
msgstr "存疑"
"""
ACCEPTED_PO = PO.replace("#, fuzzy\n", "", 1)
MD_FILE = ".relnotes/v1.1.0.en.md"
PO_FILE = ".relnotes/v1.1.0.zh.po"


@pytest.fixture
def repo(repo):
    repo.release("v1.1.0", "Slice (#1)", "Speed up views (#2)")
    repo.write(MD_FILE, NOTES)
    repo.write(PO_FILE, PO)
    return repo


@pytest.fixture
def forge(github):
    github.pull(1, "Slice", [])
    github.pull(2, "Speed up views", [])
    github.tags.add("v1.1.0")
    return github


def accept(repo, *args):
    return call(repo, "accept", "--offline", *args)


def read(repo, name):
    return (repo.path / name).read_text(encoding="utf-8")


def test_list_prints_the_flagged_first_and_changes_nothing(repo):
    lines = [line.partition("v1.1.0.")[2] for line in accept(repo, "--list").stdout.splitlines()]
    assert lines == [
        "en.md:7: Views are 9 times faster. #2 [check: 9]",
        "en.md:4: It is a small release.",
        "en.md:6: Tensors can be sliced. #1",
        "zh.po:3: 张量支持切片。",
    ]
    assert (read(repo, MD_FILE), read(repo, PO_FILE)) == (NOTES, PO)


@pytest.mark.parametrize(
    ("codec", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_only_the_marks_and_the_flags_of_a_models_translations_go(repo, codec, end):
    def saved(text):
        return text.replace("\n", end).encode(codec)

    (repo.path / MD_FILE).write_bytes(saved(NOTES))
    (repo.path / PO_FILE).write_bytes(saved(PO))
    said = accept(repo).stderr
    assert (repo.path / MD_FILE).read_bytes() == saved(without_unreviewed(NOTES))
    assert (repo.path / PO_FILE).read_bytes() == saved(ACCEPTED_PO)
    assert "accepted 3 texts in" in said
    assert "en.md:7: accepted, though no cited change has 9" in said
    assert "1 translation is outdated" in said


def test_one_changes_texts_are_accepted_alone(repo):
    edited = NOTES.replace("small", "big")
    repo.write(MD_FILE, edited)
    accept(repo, "--change", "#1")
    bullet = "Tensors can be sliced. #1"
    assert read(repo, MD_FILE) == edited.replace(mark_unreviewed(bullet), bullet)
    assert read(repo, PO_FILE) == ACCEPTED_PO


@pytest.mark.parametrize(
    ("language", "files"),
    [("zh-CN", (NOTES, ACCEPTED_PO)), ("en", (without_unreviewed(NOTES), PO))],
)
def test_one_language_is_accepted_alone(repo, language, files):
    accept(repo, "--lang", language)
    assert (read(repo, MD_FILE), read(repo, PO_FILE)) == files


def test_an_unknown_change_accepts_nothing(repo):
    result = accept(repo, "--change", "1", "--change", "99")
    assert result.exit_code == 2
    assert "v1.1.0 lists no change '99'" in result.stderr
    assert read(repo, MD_FILE) == NOTES


def test_editing_a_text_lifts_its_mark(repo):
    repo.write(MD_FILE, NOTES.replace("9 times", "much"))
    assert "3 texts that a model wrote are unreviewed" in call(repo, "--offline").stderr
    accept(repo)
    assert "unreviewed" not in read(repo, MD_FILE)


def test_a_text_that_a_model_replaced_after_it_was_shown_is_not_accepted(repo):
    options = {"repo_dir": repo.path, "offline": True}
    with open_workspace(options, Reporter()) as workspace:
        shown = find_unreviewed(workspace, build(workspace, find_range(workspace, None)), ["1"])
        repo.write(MD_FILE, f"---\nrest: omit\n---\n- {mark_unreviewed('Other words. #1')}\n")
        repo.write(PO_FILE, PO.replace("张量", "数组"))
        assert len(shown) == 2
        assert accept_texts(workspace, shown) == []


def test_what_a_final_release_inherits_can_be_accepted(repo):
    for name in ("rc1", "rc2"):
        number = 10 + int(name[-1])
        repo.release(f"v1.2.0-{name}", f"More (#{number})")
        bullet = mark_unreviewed(f"It came in {name}. #{number}")
        repo.write(f".relnotes/v1.2.0-{name}.en.md", f"---\nrest: omit\n---\n- {bullet}\n")
    repo.release("v1.2.0", "Last (#13)")
    assert "2 texts that a model wrote" in call(repo, "--offline").stderr
    accept(repo)
    assert "unreviewed" not in call(repo, "--offline").stderr


def test_without_written_notes_a_translation_is_printed_once_it_is_accepted(repo):
    (repo.path / MD_FILE).unlink()
    repo.write(PO_FILE, PO.replace("Tensors can be sliced.", "Slice"))
    assert "张量支持切片" not in call(repo, "--offline").stdout
    accept(repo)
    assert "张量支持切片" in call(repo, "--offline").stdout


def test_a_draft_release_shows_unreviewed_text_and_counts_it(repo, forge):
    result = call(repo, "publish")
    [draft] = forge.releases
    assert "4 texts that a model wrote are unreviewed" in result.stderr
    assert "Views are 9 times faster." in draft["body"]
    assert "张量支持切片。" in draft["body"]


@pytest.mark.parametrize(("accepted", "left"), [("zh", "3 texts"), ("en", "1 text")])
def test_publish_final_stops_until_all_is_accepted(repo, forge, accepted, left):
    accept(repo, "--lang", accepted)
    result = call(repo, "publish", "--final")
    assert result.exit_code == 1
    assert f"{left} that a model wrote" in result.stderr
    assert "run `relnotes accept`" in result.stderr
    assert "`relnotes review`" in result.stderr
    assert forge.releases == []
    accept(repo)
    assert call(repo, "publish", "--final").exit_code == 0
