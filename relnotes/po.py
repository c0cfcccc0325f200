"""Reading a PO file through Babel, as people and their tools save it."""

import io
import re

from babel import Locale
from babel.messages.catalog import Catalog
from babel.messages.pofile import PoFileError, read_po

from relnotes.errors import UsageError


def parse_po(text: str, where: object, locale: Locale | None = None) -> Catalog:
    # The text is decoded already, whatever its header says.
    text = re.sub(r"charset=[\w-]+", "charset=UTF-8", text, count=1)
    for number, line in enumerate(text.split("\n"), start=1):
        # Babel would cut the first and last character off, whatever they are.
        value = re.sub(r"^\s*msg\w+(?:\[\d+\])?\s*", "", line).strip()
        if (value != line.strip() or value[:1] == '"') and not re.fullmatch(
            r'"(?:[^"\\]|\\.)*"', value
        ):
            raise UsageError(
                f'{where}:{number}: put the text in "straight quotes", and \\ before any inside it'
            )
    try:
        return read_po(io.StringIO(text), locale=locale, abort_invalid=True)
    except PoFileError as error:
        place = f"{where}:{error.lineno + 1}"
        raise UsageError(f'{place}: not a PO line; write msgid "..." or msgstr "..."') from None
    except (ValueError, IndexError) as error:
        raise UsageError(f"{where}: not a PO catalog ({error}); check its header") from None
