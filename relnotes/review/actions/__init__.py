"""The page's actions: pure functions from the files' texts to their new texts."""

from collections.abc import Callable, Mapping

from relnotes.errors import UsageError, suggest
from relnotes.messages import Message
from relnotes.review.actions import arranging, citing, facts, reviewing, topics, writing
from relnotes.review.actions.context import Context, Outcome, StaleError
from relnotes.review.actions.fields import Fields
from relnotes.review.actions.files import Files

__all__ = ["Context", "Outcome", "StaleError", "apply"]

_ACTIONS: Mapping[str, Callable[[Files, Fields], None]] = {
    "reword": writing.reword,
    "insert": writing.insert,
    "delete": writing.delete,
    "merge": writing.merge,
    "fold": writing.fold,
    "rest": writing.rest,
    "move": arranging.move,
    "shift": arranging.shift,
    "indent": arranging.indent,
    "cite": citing.cite,
    "uncite": citing.uncite,
    "split": citing.split,
    "highlight": topics.highlight,
    "to_internal": topics.to_internal,
    "accept": reviewing.accept,
    "translate": reviewing.translate,
    "hide": facts.hide,
    "show": facts.show,
    "labels": facts.labels,
    "breaking": facts.breaking,
    "section": facts.section,
    "title": facts.title_or_note,
    "note": facts.title_or_note,
    "name": facts.name,
}


def apply(context: Context, action: Mapping[str, object]) -> Outcome:
    """Return what an action makes of the files.

    It raises a StaleError if the action names something that is gone, else a UsageError.
    """
    fields = Fields(action)
    name = fields.line("type")
    if name not in _ACTIONS:
        hint = suggest(name, _ACTIONS)
        raise UsageError(Message("there is no action '{name}'", hint=hint, name=name))
    files = Files(context)
    _ACTIONS[name](files, fields)
    return files.outcome()
