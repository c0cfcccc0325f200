"""GitLab."""

import re

from relnotes.forge.base import NUMBER, Forge, Merge, first_line
from relnotes.patterns import lazy_pattern
from relnotes.records import Commit

_SUBJECT = lazy_pattern(r"Merge branch '([^']+)' into '")
_TRAILER = lazy_pattern(rf"^See merge request \S*(?:!|/merge_requests/)({NUMBER})$", re.MULTILINE)


def _read_merge(commit: Commit) -> Merge | None:
    trailer = _TRAILER.search(commit.body) if "See merge request" in commit.body else None
    if not trailer:
        return None
    if subject := _SUBJECT.match(commit.subject):
        return Merge(int(trailer[1]), first_line(commit.body[: trailer.start()]), subject[1])
    return Merge(int(trailer[1]), commit.subject)


GITLAB = Forge(
    name="GitLab",
    hosts=("gitlab.com",),
    sigil="!",
    read_merge=_read_merge,
    pull_path="-/merge_requests",
    commit_path="-/commit",
    compare_path="-/compare",
)
