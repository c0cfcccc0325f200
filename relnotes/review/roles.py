"""The files that the page writes to: the written notes, the editing file and the PO files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from relnotes.drafting.target import Target, find_target
from relnotes.edits.hints import opening
from relnotes.edits.listing import Listing
from relnotes.edits.po_file import PoFile
from relnotes.files import clean_text, short_path
from relnotes.model import ANY_LANGUAGE, Release
from relnotes.pipeline.build import Built
from relnotes.rendering.languages import file_code
from relnotes.review.actions.context import EDITS, NOTES, PO
from relnotes.review.saving import FileChange, content_of, encoded_like
from relnotes.workspace import Workspace
from relnotes.written.front_matter import WrittenFile, read_written, with_front_matter


@dataclass(frozen=True, kw_only=True)
class Roles:
    language: str
    """That of the written file's words."""
    other_languages: Sequence[str]
    """Those that are translated, since they have no written file."""
    notes: WrittenFile | None
    paths: Mapping[str, Path]
    names: Mapping[str, str]
    contents: Mapping[str, bytes | None]
    """As they are on the disk."""
    texts: Mapping[str, str]
    """With what the release inherits, which becomes its own at the first edit."""

    def are_current(self) -> bool:
        """Return whether the files still have these bytes. A file's time may be too coarse."""
        return all(content_of(path) == self.contents[role] for role, path in self.paths.items())

    def changes_for(self, texts: Mapping[str, str], release: Release) -> list[FileChange]:
        """Return what gives the files these texts, the written notes first."""
        changes = []
        for role, path in self.paths.items():
            text = texts.get(role, self.texts[role])
            if text == self.texts[role]:
                continue
            before = self.contents[role]
            if role == EDITS and before is None:
                text = opening(release) + text
            changes.append(FileChange(path, before, encoded_like(before, text, path)))
        return changes


@dataclass(frozen=True, kw_only=True)
class _Choice:
    listing: Listing
    written: Sequence[str]
    target: Target
    other_languages: Sequence[str]
    paths: Mapping[str, Path]


class RoleFinder:
    """It chooses the files anew only when the folder has others, since that may run git."""

    def __init__(self, language: str | None = None) -> None:
        self._language = language
        self._choice: _Choice | None = None

    def find(self, workspace: Workspace, listing: Listing, built: Built) -> Roles:
        """Read the release's own files."""
        choice = self._choice
        written = [file.name for file in built.stored.written]
        is_own = choice is not None and short_path(choice.target.path) in written
        if not (choice and is_own and choice.listing is listing and choice.written == written):
            choice = self._choice = self._choose(workspace, listing, built)

        names = {role: short_path(path) for role, path in choice.paths.items()}
        contents = {role: content_of(path) for role, path in choice.paths.items()}
        texts = {role: clean_text(data or b"", names[role]) for role, data in contents.items()}
        notes = _notes(choice.target, texts[NOTES])
        if notes:
            texts[NOTES] = notes.document.text
        for file, _ in reversed(listing.files_for(built.collected.range)):
            role = PO + file.language
            if file.kind == "po" and role in texts and file.shown != names[role]:
                inherited = workspace.store.folder.read(file)
                texts[role] = _with_entries_of(inherited, texts[role], names[role])
        return Roles(
            language=choice.target.language,
            other_languages=choice.other_languages,
            notes=notes,
            paths=choice.paths,
            names=names,
            contents=contents,
            texts=texts,
        )

    def _choose(self, workspace: Workspace, listing: Listing, built: Built) -> _Choice:
        stored, resolved = built.stored, built.collected.range
        folder = workspace.store.folder
        asking = workspace
        if self._language:
            asking = replace(workspace, options={**workspace.options, "lang": self._language})
        elif stored.written:  # Here, --lang only says what is printed.
            asking = replace(workspace, options={**workspace.options, "lang": ()})
        # The titles tell the language, unless one written file does.
        entries = () if len(stored.written) == 1 else built.release.entries
        target = find_target(asking, built, (entry.title for entry in entries))
        if not stored.written and stored.highlights.keys() == {ANY_LANGUAGE}:
            path = folder.path_for(resolved, ANY_LANGUAGE, "md")
            if path.exists():
                target = replace(target, path=path)

        languages = dict.fromkeys(
            [*map(file_code, workspace.style.languages), *stored.translations]
        )
        taken = {target.language, ANY_LANGUAGE, *(file.language for file in stored.written)}
        others = [code for code in languages if code not in taken]
        paths = {NOTES: target.path, EDITS: folder.path_for(resolved, ANY_LANGUAGE, "yml")}
        for code in others:
            paths[PO + code] = folder.path_for(resolved, code, "po")
        return _Choice(
            listing=listing,
            written=[file.name for file in stored.written],
            target=target,
            other_languages=others,
            paths=paths,
        )


def _notes(target: Target, text: str) -> WrittenFile | None:
    name = short_path(target.path)
    code = target.inherited.language if target.inherited else target.language
    own = read_written(text, name, code)
    if own:
        return own
    if target.inherited:
        return target.read(text)
    highlights = text or target.start
    if not highlights.strip():
        return None
    # With `list`, they are printed as they were: above all the changes.
    return target.read(with_front_matter(highlights.rstrip("\n") + "\n", rest="list"))


def _with_entries_of(inherited: str, own: str, name: str) -> str:
    if not own:
        return inherited
    known = PoFile(own, name)
    pieces = [own.rstrip("\n")]
    for entry in PoFile(inherited, name).entries():
        if entry.translation and not known.get(entry.msgid):
            pieces.append("".join(line.text for line in entry.lines).strip("\n"))
    return "\n\n".join(pieces) + "\n" if pieces[1:] else own
