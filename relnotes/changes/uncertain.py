"""What the history hints at and does not prove. The entry stays, and a person is asked to check."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from relnotes.changes.access import HistoryAccess
from relnotes.changes.ancestry import Ancestry
from relnotes.conventions.backports import BackportReader
from relnotes.conventions.titles import split_brackets, title_key
from relnotes.records import Change, Commit
from relnotes.text import count, normalize


class UncertainMatch(NamedTuple):
    kind: Literal["revert", "title", "part"]
    change: Change
    other: Change


def same_titles(
    new: Sequence[Change],
    only_in_base: Sequence[Change],
    ancestry: Ancestry,
    sources: HistoryAccess,
) -> list[UncertainMatch]:
    if not only_in_base:
        return []
    origins = BackportReader(sources.conventions)

    def key(change: Change) -> str | None:
        title = split_brackets(origins.read(change.title, "")[0])[1]
        # Direct pushes such as `Update README.md` repeat all the time.
        return (
            normalize(title) if change.pr or len(title.split()) > 2 or not title.isascii() else None
        )

    theirs = {name: change for change in only_in_base if (name := key(change))}
    pairs = ((change, theirs.get(key(change) or "")) for change in new)
    return [
        UncertainMatch("title", a, b)
        for a, b in pairs
        if b and ancestry.is_beside_base(a.head, b.head)
    ]


def partial_backports(
    changes: Sequence[Change],
    twins: Mapping[str, Commit],
    shipped: Sequence[Change],
    sources: HistoryAccess,
) -> list[UncertainMatch]:
    """A backport that names its original, but has another title and under half of its files."""
    origins, by_head = BackportReader(sources.conventions), {c.head: c for c in shipped}
    suspects = [
        UncertainMatch("part", change, other)
        for change in changes
        if (twin := twins.get(change.head.id)) and (other := by_head.get(twin))
        if title_key(change.title) not in normalize(other.title)
        and change.pr in origins.read(other.title, other.body)[2]
    ]
    diffs = sources.diffs.diffs(c.head for doubt in suspects for c in (doubt.change, doubt.other))
    return [
        doubt
        for doubt in suspects
        if 0 < 2 * len(diffs[doubt.other.head.id].paths) < len(diffs[doubt.change.head.id].paths)
    ]


def uncertain_warnings(
    uncertain: Sequence[UncertainMatch], unchecked: Container[str], pr_prefix: str
) -> Iterator[str]:
    """`unchecked` has the commits of the entries that no edit has said `show` or `hide` of."""
    hint = "then say `show: true` or `hide: true` in the editing file"
    alike = []
    for kind, change, other in uncertain:
        one, two = change.reference(pr_prefix), other.reference(pr_prefix)
        if change.head.id not in unchecked:
            continue
        if kind == "title":
            alike.append(f"{one} (as {two})")
        elif kind == "part":
            yield f"{one} is listed, as its released backport {two} is much smaller; check, {hint}"
        else:
            yield (
                f"{one} says that it reverts {two}, but they change different files, "
                f"so both are listed; check them, {hint}"
            )
    if alike:
        yield (
            f"{count(len(alike), 'entry', 'entries')} may have been released already, but only "
            f"the title says so; check {', '.join(alike)}, {hint}"
        )
