"""One entry for a change that the range holds more than once.

That happens when a branch with backports is merged back, or a PR lands as several commits.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from relnotes.core.ancestry import Ancestry
from relnotes.core.origins import OriginReader, picked_from
from relnotes.core.ports import Conventions
from relnotes.core.rewrites import is_later_copy
from relnotes.records import Change


def fold_duplicates(
    changes: Sequence[Change], conventions: Conventions, ancestry: Ancestry
) -> list[Change]:
    """Each copy's commits join its original. Both lists run newest first."""
    originals = _Originals(changes, conventions, ancestry)
    copy_of: dict[Change, Change] = {}
    for change in reversed(changes):
        if (original := originals.of(change)) and _root(original, copy_of) is not change:
            copy_of[change] = original
    groups: dict[Change, list[Change]] = {c: [c] for c in changes if c not in copy_of}
    for change in copy_of:
        groups[_root(change, copy_of)].append(change)
    return [_join(group) for group in groups.values()]


class _Originals:
    def __init__(
        self, changes: Sequence[Change], conventions: Conventions, ancestry: Ancestry
    ) -> None:
        self._origins = OriginReader(conventions)
        self._ancestry = ancestry
        # The oldest change with each PR number, commit id and commit identity.
        self._first: dict[Hashable, Change] = {}
        for change in reversed(changes):
            for name in (change.pr, *(n for c in change.commits for n in (c.id, c.identity))):
                self._first.setdefault(name, change)

    def of(self, change: Change) -> Change | None:
        first, head = self._first, change.head
        if change.pr is not None and first[change.pr] is not change:
            return first[change.pr]
        if (picks := picked_from(head)) and all(pick in first for pick in picks):
            return first[picks[0]]
        same = first[head.identity]
        if any(c.identity == head.identity and is_later_copy(c, head) for c in same.commits):
            return same
        title, numbers = self._origins.split_title(change.title)
        cited = [first.get(n) for n in sorted(numbers | self._origins.declared(title, head.body))]
        # One that was made on top of the PR that it cites is a follow-up.
        if cited and all(c and not self._ancestry.descends(head, c.head) for c in cited):
            return cited[0]
        return None


def _root(change: Change, copy_of: dict[Change, Change]) -> Change:
    while change in copy_of:
        change = copy_of[change]
    return change


def _join(group: list[Change]) -> Change:
    if len(group) == 1:
        return group[0]
    # A change is a PR if any of its copies is one.
    leader = next((change for change in group if change.pr is not None), group[0])
    others = (commit for change in group if change is not leader for commit in change.commits)
    return replace(leader, commits=(*leader.commits, *others))
