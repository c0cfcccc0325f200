"""What `compose` need not work out again when it runs after each edit."""

from dataclasses import dataclass, field

from relnotes.entries.describe import PendingEntry
from relnotes.entries.sections import MadeEntries
from relnotes.messages import Message


@dataclass(frozen=True)
class Memo:
    """It holds for one `Collected` and one `RunSettings`.

    An item is equal only to itself, and an edit makes a new one, which is so worked out anew.
    """

    described: dict[tuple[str, ...], PendingEntry] = field(default_factory=dict)
    """By the change's commits."""
    exclusions: dict[PendingEntry, Message | None] = field(default_factory=dict)
    guessed: dict[PendingEntry, PendingEntry] = field(default_factory=dict)
    entries: MadeEntries = field(default_factory=dict)

    def keep_unedited(self) -> None:
        """Forget the items that edits have made, since no later run has the same ones."""
        unedited = set(self.described.values())
        for results in (self.exclusions, self.guessed):
            for item in results.keys() - unedited:
                del results[item]
        for item in self.entries.keys() - unedited - set(self.guessed.values()):
            del self.entries[item]
