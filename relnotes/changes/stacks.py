"""Stacked PRs that were merged together, with one merge commit that names only one of them."""

from collections.abc import Iterable, Mapping

from relnotes.records import Change, Commit, Pull


def stack_members(changes: Iterable[Change], pulls: Mapping[int, Pull]) -> list[Change]:
    """Return what to ask the forge about, to learn of the PRs that these merges may hide."""
    members = []
    for change in changes:
        pull = pulls.get(change.pr or 0)
        if pull is None or not _may_hide_pulls(change, pull):
            continue
        others = [number for number in pull.stack if number != pull.number]
        if others:
            members += [Change(change.commits, "", n) for n in others if n not in pulls]
        else:
            members += [Change((commit,), commit.subject) for commit in change.work]
    return members


def split_stacks(changes: Iterable[Change], pulls: Mapping[int, Pull]) -> dict[str, int]:
    """Return the PR of each commit, for the merges that brought in several PRs of a stack."""
    tips = {pull.head_commit: pull.number for pull in pulls.values() if pull.head_commit}
    owners: dict[str, int] = {}
    for change in changes:
        pull = pulls.get(change.pr or 0)
        if pull is None or not _may_hide_pulls(change, pull):
            continue
        unclaimed = {commit.id: commit for commit in change.commits}
        own: dict[str, int] = {}
        for commit in reversed(change.commits):  # from the bottom of the stack
            if commit.id in tips:
                own |= dict.fromkeys(_claim(commit.id, unclaimed), tips[commit.id])
        own |= dict.fromkeys(_claim(change.head.id, unclaimed), pull.number)
        if len(set(own.values())) > 1:
            owners |= own
    return owners


def _may_hide_pulls(change: Change, pull: Pull) -> bool:
    return bool(pull.stack) and change.head.is_merge and len(change.work) > 1


def _claim(tip: str, unclaimed: dict[str, Commit]) -> list[str]:
    """Remove a commit and its ancestors from `unclaimed`, and return their ids."""
    claimed = []
    pending = [tip]
    while pending:
        commit = unclaimed.pop(pending.pop(), None)
        if commit:
            claimed.append(commit.id)
            pending += commit.parents
    return claimed
