"""All that git and the forge say of a release: what `collect` hands to `compose`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from relnotes.changes.selection import Selection
from relnotes.forge.lookup import PullData
from relnotes.messages import Message
from relnotes.records import Change, Person, ResolvedRange


@dataclass(frozen=True, kw_only=True)
class ChangeData:
    """The changes of some commits. Each mapping's key is the commit that landed a change."""

    selection: Selection
    """As the history has it, before any edit."""
    pulls: PullData
    pull_numbers: Mapping[str, int]
    """The PRs that only the forge knows of, as after a rebase merge."""
    originals: Mapping[str, Change]
    """What each backport is a copy of."""
    paths: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    tree: frozenset[str] = frozenset()
    """Those of the guessing rules' `tree` paths that the newest commit has."""


@dataclass(frozen=True, kw_only=True)
class AuthorData:
    earlier: Collection[Person]
    """Everyone in the history of the base."""
    mailmap: Mapping[Person, Person]


@dataclass(frozen=True, kw_only=True)
class Collected:
    range: ResolvedRange
    changes: ChangeData
    authors: AuthorData | None
    """None unless the contributors are asked for."""
    tag_message: str
    compare_url: str | None
    warnings: Sequence[Message]
    """What could not be read."""
