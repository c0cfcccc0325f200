"""Patterns for paths, from the repository's top."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TypeVar

T = TypeVar("T")

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_TOKEN = re.compile(r"\*\*/?|[*?]|\[[\w-]+\]|.")


def path_matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """Return a test of whether any pattern matches a file, or a folder that it is in.

    As in .gitignore, `*` stops at `/` and `**` does not, and `*.md` matches in every folder.
    """
    wild = _wild(globs)
    folders = tuple(f"{glob}/" for glob in globs if glob not in wild)
    if not wild:
        return lambda path: f"{path}/".startswith(folders)
    pattern = re.compile("|".join(map(_translate, wild)))
    return cache(lambda path: f"{path}/".startswith(folders) or bool(pattern.match(f"{path}/")))


def matcher_for_many(globs: Mapping[T, Sequence[str]]) -> Callable[[str], set[T]]:
    """Return a function that gives the keys whose patterns match a path.

    Plain folders cost one look-up together.
    """
    by_folder: dict[str, set[T]] = {}
    wild = []
    for key, patterns in globs.items():
        with_wildcard = _wild(patterns)
        if with_wildcard:
            wild.append((key, path_matcher(with_wildcard)))
        for folder in set(patterns).difference(with_wildcard):
            by_folder.setdefault(folder, set()).add(key)

    could_fit = path_matcher([glob for patterns in globs.values() for glob in _wild(patterns)])

    @cache
    def in_folders(path: str) -> set[T]:
        if not path:
            return set()
        parent = path.rpartition("/")[0]
        return by_folder.get(path, set()) | in_folders(parent)

    @cache
    def matching(path: str) -> set[T]:
        found = in_folders(path)
        if not could_fit(path):
            return found
        return found.union(key for key, fits in wild if fits(path))

    return matching


def _wild(globs: Sequence[str]) -> list[str]:
    return [glob for glob in globs if "*" in glob or "?" in glob]


def _translate(glob: str) -> str:
    if "/" not in glob:
        glob = f"**/{glob}"
    parts = []
    for token in _TOKEN.findall(glob):
        if token in _WILDCARDS:
            parts.append(_WILDCARDS[token])
        elif len(token) > 1:
            parts.append(_one_of(token[1:-1]))
        else:
            parts.append(re.escape(token))
    return "".join(parts) + "/"


def _one_of(letters: str) -> str:
    """Return a character class that compiles, even for a backward range such as `z-a`."""
    pairs = re.findall(r"(\w)(?:-(\w))?", letters)
    ranges = "".join(f"{first}-{max(first, last)}" for first, last in pairs)
    return f"[{ranges or '-'}]"
