"""What people wrote for a release, in `.relnotes/`: edits, highlights and translations."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from relnotes.core.learnt import Learnt
from relnotes.desk.catalog import reviewed
from relnotes.desk.folder import FOLDER, Folder
from relnotes.desk.prose import split_prose
from relnotes.desk.weights import FILE_NAME, load_weights
from relnotes.history.repository import Repository
from relnotes.records import Span
from relnotes.settings.edits import Edits, combine, read_edits


@dataclass(frozen=True, kw_only=True)
class Papers:
    edits: Edits = field(default_factory=Edits)
    highlights: dict[str, str] = field(default_factory=dict)
    closing: dict[str, str] = field(default_factory=dict)
    translations: dict[str, Mapping[str, str]] = field(default_factory=dict)


class Desk:
    def __init__(self, repository: Repository) -> None:
        self.folder = Folder(repository)

    def learnt(self) -> Learnt:
        text = self.folder.read_named(FILE_NAME)
        return {} if text is None else load_weights(text, f"{FOLDER}/{FILE_NAME}")

    def weights_path(self) -> Path:
        return self.folder.writable(f"{FOLDER}/{FILE_NAME}")

    def every_edit(self) -> Edits:
        files = (file for file in self.folder.files if file.kind == "yml")
        return combine([read_edits(self.folder.read(file), file.shown) for file in files])

    def papers(self, span: Span) -> Papers:
        edits, has_own_prose = [], False
        highlights: dict[str, str] = {}
        closing: dict[str, str] = {}
        translations: dict[str, Mapping[str, str]] = {}
        for file, is_own in self.folder.files_for(span):
            text = self.folder.read(file)
            if file.kind == "yml":
                found = read_edits(text, file.shown)
                carried = replace(found, name={}, base=None, borrowed=frozenset([file.shown]))
                edits.append(found if is_own else carried)
            elif file.kind == "md":
                if is_own and not has_own_prose:
                    highlights, closing, has_own_prose = {}, {}, True
                highlights[file.language], closing[file.language] = split_prose(text, file.shown)
            else:
                translations[file.language] = {
                    **translations.get(file.language, {}),
                    **reviewed(text, file.shown),
                }
        return Papers(
            edits=combine(edits),
            highlights={language: text for language, text in highlights.items() if text},
            closing={language: text for language, text in closing.items() if text},
            translations=translations,
        )
