"""One release between the stages."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from relnotes.core.labels import Described
from relnotes.core.membership import Membership
from relnotes.desk import Papers
from relnotes.records import Span, Walk


@dataclass
class Draft:
    span: Span
    walk: Walk
    papers: Papers
    members: Membership
    items: Sequence[Described] = ()
    warnings: list[str] = field(default_factory=list)
