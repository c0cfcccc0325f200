"""The part of a monorepo that a run is about."""

from collections.abc import Iterable
from dataclasses import dataclass

from relnotes.errors import UsageError, suggest
from relnotes.messages import Message
from relnotes.options import Options
from relnotes.settings.schema import Package, Settings
from relnotes.text import normalize
from relnotes.versions import parse_version, plain_prefix
from relnotes.yamlfile.scalars import repo_path, wrong_value


@dataclass(frozen=True)
class Scope:
    paths: tuple[str, ...]
    """Empty for the whole repository."""
    tag_prefix: str | None
    has_given_paths: bool
    """An option or the config has settled the paths, if only as the whole repository."""


def find_scope(options: Options, settings: Settings, tag: str | None = None) -> Scope:
    """Return the paths and the tag prefix of a run.

    The options win over the package: the one named, else the one whose prefix is in use.
    """
    tag_prefix = options.get("tag_prefix")
    version = parse_version(tag or "")
    prefix_in_use = None
    if tag_prefix is not None:
        tag_prefix = prefix_in_use = plain_prefix(tag_prefix)
    elif version:
        prefix_in_use = version.tag_prefix

    name = options.get("package")
    if name is None:
        package = _package_with_prefix(prefix_in_use, settings)
    else:
        package = _package_named(name, settings)

    configured = package.tag_prefix or settings.tag_prefix
    if tag_prefix is None and configured is not None:
        tag_prefix = plain_prefix(configured)
    raw_paths = options.get("path")
    if raw_paths:
        return Scope(_read_paths(raw_paths), tag_prefix, has_given_paths=True)
    paths = package.paths or settings.paths
    return Scope(paths, tag_prefix, has_given_paths=bool(paths) or package != Package())


def _read_paths(raw: str | Iterable[str]) -> tuple[str, ...]:
    paths = [raw] if isinstance(raw, str) else raw
    try:
        return tuple(repo_path(path) for path in paths if path not in (".", "./"))
    except ValueError as error:
        raise UsageError(wrong_value("--path", error)) from None


def _package_with_prefix(tag_prefix: str | None, settings: Settings) -> Package:
    for package in settings.packages.values():
        if package.tag_prefix and plain_prefix(package.tag_prefix) == tag_prefix:
            return package
    return Package()


def _package_named(name: str, settings: Settings) -> Package:
    for known, package in settings.packages.items():
        if normalize(known) == normalize(name):
            return package
    hint = Message("add it under 'packages', or pass --path")
    if settings.packages:
        hint = suggest(name, settings.packages)
    raise UsageError(Message("the config has no package '{name}'", hint=hint, name=name))
