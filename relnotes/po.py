"""Reading a PO file through Babel, as people and their tools save it."""

import io
import re

from babel import Locale
from babel.messages.catalog import Catalog
from babel.messages.pofile import PoFileError, read_po

from relnotes.errors import UsageError
from relnotes.messages import Location, Message

_KEYWORD = re.compile(r"^\s*msg\w+(?:\[\d+\])?\s*")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')


def parse_po(text: str, where: object, locale: Locale | None = None) -> Catalog:
    """Parse a PO file's text. `where` names the file in errors."""
    file = str(where)
    _check_quotes(text, file)
    # The text is decoded already, whatever its header says.
    text = re.sub(r"charset=[\w-]+", "charset=UTF-8", text, count=1)
    try:
        return read_po(io.StringIO(text), locale=locale, abort_invalid=True)
    except PoFileError as error:
        at = Location(file, error.lineno + 1)
        raise UsageError(
            Message("not a PO line", hint='write msgid "..." or msgstr "..."', at=at)
        ) from None
    except (ValueError, IndexError) as error:
        raise UsageError(
            Message(
                "not a PO catalog ({reason})",
                hint="check its header",
                at=Location(file),
                reason=str(error),
            )
        ) from None


def _check_quotes(text: str, file: str) -> None:
    """Refuse a badly quoted value: Babel would cut off its ends, whatever they are."""
    for number, line in enumerate(text.split("\n"), start=1):
        value = _KEYWORD.sub("", line).strip()
        has_value = _KEYWORD.match(line) or value.startswith('"')
        if has_value and not _QUOTED.fullmatch(value):
            raise UsageError(
                Message(
                    'put the text in "straight quotes", and \\ before any inside it',
                    at=Location(file, number),
                )
            )
