"""Making imported notes the written file, without losing a word that only that file has."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from relnotes.commands.publish_plan import releases_of
from relnotes.commands.translate import catalog_header
from relnotes.drafting.target import Target, asked_language, find_target, language_of
from relnotes.edits.po_file import BY_MACHINE, editing
from relnotes.errors import RelnotesError, UsageError
from relnotes.files import short_path
from relnotes.importing import bullets, kept
from relnotes.importing.lines import key_of, keys_in, lines_of
from relnotes.importing.printed import PrintRecord, closest, fingerprint, stored_keys
from relnotes.importing.reading import NotesReader, Reading
from relnotes.importing.receipt import front_matter_with
from relnotes.importing.source import Source, from_release
from relnotes.messages import Location, Message
from relnotes.model import ANY_LANGUAGE, Rest
from relnotes.pipeline.build import Built
from relnotes.rendering.languages import parse_locale
from relnotes.text import one_line
from relnotes.workspace import Workspace
from relnotes.written.document import Document, parse_document
from relnotes.written.file import change_file
from relnotes.written.front_matter import WrittenFile, keys_of, with_front_matter


@dataclass(frozen=True, kw_only=True)
class Replaced:
    """Words of a stored file that the imported notes do not have."""

    at: Location
    text: str
    is_local: bool
    """They are not known to have been in the notes before those were edited."""


@dataclass(frozen=True, kw_only=True)
class FileImport:
    target: Target
    old: WrittenFile
    reading: Reading
    text: str
    """The file's new text, below its front matter."""
    keys: Set[str]
    """Those of the imported lines and translations."""
    replaced: Sequence[Replaced]


def read_release(workspace: Workspace, tag: str) -> Source:
    """Return the text of the release that `publish` would update."""
    forge = workspace.releases()
    found = releases_of(tag, forge.all(tag))
    if not found:
        raise RelnotesError(
            Message(
                "the forge has no release for {tag}",
                hint="check the tag, and that the token may see drafts",
                tag=tag,
            )
        )
    release = forge.read_again(found[0]) or found[0]
    return from_release(release.body, tag, release.url)


class Importer:
    def __init__(self, workspace: Workspace, built: Built, source: Source) -> None:
        self._workspace = workspace
        self._built = built
        self._source = source
        self._notes = NotesReader(workspace, built, source)
        self._record = PrintRecord(workspace.repository.root, built.release.previous)
        self._states = self._record.states()
        self._stored_keys = stored_keys(built.stored)

    def plan(self) -> list[FileImport]:
        """Work out each file's new text. Stacked notes of two written files go back to both."""
        notes = self._notes
        target = find_target(self._workspace, self._built, notes.wording())
        targets = [target]
        folder = self._workspace.store.folder
        for file in self._built.stored.written:
            is_other = file.language not in (target.language, ANY_LANGUAGE)
            if is_other and notes.part_in(file.language) is not notes.part_in(target.language):
                path = folder.path_for(self._built.collected.range, file.language, "md")
                targets.append(Target(path=path, language=file.language, start=file.document.text))
        taken = [notes.part_in(one.language) for one in targets]
        others = [part for part in notes.parts if not any(part is one for one in taken)]
        printed = self._stored_keys.union(*(state.keys for state in self._states))

        reading = notes.read(target.language, others, printed)
        readings = [replace(reading, text=notes.with_words_around(reading.text))]
        readings += [notes.read(one.language, [], printed) for one in targets[1:]]
        if not lines_of(parse_document(readings[0].text)) and not taken[0].is_printed:
            raise UsageError(
                Message(
                    "there are no notes in {source}",
                    hint="check that it is the right one",
                    source=self._source.name,
                )
            )
        return list(map(self._plan_file, targets, readings))

    def save(self, imports: Sequence[FileImport], rest: Rest | None) -> None:
        """Write the files. Translations go first: a PO file that cannot be read stops all."""
        for one in imports:
            self._save_translations(one.reading)
            self._note_unchanged_translations(one.reading)
        for one in imports:
            self._save_file(one, rest or self._source.rest)
        keys = set().union(*(one.keys for one in imports))
        self._record.add(keys, key_of(self._source.name))

    def _plan_file(self, target: Target, reading: Reading) -> FileImport:
        stored = self._built.stored
        old = target.read(target.start)
        is_written = any(f.language in (target.language, ANY_LANGUAGE) for f in stored.written)
        text = reading.text
        own_keys = keys_in(parse_document(text))
        base = self._base(own_keys)
        language = _language_of(parse_document(text))
        if is_written and language != _language_of(old.document):
            if asked_language(self._workspace) is None and not target.language.startswith(language):
                raise _other_language_error(target, language)
            base = frozenset()  # These are the notes in another language, not an edit of them.

        known = own_keys | base
        part = self._notes.part_in(target.language)
        if not is_written:
            text = kept.with_highlights(text, old.document, known)
        else:
            if base or not part.is_printed:
                titles = self._workspace.settings.headings.highlights.values()
                text = kept.with_opening(text, old.document, known, titles)
            if part.is_shortened:
                text = kept.with_old_folds(text, old.document)
            text = kept.with_changes_line(text, old.document)
        text = bullets.with_unreviewed_marks(text, old.document)

        replaced = self._replaced_lines(old, text, base)
        replaced += self._replaced_translations(reading, base)
        translations = self._translations(reading)
        translations.update({id_: new.text for id_, new in reading.translations.items()})
        keys = own_keys.union(map(key_of, translations.values()))
        return FileImport(
            target=target, old=old, reading=reading, text=text, keys=keys, replaced=replaced
        )

    def _base(self, keys: Set[str]) -> frozenset[str]:
        """Return the keys of what the files held when these notes were printed, as far as known."""
        source = self._source
        name = key_of(source.name)
        if source.made_from is None:
            return closest(self._states, keys - self._notes.generated, name)
        candidates = [self._stored_keys, *(state.keys for state in self._states)]
        base = next((c for c in candidates if fingerprint(c) == source.made_from), frozenset())
        # What an earlier import took from this release was in it too.
        earlier = [state.keys for state in self._states if state.source == name]
        return base.union(*earlier[-1:])

    def _replaced_lines(self, old: WrittenFile, text: str, base: Set[str]) -> list[Replaced]:
        present = keys_in(parse_document(text))
        replaced = []
        for line in lines_of(old.document):
            if line.key in present:
                continue
            is_models = bool(line.block and line.block.is_unreviewed)
            is_local = not (is_models or line.key in base or line.key in self._notes.generated)
            at = Location(old.name, line.number + 1)
            replaced.append(Replaced(at=at, text=one_line(line.text), is_local=is_local))
        return replaced

    def _translations(self, reading: Reading) -> dict[str, str]:
        return dict(self._built.stored.translations.get(reading.other_language or "", {}))

    def _replaced_translations(self, reading: Reading, base: Set[str]) -> list[Replaced]:
        current = self._translations(reading)
        texts = [current[id_] for id_ in reading.translations if id_ in current]
        if not texts or reading.other_language is None:
            return []
        folder = self._workspace.store.folder
        path = folder.path_for(self._built.collected.range, reading.other_language, "po")
        at = Location(short_path(path))
        return [Replaced(at=at, text=text, is_local=key_of(text) not in base) for text in texts]

    def _save_file(self, one: FileImport, rest: Rest | None) -> None:
        def change(current: str) -> str:
            # The file may have been saved while the forge was asked.
            if not keys_in(one.target.read(current).document) <= keys_in(one.old.document):
                raise RelnotesError(
                    Message(
                        "{file} changed during the import, and is left alone",
                        hint="import again",
                        file=one.old.name,
                    )
                )
            front = front_matter_with(one.old.document, self._source.receipt)
            covers = keys_of(self._built.release.entries)
            text = front + one.text.strip("\n") + "\n"
            return with_front_matter(text, rest=rest, covers=covers, is_unfinished=False)

        change_file(one.target.path, change)

    def _note_unchanged_translations(self, reading: Reading) -> None:
        """They stay as they were published, but may no longer say what the text says."""
        before = self._built.release.translations.get(reading.other_language or "", {})
        known = set(before.values())
        for text, translation in reading.translations.items():
            if text not in before and translation.text in known:
                self._workspace.reporter.note(
                    Message(
                        "this text was reworded, and its translation was not: {text}",
                        hint="check that both still say the same",
                        text=text,
                    )
                )

    def _save_translations(self, reading: Reading) -> None:
        language = reading.other_language
        if not reading.translations or language is None:
            return
        path = self._workspace.store.folder.path_for(self._built.collected.range, language, "po")
        header = catalog_header(self._built.release, parse_locale(language, ["zh", "en"]))
        with editing(path, header) as catalog:
            texts = {entry.msgid: entry.references for entry in catalog.entries()}
            catalog.update({**dict.fromkeys(reading.translations, ()), **texts}, {})
            for message_id, new in reading.translations.items():
                comment = BY_MACHINE if new.is_unreviewed else ""
                catalog.set_translation(
                    message_id, new.text, fuzzy=new.is_unreviewed, comment=comment
                )


def refuse_local_edits(imports: Sequence[FileImport]) -> None:
    """Stop at words that the notes lack, and that nobody is known to have deleted from them."""
    local = [line for one in imports for line in one.replaced if line.is_local]
    if local:
        raise RelnotesError(
            Message(
                "the imported notes lack {count:,} line that may be newer than they are: {text}",
                plural="the imported notes lack {count:,} lines that may be newer than they are, "
                "first: {text}",
                hint="copy what you need into the notes, or pass --force to replace it",
                at=local[0].at,
                count=len(local),
                text=local[0].text,
            )
        )


def _other_language_error(target: Target, language: str) -> RelnotesError:
    return RelnotesError(
        Message(
            "the imported notes are in {language}, and {file} is not",
            hint="pass --lang {language} to keep both, or --lang {own} to replace that file",
            language=language,
            file=short_path(target.path),
            own=target.language,
        )
    )


def _language_of(document: Document) -> str:
    return language_of(line.text for line in lines_of(document) if line.block)
