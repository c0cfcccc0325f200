"""The first promise: every change that the head ships and the base did not, once."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from relnotes.core.ancestry import Ancestry
from relnotes.core.changes import find_changes
from relnotes.core.ports import Commits, Conventions, Diffs
from relnotes.core.revert_messages import read_reverts
from relnotes.core.reverts import find_undoing
from relnotes.core.twins import TwinFinder
from relnotes.model import LeftOut, Reason
from relnotes.records import Change, Walk
from relnotes.text import one_line


class Membership(NamedTuple):
    new: list[Change]
    left_out: list[LeftOut]


def decide_membership(
    walk: Walk, long_lived: Sequence[str], conventions: Conventions, history: Commits, diffs: Diffs
) -> Membership:
    changes = find_changes(walk.commits, conventions, long_lived)
    finder = TwinFinder(conventions, long_lived, Ancestry(walk), diffs)
    twins, shipped = finder.find(walk, changes)

    # A backport that the base reverted did not ship, unless the range holds that revert too.
    matched = {twin.id for found in twins.values() for twin in found}
    reverts = read_reverts((c for c in shipped if c.head.id not in matched), conventions)
    withdrawn: Container[str] = ()
    if twins and reverts:
        whole_base = find_changes(walk.shipped, conventions, long_lived)
        withdrawn = find_undoing(whole_base, reverts, history).undone
    shipped_as = {
        commit: twin.id
        for commit, found in twins.items()
        for twin in reversed(found)
        if twin.id not in withdrawn
    }
    released = {change: twin for change in changes if (twin := _twin(change, shipped_as))}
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


def _twin(change: Change, shipped_as: Mapping[str, str]) -> str | None:
    """A PR has shipped if it did as a whole, or if each of its commits did."""
    if whole := shipped_as.get(change.head.id):
        return whole
    parts = [shipped_as.get(commit.id) for commit in change.work]
    return parts[0] if parts and all(parts) else None
