"""One release between the stages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from relnotes.changes.selection import Selection
from relnotes.edits.store import ReleaseEdits
from relnotes.entries.describe import PendingEntry
from relnotes.records import Change, RangeCommits, ResolvedRange


@dataclass(eq=False, repr=False)
class Draft:
    resolved: ResolvedRange
    walk: RangeCommits
    stored: ReleaseEdits
    selection: Selection
    originals: Mapping[str, Change] = field(default_factory=dict)
    """By the commit that landed a backport."""
    items: Sequence[PendingEntry] = ()
    warnings: list[str] = field(default_factory=list)
