"""The sentences of a project's PR templates, which are no one's release note."""

import re
from collections.abc import Iterator

from relnotes.history.git import GitError
from relnotes.history.repository import Repository
from relnotes.text import one_line

_FOLDERS = (".github", ".gitea", ".forgejo", ".gitee", ".gitlab", "docs")
_TEMPLATE = re.compile(r"(?:[^/]+/)?(?:pull|merge)_request_templates?(?:[./].*)?", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.{0,1000}?(?:-->|$)")
_LARGEST = 100_000


def read_template_text(repository: Repository) -> str:
    """Return all the templates, one after the other."""
    files = (*_saved(repository), *_committed(repository))
    return "\n".join(data[:_LARGEST].decode(errors="replace") for data in files)


def read_template_lines(repository: Repository) -> frozenset[str]:
    """Return each line of the templates that is not blank, as `one_line` gives it."""
    text = read_template_text(repository)
    lines = {one_line(_COMMENT.sub("", line)) for line in text.splitlines()}
    return frozenset(lines - {""})


def _saved(repository: Repository) -> Iterator[bytes]:
    root = repository.root
    for pattern in ("*", *(f"{folder}/*" for folder in _FOLDERS), ".git?*/*/*"):
        for path in root.glob(pattern):
            is_template = _TEMPLATE.fullmatch(path.relative_to(root).as_posix())
            if is_template and path.is_file() and not path.is_symlink():
                yield path.read_bytes()


def _committed(repository: Repository) -> list[bytes]:
    try:
        names = filter(_TEMPLATE.fullmatch, repository.files("HEAD"))
        return [repository.committed_file(name) or b"" for name in names]
    except GitError:  # There is no commit yet, or a partial clone cannot fetch the file.
        return []
