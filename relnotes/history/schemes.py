"""The order of releases where some are named by dates and some are not. The history decides it."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from relnotes.history.repository import Repository
from relnotes.records import Tag
from relnotes.versions import Version

_LEAP = 5  # Major numbers that are this far apart were not counted up.


class Released(NamedTuple):
    """A tag that is a version."""

    tag: Tag
    version: Version
    era: int = 0
    """How often the scheme had changed before it."""
    is_stray: bool = False
    """It interrupts the releases of the other scheme, which do not look back to it."""

    def is_below(self, other: "Released") -> bool:
        """Return whether it comes before the other in the order of releases."""
        return (self.era, self.version.order) < (other.era, other.version.order)


def order_schemes(repository: Repository, found: list[Released]) -> list[Released]:
    """Return the releases, which run highest first, with the latest scheme first."""
    count = _count_dates(found)
    if count in (0, len(found)):
        return found
    dates, others = found[:count], found[count:]
    date_names = {release.tag.name for release in dates}
    merged = _merge(repository, dates, others)
    runs = [list(run) for _, run in groupby(merged, lambda one: one.tag.name in date_names)]

    inner = range(1, len(runs) - 1)
    inner_dates = [era for era in inner if runs[era][0].tag.name in date_names]
    # Dates that keep coming between the versions are snapshots, not a change of scheme.
    strays = set(inner_dates)
    if len(inner_dates) <= 1:
        strays = {era for era in inner_dates or inner if len(runs[era]) == 1}
    with_version = {release.tag.commit for release in others}

    ordered = []
    for era, run in enumerate(runs):
        for release in run:
            is_second_name = release.tag.name in date_names and release.tag.commit in with_version
            ordered.append(release._replace(era=era, is_stray=era in strays or is_second_name))
    return ordered[::-1]


def _count_dates(found: Sequence[Released]) -> int:
    """Dates are the highest numbers. A year of two digits shows by the leap up to it."""
    count = sum(release.version.is_date for release in found)
    if count:
        return count
    for count, (above, below) in enumerate(pairwise(found), 1):
        major = above.version.written[0]
        is_leap = major - below.version.written[0] >= _LEAP
        if is_leap and abs(major - above.tag.committed.year % 100) <= 1:
            return count
    return 0


def _merge(repository: Repository, dates: list[Released], others: list[Released]) -> list[Released]:
    """Join two schemes into one list, oldest first, in which each keeps its own order."""
    times = _times(repository, [release.tag for release in (*dates, *others)])
    current, waiting = _with_times(dates, times), _with_times(others, times)
    merged: list[Released] = []
    while current and waiting:
        (time, release), (other_time, other) = current[-1], waiting[-1]
        is_interrupted = other_time < time
        if is_interrupted and merged and merged[-1].version.series == release.version.series:
            # A patch on a stable branch stays with its series.
            is_interrupted = bool(repository.tags_before(release.tag.commit, [other.tag.name]))
        if is_interrupted:
            current, waiting = waiting, current
        merged.append(current.pop()[1])
    return merged + [release for _, release in reversed(current or waiting)]


def _with_times(scheme: list[Released], times: dict[str, float]) -> list[tuple[float, Released]]:
    """A release counts as no later than any higher one."""
    earliest = accumulate((times[release.tag.commit] for release in scheme), min)
    return list(zip(earliest, scheme, strict=True))


def _times(repository: Repository, tags: Sequence[Tag]) -> dict[str, float]:
    """Return a number for each commit that rises with the history."""
    times = {tag.commit: tag.committed.timestamp() for tag in tags}
    if len(set(times.values())) == len(times):
        return times
    # An import or a rebase gives many commits one date, and then only a whole walk tells.
    walk = repository.git.text("rev-list", "--date-order", "--reverse", "--stdin", lines=times)
    return {commit: place for place, commit in enumerate(walk.split()) if commit in times}
