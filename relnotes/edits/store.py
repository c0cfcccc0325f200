"""What people wrote for a release, in `.relnotes/`: edits, highlights and translations."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from babel import Locale, UnknownLocaleError

from relnotes.edits.folder import Folder
from relnotes.edits.listing import Listing, StoredFile
from relnotes.edits.po_file import read_translations
from relnotes.edits.prose_files import read_prose
from relnotes.edits.schema import Edits, combine, read_edits
from relnotes.history.repository import Repository
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE
from relnotes.records import ResolvedRange
from relnotes.written.front_matter import WrittenFile


@dataclass(frozen=True, kw_only=True)
class ReleaseEdits:
    edits: Edits = field(default_factory=Edits)
    highlights: dict[str, str] = field(default_factory=dict)
    closing: dict[str, str] = field(default_factory=dict)
    translations: dict[str, Mapping[str, str]] = field(default_factory=dict)
    written: tuple[WrittenFile, ...] = ()
    """The files with the key `rest`, one for each language at most."""
    machine_translations: dict[str, Mapping[str, str]] = field(default_factory=dict)
    """Those that a model made for the text as it is now, and that nobody has reviewed."""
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
        return self.load_from(self.folder.listing(), resolved)

    def load_all(self, ranges: Iterable[ResolvedRange]) -> dict[ResolvedRange, ReleaseEdits]:
        """Do `load` for many releases, from one listing of the folder."""
        listing = self.folder.listing()
        return {resolved: self.load_from(listing, resolved) for resolved in ranges}

    def load_from(self, listing: Listing, resolved: ResolvedRange) -> ReleaseEdits:
        """Do `load` with a listing that is still true."""
        files = listing.files_for(resolved)
        edits = []
        translations: dict[str, Mapping[str, str]] = {}
        by_machine: dict[str, Mapping[str, str]] = {}
        for file, is_own in files:
            if file.kind == "yml":
                edits.append(self._read_edits(file, is_own))
            elif file.kind == "po":
                done, unreviewed = read_translations(self.folder.read(file), file.shown)
                translations[file.language] = {**translations.get(file.language, {}), **done}
                by_machine[file.language] = {**by_machine.get(file.language, {}), **unreviewed}

        prose = read_prose(listing, resolved, self.folder.read)
        warnings = list(prose.warnings)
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
        for file, is_own in files:
            if is_own and not _is_language(file.language):
                warnings.append(
                    Message(
                        "{file} is not used, since '{code}' is not a language",
                        hint="name it with a code such as zh or en, or with none",
                        file=file.shown,
                        code=file.language,
                    )
                )
        return ReleaseEdits(
            edits=combine(edits),
            highlights=prose.highlights,
            closing=prose.closing,
            written=prose.written,
            translations=translations,
            machine_translations=by_machine,
            warnings=tuple(warnings),
        )

    def _read_edits(self, file: StoredFile, is_own: bool) -> Edits:
        edits = read_edits(self.folder.read(file), file.shown)
        if is_own:
            return edits
        return replace(edits, name={}, base=None, inherited_files=frozenset([file.shown]))


def _is_language(code: str) -> bool:
    if code == ANY_LANGUAGE:
        return True
    try:
        Locale.parse(code)
    except (ValueError, UnknownLocaleError):
        return False
    return True
