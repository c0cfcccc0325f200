"""What people wrote for a release, in `.relnotes/`: edits, highlights and translations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from relnotes.edits.folder import Folder
from relnotes.edits.highlights import split_prose
from relnotes.edits.listing import Listing, StoredFile
from relnotes.edits.po_file import reviewed
from relnotes.edits.schema import Edits, combine, read_edits
from relnotes.history.repository import Repository
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE
from relnotes.records import ResolvedRange


@dataclass(frozen=True, kw_only=True)
class ReleaseEdits:
    edits: Edits = field(default_factory=Edits)
    highlights: dict[str, str] = field(default_factory=dict)
    closing: dict[str, str] = field(default_factory=dict)
    translations: dict[str, Mapping[str, str]] = field(default_factory=dict)
    warnings: tuple[Message, ...] = ()
    """About files that seem meant for the release, and are not used."""


class EditStore:
    """Each call reads the folder anew."""

    def __init__(self, repository: Repository) -> None:
        self.folder = Folder(repository)

    def every_edit(self) -> Edits:
        """Merge the editing files of all releases."""
        files = (file for file in self.folder.listing().files if file.kind == "yml")
        return combine([read_edits(self.folder.read(file), file.shown) for file in files])

    def load(self, resolved: ResolvedRange) -> ReleaseEdits:
        """Read and merge the files that apply to a release."""
        return self._load(self.folder.listing(), resolved)

    def load_all(self, ranges: Iterable[ResolvedRange]) -> dict[ResolvedRange, ReleaseEdits]:
        """Do `load` for many releases, from one listing of the folder."""
        listing = self.folder.listing()
        return {resolved: self._load(listing, resolved) for resolved in ranges}

    def _load(self, listing: Listing, resolved: ResolvedRange) -> ReleaseEdits:
        files = listing.files_for(resolved)
        edits = []
        translations: dict[str, Mapping[str, str]] = {}
        for file, is_own in files:
            if file.kind == "yml":
                edits.append(self._read_edits(file, is_own))
            elif file.kind == "po":
                found = reviewed(self.folder.read(file), file.shown)
                translations[file.language] = {**translations.get(file.language, {}), **found}

        chosen, warnings = self._choose_prose([pair for pair in files if pair[0].kind == "md"])
        highlights = {}
        closing = {}
        for language, file in chosen.items():
            highlights[language], closing[language] = split_prose(
                self.folder.read(file), file.shown
            )

        known = {file for file, _ in files}
        for file in listing.misnamed_for(resolved):
            if file not in known:
                warnings.append(
                    Message(
                        "{file} is not used",
                        hint="name it VERSION.yml, VERSION.md, VERSION.LANG.md or VERSION.LANG.po",
                        file=file.shown,
                    )
                )
        return ReleaseEdits(
            edits=combine(edits),
            highlights={language: text for language, text in highlights.items() if text},
            closing={language: text for language, text in closing.items() if text},
            translations=translations,
            warnings=tuple(warnings),
        )

    def _read_edits(self, file: StoredFile, is_own: bool) -> Edits:
        edits = read_edits(self.folder.read(file), file.shown)
        if is_own:
            return edits
        return replace(edits, name={}, base=None, inherited_files=frozenset([file.shown]))

    def _choose_prose(
        self, files: Sequence[tuple[StoredFile, bool]]
    ) -> tuple[dict[str, StoredFile], list[Message]]:
        """Choose each language's highlights. A release's own replace all that it inherits."""
        own = [file for file, is_own in files if is_own]
        inherited = {file.language: file for file, is_own in files if not is_own}
        if not own:
            return inherited, []

        chosen = {file.language: file for file in own}
        warnings = []
        for file in own:
            winner = chosen[file.language]
            if winner != file and self.folder.read(file).strip():
                warnings.append(
                    Message(
                        "{file} is not used, since {other} is for the same release",
                        hint="merge them",
                        file=file.shown,
                        other=winner.shown,
                    )
                )
        for file in inherited.values():
            if not _is_rewritten(file.language, chosen) and self.folder.read(file).strip():
                warnings.append(
                    Message(
                        "{file} is not used, since this release has highlights of its own",
                        hint="copy it beside {other}, under this release's name",
                        file=file.shown,
                        other=own[-1].shown,
                    )
                )
        return chosen, warnings


def _is_rewritten(language: str, own: Mapping[str, StoredFile]) -> bool:
    """Whether a release's own highlights take the place of inherited ones in this language."""
    if language == ANY_LANGUAGE and len(own) > 1:
        return True
    return language in own or ANY_LANGUAGE in own
