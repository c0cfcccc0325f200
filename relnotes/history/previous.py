"""Which release came before."""

import datetime
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import takewhile, tee
from typing import NamedTuple, Protocol

from relnotes.history.repository import Repository
from relnotes.records import Tag
from relnotes.versions import Version, parse_version


class TagGraph(Protocol):
    def tags_before(self, commit: str, among: Sequence[str]) -> set[str]: ...

    def tags_after(self, commit: str, among: Sequence[str]) -> set[str]: ...


class Released(NamedTuple):
    tag: Tag
    version: Version


def releases(tags: Iterable[Tag]) -> list[Released]:
    """The tags that are versions, highest first. Of two spellings, the shorter name leads."""
    found = [Released(tag, version) for tag in tags if (version := parse_version(tag.name))]
    # `v2` beside `v2.1.0` is a pointer that moves with each release, and no release itself.
    pointers = {
        (tag.commit, version.tag_prefix, version.written[:length])
        for tag, version in found
        for length in range(1, len(version.written) if version.is_final else 0)
    }
    found = [
        Released(tag, version)
        for tag, version in found
        if not version.is_final or (tag.commit, version.tag_prefix, version.written) not in pointers
    ]
    found.sort(key=lambda release: (len(release.tag.name), release.tag.name))
    return sorted(found, key=lambda release: release.version.order, reverse=True)


def main_releases(found: list[Released], tag_prefix: str | None) -> list[Released]:
    """The releases of that prefix. By default: no prefix, else the one that was tagged last."""
    if tag_prefix is not None or not found:
        return [release for release in found if release.version.tag_prefix == tag_prefix]
    leader = max(found, key=lambda release: (not release.version.tag_prefix, release.tag.date))
    return [release for release in found if release.version.tag_prefix == leader.version.tag_prefix]


def before_version(repository: TagGraph, found: Sequence[Released], target: Released) -> Tag | None:
    """The highest lower version that existed when the target was tagged.

    A final release looks back to a final one. A tag on an ancestor counts whatever its date.
    """
    lower, again = tee(
        tag
        for tag, version in found[_first_below(found, target) :]
        if version.precedes(target.version) and (version.is_final or not target.version.is_final)
    )
    head = target.tag

    def is_doubtful(tag: Tag) -> bool:
        return tag.date > head.date or tag.committed >= head.committed

    doubtful = list(takewhile(is_doubtful, lower))
    ancestors = repository.tags_before(head.commit, [tag.name for tag in doubtful])
    in_time = [tag.name for tag in doubtful if tag.date <= head.date and tag.name not in ancestors]
    eligible = ancestors | (set(in_time) - repository.tags_after(head.commit, in_time))
    return next((tag for tag in again if tag.name in eligible or not is_doubtful(tag)), None)


def _first_below(found: Sequence[Released], target: Released) -> int:
    return bisect_left(found, True, key=lambda other: other.version.order < target.version.order)


def before_name(
    repository: Repository, version: Version, head: str, committed: datetime.datetime
) -> Tag | None:
    """The release before one that is about to be tagged."""
    never = datetime.datetime.max.replace(tzinfo=datetime.UTC)
    return before_version(
        repository,
        releases(repository.tags.values()),
        Released(Tag("", head, never, committed), version),
    )


def before_commit(
    repository: Repository,
    tag_prefix: Sequence[Released],
    head: str,
    until: datetime.datetime | None = None,
) -> Tag | None:
    """The last release of the line that an untagged commit is on.

    That is the highest one among its ancestors, unless a higher one on a branch shipped some
    of what came since, or is a patch to it. Such a branch's tag must not be after `until`.
    """
    last = _first_ancestor(repository, head, tag_prefix)
    higher = [
        release
        for release in takewhile(lambda release: release is not last, tag_prefix)
        if until is None or release.tag.date <= until
    ]
    later = repository.tags_after(head, [tag.name for tag, _ in higher])
    beside = [release for release in higher if release.tag.name not in later]
    if last is None or not beside:
        return beside[0].tag if beside else last.tag if last else None
    ahead = _descend_from_range(repository, last.tag.commit, head, beside)
    return next(
        tag
        for tag, version in (*beside, last)
        if tag.commit in ahead or version.series == last.version.series
    )


def _first_ancestor(repository: TagGraph, head: str, found: Sequence[Released]) -> Released | None:
    """Asks about few tags at first: for the oldest, git would walk the whole history."""
    asked = 0
    while batch := found[asked : 4 * asked + 2]:
        ancestors = repository.tags_before(head, [tag.name for tag, _ in batch])
        if first := next((release for release in batch if release.tag.name in ancestors), None):
            return first
        asked += len(batch)
    return None


def misplaced(repository: TagGraph, found: Sequence[Released], target: Released) -> Tag | None:
    """A later final release that the target's commit came after: a sign of a stray tag.

    A later series may well be older than a patch on a stable branch, unless it is an ancestor.
    """
    commit = target.tag.commit
    older = [
        release
        for release in reversed(found[: _first_below(found, target)])
        if release.tag.committed < target.tag.committed
        and release.version.is_final
        and target.version.precedes(release.version)
    ]
    patches = [tag.name for tag, version in older if version.series == target.version.series]
    others = [tag.name for tag, version in older if version.series != target.version.series]
    signs = set(patches) - repository.tags_after(commit, patches)
    signs = signs or repository.tags_before(commit, others)
    return next((tag for tag, _ in older if tag.name in signs), None)


def _descend_from_range(
    repository: Repository, base: str, head: str, candidates: list[Released]
) -> set[str]:
    """The commits up to the candidates that have a commit of `base..head` among their ancestors."""
    git = repository.git
    reached = set(git.text("rev-list", head, f"^{base}", "--").split())
    tips = [*(tag.commit for tag, _ in candidates), f"^{head}"]
    rows = git.text("rev-list", "--parents", "--topo-order", "--reverse", "--stdin", lines=tips)
    for commit, *parents in map(str.split, rows.splitlines()):
        if not reached.isdisjoint(parents):
            reached.add(commit)
    return reached
