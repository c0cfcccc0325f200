"""Advice on the next command leads to the right place."""

import re
import shlex

import pytest

from tests.support.checks import call, run


@pytest.fixture
def repo(repo):
    repo.release("v1.1.0", "Fix a crash (#1)")
    repo.commit("Add a kernel (#2)")
    return repo


@pytest.mark.parametrize("release", ["v1.1.0", "v1.0.0..v1.1.0", "--name 'Spring 2'", ""])
def test_draft_leads_to_the_review_of_its_own_release(repo, release):
    said = call(repo, "draft", "--offline", *shlex.split(release)).stderr
    assert f"`{f'relnotes review {release}'.strip()}`" in said


def test_the_advised_commands_find_and_accept_an_older_releases_text(repo):
    answer = repo.write("answer.md", "# Fixes\n\n- Nothing crashes now. #1\n")
    call(repo, "draft", "v1.1.0", "--offline", "--answer", answer)
    said = call(repo, "v1.1.0", "--offline").stderr
    show, accept = map(shlex.split, re.findall(r"`relnotes (accept[^`]*)`", said))
    assert "Nothing crashes now." in call(repo, *show, "--offline").stdout
    call(repo, *accept, "--offline")
    assert "unreviewed" not in call(repo, "v1.1.0", "--offline").stderr


@pytest.mark.parametrize(("languages", "is_printed"), [("en", False), ("zh-CN, en", True)])
def test_translate_says_if_the_notes_will_not_show_the_language(repo, languages, is_printed):
    repo.write(".relnotes.yml", f"languages: [{languages}]\n")
    said = call(repo, "translate", "v1.1.0", "--to", "zh", "--offline").stderr
    assert ("not printed in zh; add it to 'languages'" in said) != is_printed


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("darft v1.1.0", "did you mean `relnotes draft`?"),
        ("tranlsate --to zh", "did you mean `relnotes translate`?"),
        ("v1.1.0 draft", "comes first: relnotes draft"),
        ("-C . draft v1.1.0", "comes first: relnotes draft"),
        ("-C . draft", "comes first: relnotes draft"),
        ("help", "`relnotes --help`?"),
        ("version", "`relnotes --version`?"),
    ],
)
def test_a_misplaced_or_misspelt_command_is_named(repo, line, advice):
    done = run(*line.split(), "--offline", cwd=repo.path)
    assert done.returncode == 2
    assert advice in done.stderr
