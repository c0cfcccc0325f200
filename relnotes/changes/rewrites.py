"""Copies that keep their author time and subject: rebased, cherry-picked or rewritten."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from relnotes.changes.ancestry import IsParallel
from relnotes.records import Commit, RangeCommits


def find_rewritten(walk: RangeCommits, is_parallel: IsParallel) -> dict[str, Commit]:
    """The base's copy of each commit whose parent or child has a copy next to that one.

    Such a run is proof by itself, whatever happened to the authors and the files.
    """
    pairs = pair_by_identity(reversed(walk.commits), reversed(walk.shipped), is_parallel)
    in_run = {}
    for commit in walk.commits:
        if twin := pairs.get(commit.id):
            for parent in commit.parents:
                if (before := pairs.get(parent)) and before.id in twin.parents:
                    in_run[commit.id], in_run[parent] = twin, before
    return in_run


def pair_by_identity(
    ours: Iterable[Commit], theirs: Iterable[Commit], is_parallel: IsParallel
) -> dict[str, Commit]:
    """One to one, in the order given."""
    waiting: dict[Hashable, list[Commit]] = defaultdict(list)
    for commit in theirs:
        waiting[commit.identity].append(commit)
    return {
        commit.id: twin
        for commit in ours
        if (twin := take_parallel(commit, waiting.get(commit.identity), is_parallel))
    }


def take_parallel(
    commit: Commit, waiting: list[Commit] | None, is_parallel: IsParallel
) -> Commit | None:
    """Remove and return the first of the waiting commits that is parallel to `commit`."""
    if waiting:
        for position, other in enumerate(waiting):
            if is_parallel(commit, other):
                return waiting.pop(position)
    return None


def is_later_copy(one: Commit, other: Commit) -> bool:
    """For two lone commits of one identity: whether that shows them to be one change.

    A bot can make two different commits of one subject in one second, on two branches.
    """
    same_author = one.author == other.author or one.email == other.email
    return same_author and one.committed != other.committed
