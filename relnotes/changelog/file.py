"""A changelog on disk, in the encoding that it has."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from relnotes.errors import UsageError
from relnotes.files import decode, is_inside, read_bytes
from relnotes.history.repository import Repository
from relnotes.writing import write_atomically

_USUAL_NAME = "CHANGELOG.md"


@dataclass(frozen=True)
class ChangelogFile:
    path: Path
    text: str
    encoding: str

    def save(self, text: str) -> None:
        write_atomically(self.path, text.encode(self.encoding))


def changelog_path(named: Path | None, repository: Repository, paths: Sequence[str]) -> Path:
    """A package keeps its own, in its folder."""
    path = named or _usual_path(repository, paths)
    if path.suffix.lower() in (".rst", ".html", ".json"):
        raise UsageError(f"{path}: a changelog is written as Markdown; name a .md file")
    return path


def open_changelog(path: Path) -> ChangelogFile:
    """A file that does not exist yet is empty."""
    return ChangelogFile(path, *decode(read_bytes(path) if path.exists() else b"", path))


def _usual_path(repository: Repository, paths: Sequence[str]) -> Path:
    root = repository.root
    if not repository.has_work_tree:
        raise UsageError(f"{root} has no work tree to hold {_USUAL_NAME}; pass --file")
    folder = next((root / path for path in paths if (root / path).is_dir()), root)
    spellings = sorted(p for p in folder.iterdir() if p.name.lower() == _USUAL_NAME.lower())
    path = spellings[0] if spellings else folder / _USUAL_NAME
    if not is_inside(path, root):
        raise UsageError(f"{path} links out of the repository; if that is meant, pass --file")
    return path
