"""The part of a monorepo that a run is about."""

from typing import NamedTuple

from relnotes.errors import UsageError, suggest
from relnotes.options import Options
from relnotes.settings.schema import Package, Settings
from relnotes.text import normalize
from relnotes.versions import parse_version, plain_prefix
from relnotes.yamlfile.scalars import repo_path


class Scope(NamedTuple):
    paths: tuple[str, ...]
    """Empty for the whole repository."""
    tag_prefix: str | None


def find_scope(options: Options, settings: Settings, tag: str | None = None) -> Scope:
    """The options win over the package: the one named, else the one whose prefix is in use."""
    typed_prefix, version = options.get("tag_prefix"), parse_version(tag or "")
    tag_prefix = plain_prefix(typed_prefix) if typed_prefix is not None else None
    in_use = tag_prefix if tag_prefix is not None else version.tag_prefix if version else None
    package = _package(options.get("package"), in_use, settings)
    prefix = package.tag_prefix or settings.tag_prefix
    if tag_prefix is None and prefix is not None:
        tag_prefix = plain_prefix(prefix)
    typed = options.get("path") or ()
    try:
        paths = [repo_path(p) for p in ([typed] if isinstance(typed, str) else typed) if p != "."]
    except ValueError as error:
        raise UsageError(f"--path: {error}") from None
    return Scope(tuple(paths) if typed else package.paths or settings.paths, tag_prefix)


def _package(name: str | None, tag_prefix: str | None, settings: Settings) -> Package:
    packages = settings.packages
    if name is None:
        own = (
            p
            for p in packages.values()
            if p.tag_prefix and plain_prefix(p.tag_prefix) == tag_prefix
        )
        return next(own, Package())
    if found := next((p for key, p in packages.items() if normalize(key) == normalize(name)), None):
        return found
    hint = suggest(name, packages) if packages else "add it under 'packages', or pass --path"
    raise UsageError(f"the config has no package '{name}'; {hint}")
