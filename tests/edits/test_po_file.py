import random
import re
import shutil
import subprocess

import pytest

from relnotes import UsageError
from relnotes.edits.po_file import BY_MACHINE, PoFile, editing, read_translations
from tests.support.checks import call

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'


def test_setting_a_translation_changes_only_its_lines():
    text = '# Mine\n#. #1\n#, fuzzy, no-wrap\n#| msgid "z"\nmsgid ""\n"a"\nmsgstr ""\n"旧"\n# End\n'
    document = PoFile(text, "f")
    document.set_translation("a", "新", fuzzy=False)
    assert str(document) == '# Mine\n#. #1\n#, no-wrap\nmsgid ""\n"a"\nmsgstr "新"\n# End\n'


def test_merged_duplicates_have_their_flags_on_one_line():
    text = '#, no-wrap\nmsgid "a"\nmsgstr ""\n#, fuzzy\nmsgid "a"\nmsgstr "一"\n'
    document = PoFile(text, "f")
    document.update({"a": []}, {})
    assert str(document) == '#, fuzzy, no-wrap\nmsgid "a"\nmsgstr "一"\n'


def test_a_pasted_file_leaves_one_header_with_the_words_of_both():
    entry = '\nmsgid "a"\nmsgstr "一"\n'
    pasted = f'\ufeff# Theirs\n#, fuzzy\n{HEADER}"Last-Translator: Li\\n"\n{entry}'
    document = PoFile(HEADER + pasted, "f")
    document.update({"a": []}, {})
    assert str(document) == f"# Theirs\n# Last-Translator: Li\n{HEADER}{entry}"


def test_entries_without_a_header_get_one():
    entry = '# Mine\nmsgid "a"\nmsgstr "一"\n'
    assert str(PoFile(entry, "f", HEADER)) == f"{HEADER}\n{entry}"


def test_a_translation_that_replaced_an_obsolete_one_is_the_one_that_returns():
    obsolete = f'# {BY_MACHINE}\n#, fuzzy\n#~ msgid "a"\n#~ msgstr "旧"\n'
    document = PoFile(obsolete + 'msgid "a"\nmsgstr "新"\n', "f")
    document.update({}, {})
    document.update({"a": []}, {})
    assert str(document) == '# Earlier translation: 旧\nmsgid "a"\nmsgstr "新"\n'


def test_a_paragraph_survives_being_reworded():
    old = 'One "line"\n\n- a\\b\u2028\tc\n'
    document = PoFile("", "f", HEADER)
    document.update({old: ["#1"]}, {old: "一\n\n二\n"})
    document.update({"New\ntext": ["#1"]}, {})
    [entry] = PoFile(str(document), "f").entries()
    assert entry.translation == "一\n\n二\n"
    assert entry.previous_id == old
    assert entry.fuzzy


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('msgid "a"\nmsgstr "一"\n\nmsgid "a"\nmsgstr "二"\n', "f:4: .* at line 1"),
        ('msgid "a"\nmsgid "b"\nmsgstr "二"\n', "f:2: an entry is incomplete"),
        ('msgstr "一"\n', "f:1: an entry is incomplete"),
        ('\nmsgid "a"\n', "f:2: an entry is incomplete"),
        ('msgid "a"\nmsgstr ""\n# Mine\n"一"\n', "f:4: not a PO line"),
        ('msgid "a"\nmsgstr ""\n=======\n', "f:3: not a PO line"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_line(text, error):
    with pytest.raises(UsageError, match=error):
        PoFile(text, "f")


def type_word(text, word, rng):
    """Put the word in as a person might, which is not always as PO wants it."""
    lines = text.splitlines(keepends=True)
    place = rng.choice([n for n, line in enumerate(lines) if line.startswith("msgstr")])
    title = f"Title {rng.randrange(4)}{rng.choice('ab')}"
    way = rng.randrange(8)
    if way < 2:
        lines[place] = lines[place].replace('"', f'"{word} ', 1)
    elif way < 6:
        mark = rng.choice(["#", "#.", "#:", "#,"])
        lines.insert(rng.choice([0, place - 1, len(lines)]), f"{mark} {word}\n")
    elif way == 6:
        lines.append(f'\nmsgid "{title}"\nmsgstr "{word}"\n')
    else:
        lines.insert(place + 1, rng.choice([f'msgstr "{word}"\n', f'"{word}"\n']))
    return "".join(lines)


@pytest.mark.parametrize("seed", range(40))
def test_no_word_is_lost_by_any_edits_and_updates(seed):
    rng = random.Random(seed)
    text = HEADER
    words = set()
    for step in range(30):
        typed = type_word(text, f"w{step}w", rng)
        try:
            document = PoFile(typed, "f")
        except UsageError as error:
            assert re.match(r"f:\d+: ", str(error))
            continue
        assert str(document) == typed
        words.add(f"w{step}w")
        texts = {f"Title {n}{rng.choice('ab')}": [f"#{n}"] for n in rng.sample(range(4), 3)}
        document.update(texts, {})
        entry = rng.choice(document.entries())
        if not entry.translation:
            document.set_translation(entry.msgid, "machine", fuzzy=True)
        text = str(document)
        assert set(re.findall(r"w\d+w", text)) == words
        assert not any("machine" in done for done in read_translations(text, "f")[0].values())
        again = PoFile(text, "f")
        assert {entry.msgid for entry in again.entries()} == set(texts)
        again.update(texts, {})
        assert str(again) == text


@pytest.mark.parametrize("seed", range(2))
def test_no_word_is_lost_by_any_edits_commits_and_commands(repo, seed):
    rng = random.Random(seed)
    path = repo.path / ".relnotes/unreleased.zh.po"
    command = ["translate", "v1.0.0..main", "--to", "zh", "--offline"]
    repo.commit("Title 0a (#1)")
    call(repo, *command)
    words = set()
    for step in range(1, 9):
        before = path.read_text(encoding="utf-8")
        path.write_text(type_word(before, f"w{step}w", rng), encoding="utf-8")
        repo.commit(f"Title {step}a (#{step + 1})")
        edit = rng.choice(["hide: true", f"title: Title {step}b"])
        repo.write(".relnotes/unreleased.yml", f"{rng.randint(1, step)}: {{{edit}}}")
        result = call(repo, *command)
        after = path.read_text(encoding="utf-8")
        assert set(re.findall(r"w\d+w", after)) == words | {f"w{step}w"}
        if result.exit_code:
            assert re.search(r"zh\.po:\d+: ", result.stderr)
            path.write_text(before, encoding="utf-8")
        else:
            words.add(f"w{step}w")


def gettext(tool, *args):
    program = shutil.which(tool) or pytest.skip(f"gettext's {tool} is not on PATH")
    done = subprocess.run([program, *args], capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def worked_on(repo):
    """A file with a reviewed, a retitled, a pasted and an obsolete fuzzy entry."""
    repo.release("v1.1.0", 'Fix "a" \\ by 5%s (#1)')
    call(repo, "translate", "--to", "zh", "--offline")
    path = repo.path / ".relnotes/v1.1.0.zh.po"
    kept = {"Long " * 30 + "title": ["#1"], "Pasted": ["#4"]}
    with editing(path) as document:
        texts = kept | {"Old": ["#2"], "Gone": ["#3"]}
        document.update(texts, {text: "译文" * 50 for text in texts if text != "Pasted"})
        document.update(kept | {"New\nlines": ["#2"], "Gone too": ["#3"]}, {})
    path.write_bytes(path.read_bytes() + '\nmsgid "Pasted"\nmsgstr "粘贴"\n'.encode())
    with editing(path) as document:
        document.update(kept | {"New\nlines": ["#2"]}, {})
    return path


def facts(text):
    entries = PoFile(text, "f").entries()
    return {e.msgid: (e.translation, e.fuzzy, e.previous_id, e.references) for e in entries}


def test_msgfmt_accepts_what_is_written(worked_on, tmp_path):
    gettext("msgfmt", "--check", "-o", tmp_path / "out.mo", worked_on)


@pytest.mark.parametrize("seed", range(5))
def test_msgfmt_accepts_a_file_after_any_pastes(tmp_path, seed):
    rng = random.Random(seed)
    path = tmp_path / "pasted.po"
    path.touch()
    for step in range(10):
        word = f"词{step}."
        text = path.read_text(encoding="utf-8")
        if rng.random() < 0.5:
            text += f'{HEADER}"X-Note: {word}\\n"\n'
        else:
            mark = "#~ " if PoFile(text, "f").get("a") else ""
            text += f'{mark}msgid "a"\n{mark}msgstr "{word}"\n'
        path.write_text(text, encoding="utf-8")
        with editing(path, HEADER) as document:
            document.update({rng.choice("ab"): []}, {})
        gettext("msgfmt", "-o", tmp_path / "out.mo", path)
        assert len(set(re.findall(r"词\d", path.read_text(encoding="utf-8")))) == step + 1


@pytest.mark.parametrize("command", [["msgcat", "--width=30"], ["msgcat", "-i"], ["msgattrib"]])
def test_gettext_reads_and_writes_the_same_entries(worked_on, command):
    assert facts(gettext(*command, worked_on)) == facts(worked_on.read_text(encoding="utf-8"))


def test_what_msgmerge_made_obsolete_comes_back_unreviewed(worked_on, tmp_path):
    template = tmp_path / "empty.pot"
    template.write_text(HEADER, encoding="utf-8")
    merged = gettext("msgmerge", "--previous", "--quiet", worked_on, template)
    assert "#~| msgid" in merged
    document = PoFile(merged, "f")
    document.update({"New\nlines": ["#2"]}, {})
    assert facts(str(document)) == {"New\nlines": ("译文" * 50, True, "Old", ["#2"])}
