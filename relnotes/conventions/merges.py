"""The subject `Title (#12)`, which several forges write for a squash merge."""

import re

from relnotes.forge.base import NUMBER, Merge, first_line
from relnotes.records import Commit

_NUMBER_AT_END = re.compile(
    rf"[(（] ?[#＃]({NUMBER}) ?[)）](?: ?\[(?:skip ci|ci skip)\]|[.。])?$", re.IGNORECASE
)
_LONGEST_ENDING = 40


def read_squash(commit: Commit) -> Merge | None:
    subject = commit.subject
    if "#" not in subject and "＃" not in subject:
        return None
    match = _NUMBER_AT_END.search(subject, max(0, len(subject) - _LONGEST_ENDING))
    if not match:
        return None
    title = subject[: match.start()].rstrip().removesuffix(f"(#{match[1]})").rstrip()
    # GitHub cuts a long subject at `…` and goes on in the body.
    if title.endswith("…") and (rest := first_line(commit.body)).startswith("…"):
        title = title[:-1] + rest[1:]
    return Merge(int(match[1]), title)
