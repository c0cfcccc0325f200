"""What the page's actions do to the entries of a PO file."""

from collections.abc import Container, Sequence

from relnotes.edits.po_entry import (
    new_entry,
    with_comments,
    with_fuzzy,
    with_id,
    with_obsolete,
    with_previous_id,
    with_translation,
    without_comment,
    without_previous_id,
)
from relnotes.edits.po_file import BY_MACHINE, PoFile, is_by_machine, is_unreviewed
from relnotes.po import Entry
from relnotes.review.actions.wording import joined

_END = "\n"  # Saving gives a file its own line ends back.


def translate(file: PoFile, msgid: str, translation: str, references: Sequence[str]) -> None:
    """Set a person's translation."""
    entry = file.get_even_obsolete(msgid) or _new(msgid, references)
    entry = with_obsolete(without_comment(entry, BY_MACHINE), False)
    file.put(with_fuzzy(with_translation(entry, translation, _END), False, _END))


def accept(file: PoFile, msgid: str) -> None:
    """Mark a model's translation as reviewed."""
    entry = file.get(msgid)
    if entry and is_unreviewed(entry):
        file.put(with_fuzzy(entry, False, _END))


def reword(
    file: PoFile,
    old_ids: Sequence[str],
    msgid: str,
    references: Sequence[str],
    in_use: Container[str],
) -> None:
    """Give a new text the translations of those that it replaces, as outdated."""
    sources = [entry for entry in map(file.get, old_ids) if entry and entry.translation]
    known = file.get_even_obsolete(msgid)
    if not sources or (known and known.translation and not known.obsolete):
        return
    first = sources[0]
    if known:
        file.put(_inheriting(with_obsolete(known, False), sources))
    elif first.msgid in in_use:
        file.put(_inheriting(_new(msgid, references), sources))
    else:  # It keeps its place and its comments.
        file.put(_inheriting(with_id(first, msgid, _END), sources), in_place_of=first.msgid)
    for source in sources:
        if source.msgid not in in_use and file.get(source.msgid):
            file.put(with_obsolete(source, True))


def _inheriting(entry: Entry, sources: Sequence[Entry]) -> Entry:
    entry = with_translation(entry, joined(source.translation for source in sources), _END)
    if any(map(is_by_machine, sources)):
        entry = with_comments(entry, [f"# {BY_MACHINE}"], _END)
    first = sources[0]
    written_for = (first.fuzzy and first.previous_id) or first.msgid
    if written_for == entry.msgid and len(sources) == 1:  # The words are back.
        return with_fuzzy(without_previous_id(entry), is_by_machine(entry), _END)
    return with_previous_id(with_fuzzy(entry, True, _END), written_for, _END)


def _new(msgid: str, references: Sequence[str]) -> Entry:
    return with_comments(new_entry(msgid, "", _END), [f"#. {link}" for link in references], _END)
