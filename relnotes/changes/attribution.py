"""Giving commits that name no PR the one that the forge knows them by, as after a rebase merge."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from relnotes.changes.access import Commits
from relnotes.model import LeftOut
from relnotes.records import Change, Pull


def attribute_pulls(
    changes: Sequence[Change],
    candidates: Mapping[str, Sequence[Pull]],
    left_out: Sequence[LeftOut],
    history: Commits,
) -> list[Change]:
    """Give each change without a PR the best of its `candidates`, which are by commit."""
    asked = {
        change: candidates[change.head.id]
        for change in changes
        if change.pr is None and candidates.get(change.head.id)
    }
    if not asked:
        return list(changes)
    in_range = {commit.id for change in changes for commit in change.commits}
    in_range.update(commit for item in left_out for commit in item.commits)
    merges = {pull.merge_commit for pulls in asked.values() for pull in pulls if pull.merge_commit}
    # A PR that only joins branches, or that merged this branch onward later, did not bring it.
    onward = history.find(sorted(merges - in_range))
    joins = {item.pr for item in left_out if item.reason == "merge"}

    def attribute(change: Change) -> Change:
        pulls = [
            pull
            for pull in asked.get(change, ())
            if pull.number not in joins and pull.merge_commit not in onward
        ]
        if not pulls:
            return change
        best = min(pulls, key=lambda pull: (pull.merge_commit not in in_range, pull.number))
        return replace(change, pr=best.number)

    return [attribute(change) for change in changes]
