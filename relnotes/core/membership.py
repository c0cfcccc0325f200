"""The first promise: every change that the head ships and the base did not, once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from relnotes.core.ancestry import Ancestry
from relnotes.core.changes import find_changes
from relnotes.core.ports import Commits, Conventions, Diffs
from relnotes.core.revert_messages import read_reverts
from relnotes.core.reverts import find_undoing
from relnotes.core.rewrites import find_rewritten
from relnotes.core.twins import TwinFinder
from relnotes.model import LeftOut, Reason
from relnotes.records import Change, Commit, Walk
from relnotes.text import one_line


class Membership(NamedTuple):
    new: list[Change]
    left_out: list[LeftOut]


def decide_membership(
    walk: Walk, long_lived: Sequence[str], conventions: Conventions, history: Commits, diffs: Diffs
) -> Membership:
    changes = find_changes(walk.commits, conventions, long_lived)
    released = _find_released(walk, changes, long_lived, conventions, history, diffs)
    unreleased = [change for change in changes if change not in released]
    undone, spent = find_undoing(unreleased, read_reverts(unreleased, conventions), history)

    result = Membership([], [])
    for change in changes:
        if change in released:
            result.left_out.append(leave_out(change, "already-released", released[change]))
        elif change.only_joins:
            result.left_out.append(leave_out(change, "merge"))
        elif other := undone.get(change.head.id) or spent.get(change):
            result.left_out.append(leave_out(change, "reverted", other))
        else:
            result.new.append(change)
    return result


def leave_out(change: Change, reason: Reason, because_of: str | None = None) -> LeftOut:
    return LeftOut(
        pr=change.pr,
        commits=tuple(commit.id for commit in change.commits),
        reason=reason,
        title=one_line(change.title),
        because_of=because_of,
    )


def _find_released(
    walk: Walk,
    changes: Sequence[Change],
    long_lived: Sequence[str],
    conventions: Conventions,
    history: Commits,
    diffs: Diffs,
) -> dict[Change, str]:
    """For each change that the base shipped, the commit that did."""
    if not walk.shipped:
        return {}
    ancestry = Ancestry(walk)
    twins = find_rewritten(walk, ancestry)
    copies = {twin.id for twin in twins.values()}
    shipped = find_changes([c for c in walk.shipped if c.id not in copies], conventions, long_lived)

    # A backport that the base reverted did not ship, and neither did that revert.
    withdrawn: set[str] = set()
    if reverts := read_reverts(shipped, conventions):
        whole_base = find_changes(walk.shipped, conventions, long_lived) if copies else shipped
        undone, spent = find_undoing(whole_base, reverts, history)
        withdrawn = {*undone, *(commit.id for change in spent for commit in change.commits)}
        twins = {id_: twin for id_, twin in twins.items() if twin.id not in withdrawn}

    rest = [change for change in changes if change.head.id not in twins]
    twins |= TwinFinder(conventions, ancestry, diffs).find(rest, shipped, withdrawn)
    return {change: twin.id for change in changes if (twin := _twin(change, twins))}


def _twin(change: Change, twins: Mapping[str, Commit]) -> Commit | None:
    """A PR has shipped if it did as a whole, or if each of its commits did."""
    if whole := twins.get(change.head.id):
        return whole
    parts = [twins.get(commit.id) for commit in change.work]
    return parts[0] if parts and all(parts) else None
