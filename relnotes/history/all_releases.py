"""The range of every release, from one reading of the history."""

from dataclasses import replace

from relnotes.errors import RelnotesError
from relnotes.history import previous
from relnotes.history.commits import CommitReader
from relnotes.history.range_ends import TAGS_HINT
from relnotes.history.repository import Repository
from relnotes.history.schemes import Released
from relnotes.history.snapshot import Snapshot
from relnotes.messages import Message
from relnotes.records import ResolvedRange, Tag


def every_release(
    repository: Repository, reader: CommitReader, prefix: str | None
) -> tuple[list[ResolvedRange], Snapshot]:
    """Return the range of each release, highest first, and the history that they were found in."""
    releases = previous.project_releases(repository, prefix)
    if not releases:
        raise RelnotesError(_no_versions(prefix))
    listed = _with_own_range(releases)
    snapshot = Snapshot(reader, (release.tag for release in releases))

    later_tags = {}  # for each tag that is on the wrong commit, the one that shows it
    for release in listed:
        if later := previous.misplaced(snapshot, releases, release):
            later_tags[release.tag.name] = later
    usable = [release for release in releases if release.tag.name not in later_tags]

    ranges = []
    for release in listed:
        tag = release.tag
        resolved = ResolvedRange(
            head=tag.commit, base=None, name=tag.name, tag=tag.name, previous=None, date=tag.date
        )
        if tag.name in later_tags:
            warning = _misplaced_warning(tag, later_tags[tag.name])
            resolved = replace(resolved, base=tag.commit, misplaced=True, warnings=(warning,))
        elif base := previous.before_version(snapshot, usable, release):
            resolved = replace(resolved, base=base.commit, previous=base.name)
        ranges.append(resolved)
    return ranges, snapshot


def _with_own_range(releases: list[Released]) -> list[Released]:
    """Drop strays, a version's second tag, and the pre-releases that a final release follows."""
    kept: list[Released] = []
    has_final = False
    for release in releases:
        if release.is_stray:
            continue
        is_repeat = bool(kept) and kept[-1].version == release.version
        if not is_repeat and (release.version.is_final or not has_final):
            kept.append(release)
        has_final = has_final or release.version.is_final
    return kept


def _no_versions(prefix: str | None) -> Message:
    if prefix:
        return Message(
            "this clone has no version tags that start {prefix}", hint=TAGS_HINT, prefix=prefix
        )
    return Message("this clone has no version tags", hint=TAGS_HINT)


def _misplaced_warning(tag: Tag, later: Tag) -> Message:
    return Message(
        "{tag} is on a newer commit than {later}, so its section lists nothing",
        hint="check that the tag is on the right commit",
        tag=tag.name,
        later=later.name,
    )
