"""The range of every release, from one reading of the history."""

from dataclasses import replace

from relnotes.errors import RelnotesError
from relnotes.history import previous
from relnotes.history.commits import CommitReader
from relnotes.history.ranges import TAGS_HINT, stray_tag_warning
from relnotes.history.repository import Repository
from relnotes.history.snapshot import Snapshot
from relnotes.records import ResolvedRange


def every_release(
    repository: Repository, reader: CommitReader, prefix: str | None
) -> tuple[list[ResolvedRange], Snapshot]:
    """Highest first. A pre-release has a range of its own only until a final release follows."""
    tag_prefix = previous.main_releases(previous.releases(repository.tags.values()), prefix)
    if not tag_prefix:
        raise RelnotesError(
            f"this clone has no version tags{f' that start {prefix}' * bool(prefix)}; {TAGS_HINT}"
        )
    chosen: list[previous.Released] = []
    has_final = False
    for release in tag_prefix:
        is_respelt = bool(chosen) and chosen[-1].version == release.version
        if not is_respelt and (release.version.is_final or not has_final):
            chosen.append(release)
        has_final = has_final or release.version.is_final
    snapshot = Snapshot(reader, (tag for tag, _ in tag_prefix))
    strays = {
        r.tag.name: tag for r in chosen if (tag := previous.misplaced(snapshot, tag_prefix, r))
    }
    usable = [release for release in tag_prefix if release.tag.name not in strays]

    ranges = []
    for release in chosen:
        tag = release.tag
        resolved = ResolvedRange(
            head=tag.commit, base=None, name=tag.name, tag=tag.name, previous=None, date=tag.date
        )
        if stray := strays.get(tag.name):
            warning = stray_tag_warning(tag, stray, "its section lists nothing")
            resolved = replace(resolved, base=tag.commit, misplaced=True, warnings=(warning,))
        elif base := previous.before_version(snapshot, usable, release):
            resolved = replace(resolved, base=base.commit, previous=base.name)
        ranges.append(resolved)
    return ranges, snapshot
