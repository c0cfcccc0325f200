"""The files while one action changes them. Each is read only if the action asks for it."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from relnotes.change_keys import ByReference, change_key
from relnotes.commands.translate import catalog_header
from relnotes.edits.po_file import PoFile
from relnotes.edits.schema import Edit, Edits, read_edits
from relnotes.edits.write import Value, narrowed, with_keys
from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.model import Entry, LeftOut
from relnotes.rendering.languages import parse_locale
from relnotes.review.actions import po_entries
from relnotes.review.actions.context import EDITS, NOTES, PO, Context, Outcome, StaleError
from relnotes.review.actions.notes import Notes
from relnotes.review.actions.pieces import Piece
from relnotes.written.front_matter import read_written, with_front_matter

Change = Entry | LeftOut


class Files:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.select: Sequence[Piece] = ()
        self.select_changes: Sequence[Change] = ()
        self._notes: Notes | None = None
        self._edits: Edits | None = None
        self._named: set[str] = set()
        self._catalogs: dict[str, PoFile] = {}
        self._keys: dict[tuple[str, ...], Value | None] = {}
        self._reworded: list[tuple[Sequence[str], str, Sequence[Entry]]] = []

    @property
    def notes(self) -> Notes:
        """The written notes. If there are none, they are begun."""
        if self._notes is None:
            self._notes = self._read_notes()
        return self._notes

    @property
    def edits(self) -> Edits:
        """What the editing file says of the release, and of the changes that the action names."""
        if self._edits is None:
            text = narrowed(self.context.texts.get(EDITS, ""), self._named)
            self._edits = read_edits(text, self._name(EDITS))
        return self._edits

    @property
    def languages(self) -> list[str]:
        """Those that have a PO file."""
        texts = self.context.texts
        return [role.removeprefix(PO) for role in texts if role.startswith(PO) and texts[role]]

    def catalog(self, language: str) -> PoFile:
        """Return a language's PO file. If there is none, it is begun."""
        role = PO + language
        if role not in self.context.names:
            raise UsageError(
                Message(
                    "the notes are not translated into '{language}'",
                    hint="name it with --lang",
                    language=language,
                )
            )
        if role not in self._catalogs:
            text = self.context.texts.get(role, "")
            header = ""
            if "msgid" not in text:
                header = catalog_header(self.context.release, parse_locale(language, ["zh", "en"]))
            self._catalogs[role] = PoFile(text, self._name(role), header)
        return self._catalogs[role]

    def changes(self, keys: Iterable[str]) -> list[Change]:
        """Return these changes, listed or left out."""
        found = []
        for key in keys:
            if key not in self._changes:
                raise StaleError(Message("this release has no change '{key}'", key=key))
            found.append(self._changes[key])
            self._named.add(key)
        self._edits = None
        return found

    def entries(self, keys: Iterable[str]) -> list[Entry]:
        """Return these changes, which must be listed."""
        found = []
        for change in self.changes(keys):
            if not isinstance(change, Entry):
                message = Message(
                    "{key} is left out", hint="bring it back first", key=change_key(change)
                )
                raise UsageError(message)
            found.append(change)
        return found

    def edit_of(self, change: Change) -> Edit:
        """Return what the editing file says of a change."""
        return self.edits.changes.get(self._target(change), Edit())

    def set_fact(self, change: Change, keys: Sequence[str], value: Value | None) -> None:
        """Set one of a change's keys in the editing file, or remove it if `value` is None."""
        self.set_key((self._target(change), *keys), value)

    def set_key(self, keys: Sequence[str], value: Value | None) -> None:
        self._keys[tuple(keys)] = value

    def write(self, piece: Piece, text: str, replaces: Sequence[Piece] = ()) -> None:
        """Give a block new text. Its translation, with those of `replaces`, turns outdated."""
        wording = self.notes.wording
        old = [wording.message_ids(one) for one in (piece, *replaces)] if self.languages else []
        self.notes.write(piece, text)
        if old:
            for *old_ids, new_id in zip(*old, wording.message_ids(piece), strict=False):
                self.outdate(old_ids, new_id, wording.entries(text))

    def outdate(self, old_ids: Sequence[str], new_id: str, entries: Sequence[Entry]) -> None:
        """Hand the translations of some texts on to the one that replaces them."""
        if new_id and set(old_ids) != {new_id}:
            self._reworded.append((old_ids, new_id, entries))

    def outcome(self) -> Outcome:
        """Return the texts that have changed."""
        self._outdate_translations()
        texts = {role: str(catalog) for role, catalog in self._catalogs.items()}
        select = [change_key(change) for change in self.select_changes]
        if self._keys:
            old = self.context.texts.get(EDITS, "")
            texts[EDITS] = with_keys(old, self._keys, self._name(EDITS))
        if self._notes:
            text = self._notes.text()
            if self._notes.rest or text != self._notes.file.document.text:
                texts[NOTES] = text
            select = self._notes.ids(self.select) if self.select else select
        changed = {r: text for r, text in texts.items() if text != self.context.texts.get(r, "")}
        return Outcome(texts=changed, select=select)

    def _read_notes(self) -> Notes:
        context = self.context
        file = context.notes
        if file is None:  # With `list`, the first bullet takes no other change out of view.
            text = with_front_matter(context.texts.get(NOTES, ""), rest="list")
            file = read_written(text, self._name(NOTES), context.language)
            assert file is not None
        return Notes(context, file)

    def _outdate_translations(self) -> None:
        if not self._reworded or not self.languages:
            return
        old = {text for old_ids, _, _ in self._reworded for text in old_ids}
        in_use = self.notes.in_use(old) if self.context.notes else set()
        for entry in self.context.release.entries:
            in_use.update((entry.title, entry.note or ""))
        for language in self.languages:
            for old_ids, new_id, entries in self._reworded:
                po_entries.reword(self.catalog(language), old_ids, new_id, links(entries), in_use)

    @cached_property
    def _changes(self) -> dict[str, Change]:
        release = self.context.release
        changes: list[Change] = [*release.left_out, *release.entries]
        return {change_key(change): change for change in changes}

    @cached_property
    def _targets(self) -> dict[str, str]:
        """The editing file's name for each change that it has, which may be any commit's id."""
        if self.edits.changes.keys() <= self._changes.keys():
            return {}
        index = ByReference((key, c.pr, c.commits) for key, c in self._changes.items())
        return {index.get(target) or target: target for target in self.edits.changes}

    def _target(self, change: Change) -> str:
        key = change_key(change)
        return self._targets.get(key, key)

    def _name(self, role: str) -> str:
        return self.context.names.get(role, role)


def links(entries: Iterable[Entry]) -> list[str]:
    """Return the changes as a PO file's comments name them."""
    return [entry.url or entry.reference for entry in entries]
