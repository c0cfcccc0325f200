"""Selecting every change that the head ships and the base did not, once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from relnotes.changes.access import HistoryAccess
from relnotes.changes.ancestry import Ancestry
from relnotes.changes.copies import CopyFinder, copy_of
from relnotes.changes.duplicates import find_copies, merge_copies
from relnotes.changes.grouping import find_changes
from relnotes.changes.reverts import CopiesUnder, find_reverts
from relnotes.changes.rewrites import find_rewritten
from relnotes.changes.uncertain import UncertainMatch, partial_backports, same_titles
from relnotes.conventions.reverts import read_reverts
from relnotes.model import LeftOut, Reason
from relnotes.records import Change, Commit, RangeCommits
from relnotes.text import one_line


@dataclass(frozen=True)
class Selection:
    new: list[Change]
    left_out: list[LeftOut]
    uncertain: list[UncertainMatch]
    only_in_base: list[Change]
    """What the base shipped beside the range, and the range has no copy of."""
    everything: list[Change]
    """All changes of the range, listed or not."""


@dataclass(frozen=True)
class _BaseComparison:
    released: dict[Change, str]
    """For each change that the base shipped, the commit that did."""
    only_in_base: list[Change]
    partial: list[UncertainMatch]


def select_changes(range_commits: RangeCommits, access: HistoryAccess) -> Selection:
    """Group the range's commits into changes, and decide which of them are new."""
    ancestry = Ancestry(range_commits)
    changes = find_changes(range_commits.commits, access)
    rewritten = (
        find_rewritten(range_commits, ancestry.is_beside_base) if range_commits.shipped else {}
    )
    access.diffs.expect(c.head for c in changes if c.head.id not in rewritten and not c.only_joins)
    base = _compare_with_base(range_commits, changes, rewritten, ancestry, access)
    unreleased = [change for change in changes if change not in base.released]
    beside = {brought for change in changes for brought in change.brought}

    claims = read_reverts(
        unreleased, access.conventions, access.reverts, access.review_ids.reverted
    )
    copies = find_copies(unreleased, beside, ancestry, access)
    reverts = find_reverts(unreleased, claims, access, _copies_under(copies, ancestry))

    new = []
    left_out = []
    for change in changes:
        reverted_with = reverts.reverted.get(change.head.id) or reverts.cancelled_reverts.get(
            change
        )
        if change in base.released:
            left_out.append(leave_out(change, "already-released", base.released[change]))
        elif change.only_joins:
            left_out.append(leave_out(change, "merge"))
        elif reverted_with:
            left_out.append(leave_out(change, "reverted", reverted_with))
        else:
            new.append(change)
    listed = set(new)
    if not listed.issuperset([*copies, *copies.values()]):  # What is left may pair up differently.
        copies = find_copies(new, beside, ancestry, access)
    new = merge_copies(new, copies)

    uncertain = list(base.partial)
    for revert, target in reverts.uncertain:
        if revert in listed and target in listed:
            uncertain.append(UncertainMatch("revert", revert, target))
    uncertain += same_titles(new, base.only_in_base, ancestry, access)
    return Selection(new, left_out, uncertain, base.only_in_base, changes)


def leave_out(change: Change, reason: Reason, because_of: str | None = None) -> LeftOut:
    """Return the public record of a change that is not listed."""
    return LeftOut(
        pr=change.pr,
        commits=tuple([commit.id for commit in change.commits]),
        reason=reason,
        title=one_line(change.title),
        because_of=because_of,
    )


def _compare_with_base(
    range_commits: RangeCommits,
    changes: Sequence[Change],
    rewritten: Mapping[str, Commit],
    ancestry: Ancestry,
    access: HistoryAccess,
) -> _BaseComparison:
    if not range_commits.shipped:
        return _BaseComparison({}, [], [])
    rewritten_ids = {copy.id for copy in rewritten.values()}
    shipped = find_changes([c for c in range_commits.shipped if c.id not in rewritten_ids], access)

    # A backport that the base reverted did not ship, and neither did that revert.
    reverted_in_base: set[str] = set()
    claims = read_reverts(shipped, access.conventions, access.reverts, access.review_ids.reverted)
    if claims:
        whole_base = find_changes(range_commits.shipped, access) if rewritten else shipped
        reverts = find_reverts(whole_base, claims, access)
        reverted_in_base.update(reverts.reverted)
        for revert in reverts.cancelled_reverts:
            reverted_in_base.update(commit.id for commit in revert.commits)
    copies = {id_: copy for id_, copy in rewritten.items() if copy.id not in reverted_in_base}

    rest = [change for change in changes if change.head.id not in copies]
    beside = [change for change in rest if not all(map(ancestry.has_whole_base, change.commits))]
    copies |= CopyFinder(access, ancestry.is_beside_base).find(beside, shipped, reverted_in_base)
    partial = partial_backports(rest, copies, shipped, access)
    only_partly_shipped = {match.change for match in partial}
    released = {}
    for change in changes:
        copy = copy_of(change, copies)
        if copy and change not in only_partly_shipped:
            released[change] = copy.id

    accounted_for = reverted_in_base | {copy.id for copy in copies.values()}
    only_in_base = [
        change
        for change in shipped
        if not change.only_joins
        and accounted_for.isdisjoint(commit.id for commit in change.commits)
        and ancestry.is_beside_range(change.head)
    ]
    return _BaseComparison(released, only_in_base, partial)


def _copies_under(originals: Mapping[Change, Change], ancestry: Ancestry) -> CopiesUnder:
    alike: dict[Change, list[Change]] = defaultdict(list)
    for copy, original in originals.items():
        if len(copy.work) >= len(original.work):  # Else it is only a part of the original.
            alike[copy].append(original)
        alike[original].append(copy)

    def copies_under(revert: Change, target: Change) -> Iterable[Change]:
        return [copy for copy in alike.get(target, ()) if ancestry.follows(revert.head, copy.head)]

    return copies_under
