"""What a person wrote is used, or they are told; and relnotes reads each file that it wrote."""

import random
from contextlib import suppress

import pytest

import relnotes
from relnotes.edits.schema import read_edits
from relnotes.edits.write import append_comments, with_key
from relnotes.errors import UsageError
from tests.support.checks import call, titles
from tests.support.editing import edited


@pytest.mark.parametrize("odd", ["\ufffe", "\uffff"])
def test_edit_writes_any_title_so_that_it_reads_back(repo, odd):
    repo.release("v1.2.0", f"Odd {odd} (#5)")
    call(repo, "edit", "--offline")
    assert repo.notes().warnings == ()


def test_a_control_character_is_refused_with_its_line(repo):
    with pytest.raises(UsageError, match=r"yml:2: holds a control character, U\+FFFE"):
        edited(repo, "name: 春\n# \ufffe\n")


def test_comments_that_would_spoil_the_file_are_not_written(tmp_path):
    with pytest.raises(UsageError):
        append_comments(tmp_path / "v1.yml", "# \uffff\n")
    assert not (tmp_path / "v1.yml").exists()


def test_comment_lines_do_not_count_towards_the_limit():
    text = f'# 1: {{was: "{"x" * 5000}"}}\n' * 1001 + "2: {hide: true}"
    assert read_edits(text, "v1.yml").changes["2"].hide


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(UsageError, match="over 5,000,000 characters"):
        read_edits("name: " + "x" * 5_000_000, "v1.yml")


@pytest.mark.parametrize("again", ["'#1'", "'!1'", "PR 1", "https://example.invalid/pull/1"])
def test_two_spellings_of_a_change_are_refused(repo, again):
    with pytest.raises(UsageError, match=r"yml:2: .* is already set at .*yml:1"):
        edited(repo, f"1: {{title: Mine}}\n{again}: {{section: system}}")


def test_edits_by_number_and_by_commit_add_up(repo):
    commit = repo.notes().entries[0].commits[0]
    release = edited(repo, f"4: {{note: {{zh: 升级}}}}\n{commit}: {{title: Mine}}")
    assert release.entries[0].notes == {"zh": "升级"}
    assert "is also edited at" in release.warnings[0]


def test_a_repeated_topic_keeps_both_intros(repo):
    release = edited(repo, "topics: [{title: A, intro: First}, {title: A, intro: Second}]")
    assert release.sections[0].intro == {"*": "First\n\nSecond"}


@pytest.mark.parametrize("title", ["Bump version to 2.0", "Release 2.0", "发布 2.0"])
def test_rewording_never_excludes(repo, title):
    assert title in titles(edited(repo, f"1: {{title: {title}}}"))


@pytest.mark.parametrize("text", ["5: {title: {zh: Mine}}", "5: {note: Mine}"])
def test_a_release_commit_that_a_person_worded_is_listed(repo, text):
    repo.release("v1.2.0", "Bump version to 1.2.0 (#5)")
    release = edited(repo, text, "v1.2.0", "v1.2.0.yml")
    assert "Mine" in relnotes.render(release)
    assert release.warnings == ()


@pytest.mark.parametrize("text", ["5: {section: op}", "topics: [{title: A, changes: [5]}]"])
def test_work_on_an_excluded_change_gets_a_warning(repo, text):
    repo.release("v1.2.0", "Bump version to 1.2.0 (#5)")
    warning = edited(repo, text, "v1.2.0", "v1.2.0.yml").warnings[0]
    assert "5 is left out by exclude.releases" in warning


class Writer:
    """A person who writes for the coming release, while work goes on and tags are made."""

    def __init__(self, repo, seed):
        self.repo = repo
        self.random = random.Random(seed)
        self.folder = repo.path / ".relnotes"
        self.folder.mkdir()
        self.minor = 2
        self.number = 4
        self.words = []
        self.commit()

    @property
    def version(self):
        return f"v1.{self.minor}.0"

    def word(self):
        word = f"word{len(self.words)}词"
        self.words.append(word)
        return word

    def path(self, ending):
        stem = self.random.choice(["unreleased", self.version, self.version[1:]])
        return self.folder / f"{stem}.{ending}"

    def append(self, path, text):
        end = self.random.choice(["\n", "\r\n"])
        with path.open("ab") as file:
            file.write(f"\n{text}\n".replace("\n", end).encode())

    def commit(self):
        self.number += 1
        title = self.random.choice(["Misc", "Fix a \uffff crash", 'Add "x": #y', "修复崩溃…"])
        self.repo.commit(f"{title} {self.number} (#{self.number})")

    def reword(self):
        self.commit()
        start = self.random.choice(["Release 2.0", "Fix"])
        self.append(self.path("yml"), f"{self.number}: {{title: {start} {self.word()}}}")

    def set_key(self):
        self.commit()
        path = self.path("yml")
        old = path.read_text("utf-8") if path.exists() else ""
        new = with_key(old, (str(self.number), "note"), self.word(), path.name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(new, "utf-8")

    def highlight(self):
        self.append(self.path(self.random.choice(["md", "md", "markdown"])), self.word())

    def edit(self):
        args = self.random.choice([[], ["--name", self.version], ["nosuch", "--name", "v9.0.0"]])
        with suppress(UsageError):  # It refuses that range, and to rename a file over another.
            call(self.repo, "edit", "--offline", *args)

    def tag(self):
        self.edit()
        self.repo.commit("Save the notes", self.files())
        self.repo.tag(self.version)
        self.minor += 1
        self.commit()

    def files(self):
        return {f".relnotes/{path.name}": path.read_bytes() for path in self.folder.iterdir()}


@pytest.mark.parametrize("seed", range(8))
def test_no_sequence_of_edits_commits_and_commands_loses_a_word(repo, seed):
    writer = Writer(repo, seed)
    steps = [writer.commit, writer.reword, writer.set_key, writer.highlight, writer.edit]
    for step in [*writer.random.choices(steps, k=10), writer.tag, writer.edit]:
        step()
        saved = b"".join(writer.files().values()).decode()
        assert [word for word in writer.words if word not in saved] == []

    release = repo.notes("v1.2.0")
    shown = relnotes.render(release, "json")
    for name, data in writer.files().items():
        is_warned_of = any(f"{name} is not used" in text for text in release.warnings)
        unused = [word for word in writer.words if word.encode() in data and word not in shown]
        assert not unused or is_warned_of, name
