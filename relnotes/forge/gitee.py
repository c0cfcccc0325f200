"""Gitee."""

import re

from relnotes.forge.base import NUMBER, Forge, Merge
from relnotes.patterns import lazy_pattern
from relnotes.records import Commit

_SUBJECT = lazy_pattern(rf"!({NUMBER}) (.*)")
_SOURCE = lazy_pattern(rf"^Merge pull request !{NUMBER} from ([^/\n]+)/(\S+)", re.MULTILINE)


def _read_merge(commit: Commit) -> Merge | None:
    match = _SUBJECT.match(commit.subject)
    if not match:
        return None
    source = _SOURCE.search(commit.body)
    owner, branch = source.groups() if source else (None, None)
    return Merge(int(match[1]), match[2], branch, owner)


GITEE = Forge(
    name="Gitee", hosts=("gitee.com",), sigil="!", read_merge=_read_merge, pull_path="pulls"
)
