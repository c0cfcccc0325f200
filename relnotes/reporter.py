"""Where a run's warnings, notes and progress go. This one prints nothing; the commands' does."""

from contextlib import AbstractContextManager, nullcontext

from relnotes.errors import RelnotesError
from relnotes.messages import Message, joined


class Reporter:
    def __init__(self, *, strict: bool = False) -> None:
        self._strict = strict
        self.warnings: list[Message] = []

    def warn(self, *warnings: Message) -> None:
        self.warnings += warnings

    def check(self) -> None:
        """Stop under --strict if there was a warning. Call it before anything is written."""
        if self.has_failed:
            unique = list(dict.fromkeys(self.warnings))
            raise RelnotesError(
                Message(
                    "--strict stops at {count:,} warning: {warnings}",
                    plural="--strict stops at {count:,} warnings: {warnings}",
                    count=len(unique),
                    warnings=joined(unique, "; "),
                )
            )

    @property
    def has_failed(self) -> bool:
        """Whether --strict fails the run."""
        return self._strict and bool(self.warnings)

    def stop_if_strict(self, reason: Message) -> None:
        if self._strict:
            raise RelnotesError(reason)

    def flush(self) -> None:
        """Print the warnings that are not printed yet."""

    def note(self, message: Message) -> None:
        """Say something that the user should know, such as a wait, but that is no warning."""

    def used_cache(self, changes: int) -> None:
        self.note(
            Message(
                "PR data for {count:,} change is from the cache",
                plural="PR data for {count:,} changes is from the cache",
                hint="--refresh renews it",
                count=changes,
            )
        )

    def advance(self, task: Message, done: int, total: int) -> None:
        """Show that more of the task is done."""

    def finish(self) -> None:
        """Stop showing the task, whether it is done or not."""

    def working(self, task: Message) -> AbstractContextManager[None]:
        """Show a task that cannot count its steps, and is usually over at once."""
        return nullcontext()
