"""What relnotes says to its user. A message is data until it is printed."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass


@dataclass(frozen=True)
class Location:
    """A file as its user would type it, and perhaps a line in it."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


class Message:
    """A sentence with its values, its place and a hint. It prints as `place: text; hint`.

    `text`, `plural` and `hint` are literals with `{fields}`, so that a catalog can hold them.
    `plural` is used unless the value `count` is 1. A value may be a message itself.
    """

    def __init__(
        self,
        text: str,
        /,
        *,
        plural: str | None = None,
        hint: "str | Message | None" = None,
        at: Location | None = None,
        **values: object,
    ) -> None:
        self.text = text
        self.plural = plural
        self.hint = Message(hint, **values) if isinstance(hint, str) else hint  # type: ignore[arg-type]
        self.at = at
        self.values = values

    def placed(self, at: Location | None) -> "Message":
        """The same message, about that place."""
        other = copy(self)
        other.at = at
        return other

    def mentions(self, name: str) -> bool:
        """Return whether the name stands in its place or in one of its values."""
        return any(name in str(value) for value in (self.at, *self.values.values()))

    def __str__(self) -> str:
        text = self.text
        if self.plural and self.values["count"] != 1:
            text = self.plural
        text = text.format_map(self.values)
        if self.at:
            text = f"{self.at}: {text}"
        if self.hint:
            text = f"{text}; {self.hint}"
        return text

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


@dataclass(frozen=True)
class _Joined:
    parts: tuple[object, ...]
    separator: str

    def __str__(self) -> str:
        return self.separator.join(map(str, self.parts))


def verbatim(text: object) -> Message:
    """Words that are not ours, such as a server's or the system's."""
    return Message("{text}", text=text)


def joined(parts: Iterable[object], separator: str = ", ") -> Message:
    return verbatim(_Joined(tuple(parts), separator))


def listing(items: Sequence[object], most: int = 5) -> Message:
    """`a, b, c and 4 more`."""
    if len(items) <= most:
        return joined(items)
    return Message(
        "{items} and {count:,} more", items=joined(items[:most]), count=len(items) - most
    )
