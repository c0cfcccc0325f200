"""All that git and the forge say of a release: what `collect` hands to `compose`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from relnotes.changes.selection import Selection
from relnotes.edits.apply import bring_back
from relnotes.edits.schema import Edits
from relnotes.entries.release_commits import ReleaseFacts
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
    release: ReleaseFacts = field(default_factory=ReleaseFacts)
    pull_template: frozenset[str] = frozenset()
    """The lines of the project's PR templates; none unless a body may have a release note."""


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
    released_in: Mapping[int, str]
    """The tag that each PR came out in, of those that written notes cite and the range lacks."""
    base: str | None
    """The editing file's, when this was collected."""
    shown: frozenset[str]
    """The changes that were read: the new ones, and those that `show` brought back."""

    def is_enough_for(self, edits: Edits) -> bool:
        """Return whether `compose` can apply these edits without another `collect`."""
        listed = bring_back(self.changes.selection, edits).new
        return edits.base == self.base and all(change.head.id in self.shown for change in listed)
