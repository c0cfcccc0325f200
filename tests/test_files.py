import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from relnotes import RelnotesError, UsageError
from relnotes.files import clean_text, decode_for_rewrite
from relnotes.writing import locked, write_atomically
from tests.support.checks import call, needs_posix

ENCODINGS = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@needs_posix
def test_a_write_keeps_the_files_mode_and_the_link_to_it(tmp_path):
    target, link = tmp_path / "notes.md", tmp_path / "link.md"
    target.touch(mode=0o640)
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o640,
    )


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    target = tmp_path / "notes.md"
    target.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RelnotesError, match="No space left"):
        write_atomically(target, b"new")
    assert target.read_text() == "old"
    assert list(tmp_path.glob(".relnotes-*")) == []


def test_two_threads_keep_each_others_lines(tmp_path):
    target = tmp_path / "notes.md"
    target.touch()

    def append_lines(name):
        for number in range(50):
            with locked(target):
                write_atomically(target, target.read_bytes() + f"{name}{number}\n".encode())

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(append_lines, "ab"))
    assert len(set(target.read_text().split())) == 100


@needs_posix
def test_a_link_shares_the_lock_of_its_target(tmp_path, monkeypatch):
    monkeypatch.setattr("relnotes.writing._LOCK_SECONDS", 0)
    target = tmp_path / "project" / "notes.md"
    link = tmp_path / "link.md"
    link.symlink_to(target)
    with locked(target), ThreadPoolExecutor(1) as pool:
        error = pool.submit(write_atomically, link, b"new").exception()
    assert "locked" in str(error)


def test_no_lock_file_is_left_in_the_project(tmp_path):
    target = tmp_path / "project" / "notes.md"
    write_atomically(target, b"new")
    assert list(target.parent.iterdir()) == [target]


@needs_posix
def test_a_lock_makes_the_cache_folder_private(tmp_path, cache_dir):
    write_atomically(tmp_path / "notes.md", b"new")
    assert cache_dir.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("make", ["mkdir", "touch"], ids=["read-only", "no folder"])
def test_an_unusable_cache_folder_does_not_stop_a_write(tmp_path, cache_dir, make):
    getattr(cache_dir, make)(mode=0o500)
    write_atomically(tmp_path / "notes.md", b"new")
    assert (tmp_path / "notes.md").read_bytes() == b"new"


@pytest.mark.parametrize("mark", ["\ufeff", ""])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_utf_encoding_opens_and_survives_a_rewrite(encoding, mark):
    text = f"{mark}# 日志 🎉\r\n"
    assert clean_text(text.encode(encoding), "a.md") == "# 日志 🎉\n"
    assert decode_for_rewrite(text.encode(encoding), "a.md") == (text, encoding)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("a\n更新日志".encode("gbk"), "a.md:2: this is not UTF-8 text"),
        ("a\ncafé".encode("latin-1"), "a.md:2: this is not UTF-8 text"),
        (b"\xef\xbb\xbfa\n\xe9", "a.md:2: this is not UTF-8 text"),
        ("\ufeffa\nb".encode("utf-16-be")[:-1], "a.md:2: this is not UTF-16-BE text"),
    ],
)
def test_any_other_encoding_is_refused_by_name(data, expected):
    with pytest.raises(UsageError, match=expected):
        clean_text(data, "a.md")


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("command", "name"), [("changelog", "CHANGELOG.md"), ("edit", ".relnotes/v1.1.0.yml")]
)
def test_a_rewritten_file_keeps_its_mark_and_byte_order(repo, command, name, encoding):
    repo.release("v1.1.0", "Odd (#1)")
    before = "\ufeff# 日志\n".encode(encoding)
    path = repo.write(name, before)
    call(repo, command, "v1.1.0", "--offline", "--guess", "off")
    assert path.read_bytes().startswith(before)
    assert "Odd" in path.read_bytes().decode(encoding)
