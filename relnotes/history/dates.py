"""Dates as git records them, each in its own zone."""

import datetime
from collections.abc import Iterable
from functools import cache

from relnotes.history.git import Git


def commit_dates(git: Git, commits: Iterable[str]) -> dict[str, datetime.datetime]:
    """Return when each commit was committed."""
    wanted = list(commits)
    if not wanted:
        return {}
    layout = ("--format=%H %cd", "--date=raw", "--encoding=UTF-8")
    output = git.text("rev-list", "--no-walk", *layout, "--stdin", lines=wanted)
    dates = {}
    for line in output.splitlines()[1::2]:  # Git puts a line of its own before each of ours.
        commit, _, date = line.partition(" ")
        dates[commit] = parse_date(date)
    return dates


def parse_date(raw: str) -> datetime.datetime:
    """Read git's `1610550469 +0800`. A date that an import has mangled reads as 1970."""
    try:
        seconds, offset = raw.split()
        return datetime.datetime.fromtimestamp(int(seconds), _zone(offset))
    except (ValueError, OverflowError, OSError):
        return datetime.datetime.fromtimestamp(0, datetime.UTC)


@cache
def _zone(offset: str) -> datetime.timezone:
    sign = int(f"{offset[0]}1")
    minutes = int(offset[1:-2]) * 60 + int(offset[-2:])
    return datetime.timezone(datetime.timedelta(minutes=sign * minutes))
