"""The names that packages give themselves, in `package.json` and its like."""

import json
import posixpath
import tomllib
from collections import defaultdict
from collections.abc import Callable

from relnotes.history.git import GitError
from relnotes.history.repository import Repository

# By a manifest's file name: how it is parsed, and the keys that may lead to the name.
_FORMATS: dict[str, tuple[Callable[[str], object], tuple[str, ...]]] = {
    "package.json": (json.loads, ("name",)),
    "composer.json": (json.loads, ("name",)),
    "Cargo.toml": (tomllib.loads, ("package.name",)),
    "pyproject.toml": (tomllib.loads, ("project.name", "tool.poetry.name")),
}
_COPIES = {"node_modules", "vendor", "third_party", "testdata", "fixtures", "__fixtures__"}


def folders_by_name(repository: Repository, commit: str) -> dict[str, list[str]]:
    """Return the folders of a commit whose manifests declare each name. The root's is empty."""
    try:
        paths = [path for path in repository.files(commit) if _is_manifest(path)]
        contents = repository.contents(commit, paths)
    except GitError:  # A partial clone that cannot fetch them.
        return {}
    folders: dict[str, list[str]] = defaultdict(list)
    for path, data in contents.items():
        folder, file = posixpath.split(path)
        name = _declared_name(file, data)
        if name and folder not in folders[name]:
            folders[name].append(folder)
    return dict(folders)


def _is_manifest(path: str) -> bool:
    *folders, file = path.split("/")
    return file in _FORMATS and _COPIES.isdisjoint(folders) and path.isprintable()


def _declared_name(file: str, data: bytes) -> str | None:
    parse, places = _FORMATS[file]
    try:
        document = parse(data.decode("utf-8-sig"))
    except (ValueError, RecursionError):  # A project's template need not be well formed.
        return None
    for place in places:
        value = document
        for key in place.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str):
            return value
    return None
