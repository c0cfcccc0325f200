"""The first promise: every change that the head ships and the base did not, once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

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


class Selection(NamedTuple):
    new: list[Change]
    left_out: list[LeftOut]
    uncertain: list[UncertainMatch]
    only_in_base: list[Change]
    everything: list[Change]


def select_changes(walk: RangeCommits, sources: HistoryAccess) -> Selection:
    ancestry = Ancestry(walk)
    changes = find_changes(walk.commits, sources)
    rewritten = find_rewritten(walk, ancestry.is_beside_base) if walk.shipped else {}
    sources.diffs.expect(c.head for c in changes if c.head.id not in rewritten and not c.only_joins)
    released, only_in_base, uncertain = _find_released(walk, changes, rewritten, ancestry, sources)
    unreleased = [change for change in changes if change not in released]
    beside = {brought for change in changes for brought in change.brought}

    reverts = read_reverts(unreleased, sources.conventions)
    copies = find_copies(unreleased, beside, ancestry, sources)
    undoing = find_reverts(unreleased, reverts, sources, _copies_under(copies, ancestry))

    new, left_out = [], []
    for change in changes:
        if change in released:
            left_out.append(leave_out(change, "already-released", released[change]))
        elif change.only_joins:
            left_out.append(leave_out(change, "merge"))
        elif other := undoing.undone.get(change.head.id) or undoing.spent.get(change):
            left_out.append(leave_out(change, "reverted", other))
        else:
            new.append(change)
    listed = set(new)
    if not listed.issuperset([*copies, *copies.values()]):  # What is left may pair up differently.
        copies = find_copies(new, beside, ancestry, sources)
    uncertain += [
        UncertainMatch("revert", *pair) for pair in undoing.doubtful if listed.issuperset(pair)
    ]
    new = merge_copies(new, copies)
    uncertain += same_titles(new, only_in_base, ancestry, sources)
    return Selection(new, left_out, uncertain, only_in_base, changes)


def leave_out(change: Change, reason: Reason, because_of: str | None = None) -> LeftOut:
    return LeftOut(
        pr=change.pr,
        commits=tuple([commit.id for commit in change.commits]),
        reason=reason,
        title=one_line(change.title),
        because_of=because_of,
    )


def _find_released(
    walk: RangeCommits,
    changes: Sequence[Change],
    rewritten: Mapping[str, Commit],
    ancestry: Ancestry,
    sources: HistoryAccess,
) -> tuple[dict[Change, str], list[Change], list[UncertainMatch]]:
    """For each change that the base shipped, the commit that did; and the base's other changes."""
    if not walk.shipped:
        return {}, [], []
    twins = dict(rewritten)
    copies = {twin.id for twin in twins.values()}
    shipped = find_changes([commit for commit in walk.shipped if commit.id not in copies], sources)

    # A backport that the base reverted did not ship, and neither did that revert.
    withdrawn: set[str] = set()
    if reverts := read_reverts(shipped, sources.conventions):
        whole_base = find_changes(walk.shipped, sources) if copies else shipped
        undone, spent, _ = find_reverts(whole_base, reverts, sources)
        withdrawn = {*undone, *(commit.id for change in spent for commit in change.commits)}
        twins = {id_: twin for id_, twin in twins.items() if twin.id not in withdrawn}

    rest = [change for change in changes if change.head.id not in twins]
    beside = [change for change in rest if not all(map(ancestry.has_whole_base, change.commits))]
    twins |= CopyFinder(sources, ancestry.is_beside_base).find(beside, shipped, withdrawn)
    gone = withdrawn | {twin.id for twin in twins.values()}
    partial = partial_backports(rest, twins, shipped, sources)
    unreleased = {doubt.change for doubt in partial}
    released = {c: t.id for c in changes if (t := copy_of(c, twins)) and c not in unreleased}
    only_in_base = [
        change
        for change in shipped
        if not change.only_joins
        and gone.isdisjoint(commit.id for commit in change.commits)
        and ancestry.is_beside_range(change.head)
    ]
    return released, only_in_base, partial


def _copies_under(originals: Mapping[Change, Change], ancestry: Ancestry) -> CopiesUnder:
    alike: dict[Change, list[Change]] = defaultdict(list)
    for copy, original in originals.items():
        if len(copy.work) >= len(original.work):  # Else it is only a part of the original.
            alike[copy].append(original)
        alike[original].append(copy)
    return lambda revert, target: [
        copy for copy in alike.get(target, ()) if ancestry.follows(revert.head, copy.head)
    ]
