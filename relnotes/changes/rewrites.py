"""Copies that keep their author time and subject: rebased, cherry-picked or rewritten."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from relnotes.changes.ancestry import IsParallel
from relnotes.records import Commit, RangeCommits


def find_rewritten(range_commits: RangeCommits, is_parallel: IsParallel) -> dict[str, Commit]:
    """Return the base's copy of each commit whose parent or child has a copy next to that one.

    Such a run is proof by itself, whatever happened to the authors and the files.
    """
    pairs = pair_by_identity(
        reversed(range_commits.commits), reversed(range_commits.shipped), is_parallel
    )
    in_run = {}
    for commit in range_commits.commits:
        copy = pairs.get(commit.id)
        if copy is None:
            continue
        for parent in commit.parents:
            parents_copy = pairs.get(parent)
            if parents_copy and parents_copy.id in copy.parents:
                in_run[commit.id] = copy
                in_run[parent] = parents_copy
    return in_run


def pair_by_identity(
    ours: Iterable[Commit], theirs: Iterable[Commit], is_parallel: IsParallel
) -> dict[str, Commit]:
    """Pair the commits that have one author time and subject: one to one, in the order given."""
    waiting: dict[Hashable, list[Commit]] = defaultdict(list)
    for commit in theirs:
        waiting[commit.identity].append(commit)
    pairs = {}
    for commit in ours:
        copy = take_parallel(commit, waiting.get(commit.identity), is_parallel)
        if copy:
            pairs[commit.id] = copy
    return pairs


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
    """Return whether two lone commits of one identity are one change.

    A bot can make two different commits of one subject in one second, on two branches.
    """
    same_author = one.author == other.author or one.email == other.email
    return same_author and one.committed != other.committed
