"""The part of a monorepo that a run is about."""

from typing import NamedTuple

from relnotes.errors import UsageError, suggest
from relnotes.options import Options
from relnotes.settings.scalars import repo_path
from relnotes.settings.schema import Package, Settings
from relnotes.text import fold
from relnotes.versions import family_of, parse_version


class Scope(NamedTuple):
    paths: tuple[str, ...]
    """Empty for the whole repository."""
    family: str | None


def find_scope(options: Options, settings: Settings, tag: str | None = None) -> Scope:
    """The options win over the package: the one named, else the one whose prefix is in use."""
    typed_prefix, version = options.get("tag_prefix"), parse_version(tag or "")
    family = family_of(typed_prefix) if typed_prefix is not None else None
    in_use = family if family is not None else version.family if version else None
    package = _package(options.get("package"), in_use, settings)
    prefix = package.tag_prefix or settings.tag_prefix
    if family is None and prefix is not None:
        family = family_of(prefix)
    typed = options.get("path") or ()
    try:
        paths = [repo_path(p) for p in ([typed] if isinstance(typed, str) else typed) if p != "."]
    except ValueError as error:
        raise UsageError(f"--path: {error}") from None
    return Scope(tuple(paths) if typed else package.paths or settings.paths, family)


def _package(name: str | None, family: str | None, settings: Settings) -> Package:
    packages = settings.packages
    if name is None:
        own = (p for p in packages.values() if p.tag_prefix and family_of(p.tag_prefix) == family)
        return next(own, Package())
    if found := next((p for key, p in packages.items() if fold(key) == fold(name)), None):
        return found
    cure = suggest(name, packages) if packages else "add it under 'packages', or pass --path"
    raise UsageError(f"the config has no package '{name}'; {cure}")
