"""A changelog on disk, in the encoding that it has."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from relnotes.changelog.sections import release_sections
from relnotes.errors import RelnotesError, UsageError
from relnotes.files import decode_for_rewrite, is_inside, read_bytes
from relnotes.history.repository import Repository
from relnotes.messages import Location, Message
from relnotes.writing import write_atomically

_USUAL_NAME = "CHANGELOG.md"
# Each in order of preference, and in any case.
_FOLDERS = ("", "docs", "doc", "docs/source", "doc/source")
_STEMS = (
    *("changelog", "changes", "history", "news", "releases"),
    *("release_notes", "release-notes", "releasenotes", "更新日志"),
)
_OTHER_MARKUP = (".adoc", ".asciidoc", ".org", ".rdoc", ".pod")
_SUFFIXES = (".md", ".markdown", ".rst", ".txt", "", *_OTHER_MARKUP)
_NAMES = [stem + suffix for stem in _STEMS for suffix in _SUFFIXES]
_OTHER_SYNTAXES = (".html", ".htm", ".json", *_OTHER_MARKUP)
# A page that only shows another file.
_INCLUDE = re.compile(r"include::|\{include\}|--8<--|\{%-? *include")


@dataclass(frozen=True)
class ChangelogFile:
    path: Path
    text: str
    encoding: str

    def save(self, text: str) -> None:
        """Write the text with the encoding and the byte order that the file had."""
        write_atomically(self.path, text.encode(self.encoding))


def changelog_path(
    named: Path | None, repository: Repository, paths: Sequence[str], tag_folders: Sequence[str]
) -> Path:
    """Return the named file, else the one that is there. A package keeps its own, in its folder.

    `tag_folders` are only guessed from the tag, so no changelog is begun in them.
    """
    path = named or _usual_path(repository, paths, tag_folders)
    if path.suffix.lower() in _OTHER_SYNTAXES and not _has_generated_section(path):
        raise UsageError(
            Message(
                "a changelog is written as Markdown, reStructuredText or plain text",
                hint="name such a file with --file",
                at=Location(str(path)),
            )
        )
    return path


def open_changelog(path: Path) -> ChangelogFile:
    """Read a changelog. A file that does not exist yet is empty."""
    data = read_bytes(path) if path.exists() else b""
    text, encoding = decode_for_rewrite(data, path)
    return ChangelogFile(path, text, encoding)


def _has_generated_section(path: Path) -> bool:
    """Return whether the file holds our Markdown already, which must stay up to date."""
    sections = release_sections(open_changelog(path).text, path.name)
    return any(section.block for section in sections)


def _usual_path(repository: Repository, paths: Sequence[str], tag_folders: Sequence[str]) -> Path:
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
    found = (_existing(one, root) for one in [*(root / name for name in tag_folders), folder])
    path = next(filter(None, found), folder / _USUAL_NAME)
    if not is_inside(path, root):
        raise UsageError(
            Message(
                "{path} links out of the repository",
                hint="if that is meant, pass --file",
                path=path,
            )
        )
    return path


def _existing(folder: Path, root: Path) -> Path | None:
    """Return the first file that lists releases, else the first that is meant to."""
    found = list(_usually_named(folder))
    if len(found) == 1 and found[0].parent == folder:
        return found[0]
    meant = []
    for path in found:
        if not is_inside(path, root):
            meant.append(path)
            continue
        try:
            text = open_changelog(path).text
            if release_sections(text, path.name):
                return path
        except RelnotesError:  # The update will say what is wrong with it.
            return path
        # A `docs/history.md` with no release is about something else.
        is_named_so = path.parent == folder or path.stem.lower() in _STEMS[:2]
        if is_named_so and not _INCLUDE.search(text):
            meant.append(path)
    return next(iter(meant), None)


def _usually_named(folder: Path) -> Iterator[Path]:
    for name in _FOLDERS:
        if (folder / name).is_dir():
            files = [path for path in (folder / name).iterdir() if path.name.lower() in _NAMES]
            files.sort(key=lambda path: (_NAMES.index(path.name.lower()), path.name))
            yield from (path for path in files if not path.is_dir())
