"""The history in memory answers as git does, on random graphs."""

import random

import pytest

from relnotes.core.ancestry import Ancestry
from relnotes.history.commits import CommitReader
from relnotes.history.repository import Repository
from relnotes.history.snapshot import Snapshot


@pytest.mark.parametrize("seed", range(8))
def test_walks_and_ancestry_agree_with_git(empty, seed):
    chance, made, ancestors = random.Random(seed), [], {}
    for number in range(30):
        parents = chance.sample(made[-6:], min(len(made), chance.choice([0] + [1, 1, 2] * 6)))
        empty.refs["work"] = parents[0] if parents else None
        made.append(commit := empty.commit(f"c{number}", {}, "work", parents[1:]))
        ancestors[commit] = {commit}.union(*(ancestors[parent] for parent in parents))
        empty.tag(f"t{number}", commit)
    repository = Repository(empty.path)
    reader, names = CommitReader(repository), list(repository.tags)
    snapshot = Snapshot(reader, repository.tags.values())

    for base, head in (chance.sample(made, 2) for _ in range(8)):
        assert snapshot.tags_before(head, names) == repository.tags_before(head, names)
        assert snapshot.tags_after(head, names) == repository.tags_after(head, names)
        walks = snapshot.walk(base, head), reader.walk(base, head)
        assert walks[0].commits == walks[1].commits
        beside = {
            (c, s)
            for c in ancestors[head] - ancestors[base]
            for s in ancestors[base] - ancestors[c]
        }
        for walk in walks:
            ancestry, commits = Ancestry(walk), walk.commits
            assert beside == {
                (c.id, s.id) for c in commits for s in walk.shipped if ancestry.is_beside_base(c, s)
            }
            assert not any(
                ancestry.are_parallel(a, b)
                for a in commits
                for b in commits
                if b.id in ancestors[a.id]
            )
