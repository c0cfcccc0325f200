"""How long work tells of itself. The library is silent; the commands put in their own."""

from contextlib import AbstractContextManager, nullcontext

from relnotes.messages import Message
from relnotes.text import count


class Reporter:
    def note(self, message: Message | str) -> None:
        """Something that the user should know, such as a wait, but that is no warning."""

    def used_cache(self, changes: int) -> None:
        self.note(f"PR data for {count(changes, 'change')} is from the cache; --refresh renews it")

    def advance(self, task: Message | str, done: int, total: int) -> None:
        """More of the task is done."""

    def finish(self) -> None:
        """The task is over, done or not."""

    def working(self, task: Message | str) -> AbstractContextManager[None]:
        """Around a task that cannot count its steps, and is usually over at once."""
        return nullcontext()
