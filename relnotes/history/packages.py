"""The folder of the package that a tag names, where no config says it."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from relnotes.history.repository import Repository
from relnotes.versions import parse_version, split_tag

_BEFORE_NUMBER = re.compile(r"(?:[-_/@.]|==)(?:v\.?)?$", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Where projects keep their packages, and how one is known."""

    parents: Sequence[str]
    manifests: Sequence[str]
    not_packages: Collection[str]
    project: str
    """The repository's own name, in lower case."""
    folders_by_name: Callable[[str], Mapping[str, Sequence[str]]]
    """For a commit, the folders whose manifests declare each name."""


def package_name(tag: str) -> str:
    """Return `@shop/cart` for `@shop/cart@2.1.0`."""
    return _BEFORE_NUMBER.sub("", split_tag(tag).prefix)


def package_folders(
    repository: Repository, tag: str, commits: Sequence[str], layout: Layout
) -> tuple[str, ...]:
    """Return the folder of a tag's package in each of the commits, since it may have moved."""
    version = parse_version(tag)
    if version is None or not version.tag_prefix:
        return ()
    name = package_name(tag)
    if not name or name.casefold() in layout.not_packages:
        return ()
    # One word before every tag is the project's habit. `@shop/cart` and `sdk/go` are more.
    if "/" not in name and not _has_other_prefix(repository, version.tag_prefix):
        return ()

    candidates = _candidates(name, layout.parents)
    major_folder = f"{name}/v{version.written[0]}"  # Go may keep a major version in its own.
    paths = [f"{folder}/" for folder in candidates]
    found = []
    for commit, present in zip(commits, repository.paths_in(commits, paths), strict=True):
        folders = [folder for folder in candidates if f"{folder}/" in present]
        marked = _with_manifest(repository, commit, [major_folder, *folders], layout)
        if major_folder in marked:
            found.append(major_folder)
        elif declared := _declaring(name, commit, marked, layout):
            found += declared
        elif marked:
            found += marked
        else:
            # A folder with the project's own name is most often just its source.
            found += [folder for folder in folders if folder.casefold() != layout.project]
    return tuple(dict.fromkeys(found))


def _declaring(name: str, commit: str, usual: Sequence[str], layout: Layout) -> list[str]:
    """Return the folders whose manifests have the name: the usual ones, else the only one."""
    is_scoped = name.startswith("@")
    # An example or a binding may share a plain name with the package, or with the whole project.
    if not is_scoped and (len(usual) == 1 or name.casefold().endswith(layout.project)):
        return []
    folders = layout.folders_by_name(commit).get(name, ())
    among_usual = [folder for folder in folders if folder in usual]
    if among_usual or len(folders) != 1:
        return among_usual
    return [folder for folder in folders if folder]


def _has_other_prefix(repository: Repository, tag_prefix: str) -> bool:
    versions = map(parse_version, repository.tags.names)
    return any(version and version.tag_prefix != tag_prefix for version in versions)


def _candidates(name: str, parents: Sequence[str]) -> list[str]:
    """`@shop/cart` may be in `cart`, `shop-cart`, `shop/cart` or `@shop/cart`."""
    spellings = [name]
    if name.startswith("@"):
        scope, _, bare = name[1:].partition("/")
        spellings += [bare or scope, f"{scope}-{bare}", f"{scope}/{bare}"]
    folders = []
    for parent in ("", *parents):
        folders += [posixpath.join(parent, spelling) for spelling in spellings]
    return list(dict.fromkeys(folders))


def _with_manifest(
    repository: Repository, commit: str, folders: Sequence[str], layout: Layout
) -> list[str]:
    files = []
    for folder in folders:
        files += [f"{folder}/{manifest}" for manifest in layout.manifests]
    [present] = repository.paths_in([commit], files)
    return sorted({posixpath.dirname(file) for file in present})
