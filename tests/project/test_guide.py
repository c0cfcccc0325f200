"""Both guides, followed word for word on the sample project."""

import json
import re

import pytest

from tests.support.builder import git
from tests.support.checks import Rendered, needs_posix, run
from tests.support.english import english_of_ours
from tests.support.guide import GUIDES, KEY, REWORDED, TRANSLATIONS, WRITERS, Reader, blocks

pytestmark = needs_posix


def last(steps, command):
    return [step for step in steps if step.command == command][-1]


def assert_bilingual(markdown):
    [item] = [text for text in Rendered(markdown).items() if "#15" in text]
    assert TRANSLATIONS[REWORDED] in item
    assert REWORDED in item


def test_the_guides_differ_only_in_the_language_that_they_choose():
    assert blocks("zh") == [["export RELNOTES_LANG=zh"], *blocks("en")]


@pytest.mark.parametrize("language", GUIDES)
def test_the_reader_types_what_the_guide_says(language):
    assert REWORDED in GUIDES[language].read_text(encoding="utf-8")


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("language", GUIDES)
def test_each_writer_leads_to_reviewed_notes_in_two_languages(tmp_path, language, writer):
    reader = Reader(tmp_path, language, writer)
    steps = reader.follow()

    assert "v1.0.1" in last(steps, "relnotes explain 11 v1.1.0").stdout
    assert last(steps, "relnotes accept v1.1.0 --list").stdout == ""
    assert_bilingual(last(steps, "relnotes v1.1.0").stdout)
    assert_bilingual(git(reader.folder, "show", "HEAD:CHANGELOG.md"))
    assert 'msgstr ""\n\n' not in git(reader.folder, "show", "HEAD:.relnotes/v1.1.0.zh.po") + "\n\n"
    assert (reader.folder / ".github/workflows/release-notes.yml").is_file()

    keys = [request.headers.get("authorization") for request in reader.requests]
    assert keys == {"none": [], "local": [None] * 2, "hosted": [f"Bearer {KEY}"] * 2}[writer]


@pytest.mark.parametrize("writer", ["none", "hosted"])
def test_the_chinese_guide_meets_no_english_of_ours(tmp_path, writer):
    reader = Reader(tmp_path, "zh", writer)
    steps = [step for step in reader.follow() if step.command.startswith("relnotes")]
    said = [step.stdout + step.stderr for step in steps]
    for name in (".relnotes.yml", ".github/workflows/release-notes.yml"):
        said += re.findall(r"# .*", (reader.folder / name).read_text("utf-8"))
    assert english_of_ours("\n".join(said)) == []
    lines = [line for step in steps for line in step.stderr.splitlines()]
    assert [line for line in lines if line.isascii()] == []


def test_notes_that_are_written_before_the_tag_are_the_tags_notes(tmp_path):
    reader = Reader(tmp_path, "en", "none")
    reader.follow()
    sample = reader.folder
    git(sample, "commit", "--allow-empty", "-m", "fix: Close the log (#22)")
    assert run("draft", "--name", "v1.2.0", cwd=sample).returncode == 0
    file = sample / ".relnotes/v1.2.0.en.md"
    file.write_text(file.read_text("utf-8").replace("Close the log", "Logs are closed"), "utf-8")
    git(sample, "add", ".relnotes")
    git(sample, "commit", "-m", "Write the release notes for v1.2.0")
    git(sample, "tag", "v1.2.0")
    assert Rendered(run("v1.2.0", cwd=sample).stdout).items() == ["Logs are closed #22"]


@pytest.mark.parametrize("language", GUIDES)
def test_the_guide_leads_to_a_bilingual_release_on_gitea(tmp_path, gitea, language):
    reader = Reader(tmp_path, language, "hosted", gitea)
    steps = reader.follow()

    assert last(steps, "relnotes publish v1.1.0 --dry-run").releases == []
    published = last(steps, "relnotes publish v1.1.0")
    [draft] = published.releases
    assert draft["draft"] is True
    assert draft["tag_name"] == "v1.1.0"
    assert published.stdout.strip() == draft["html_url"]
    assert_bilingual(draft["body"])

    [release] = steps[-1].releases
    assert release["draft"] is False
    assert release["body"] == draft["body"]

    assert bool(english_of_ours(published.stderr)) == (language == "en")

    token = gitea[2]
    sent = [[request.body, dict(request.headers)] for request in reader.requests]
    assert token not in json.dumps(sent)
