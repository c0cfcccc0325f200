"""Patterns for paths, from the repository's top."""

import re
from collections.abc import Callable, Sequence
from functools import cache

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_TOKEN = re.compile(r"\*\*/?|[*?]|\[[\w-]+\]|.")


def path_matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """A pattern matches a file, or a folder that it is in.

    As in .gitignore, `*` stops at `/` and `**` does not, and `*.md` matches in every folder.
    """
    wild = [glob for glob in globs if "*" in glob or "?" in glob]
    folders = tuple(f"{glob}/" for glob in globs if glob not in wild)
    if not wild:
        return lambda path: f"{path}/".startswith(folders)
    pattern = re.compile("|".join(map(_translate, wild)))
    return cache(lambda path: f"{path}/".startswith(folders) or bool(pattern.match(f"{path}/")))


def _translate(glob: str) -> str:
    tokens = _TOKEN.findall(glob if "/" in glob else f"**/{glob}")
    parts = (
        _WILDCARDS.get(t) or (_one_of(t[1:-1]) if len(t) > 1 else re.escape(t)) for t in tokens
    )
    return f"{''.join(parts)}/"


def _one_of(letters: str) -> str:
    ranges = re.findall(r"(\w)(?:-(\w))?", letters)
    return f"[{''.join(f'{a}-{max(a, b)}' for a, b in ranges) or '-'}]"
