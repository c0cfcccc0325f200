"""One release between the stages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from relnotes.core.labels import Described
from relnotes.core.membership import Membership
from relnotes.desk import Papers
from relnotes.records import Change, Span, Walk


@dataclass(eq=False, repr=False)
class Draft:
    span: Span
    walk: Walk
    papers: Papers
    members: Membership
    originals: Mapping[str, Change] = field(default_factory=dict)
    """By the commit that landed a backport."""
    items: Sequence[Described] = ()
    warnings: list[str] = field(default_factory=list)
