"""The original of each backport that is listed, so that its author gets the credit."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from relnotes.changes.access import Commits, Conventions
from relnotes.conventions.backports import BackportReader, count_bullets, picked_from
from relnotes.conventions.reverts import RevertReader
from relnotes.conventions.titles import title_key
from relnotes.records import Change, Commit

_NUMBER = re.compile(r"[#!](\d{1,18})")


class Searchable(Commits, Protocol):
    def mentioning(self, numbers: Iterable[int], head: str) -> Iterator[list[Commit]]: ...


def find_originals(
    changes: Sequence[Change],
    known: Iterable[Change],
    head: str,
    conventions: Conventions,
    history: Searchable,
) -> dict[str, Change]:
    """By the backport's commit. The history is searched only for originals that are not `known`."""
    origins, reverts = BackportReader(conventions), RevertReader(conventions)
    picks: dict[Change, str] = {}
    claims: dict[Change, tuple[int, str | None]] = {}
    for change in changes:
        title, cited, declared = origins.read(change.title, change.body)
        picked = picked_from(change.first_work)
        if picked and len(picked) >= count_bullets(change.head.body):
            picks[change] = picked[0]
        if (numbers := (declared or cited) - {change.pr}) and not reverts.read(change):
            # A number that is only cited may be an issue, so the titles must agree too.
            claims[change] = min(numbers), None if declared else title_key(title)

    by_id = history.find(sorted(set(picks.values())))
    wanted = {number for number, _ in claims.values()}
    commits = [
        commit
        for change in (known if wanted else ())
        for commit in change.commits
        if change.pr in wanted or not wanted.isdisjoint(map(int, _NUMBER.findall(commit.subject)))
    ]
    landed = _by_number(commits, conventions)
    for more in history.mentioning(wanted - landed.keys(), head) if wanted - landed.keys() else ():
        landed = _by_number(more, conventions) | landed
        if wanted <= landed.keys():
            break
    found = {c: _as_change(by_id[id_], conventions) for c, id_ in picks.items() if id_ in by_id}
    for change, (number, wanted_key) in claims.items():
        if number in landed and wanted_key in (None, title_key(landed[number].title)):
            found[change] = landed[number]
    # A merge's author only pressed the button; its branch's last commit tells who did the work.
    tips = history.find([o.head.parents[1] for o in found.values() if o.head.is_merge])
    for original in found.values():
        if original.head.is_merge and (tip := tips.get(original.head.parents[1])):
            original.commits = (original.head, tip)
    return {change.head.id: original for change, original in found.items()}


def _by_number(commits: Iterable[Commit], conventions: Conventions) -> dict[int | None, Change]:
    changes = (_as_change(commit, conventions) for commit in commits)
    return {change.pr: change for change in changes}  # The oldest stays.


def _as_change(commit: Commit, conventions: Conventions) -> Change:
    mark = conventions.parse_merge(commit)
    return Change((commit,), mark.title if mark else commit.subject, mark.number if mark else None)
