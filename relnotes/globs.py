"""Patterns for paths, from the repository's top."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TypeVar

T = TypeVar("T")

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_TOKEN = re.compile(r"\*\*/?|[*?]|\[[\w-]+\]|.")


def path_matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """A pattern matches a file, or a folder that it is in.

    As in .gitignore, `*` stops at `/` and `**` does not, and `*.md` matches in every folder.
    """
    wild = _wild(globs)
    folders = tuple(f"{glob}/" for glob in globs if glob not in wild)
    if not wild:
        return lambda path: f"{path}/".startswith(folders)
    pattern = re.compile("|".join(map(_translate, wild)))
    return cache(lambda path: f"{path}/".startswith(folders) or bool(pattern.match(f"{path}/")))


def matcher_for_many(globs: Mapping[T, Sequence[str]]) -> Callable[[str], set[T]]:
    """Which of many lists of patterns match a path. Plain folders cost one look-up together."""
    by_folder: dict[str, set[T]] = {}
    wild = []
    for key, patterns in globs.items():
        with_wildcard = _wild(patterns)
        wild += [(key, path_matcher(with_wildcard))] if with_wildcard else []
        for folder in set(patterns).difference(with_wildcard):
            by_folder.setdefault(folder, set()).add(key)

    could_fit = path_matcher([glob for patterns in globs.values() for glob in _wild(patterns)])

    @cache
    def in_folders(path: str) -> set[T]:
        return by_folder.get(path, set()) | in_folders(path.rpartition("/")[0]) if path else set()

    @cache
    def matching(path: str) -> set[T]:
        found = in_folders(path)
        return found.union(key for key, fits in wild if fits(path)) if could_fit(path) else found

    return matching


def _wild(globs: Sequence[str]) -> list[str]:
    return [glob for glob in globs if "*" in glob or "?" in glob]


def _translate(glob: str) -> str:
    tokens = _TOKEN.findall(glob if "/" in glob else f"**/{glob}")
    parts = (
        _WILDCARDS.get(t) or (_one_of(t[1:-1]) if len(t) > 1 else re.escape(t)) for t in tokens
    )
    return f"{''.join(parts)}/"


def _one_of(letters: str) -> str:
    ranges = re.findall(r"(\w)(?:-(\w))?", letters)
    return f"[{''.join(f'{a}-{max(a, b)}' for a, b in ranges) or '-'}]"
