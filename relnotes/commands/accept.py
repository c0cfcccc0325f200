"""Finding the texts of a model's that nobody has reviewed, and accepting them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from relnotes.change_keys import index_changes
from relnotes.drafting.target import language_of
from relnotes.edits.listing import StoredFile
from relnotes.edits.po_file import PoFile, editing, is_outdated, is_unreviewed
from relnotes.edits.translations import texts_to_translate
from relnotes.errors import UsageError
from relnotes.messages import Location, Message
from relnotes.model import ANY_LANGUAGE, Entry, Release
from relnotes.pipeline.build import Built
from relnotes.pipeline.outline import citation_reader
from relnotes.text import one_line
from relnotes.workspace import Workspace
from relnotes.written import marks
from relnotes.written.file import change_file
from relnotes.written.front_matter import read_written


@dataclass(frozen=True, kw_only=True)
class Unreviewed:
    """A block of a written file, or a translation, as a model wrote it."""

    file: StoredFile
    line: int
    language: str
    text: str
    source: str | None = None
    """For a translation, the text that it translates."""
    flags: tuple[str, ...] = ()
    """Its words that no cited change bears out."""
    changes: frozenset[str] = frozenset()
    """The changes that it cites, by link or else by reference."""

    @property
    def location(self) -> Location:
        return Location(self.file.shown, self.line)


def find_unreviewed(
    workspace: Workspace, built: Built, changes: Sequence[str] = (), languages: Collection[str] = ()
) -> list[Unreviewed]:
    """Return the unreviewed texts, flagged ones first: all, or of these changes and languages."""
    wanted = {_link(entry) for entry in _entries_named(built.release, changes)}
    found = [*_blocks(workspace, built), *_translations(workspace, built)]
    if wanted:
        found = [text for text in found if text.changes & wanted]
    if languages:
        found = [text for text in found if _is_among(text.language, languages)]
    return sorted(found, key=lambda text: not text.flags)


def accept_texts(
    workspace: Workspace, texts: Sequence[Unreviewed], *, tidy: bool = False
) -> list[Unreviewed]:
    """Accept these texts, and return them without any that changed since they were found.

    `tidy` also removes from their files the marks that an edit has already made void.
    """
    paths = {text.file: workspace.store.folder.writable(text.file.name) for text in texts}
    accepted: list[Unreviewed] = []
    for file, path in paths.items():
        own = [text for text in texts if text.file == file]
        if file.kind == "po":
            with editing(path) as document:
                accepted += _lift_flags(document, own)
        else:
            change_file(path, partial(_lift_marks, own, accepted, tidy))
    return accepted


def count_outdated(workspace: Workspace, built: Built, languages: Collection[str] = ()) -> int:
    """Count the translations that were written for another wording, and so cannot be accepted."""
    outdated = set()
    for file, document in _po_files(workspace, built):
        if not languages or _is_among(file.language, languages):
            texts = texts_to_translate(built.release, file.language)
            done = built.release.translations.get(file.language, {})
            for entry in filter(is_outdated, document.entries()):
                if entry.msgid in texts and entry.msgid not in done:
                    outdated.add((file.language, entry.msgid))
    return len(outdated)


def _entries_named(release: Release, changes: Sequence[str]) -> Iterator[Entry]:
    entries = index_changes(release.entries)
    for change in changes:
        entry = entries.get(change.strip().lstrip("#!＃").lower())
        if entry is None:
            raise UsageError(
                Message(
                    "{version} lists no change '{change}'",
                    hint="give a PR's number or a commit's id",
                    version=release.version,
                    change=change,
                )
            )
        yield entry


def _blocks(workspace: Workspace, built: Built) -> Iterator[Unreviewed]:
    folder = workspace.store.folder
    reader = citation_reader(built.release, built.collected, workspace.run_settings)
    # The notes that a release inherits from several pre-releases are named after all of them.
    in_use = {name for notes in built.stored.written for name in notes.name.split(" + ")}
    for file, _ in folder.listing().files_for(built.collected.range):
        if file.shown not in in_use:
            continue
        notes = read_written(folder.read(file), file.shown, file.language)
        if notes is None:
            continue
        document = notes.document
        language = file.language
        if language == ANY_LANGUAGE:
            language = language_of(block.text for block in document.blocks)
        for block in document.blocks:
            if block.is_unreviewed:
                yield Unreviewed(
                    file=file,
                    line=block.start + 1,
                    language=language,
                    text=one_line(block.text),
                    flags=block.flags,
                    changes=frozenset(map(_link, reader.entries(block.text, document.definitions))),
                )


def _translations(workspace: Workspace, built: Built) -> Iterator[Unreviewed]:
    seen = set()
    for file, document in _po_files(workspace, built):
        texts = texts_to_translate(built.release, file.language)
        done = built.stored.translations.get(file.language, {})
        for entry in filter(is_unreviewed, document.entries()):
            key = (file.language, entry.msgid)
            if entry.msgid in texts and entry.msgid not in done and key not in seen:
                seen.add(key)
                yield Unreviewed(
                    file=file,
                    line=entry.line or 1,
                    language=file.language,
                    text=one_line(entry.translation),
                    source=entry.msgid,
                    changes=frozenset(texts[entry.msgid]),
                )


def _po_files(workspace: Workspace, built: Built) -> Iterator[tuple[StoredFile, PoFile]]:
    """Yield the release's PO files, those that win first."""
    folder = workspace.store.folder
    for file, _ in reversed(folder.listing().files_for(built.collected.range)):
        if file.kind == "po":
            yield file, PoFile(folder.read(file), file.shown)


def _lift_flags(document: PoFile, texts: Sequence[Unreviewed]) -> Iterator[Unreviewed]:
    for text in texts:
        entry = document.get(text.source or "")
        if entry and is_unreviewed(entry) and one_line(entry.translation) == text.text:
            document.set_translation(entry.msgid, entry.translation, fuzzy=False)
            yield text


def _lift_marks(
    texts: Sequence[Unreviewed], accepted: list[Unreviewed], tidy: bool, old: str
) -> str:
    """Return the file without these texts' marks, and add the texts to `accepted`."""
    file = texts[0].file
    notes = read_written(old, file.shown, file.language)
    if notes is None:
        return old
    lines = list(notes.document.lines)
    waiting: dict[str, list[Unreviewed]] = {}
    for text in texts:
        waiting.setdefault(text.text, []).append(text)
    for block in notes.document.blocks:
        if block.is_unreviewed:
            same = waiting.get(one_line(block.text))
            if not same:
                continue
            accepted.append(same.pop(0))
        elif not tidy:
            continue
        for number in range(block.start, block.stop):
            lines[number] = marks.without_unreviewed(lines[number])
    return "\n".join(lines)


def _link(entry: Entry) -> str:
    return entry.url or entry.reference


def _is_among(language: str, languages: Collection[str]) -> bool:
    return language in languages or language.partition("_")[0] in languages
