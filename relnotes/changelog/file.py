"""A changelog on disk, in the encoding that it has."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from relnotes.errors import UsageError
from relnotes.files import decode_for_rewrite, is_inside, read_bytes
from relnotes.history.repository import Repository
from relnotes.messages import Location, Message
from relnotes.writing import write_atomically

_USUAL_NAME = "CHANGELOG.md"


@dataclass(frozen=True)
class ChangelogFile:
    path: Path
    text: str
    encoding: str

    def save(self, text: str) -> None:
        """Write the text with the encoding and the byte order that the file had."""
        write_atomically(self.path, text.encode(self.encoding))


def changelog_path(named: Path | None, repository: Repository, paths: Sequence[str]) -> Path:
    """Return the named file, else the usual one. A package keeps its own, in its folder."""
    path = named or _usual_path(repository, paths)
    if path.suffix.lower() in (".rst", ".html", ".json"):
        raise UsageError(
            Message(
                "a changelog is written as Markdown", hint="name a .md file", at=Location(str(path))
            )
        )
    return path


def open_changelog(path: Path) -> ChangelogFile:
    """Read a changelog. A file that does not exist yet is empty."""
    data = read_bytes(path) if path.exists() else b""
    text, encoding = decode_for_rewrite(data, path)
    return ChangelogFile(path, text, encoding)


def _usual_path(repository: Repository, paths: Sequence[str]) -> Path:
    root = repository.root
    if not repository.has_work_tree:
        raise UsageError(
            Message(
                "{root} has no work tree to hold {name}",
                hint="pass --file",
                root=root,
                name=_USUAL_NAME,
            )
        )
    folder = next((root / path for path in paths if (root / path).is_dir()), root)
    spellings = sorted(p for p in folder.iterdir() if p.name.lower() == _USUAL_NAME.lower())
    path = spellings[0] if spellings else folder / _USUAL_NAME
    if not is_inside(path, root):
        raise UsageError(
            Message(
                "{path} links out of the repository",
                hint="if that is meant, pass --file",
                path=path,
            )
        )
    return path
