"""The sentences of a project's PR templates, which are no one's release note."""

import re
from collections.abc import Iterator
from functools import cached_property

from relnotes.history.git import GitError
from relnotes.history.repository import Repository
from relnotes.text import one_line

_FOLDERS = (".github", ".gitea", ".forgejo", ".gitee", ".gitlab", "docs")
_TEMPLATE = re.compile(r"(?:[^/]+/)?(?:pull|merge)_request_templates?(?:[./].*)?", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.{0,1000}?(?:-->|$)")
_LARGEST = 100_000


class PullTemplates:
    """Holds each line of the templates. Few runs ask, so they are read at the first question."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def __contains__(self, line: object) -> bool:
        return isinstance(line, str) and bool(line.strip()) and one_line(line) in self._lines

    @cached_property
    def _lines(self) -> set[str]:
        lines: set[str] = set()
        for data in (*self._saved(), *self._committed()):
            for line in data[:_LARGEST].decode(errors="replace").splitlines():
                lines.add(one_line(_COMMENT.sub("", line)))
        return lines

    def _saved(self) -> Iterator[bytes]:
        root = self._repository.root
        for pattern in ("*", *(f"{folder}/*" for folder in _FOLDERS), ".git?*/*/*"):
            for path in root.glob(pattern):
                is_template = _TEMPLATE.fullmatch(path.relative_to(root).as_posix())
                if is_template and path.is_file() and not path.is_symlink():
                    yield path.read_bytes()

    def _committed(self) -> list[bytes]:
        try:
            names = filter(_TEMPLATE.fullmatch, self._repository.files("HEAD"))
            return [self._repository.committed_file(name) or b"" for name in names]
        except GitError:  # There is no commit yet, or a partial clone cannot fetch the file.
            return []
