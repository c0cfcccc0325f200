"""The history in memory answers as git does, on random graphs."""

import random

import pytest

from relnotes.changes.ancestry import Ancestry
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
            whole = {commit.id for commit in commits if ancestry.has_whole_base(commit)}
            assert whole.isdisjoint(id_ for id_, _ in beside)
            assert not any(
                ancestry.are_parallel(a, b)
                for a in commits
                for b in commits
                if b.id in ancestors[a.id]
            )


@pytest.mark.parametrize("seed", range(4))
def test_many_forks_are_settled_a_few_at_a_time(empty, seed, monkeypatch):
    monkeypatch.setattr("relnotes.history.commits._FORKS_AT_ONCE", 2)
    chance, made, ancestors = random.Random(seed), [], {}
    for number in range(50):
        count = 0 if not made else 1 + (len(made) > 1 and chance.random() < 0.6)
        parents = [*made[-1:], *chance.sample(made[:-1], count - 1 if made else 0)]
        parents = chance.sample(made[-12:], 1) if made and chance.random() < 0.4 else parents
        empty.refs["work"] = parents[0] if parents else None
        made.append(commit := empty.commit(f"c{number}", {}, "work", parents[1:]))
        ancestors[commit] = {commit}.union(*(ancestors[parent] for parent in parents))
    reader = CommitReader(Repository(empty.path))
    for base, head in ((chance.choice(made[15:35]), chance.choice(made[35:])) for _ in range(6)):
        walk = reader.walk(base, head)
        ancestry, commits = Ancestry(walk), walk.commits
        missed = {s for c in commits for s in ancestors[base] - ancestors[c.id]}
        assert {s.id for s in walk.shipped if ancestry.is_beside_range(s)} == missed
        some = commits[::3]
        assert list(map(ancestry.parallel_to_any(some), commits)) == [
            any(ancestry.are_parallel(commit, other) for other in some) for commit in commits
        ]
