"""The original of each backport that is listed, so that its author gets the credit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from relnotes.changes.access import Commits, Conventions, HistoryAccess
from relnotes.conventions.backports import BackportReader, count_bullets, picked_from
from relnotes.conventions.references import numbers_in
from relnotes.conventions.reverts import RevertReader
from relnotes.conventions.titles import title_key
from relnotes.records import Change, Commit


class Searchable(Commits, Protocol):
    def mentioning(self, numbers: Iterable[int], head: str) -> Iterator[list[Commit]]: ...


@dataclass(frozen=True)
class _NamedOriginal:
    number: int
    title_key: str | None
    """The title that the PR must have too, since a number that is only cited may be an issue."""


def find_originals(
    changes: Sequence[Change],
    known: Iterable[Change],
    head: str,
    access: HistoryAccess,
    history: Searchable,
) -> dict[str, Change]:
    """Return the original of each backport, by the backport's commit.

    The history is searched only for originals that are not `known`.
    """
    conventions = access.conventions
    originals = _picked_originals(changes, conventions, history)
    named = _named_originals(changes, access)
    numbers = {wanted.number for wanted in named.values()}
    landed = _find_pulls(numbers, known, head, conventions, history)
    for id_, wanted in named.items():
        original = landed.get(wanted.number)
        if original and wanted.title_key in (None, title_key(original.title)):
            originals[id_] = original
    return _with_branch_tips(originals, history)


def _picked_originals(
    changes: Sequence[Change], conventions: Conventions, history: Commits
) -> dict[str, Change]:
    """Return the originals that `git cherry-pick -x` names."""
    picks = {}
    for change in changes:
        picked = picked_from(change.first_work)
        if picked and len(picked) >= count_bullets(change.head.body):
            picks[change.head.id] = picked[0]
    commits = history.find(sorted(set(picks.values())))
    return {
        id_: _as_change(commits[source], conventions)
        for id_, source in picks.items()
        if source in commits
    }


def _named_originals(changes: Sequence[Change], access: HistoryAccess) -> dict[str, _NamedOriginal]:
    backports = BackportReader(access.conventions, access.backports)
    reverts = RevertReader(access.conventions, access.reverts)
    named = {}
    for change in changes:
        claim = backports.read(change.title, change.body)
        numbers = (claim.declared or claim.cited) - {change.pr}
        if numbers and not reverts.read(change):
            key = None if claim.declared else title_key(claim.title)
            named[change.head.id] = _NamedOriginal(min(numbers), key)
    return named


def _find_pulls(
    numbers: set[int],
    known: Iterable[Change],
    head: str,
    conventions: Conventions,
    history: Searchable,
) -> dict[int | None, Change]:
    """Return the PRs of these numbers, among others: from `known`, else from the history."""
    if not numbers:
        return {}
    commits = []
    for change in known:
        for commit in change.commits:
            if change.pr in numbers or not numbers.isdisjoint(numbers_in(commit.subject)):
                commits.append(commit)
    landed = _by_number(commits, conventions)
    missing = numbers - landed.keys()
    if missing:
        for more in history.mentioning(missing, head):
            landed = _by_number(more, conventions) | landed
            if numbers <= landed.keys():
                break
    return landed


def _with_branch_tips(originals: dict[str, Change], history: Commits) -> dict[str, Change]:
    """Give each merge its branch's last commit: the merge's author only pressed the button."""
    merges = {id_: original for id_, original in originals.items() if original.head.is_merge}
    tips = history.find([merge.head.parents[1] for merge in merges.values()])
    completed = dict(originals)
    for id_, merge in merges.items():
        tip = tips.get(merge.head.parents[1])
        if tip:
            completed[id_] = replace(merge, commits=(merge.head, tip))
    return completed


def _by_number(commits: Iterable[Commit], conventions: Conventions) -> dict[int | None, Change]:
    changes = (_as_change(commit, conventions) for commit in commits)
    return {change.pr: change for change in changes}  # The oldest stays.


def _as_change(commit: Commit, conventions: Conventions) -> Change:
    info = conventions.parse_merge(commit)
    if info is None:
        return Change((commit,), commit.subject)
    return Change((commit,), info.title, info.number)
