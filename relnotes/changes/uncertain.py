"""What the history hints at and does not prove. The entry stays, and a person is asked to check."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from relnotes.changes.access import HistoryAccess
from relnotes.changes.ancestry import Ancestry
from relnotes.conventions.backports import BackportReader
from relnotes.conventions.titles import split_brackets, title_key
from relnotes.conventions.wrappers import inside_wrapper
from relnotes.messages import Message, joined
from relnotes.records import Change, Commit
from relnotes.text import normalize


@dataclass(frozen=True)
class UncertainMatch:
    kind: Literal["revert", "title", "part"]
    change: Change
    other: Change


def same_titles(
    new: Sequence[Change],
    only_in_base: Sequence[Change],
    ancestry: Ancestry,
    access: HistoryAccess,
) -> list[UncertainMatch]:
    """Return the new changes that have the title of a change which only the base has."""
    if not only_in_base:
        return []
    backports = BackportReader(access.conventions, access.backports)
    theirs = {_comparable_title(change, backports, access): change for change in only_in_base}
    matches = []
    for change in new:
        title = _comparable_title(change, backports, access)
        other = theirs.get(title)
        if title and other and ancestry.is_beside_base(change.head, other.head):
            matches.append(UncertainMatch("title", change, other))
    return matches


def _comparable_title(
    change: Change, backports: BackportReader, access: HistoryAccess
) -> str | None:
    _, title = split_brackets(backports.read(change.title, "").title)
    title = inside_wrapper(title, access.backports.wrappers) or title
    # Direct pushes such as `Update README.md` repeat all the time.
    if not change.pr and len(title.split()) <= 2 and title.isascii():
        return None
    return normalize(title)


def partial_backports(
    changes: Sequence[Change],
    copies: Mapping[str, Commit],
    shipped: Sequence[Change],
    access: HistoryAccess,
) -> list[UncertainMatch]:
    """Return the changes whose backport names them, with another title and under half the files."""
    backports = BackportReader(access.conventions, access.backports)
    by_head = {change.head: change for change in shipped}
    retitled = []
    for change in changes:
        copy = copies.get(change.head.id)
        backport = by_head.get(copy) if copy else None
        if backport is None or title_key(change.title) in normalize(backport.title):
            continue
        if change.pr in backports.read(backport.title, backport.body).declared:
            retitled.append(UncertainMatch("part", change, backport))

    diffs = access.diffs.diffs(c.head for match in retitled for c in (match.change, match.other))
    partial = []
    for match in retitled:
        files = len(diffs[match.change.head.id].paths)
        backported_files = len(diffs[match.other.head.id].paths)
        if 0 < backported_files < files / 2:
            partial.append(match)
    return partial


def uncertain_warnings(
    uncertain: Sequence[UncertainMatch], unchecked: Container[str], pr_prefix: str
) -> Iterator[Message]:
    """Yield a warning for each match. `unchecked` has the commits that no edit shows or hides."""
    alike = []
    for match in uncertain:
        if match.change.head.id not in unchecked:
            continue
        change = match.change.reference(pr_prefix)
        other = match.other.reference(pr_prefix)
        if match.kind == "title":
            alike.append(Message("{change} (as {other})", change=change, other=other))
        elif match.kind == "part":
            yield Message(
                "{change} is listed, as its released backport {other} is much smaller",
                hint="check, then say `show: true` or `hide: true` in the editing file",
                change=change,
                other=other,
            )
        else:
            yield Message(
                "{change} says that it reverts {other}, but is not its plain revert, "
                "so both are listed",
                hint="check them, then say `show: true` or `hide: true` in the editing file",
                change=change,
                other=other,
            )
    if alike:
        yield Message(
            "{count:,} entry may have been released already, but only the title says so",
            plural="{count:,} entries may have been released already, but only the title says so",
            hint="check {changes}, then say `show: true` or `hide: true` in the editing file",
            count=len(alike),
            changes=joined(alike),
        )
