"""The next tag for what is unreleased."""

import datetime
from dataclasses import replace
from typing import NamedTuple

from relnotes.core.next_version import as_pre_release, level_of, raised
from relnotes.errors import RelnotesError, UsageError
from relnotes.history import previous
from relnotes.history.ranges import resolve_range
from relnotes.model import Entry, Release
from relnotes.options import parse_date
from relnotes.pipeline import build_release, check_package
from relnotes.settings.schema import Level
from relnotes.settings.scope import find_scope
from relnotes.text import count, listing
from relnotes.versions import parse_version, spell
from relnotes.workspace import Workspace

_FIRST = "0.1.0"


class NextRelease(NamedTuple):
    tag: str
    reason: str
    warnings: tuple[str, ...]


def find_next(space: Workspace, *, pre: bool, stage: str | None) -> NextRelease:
    """After a candidate, that is its final release, unless the changes ask for a higher one."""
    repository, scope = space.repository, find_scope(space.options, space.settings)
    family = previous.main_family(previous.releases(repository.tags.values()), scope.family)
    whole = resolve_range(repository, "HEAD", None, scope.family)
    check_package(space, whole)
    last = previous.before_commit(repository, family, whole.head)
    final = previous.before_commit(
        repository, [r for r in family if r.version.is_final], whole.head
    )
    base, name = (final.commit, final.name) if final else (None, None)
    release = build_release(space, replace(whole, name=None, tag=None, base=base, previous=name))
    if not release.entries or (pre and last and last.commit == whole.head):
        raise RelnotesError(f"nothing to release since {last.name if last else 'the start'}")

    level, deciding = level_of(release.entries, space.settings.bump, space.vocabulary)
    if hidden := [item for item in release.left_out if item.breaking]:
        level = "major"
    tag = raised(final, level, _today(space)) if final else _first_tag(space)
    reason = _reason(release, level, deciding)
    if hidden:
        reason = f"'{hidden[0].title}' is breaking, though the notes leave it out"
    if last and last != final:
        planned = spell(last.name)
        promised = planned.with_numbers([int(number) for number in planned.numbers])
        if final is None or not _precedes(promised, tag):
            tag, reason = promised, f"{last.name} announced it; {reason}"
    while final and (
        taken := next((r.tag for r in family if r.version == parse_version(tag)), None)
    ):
        reason += f"; {taken.name} exists on another branch"
        # A stable branch keeps to its series; the main line goes on to the next free number.
        stays = not repository.is_on_default_branch()
        after = final if stays and tag != raised(final, "patch", _today(space)) else taken
        tag = raised(after, "patch" if stays else level, _today(space))
    if pre:
        tag = as_pre_release(tag, stage, [r.tag.name for r in family])
        if last and _precedes(tag, last.name):
            raise UsageError(f"{tag} would come before {last.name}; name a later stage")
    return NextRelease(tag, reason, release.warnings)


def _today(space: Workspace) -> datetime.date:
    given = space.options.get("date")
    return parse_date(given) if given else datetime.datetime.now(space.settings.timezone).date()


def _first_tag(space: Workspace) -> str:
    package = space.settings.packages.get(space.options.get("package") or "")
    prefixes = (
        space.options.get("tag_prefix"),
        package.tag_prefix if package else None,
        space.settings.tag_prefix,
    )
    return next((prefix for prefix in prefixes if prefix is not None), "v") + _FIRST


def _precedes(one: str, other: str) -> bool:
    first, second = parse_version(one), parse_version(other)
    return first is not None and second is not None and first.precedes(second)


def _reason(release: Release, level: Level, deciding: list[Entry]) -> str:
    changes = count(len(release.entries), "change")
    if release.previous is None:
        return f"the first release, with {changes}"
    since = f"{changes} since {release.previous}"
    if spell(release.previous).is_date:
        return f"{since}; the tags are dates"
    if level == "patch":
        return f"{since}, none of them breaking or a feature"

    def named(entry: Entry) -> str:
        is_guess = level == "minor" and all(label.origin == "guessed" for label in entry.labels)
        return entry.reference + (" (guessed)" if is_guess else "")

    kind = "breaking" if all(entry.breaking for entry in deciding) else level
    is_early = level == "major" and spell(release.previous).numbers[0] == "0"
    early = "; before 1.0, that raises the minor number" if is_early else ""
    return f"{since}; {kind}: {listing([named(entry) for entry in deciding])}{early}"
