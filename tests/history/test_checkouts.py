"""Every shape of checkout gives the same notes, or says what it lacks."""

import os
import re
import shutil

import pytest

import relnotes
from relnotes import RelnotesError, UsageError
from tests.support.builder import REMOTE, History, git
from tests.support.checks import needs_posix, prs, run, titles

CONFIG = "guess: {rules: [{label: tooling, paths: [工具]}]}\nlanguages: [en]\n"


def fill(history):
    history.commit("Start", {".relnotes.yml": CONFIG, "docs/a.md": "a"})
    history.release("v1.0.0", "One", "Two")
    history.branch("stable")
    fix = history.commit("Fix the crash (#1)")
    history.pick(fix, "stable", "Stop crashing")
    history.tag("v1.0.1", "stable")
    history.commit("生成器 (#2)", ["工具/生成.py"])
    history.pull(3, "Add export")
    history.tag("v1.1.0", message="Release")
    history.git("config", "uploadpack.allowFilter", "true")
    return history


@pytest.fixture
def source(empty):
    fill(empty).git("reset", "-q", "--hard")
    return empty


def notes(folder, range_="v1.1.0"):
    return relnotes.render(relnotes.generate(range_, repo_dir=folder, repo=REMOTE, offline=True))


def clone(source, *options):
    target = source.path.parent / "clone"
    git(source.path.parent, "clone", "-q", *options, source.path.as_uri(), target)
    return target


def detached(source):
    source.git("checkout", "-q", "--detach", "v1.0.1")
    return source.path


def worktree(source):
    source.git("worktree", "add", "-q", source.path.parent / "linked", "stable")
    return source.path.parent / "linked"


def submodule(source):
    outer = History(source.path.parent / "outer")
    outer.git("submodule", "add", "-q", source.path.as_uri(), "inner")
    return outer.path / "inner"


def sha256(source):
    history = fill(History(source.path.parent / "sha256", init=["--object-format=sha256"]))
    history.git("reset", "-q", "--hard")
    return history.path


@pytest.mark.parametrize(
    "make",
    [
        detached,
        worktree,
        submodule,
        sha256,
        pytest.param(lambda source: source.path / "docs", id="subfolder"),
        pytest.param(lambda source: clone(source, "--bare"), id="bare"),
        pytest.param(lambda source: clone(source, "--filter=blob:none"), id="blobless"),
        pytest.param(lambda source: clone(source, "--filter=tree:0"), id="treeless"),
        pytest.param(lambda s: clone(s, "--depth=5", "--no-single-branch"), id="deep enough"),
    ],
)
def test_the_same_notes(source, make):
    expected = notes(source.path)
    assert "### Tooling" in expected
    assert "#1]" not in expected
    assert notes(make(source)) == expected


def test_git_settings_change_nothing(source):
    expected = notes(source.path)
    for setting in [
        "color.ui=always",
        "column.ui=always",
        "log.showSignature=true",
        "log.decorate=full",
        "i18n.logOutputEncoding=UTF-16",
        "core.quotePath=true",
        "format.pretty=oneline",
        "log.date=relative",
        "diff.noprefix=true",
        "diff.renames=copies",
        "diff.external=false",
        "tag.sort=-creatordate",
        "core.abbrev=5",
        "diff.relative=true",
        "log.abbrevCommit=true",
    ]:
        source.git("config", *setting.split("="))
    assert notes(source.path) == expected
    assert source.notes("main").date.year == 2023


@pytest.mark.parametrize(
    ("options", "range_"),
    [
        (["--depth=1"], "v1.1.0"),
        (["--depth=1"], None),
        (["--depth=1"], "v1.0.1..v1.1.0"),
        (["--depth=1", "--no-single-branch"], "v1.0.1..v1.1.0"),
        (["--no-tags"], "v1.0.1..v1.1.0"),
        (["--no-tags"], None),
    ],
)
def test_a_clone_that_lacks_history_or_tags_stops_and_says_what_to_do(source, options, range_):
    with pytest.raises(RelnotesError, match=r"git fetch --unshallow --tags.*fetch-depth: 0"):
        notes(clone(source, *options), range_)


def test_an_identical_backport_is_found_without_the_files(source):
    folder = clone(source, "--filter=blob:none", "--no-checkout")
    git(folder, "remote", "set-url", "origin", REMOTE)
    assert prs(relnotes.generate("v1.1.0", repo_dir=folder, offline=True)) == [3, 2]


def test_a_partial_clone_cut_off_from_its_remote_warns(source):
    folder = clone(source, "--filter=tree:0")
    git(folder, "remote", "set-url", "origin", REMOTE)
    release = relnotes.generate("v1.1.0", repo_dir=folder, offline=True)
    assert prs(release) == [3, 2, 1]
    assert "full clone" in release.warnings[0]


@pytest.mark.parametrize(
    "env",
    [
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        {"PYTHONIOENCODING": "cp1252"},
        {"PYTHONIOENCODING": "gbk"},
        {"TZ": "Pacific/Honolulu"},
    ],
)
def test_the_console_and_the_zone_change_no_byte(source, env):
    assert run("v1.1.0", "--offline", cwd=source.path, env=env).stdout == notes(source.path)


def test_no_git_on_path(source, tmp_path):
    done = run("--offline", cwd=source.path, env={"PATH": str(tmp_path)})
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "git is not on PATH; install" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="the broken git is a shell script")
@pytest.mark.parametrize("content", ["#!/bin/sh\nexit 3\n", "junk"])
def test_a_git_that_does_not_run(source, tmp_path, content):
    broken = tmp_path / "bin" / "git"
    broken.parent.mkdir()
    broken.write_text(content)
    broken.chmod(0o755)
    done = run("--offline", cwd=source.path, env={"PATH": str(broken.parent)})
    assert (done.returncode, "on PATH but does not run" in done.stderr) == (1, True)


def test_not_a_repository(tmp_path):
    with pytest.raises(UsageError, match=r"not in a git repository.*-C"):
        notes(tmp_path)
    with pytest.raises(UsageError, match="not a folder"):
        notes(tmp_path / "missing")


def test_no_commit(empty):
    with pytest.raises(RelnotesError, match=r"has no commit.*commit something"):
        empty.notes()


def test_a_repository_of_another_user(source, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(RelnotesError, match=re.escape(f"--add safe.directory {source.path}")):
        source.notes()


def test_messages_in_any_encoding(repo):
    repo.commit("修复崩溃".encode("gbk"), encoding="GBK")
    repo.commit("Café".encode("latin-1"), encoding="ISO-8859-1")
    repo.commit(b"Stray \xff byte")
    repo.commit("Windows\r\n\r\nbody\r\n")
    repo.commit("")
    assert titles(repo.notes()) == ["", "Windows", "Stray \ufffd byte", "Café", "修复崩溃"]
    assert "- (no title) [" in relnotes.render(repo.notes(), lang="en")


def test_authors_follow_the_mailmap(repo):
    repo.commit("A", author="old name")
    repo.write(".mailmap", "New Name <old.name@example.invalid>\n")
    assert repo.notes().entries[0].author == "New Name"


@needs_posix
def test_the_number_of_git_calls_does_not_grow_with_the_history(repo, tmp_path, monkeypatch):
    log, spy = tmp_path / "calls", tmp_path / "bin" / "git"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho "$1" >> "{log}"\nexec "{shutil.which("git")}" "$@"\n')
    spy.chmod(0o755)
    for number in range(1, 60):
        repo.branch(f"cut{number}")
        repo.pick(repo.commit(f"Fix {number} (#{number})"), f"cut{number}", "Port")
        repo.tag(f"v1.{number}.0", f"cut{number}")
        repo.revert(repo.commit(f"Try {number}"))
    repo.close()
    monkeypatch.setenv("PATH", f"{spy.parent}{os.pathsep}{os.environ['PATH']}")
    assert len(repo.notes("v1.1.0..v1.59.0").entries) == 58
    assert repo.notes().previous == "v1.59.0"
    assert 6 < len(log.read_text().split()) < 30
