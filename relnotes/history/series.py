"""The range of every release, from one reading of the history."""

from dataclasses import replace

from relnotes.errors import RelnotesError
from relnotes.history import previous
from relnotes.history.commits import CommitReader
from relnotes.history.ranges import TAGS_CURE, stray_tag_warning
from relnotes.history.repository import Repository
from relnotes.history.snapshot import Snapshot
from relnotes.records import Span


def every_release(
    repository: Repository, reader: CommitReader, prefix: str | None
) -> tuple[list[Span], Snapshot]:
    """Highest first. A pre-release has a range of its own only until a final release follows."""
    family = previous.main_family(previous.releases(repository.tags.values()), prefix)
    if not family:
        raise RelnotesError(
            f"this clone has no version tags{f' that start {prefix}' * bool(prefix)}; {TAGS_CURE}"
        )
    chosen: list[previous.Released] = []
    has_final = False
    for release in family:
        is_respelt = bool(chosen) and chosen[-1].version == release.version
        if not is_respelt and (release.version.is_final or not has_final):
            chosen.append(release)
        has_final = has_final or release.version.is_final
    snapshot = Snapshot(reader, (tag for tag, _ in family))
    strays = {r.tag.name: tag for r in chosen if (tag := previous.misplaced(snapshot, family, r))}
    usable = [release for release in family if release.tag.name not in strays]

    spans = []
    for release in chosen:
        tag = release.tag
        span = Span(
            head=tag.commit, base=None, name=tag.name, tag=tag.name, previous=None, date=tag.date
        )
        if stray := strays.get(tag.name):
            warning = stray_tag_warning(tag, stray, "its section lists nothing")
            span = replace(span, base=tag.commit, misplaced=True, warnings=(warning,))
        elif base := previous.before_version(snapshot, usable, release):
            span = replace(span, base=base.commit, previous=base.name)
        spans.append(span)
    return spans, snapshot
