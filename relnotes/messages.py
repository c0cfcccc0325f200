"""What relnotes says to its user. A message is data until it is printed."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from gettext import NullTranslations
from typing import cast

from relnotes.spacing import spaced_for

ENGLISH = NullTranslations()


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

    def translated(self, catalog: NullTranslations) -> str:
        """Return it in the catalog's language, with the messages among its values."""
        if self.plural:
            text = catalog.ngettext(self.text, self.plural, cast(int, self.values["count"]))
        else:
            text = catalog.gettext(self.text)
        values = {name: translate_value(value, catalog) for name, value in self.values.items()}
        if catalog is not ENGLISH:
            for name, value in self.values.items():
                if isinstance(value, Message | English):
                    text = spaced_for(text, name, str(values[name]))
        text = text.format_map(values)
        if self.at:
            text = f"{self.at}: {text}"
        if self.hint:
            text = _Joined((text, self.hint), "; ").translated(catalog)
        return text

    def __str__(self) -> str:
        return self.translated(ENGLISH)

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

    def translated(self, catalog: NullTranslations) -> str:
        separator = catalog.gettext(self.separator) if self.separator else ""
        return separator.join(str(translate_value(part, catalog)) for part in self.parts)

    def __str__(self) -> str:
        return self.translated(ENGLISH)


@dataclass(frozen=True)
class Table:
    """Named rows of figures. A cell is a message, or any value."""

    heading: Sequence[object]
    rows: Sequence[Sequence[object]]


class English(str):
    """A message's English, for a field that the API gives as text. The commands translate it."""

    message: Message

    def __deepcopy__(self, _: object) -> str:
        return str(self)  # So `asdict` gives text that any library can save.


def in_english(message: Message) -> English:
    text = English(message)
    text.message = message
    return text


def translate_value(value: object, catalog: NullTranslations) -> object:
    """Return a message in the catalog's language, and any other value as it is."""
    if isinstance(value, English):
        value = value.message
    return value.translated(catalog) if isinstance(value, Message | _Joined) else value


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
