"""One entry for a change that the range holds more than once.

That happens when a branch with backports is merged back, or a PR lands as several commits.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from relnotes.changes.access import HistoryAccess
from relnotes.changes.ancestry import Ancestry
from relnotes.changes.copies import CopyFinder, copy_of
from relnotes.records import Change


def find_copies(
    changes: Sequence[Change], beside: set[Change], ancestry: Ancestry, access: HistoryAccess
) -> dict[Change, Change]:
    """Return each copy's original. `beside` has the changes off the line of first parents."""
    work = [change for change in changes if not change.only_joins]
    merged_in = [change for change in work if change in beside]
    if not merged_in:
        return {}
    is_parallel = ancestry.parallel_to_any(c for change in merged_in for c in change.commits)
    nearby = [change for change in work if any(map(is_parallel, change.commits))]
    matches = CopyFinder(access, ancestry.are_parallel).find(merged_in, nearby)
    owner = {commit.id: change for change in work for commit in change.commits}
    originals: dict[Change, Change] = {}
    for change in merged_in:
        match = copy_of(change, matches)
        if match is None:
            continue
        other = owner[match.id]
        # A commit of a larger PR is no copy of that PR; of two alike, the earlier PR leads.
        are_alike = other in beside and copy_of(other, matches)
        if are_alike and (change.pr or 0) < (other.pr or 0):
            copy, original = other, change
        else:
            copy, original = change, other
        if _root(original, originals) is not copy:
            originals.setdefault(copy, original)
    return originals


def merge_copies(changes: Sequence[Change], originals: Mapping[Change, Change]) -> list[Change]:
    """Add each copy's commits to its original. Both lists run newest first."""
    groups: dict[Change, list[Change]] = {c: [c] for c in changes if c not in originals}
    for copy in originals:
        groups[_root(copy, originals)].append(copy)
    return [_join(group) for group in groups.values()]


def merge_parts(changes: Sequence[Change]) -> list[Change]:
    """Merge the changes that have one PR's number into the oldest of them."""
    oldest = {change.pr: change for change in changes if change.pr}
    parts = {c: oldest[c.pr] for c in changes if c.pr and oldest[c.pr] is not c}
    if not parts:
        return list(changes)
    return merge_copies(changes, parts)


def _root(change: Change, originals: Mapping[Change, Change]) -> Change:
    while change in originals:
        change = originals[change]
    return change


def _join(group: list[Change]) -> Change:
    if len(group) == 1:
        return group[0]
    # A change is a PR if any of its copies is one.
    leader = next((change for change in group if change.pr is not None), group[0])
    others = (commit for change in group if change is not leader for commit in change.commits)
    return replace(leader, commits=(*leader.commits, *others))
