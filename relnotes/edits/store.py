"""What people wrote for a release, in `.relnotes/`: edits, highlights and translations."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from relnotes.edits.folder import Folder
from relnotes.edits.highlights import split_prose
from relnotes.edits.po_file import reviewed
from relnotes.edits.schema import Edits, combine, read_edits
from relnotes.history.repository import Repository
from relnotes.records import ResolvedRange


@dataclass(frozen=True, kw_only=True)
class ReleaseEdits:
    edits: Edits = field(default_factory=Edits)
    highlights: dict[str, str] = field(default_factory=dict)
    closing: dict[str, str] = field(default_factory=dict)
    translations: dict[str, Mapping[str, str]] = field(default_factory=dict)


class EditStore:
    def __init__(self, repository: Repository) -> None:
        self.folder = Folder(repository)

    def every_edit(self) -> Edits:
        """Merge the editing files of all releases."""
        files = (file for file in self.folder.files if file.kind == "yml")
        return combine([read_edits(self.folder.read(file), file.shown) for file in files])

    def load(self, resolved: ResolvedRange) -> ReleaseEdits:
        """Read and merge the files that apply to a release."""
        edits = []
        has_own_prose = False
        highlights: dict[str, str] = {}
        closing: dict[str, str] = {}
        translations: dict[str, Mapping[str, str]] = {}
        for file, is_own in self.folder.files_for(resolved):
            text = self.folder.read(file)
            if file.kind == "yml":
                found = read_edits(text, file.shown)
                carried = replace(
                    found, name={}, base=None, inherited_files=frozenset([file.shown])
                )
                edits.append(found if is_own else carried)
            elif file.kind == "md":
                if is_own and not has_own_prose:
                    highlights.clear()
                    closing.clear()
                    has_own_prose = True
                highlights[file.language], closing[file.language] = split_prose(text, file.shown)
            else:
                translations[file.language] = {
                    **translations.get(file.language, {}),
                    **reviewed(text, file.shown),
                }
        return ReleaseEdits(
            edits=combine(edits),
            highlights={language: text for language, text in highlights.items() if text},
            closing={language: text for language, text in closing.items() if text},
            translations=translations,
        )
