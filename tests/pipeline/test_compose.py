"""`compose` can run again after each edit: it reads nothing, and changes nothing."""

import builtins
import io
import os
import pickle
import subprocess

import pytest

import relnotes
from relnotes.edits.schema import read_edits
from relnotes.edits.store import ReleaseEdits
from relnotes.pipeline.collect import collect
from relnotes.pipeline.compose import compose, compose_entries
from relnotes.pipeline.memo import Memo
from relnotes.pipeline.ranges import find_range
from relnotes.reporter import Reporter
from relnotes.workspace import open_workspace

EDITS = """\
1: {hide: true}
2: {title: Mine, labels: [op]}
4: {show: true}
9: {title: Of another release}
topics: [{title: Speed, changes: [3]}]
"""


@pytest.fixture
def halves(repo):
    repo.commits("Fix a (#1)", "Add b (#2)", "Speed up c (#3)", "Bump version to 1.1.0 (#4)")
    options = {"repo_dir": repo.path, "offline": True, "contributors": True}
    with open_workspace(options, Reporter()) as workspace:
        collected = collect(workspace, find_range(workspace, None), ReleaseEdits())
        return collected, workspace.run_settings


def edited():
    return ReleaseEdits(edits=read_edits(EDITS, ".relnotes/unreleased.yml"))


def test_an_edit_needs_no_second_collect(repo, halves, monkeypatch):
    collected, settings = halves
    stored = edited()
    with monkeypatch.context() as patch:
        for module, name in [(subprocess, "Popen"), (io, "open"), (builtins, "open"), (os, "stat")]:
            patch.setattr(module, name, None)
        patch.setattr("git.cmd.Git.execute", None)
        release = compose(collected, stored, settings)
    repo.write(".relnotes/unreleased.yml", EDITS)
    monkeypatch.chdir(repo.path)
    assert release == relnotes.generate(offline=True, contributors=True)
    assert [entry.pr for entry in release.entries] == [4, 3, 2]


def test_it_leaves_what_was_collected_as_it_was(halves):
    collected, settings = halves
    before = pickle.dumps(collected)
    first = compose(collected, ReleaseEdits(), settings)
    assert compose(collected, edited(), settings) != first
    assert pickle.dumps(collected) == before
    assert compose(collected, ReleaseEdits(), settings) == first


def test_an_edit_makes_only_its_own_entries_anew(halves):
    collected, settings = halves
    memo = Memo()
    before = compose_entries(collected, ReleaseEdits(), settings, memo)
    after = compose_entries(collected, edited(), settings, memo)
    assert after == compose_entries(collected, edited(), settings)

    reworded = ReleaseEdits(edits=read_edits("2: {title: Mine}", ".relnotes/unreleased.yml"))
    after = compose_entries(collected, reworded, settings, memo)
    pairs = zip(before.entries, after.entries, strict=True)
    assert [new.pr for old, new in pairs if old is not new] == [2]


def test_bringing_back_what_the_history_left_out_needs_a_second_collect(repo):
    repo.commits("Fix a (#1)", "Add b (#2)")
    repo.commit("Add docs (#3)", files={"docs/a.md": "a"})
    with open_workspace(
        {"repo_dir": repo.path, "path": "docs"} | {"offline": True}, Reporter()
    ) as workspace:
        collected = collect(workspace, find_range(workspace, None), ReleaseEdits())
    assert collected.is_enough_for(read_edits("3: {hide: true}", "a.yml"))
    assert not collected.is_enough_for(read_edits("2: {show: true}", "a.yml"))
    assert not collected.is_enough_for(read_edits("base: v0.9.0", "a.yml"))
