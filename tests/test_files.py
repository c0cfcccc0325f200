import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from relnotes import RelnotesError, UsageError
from relnotes.files import clean_text, decode_for_rewrite
from relnotes.writing import locked, write_atomically
from tests.support.checks import call, needs_posix, run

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
@pytest.mark.parametrize("other_cache", ["other", os.devnull])
def test_runs_with_different_cache_folders_share_the_lock(tmp_path, monkeypatch, other_cache):
    monkeypatch.setattr("relnotes.writing._LOCK_SECONDS", 0)
    with locked(tmp_path / "notes.md"), ThreadPoolExecutor(1) as pool:
        monkeypatch.setenv("RELNOTES_CACHE_DIR", str(tmp_path / other_cache))
        error = pool.submit(write_atomically, tmp_path / "notes.md", b"new").exception()
    assert "locked" in str(error)


def test_containers_that_share_only_the_clone_share_the_lock(repo, tmp_path, monkeypatch):
    monkeypatch.setattr("relnotes.writing._LOCK_SECONDS", 0)
    with locked(repo.path / "notes.md"), ThreadPoolExecutor(1) as pool:
        monkeypatch.setenv("RELNOTES_LOCK_DIR", str(tmp_path))
        error = pool.submit(write_atomically, repo.path / "notes.md", b"new").exception()
    assert "locked" in str(error)


def test_the_folder_for_locks_can_be_named(repo, tmp_path):
    locks = tmp_path / "locks"
    run("--offline", "-o", "notes.md", cwd=repo.path, env={"RELNOTES_LOCK_DIR": str(locks)})
    assert len(list(locks.glob("relnotes-*.lock"))) == 1


@needs_posix
def test_any_user_may_open_a_lock_file(repo):
    write_atomically(repo.path / "notes.md", b"new")
    (lock_file,) = repo.path.glob(".git/relnotes-*.lock")
    assert lock_file.stat().st_mode & 0o777 == 0o666


@pytest.fixture
def foreign(tmp_path, monkeypatch):
    """A file of another owner. Only root can make one; for others its owner is stood in for."""
    target = tmp_path / "notes.md"
    target.write_text("old")
    if os.geteuid() == 0:
        os.chown(target, 1234, 2345)
    else:
        monkeypatch.setattr("relnotes.writing._make_alike", lambda *_: False)
    return target


@needs_posix
@pytest.mark.parametrize("may_give_away", [True, False])
def test_a_write_keeps_the_owner_and_the_group(foreign, monkeypatch, may_give_away):
    def refuse(*_, **__):
        raise PermissionError

    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    before = foreign.stat()
    write_atomically(foreign, b"new")
    assert foreign.read_text() == "new"
    assert (foreign.stat().st_uid, foreign.stat().st_gid) == (before.st_uid, before.st_gid)


@pytest.fixture
def linked(tmp_path):
    target = tmp_path / "notes.md"
    target.write_text("the old text")
    (tmp_path / "link.md").hardlink_to(target)
    return target


@pytest.mark.parametrize("new", [b"", b"short", b"much longer than the old text"])
def test_a_write_keeps_hard_links(linked, tmp_path, new):
    write_atomically(linked, new)
    assert (tmp_path / "link.md").read_bytes() == new
    assert list(tmp_path.glob(".relnotes-*")) == []


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
def test_a_failed_write_puts_a_linked_files_text_back(linked, tmp_path, monkeypatch, fault):
    faults = [fault]

    def fsync(descriptor):
        if faults and os.fstat(descriptor).st_nlink > 1:
            raise faults.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises((RelnotesError, KeyboardInterrupt)):
        write_atomically(linked, b"new")
    assert linked.read_text() == "the old text"
    assert list(tmp_path.glob(".relnotes-*")) == []


@pytest.mark.parametrize(
    ("command", "name"), [("changelog", "CHANGELOG.md"), ("edit", ".relnotes/v1.1.0.yml")]
)
def test_a_read_only_file_is_refused(repo, command, name):
    repo.release("v1.1.0", "Odd (#1)")
    path = repo.write(name, "# Mine\n")
    path.chmod(0o444)
    result = call(repo, command, "v1.1.0", "--offline", "--guess", "off")
    assert result.exit_code == 1
    assert f"{path.name}: this file is read-only" in result.stderr
    assert path.read_text() == "# Mine\n"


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
