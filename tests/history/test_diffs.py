"""Reading diffs in the background."""

import threading

from relnotes.history.commits import CommitReader
from relnotes.history.diffs import DiffReader
from relnotes.history.repository import Repository


def test_a_closed_reader_has_no_thread_and_still_reads(repo, monkeypatch):
    monkeypatch.setattr("relnotes.history.diffs._LARGEST_BATCH", 1)  # so that some are cancelled
    paths = {repo.commit(f"Add {n}", [f"file{n}"]): (f"file{n}",) for n in range(30)}
    repository = Repository(repo.path)
    commits = CommitReader(repository).latest(len(paths))
    before = set(threading.enumerate())
    reader = DiffReader(repository, is_eager=True)
    reader.expect(commits)
    reader.close()
    assert set(threading.enumerate()) <= before
    assert {id_: diff.paths for id_, diff in reader.diffs(commits).items()} == paths
    reader.close()
