"""A release's PO file: its texts as message ids, with their PRs as comments."""

import io
from collections.abc import Mapping, Sequence

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import unescape, write_po

from relnotes.po import parse_po
from relnotes.text import one_line


def reviewed(text: str, where: str) -> dict[str, str]:
    """Return the translations that are done. A fuzzy one still waits for review."""
    done = (m for m in parse_po(text, where) if m.id and m.string and not m.fuzzy)
    return {str(message.id): one_line(str(message.string)) for message in done}


def updated(
    old: Catalog, texts: Mapping[str, Sequence[str]], carried: Mapping[str, str]
) -> Catalog:
    """Give `old` exactly these texts, each with its references. No translation is dropped.

    A text whose PR had another text before takes that one's translation, as fuzzy.
    """
    known = {str(key): m for key, m in old.obsolete.items()} | {str(m.id): m for m in old if m.id}
    gone = {text: message for text, message in known.items() if text not in texts}
    by_reference = {ref: m for m in gone.values() if m.string for ref in m.auto_comments}
    for message in [message for message in old if message.id]:
        old.delete(message.id)
    for text, references in texts.items():
        message = known.get(text) or Message(text, carried.get(text, ""))
        before = next((by_reference[ref] for ref in references if ref in by_reference), None)
        if before and not message.string:
            message.string, message.user_comments = before.string, [*before.user_comments]
            message.previous_id = [str(before.id)]
            message.flags.add("fuzzy")
        # Babel reads `#| msgid "…"` back as a translator's comment.
        for comment in [c for c in message.user_comments if c.startswith('| msgid "')]:
            message.user_comments.remove(comment)
            message.previous_id = message.previous_id or [
                unescape(comment.removeprefix("| msgid "))
            ]
        message.auto_comments = list(references)
        old[text] = message
    old.obsolete = {text: message for text, message in gone.items() if message.string}
    return old


def as_bytes(catalog: Catalog) -> bytes:
    """Return the catalog as a PO file."""
    for message in catalog:
        # A title is no format string, whatever `%` or `{}` it holds.
        message.flags -= {"python-format", "python-brace-format"}
    output = io.BytesIO()
    write_po(output, catalog, width=0, include_previous=True)
    return output.getvalue()
