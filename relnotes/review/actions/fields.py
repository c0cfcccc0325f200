"""An action's fields, as the page sent them, each checked when it is read."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.rendering.languages import file_code
from relnotes.text import one_line, visible_lines

T = TypeVar("T")


class Fields:
    def __init__(self, action: Mapping[str, object]) -> None:
        self._action = action

    def has(self, name: str) -> bool:
        return self._action.get(name) is not None

    def text(self, name: str) -> str:
        """Return a text, which may have several lines."""
        value = self._action.get(name)
        if not isinstance(value, str):
            raise _wrong(name)
        return visible_lines(value).strip()

    def line(self, name: str) -> str:
        return one_line(self.text(name))

    def names(self, name: str) -> list[str]:
        """Return a list of texts, each once. A missing list is empty."""
        values = self._action.get(name) or []
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            raise _wrong(name)
        return list(dict.fromkeys(filter(None, map(one_line, values))))

    def flag(self, name: str) -> bool:
        """Return a field that is true or false. A missing one is false."""
        return self.has(name) and self.choice(name, (True, False))

    def choice(self, name: str, choices: Sequence[T]) -> T:
        for choice in choices:
            if self._action.get(name) == choice:
                return choice
        raise _wrong(name)

    def language(self) -> str | None:
        """Return the field `language` as a file's name has it."""
        return file_code(self.line("language")) if self._action.get("language") else None


def _wrong(name: str) -> UsageError:
    return UsageError(
        Message("the action's '{name}' is missing or wrong", hint="reload the page", name=name)
    )
