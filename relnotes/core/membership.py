"""The first promise: every change that the head ships and the base did not, once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from relnotes.core.ancestry import Ancestry
from relnotes.core.changes import find_changes
from relnotes.core.duplicates import find_copies, fold_copies
from relnotes.core.origins import OriginReader
from relnotes.core.ports import Sources
from relnotes.core.revert_messages import read_reverts
from relnotes.core.reverts import CopiesUnder, find_undoing
from relnotes.core.rewrites import find_rewritten
from relnotes.core.titles import split_brackets
from relnotes.core.twins import TwinFinder, twin_of
from relnotes.model import LeftOut, Reason
from relnotes.records import Change, Commit, Walk
from relnotes.text import count, fold, one_line


class Membership(NamedTuple):
    new: list[Change]
    left_out: list[LeftOut]
    warnings: list[str]
    same_titles: dict[str, str]
    """For the commit that landed a new change, a released commit that has only its title."""
    only_in_base: list[Change]
    everything: list[Change]


def decide_membership(walk: Walk, sources: Sources) -> Membership:
    ancestry = Ancestry(walk)
    changes = find_changes(walk.commits, sources)
    rewritten = find_rewritten(walk, ancestry.is_beside_base) if walk.shipped else {}
    sources.diffs.expect(c.head for c in changes if c.head.id not in rewritten and not c.only_joins)
    released, only_in_base = _find_released(walk, changes, rewritten, ancestry, sources)
    unreleased = [change for change in changes if change not in released]
    beside = {brought for change in changes for brought in change.brought}

    reverts = read_reverts(unreleased, sources.conventions)
    copies = find_copies(unreleased, beside, ancestry, sources)
    undoing = find_undoing(unreleased, reverts, sources, _copies_under(copies, ancestry))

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
    sigil, listed = sources.conventions.sigil, set(new)
    if not listed.issuperset([*copies, *copies.values()]):  # What is left may pair up differently.
        copies = find_copies(new, beside, ancestry, sources)
    warnings = [
        f"{revert.reference(sigil)} says that it reverts {target.reference(sigil)}, but they "
        "change different files, so both are listed; check them"
        for revert, target in undoing.doubtful
        if revert in listed and target in listed
    ]
    new = fold_copies(new, copies)
    alike = _same_titles(new, only_in_base, ancestry, sources)
    if alike:
        pairs = ", ".join(
            f"{a.reference(sigil)} (as {b.reference(sigil)})" for a, b in alike.items()
        )
        warnings.append(
            f"{count(len(alike), 'entry', 'entries')} may have been released already, but only "
            f"the title says so, so check: {pairs}"
        )
    same_titles = {change.head.id: other.head.id for change, other in alike.items()}
    return Membership(new, left_out, warnings, same_titles, only_in_base, changes)


def leave_out(change: Change, reason: Reason, because_of: str | None = None) -> LeftOut:
    return LeftOut(
        pr=change.pr,
        commits=tuple([commit.id for commit in change.commits]),
        reason=reason,
        title=one_line(change.title),
        because_of=because_of,
    )


def _find_released(
    walk: Walk,
    changes: Sequence[Change],
    rewritten: Mapping[str, Commit],
    ancestry: Ancestry,
    sources: Sources,
) -> tuple[dict[Change, str], list[Change]]:
    """For each change that the base shipped, the commit that did; and the base's other changes."""
    if not walk.shipped:
        return {}, []
    twins = dict(rewritten)
    copies = {twin.id for twin in twins.values()}
    shipped = find_changes([commit for commit in walk.shipped if commit.id not in copies], sources)

    # A backport that the base reverted did not ship, and neither did that revert.
    withdrawn: set[str] = set()
    if reverts := read_reverts(shipped, sources.conventions):
        whole_base = find_changes(walk.shipped, sources) if copies else shipped
        undone, spent, _ = find_undoing(whole_base, reverts, sources)
        withdrawn = {*undone, *(commit.id for change in spent for commit in change.commits)}
        twins = {id_: twin for id_, twin in twins.items() if twin.id not in withdrawn}

    rest = [change for change in changes if change.head.id not in twins]
    twins |= TwinFinder(sources, ancestry.is_beside_base).find(rest, shipped, withdrawn)
    gone = withdrawn | {twin.id for twin in twins.values()}
    return {change: twin.id for change in changes if (twin := twin_of(change, twins))}, [
        change
        for change in shipped
        if not change.only_joins
        and gone.isdisjoint(commit.id for commit in change.commits)
        and ancestry.is_beside_range(change.head)
    ]


def _same_titles(
    new: Sequence[Change], only_in_base: Sequence[Change], ancestry: Ancestry, sources: Sources
) -> dict[Change, Change]:
    if not only_in_base:
        return {}
    origins = OriginReader(sources.conventions)

    def key(change: Change) -> str | None:
        title = split_brackets(origins.read(change.title, "")[0])[1]
        # Direct pushes such as `Update README.md` repeat all the time.
        return fold(title) if change.pr or len(title.split()) > 2 or not title.isascii() else None

    theirs = {name: change for change in only_in_base if (name := key(change))}
    pairs = ((change, theirs.get(key(change) or "")) for change in new)
    return {a: b for a, b in pairs if b and ancestry.is_beside_base(a.head, b.head)}


def _copies_under(originals: Mapping[Change, Change], ancestry: Ancestry) -> CopiesUnder:
    alike: dict[Change, list[Change]] = defaultdict(list)
    for copy, original in originals.items():
        if len(copy.work) >= len(original.work):  # Else it is only a part of the original.
            alike[copy].append(original)
        alike[original].append(copy)
    return lambda revert, target: [
        copy for copy in alike.get(target, ()) if ancestry.follows(revert.head, copy.head)
    ]
