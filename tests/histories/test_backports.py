"""Backports and reverts in real histories."""

import relnotes
from tests.support.checks import labels, titles


def notes(real, name, tag):
    return relnotes.generate(tag, repo_dir=real(name), offline=True)


def test_ipythons_backports_have_their_inner_titles(real):
    listed = titles(notes(real, "ipython", "8.12.1"))
    assert "Resume hinting on right arrow press by default" in listed
    assert [title for title in listed if "Backport" in title] == []


def test_what_ipython_backported_is_not_listed_again(real):
    release = notes(real, "ipython", "8.13.0")
    assert [item.reason for item in release.left_out].count("already-released") == 10


def test_libuvs_fix_that_reverts_in_passing_is_listed(real):
    listed = titles(notes(real, "libuv", "v1.52.1"))
    assert "unix: do not cast to char variables that are const char" in listed


def test_etcds_branch_is_neither_in_a_title_nor_a_label(real):
    entries = [entry for entry in notes(real, "etcd", "v3.6.2").entries if entry.pr]
    assert len(entries) == 7
    words = [text for entry in entries for text in (entry.title, *labels(entry))]
    assert [text for text in words if "release-3.6" in text] == []
