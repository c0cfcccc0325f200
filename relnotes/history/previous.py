"""Which release came before."""

import datetime
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Protocol

from relnotes.history.repository import Repository
from relnotes.history.schemes import Released, order_schemes
from relnotes.records import Tag
from relnotes.versions import Version, parse_version


class TagGraph(Protocol):
    """Tells which tags are on a commit's ancestors, and which on its descendants."""

    def tags_before(self, commit: str, among: Sequence[str]) -> set[str]: ...

    def tags_after(self, commit: str, among: Sequence[str]) -> set[str]: ...


def releases(
    tags: Iterable[Tag], version_of: Callable[[str], Version | None] = parse_version
) -> list[Released]:
    """Return the tags that are versions, highest first. Of equal ones, the shorter name leads."""
    versions = [Released(tag, version) for tag in tags if (version := version_of(tag.name))]

    # `v2` beside `v2.1.0` is a floating tag, which moves with each release and is none itself.
    floating = set()
    for tag, version, *_ in versions:
        if version.is_final:
            for length in range(1, len(version.written)):
                floating.add((tag.commit, version.tag_prefix, version.written[:length]))
    found = [
        Released(tag, version)
        for tag, version, *_ in versions
        if not version.is_final or (tag.commit, version.tag_prefix, version.written) not in floating
    ]
    found.sort(key=lambda release: (len(release.tag.name), release.tag.name))
    return sorted(found, key=lambda release: release.version.order, reverse=True)


def releases_among(repository: Repository, tags: Iterable[Tag]) -> list[Released]:
    """Return those of the tags that are releases in this repository, latest scheme first."""
    found = releases(tags, repository.tags.version_of)
    kept = [release for release in found if not repository.tags.is_no_release(release.tag.name)]
    return order_schemes(repository, kept)


def with_prefix(repository: Repository, tag_prefix: str) -> list[Released]:
    """Return the releases with that prefix, highest first. No other tag is read."""
    tags = repository.tags.with_prefix(tag_prefix)
    found = releases_among(repository, tags)
    if not found and len(tags) > 1:  # A project whose every tag ends in `-dev` releases those.
        return releases(tags)
    return found


def around(repository: Repository, tag: Tag, version: Version) -> tuple[list[Released], Released]:
    """Return the releases with a version's prefix, and its own place, though it may be none."""
    found = with_prefix(repository, version.tag_prefix)
    if all(release.tag != tag for release in found):
        found.append(Released(tag, version))
        found.sort(key=lambda release: release.version.order, reverse=True)
        found = order_schemes(repository, found)
    return found, next(release for release in found if release.tag == tag)


def planned_tag(head: str, committed: datetime.datetime) -> Tag:
    """Return a stand-in for a tag that is yet to be made."""
    return Tag("", head, datetime.datetime.max.replace(tzinfo=datetime.UTC), committed)


def order_of_history(repository: Repository, name: str) -> list[str]:
    """Name a release and those with its prefix, oldest first, if versions do not tell the order."""
    version = repository.tags.version_of(name)
    if version is None:
        return []
    tag = repository.tags.get(name)
    if tag is None:
        [head] = repository.resolve(["HEAD"])
        tag = planned_tag(head or "", datetime.datetime.now(datetime.UTC))
    found, _ = around(repository, tag, version)
    if not found[0].era and not repository.tags.runs:
        return []
    return [release.tag.name or name for release in reversed(found)]


def project_releases(repository: Repository, tag_prefix: str | None) -> list[Released]:
    """Return what `main_releases` chooses from all tags, reading as few of them as it can."""
    if tag_prefix is None and (runs := repository.tags.runs):
        tag_prefix = max(runs, key=lambda prefix: len(runs[prefix]))
    found = with_prefix(repository, tag_prefix or "")
    if found or tag_prefix is not None:
        return found
    tags = [tag for tag in repository.tags.values() if not repository.tags.is_no_release(tag.name)]
    return order_schemes(repository, main_releases(releases(tags), None))


def main_releases(found: list[Released], tag_prefix: str | None) -> list[Released]:
    """Keep the releases of one prefix. By default: no prefix, else the one tagged last."""
    if tag_prefix is None and found:
        leader = max(found, key=lambda release: (not release.version.tag_prefix, release.tag.date))
        tag_prefix = leader.version.tag_prefix
    return [release for release in found if release.version.tag_prefix == tag_prefix]


def before_version(repository: TagGraph, found: Sequence[Released], target: Released) -> Tag | None:
    """Return the highest lower version that existed when the target was tagged.

    A final release looks back to a final one. A tag on an ancestor counts whatever its date.
    """
    head = target.tag
    older = None
    uncertain = []  # Their dates do not show that they came first, so the graph must.
    for tag, version, era, is_stray in found[_first_below(found, target) :]:
        if is_stray and not target.is_stray:
            continue
        if era != target.era and tag.commit == head.commit:
            continue
        if target.version.is_final and not version.is_final:
            continue
        if tag.date <= head.date and tag.committed < head.committed:
            older = tag
            break
        uncertain.append(tag)

    ancestors = repository.tags_before(head.commit, [tag.name for tag in uncertain])
    in_time = [tag.name for tag in uncertain if tag.date <= head.date and tag.name not in ancestors]
    eligible = ancestors | (set(in_time) - repository.tags_after(head.commit, in_time))
    return next((tag for tag in uncertain if tag.name in eligible), older)


def _first_below(found: Sequence[Released], target: Released) -> int:
    return bisect_left(found, True, key=lambda other: other.is_below(target))


def before_commit(
    repository: Repository,
    found: Sequence[Released],
    head: str,
    until: datetime.datetime | None = None,
) -> Tag | None:
    """Return the last release of the line that an untagged commit is on.

    That is the highest one among its ancestors, unless a higher one on a branch shipped some
    of what came since, or is a patch to it. Such a branch's tag must not be after `until`.
    """
    found = [release for release in found if not release.is_stray]
    last = _first_ancestor(repository, head, found)
    higher = [
        release
        for release in takewhile(lambda release: release is not last, found)
        if until is None or release.tag.date <= until
    ]
    later = repository.tags_after(head, [release.tag.name for release in higher])
    beside = [release for release in higher if release.tag.name not in later]
    if last is None:
        return beside[0].tag if beside else None
    if not beside:
        return last.tag
    ahead = _descend_from_range(repository, last.tag.commit, head, beside)
    return next(
        release.tag
        for release in (*beside, last)
        if release.tag.commit in ahead or release.version.series == last.version.series
    )


def _first_ancestor(repository: TagGraph, head: str, found: Sequence[Released]) -> Released | None:
    """Return the highest release that is on the head or on an ancestor of it."""
    # Few tags are asked about at first: for the oldest, git would walk the whole history.
    asked = 0
    while batch := found[asked : 4 * asked + 2]:
        ancestors = repository.tags_before(head, [release.tag.name for release in batch])
        for release in batch:
            if release.tag.name in ancestors:
                return release
        asked += len(batch)
    return None


def misplaced(repository: TagGraph, found: Sequence[Released], target: Released) -> Tag | None:
    """Return a higher final release that the target's commit came after, if there is one.

    A later series may well be older than a patch on a stable branch, unless it is an ancestor.
    """
    commit = target.tag.commit
    older = [
        (release.tag, release.version)
        for release in reversed(found[: _first_below(found, target)])
        if release.tag.committed < target.tag.committed
        and release.version.is_final
        and release.version.is_date == target.version.is_date
        and target.version.precedes(release.version)
    ]
    patches = [tag.name for tag, version in older if version.series == target.version.series]
    others = [tag.name for tag, version in older if version.series != target.version.series]
    evidence = set(patches) - repository.tags_after(commit, patches)
    evidence = evidence or repository.tags_before(commit, others)
    return next((tag for tag, _ in older if tag.name in evidence), None)


def _descend_from_range(
    repository: Repository, base: str, head: str, candidates: list[Released]
) -> set[str]:
    """The commits up to the candidates that have a commit of `base..head` among their ancestors."""
    git = repository.git
    reached = set(git.text("rev-list", head, f"^{base}", "--").split())
    tips = [*(release.tag.commit for release in candidates), f"^{head}"]
    rows = git.text("rev-list", "--parents", "--topo-order", "--reverse", "--stdin", lines=tips)
    for commit, *parents in map(str.split, rows.splitlines()):
        if not reached.isdisjoint(parents):
            reached.add(commit)
    return reached
