"""The actions that make text a person's own: accept and translate."""

from collections.abc import Sequence

from relnotes.change_keys import change_key
from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.model import Entry
from relnotes.review.actions import facts, po_entries, typed
from relnotes.review.actions.fields import Fields
from relnotes.review.actions.files import Files, links
from relnotes.review.actions.wording import Wording
from relnotes.written import marks
from relnotes.written.sentences import PLACEHOLDER


def accept(files: Files, fields: Fields) -> None:
    keys = fields.names("changes")
    changes = files.changes(keys)
    rows = files.notes.rows(fields.names("rows"))
    files.select = list(rows)
    files.select_changes = changes
    if keys:
        rows += files.notes.citing(keys)
    asked = fields.names("languages")
    if _is_among(files.context.language, asked):
        for piece in rows:
            piece.lines = marks.without_unreviewed("\n".join(piece.lines)).rstrip().split("\n")
    languages = [language for language in files.languages if _is_among(language, asked)]
    if not languages:
        return
    texts = [text for piece in rows for text in files.notes.wording.message_ids(piece)]
    # The page shows an upgrade note beside the bullet that cites its change.
    noted = {change_key(entry): entry.note for entry in files.context.release.entries if entry.note}
    for piece in rows if noted else ():
        texts += [noted[key] for key in files.notes.wording.keys(piece.text) & noted.keys()]
    for change in changes:
        if isinstance(change, Entry):
            texts += [change.title, change.note or "", change.step.title if change.step else ""]
    for language in languages:
        for text in dict.fromkeys(texts):
            po_entries.accept(files.catalog(language), text)


def translate(files: Files, fields: Fields) -> None:
    language = fields.language() or fields.line("language")
    if not fields.has("row"):
        _translate_change(files, fields, language)
        return
    wording = files.notes.wording
    piece = files.notes.row(fields.line("row"))
    source = marks.without_marks(piece.text)
    text = typed.without_comments(fields.line("text"), source)
    pairs = [(source, typed.as_paragraph_line(text))]
    if piece.kind == "heading":
        pairs = [(source, typed.as_title(text))]
    elif piece.kind == "row":
        filled = [cell for cell in typed.row_cells(source) if cell.strip()]
        cells = typed.row_cells(typed.as_row(text, "|".join(filled)))
        pairs = list(zip(filled, cells, strict=False))
    for original, translation in pairs:
        message_id = wording.sentence(original.strip()).message_id
        if any(map(str.isalpha, message_id)):
            translation = _with_placeholders(wording, original.strip(), translation.strip())
            references = links(wording.entries(original))
            po_entries.translate(files.catalog(language), message_id, translation, references)
    files.select = [piece]


def _translate_change(files: Files, fields: Fields, language: str) -> None:
    [entry] = files.entries([fields.line("change")])
    field = fields.choice("field", ("title", "note"))
    source = entry.title if field == "title" else entry.note
    if not source:
        raise UsageError(Message("there is nothing to translate", hint="write the text first"))
    if language in (entry.titles if field == "title" else entry.notes):  # That wins over a PO file.
        facts.set_wording(files, entry, field, fields.line("text"), language)
    else:
        po_entries.translate(files.catalog(language), source, fields.line("text"), links([entry]))
    files.select_changes = [entry]


def _with_placeholders(wording: Wording, source: str, translation: str) -> str:
    """Put placeholders for the citations that were typed, since the source supplies those."""
    sentence = wording.sentence(source)
    numbers = {}
    for number, group in sentence.inner.items():
        numbers[frozenset(wording.keys(source[group.start : group.stop]))] = number
    own = wording.sentence(translation)
    for group in filter(None, [own.last, *reversed(list(own.inner.values()))]):
        keys = frozenset(wording.keys(translation[group.start : group.stop]))
        before, after = translation[: group.start], translation[group.stop :]
        if keys in numbers:
            translation = f"{before}{{{numbers[keys]}}}{after}"
        elif keys <= wording.keys(source):
            translation = before.rstrip() + after
        else:
            raise UsageError(
                Message(
                    "the translation cites a change that the text does not",
                    hint="cite it in the text, and both languages will",
                )
            )
    known = PLACEHOLDER.findall(sentence.message_id)
    for placeholder in PLACEHOLDER.finditer(translation):
        if placeholder[1] not in known:
            raise UsageError(
                Message("the text has no {mark}", hint="remove it", mark=placeholder[0])
            )
    return translation


def _is_among(language: str, asked: Sequence[str]) -> bool:
    return not asked or language in asked or language.partition("_")[0] in asked
