import errno
import os

import pytest

from relnotes import RelnotesError
from relnotes.writing import write_atomically
from tests.support.checks import needs_posix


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
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "old")
