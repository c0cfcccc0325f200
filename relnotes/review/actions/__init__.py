"""The page's actions: pure functions from the files' texts to their new texts."""

from collections.abc import Mapping

from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.review.actions.context import Context, Outcome, StaleError

__all__ = ["Context", "Outcome", "StaleError", "apply"]


def apply(context: Context, action: Mapping[str, object]) -> Outcome:
    """Return what an action makes of the files."""
    raise UsageError(Message("there is no action '{name}'", name=str(action.get("type"))))
