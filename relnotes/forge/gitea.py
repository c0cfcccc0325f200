"""Gitea and Forgejo."""

from relnotes.forge.base import NUMBER, Forge, Merge
from relnotes.forge.squash import read_squash
from relnotes.patterns import lazy_pattern
from relnotes.records import Commit

_MERGE = lazy_pattern(
    rf"Merge pull request '(.*)' \([#!]({NUMBER})\) from (?:([^/:\s]+)/[^:\s]+:)?(\S+) into \S+$"
)


def _read_merge(commit: Commit) -> Merge | None:
    if match := _MERGE.match(commit.subject):
        return Merge(int(match[2]), match[1], branch=match[4], owner=match[3] or "")
    return read_squash(commit)


GITEA = Forge(
    name="Gitea",
    hosts=("gitea.com", "codeberg.org"),
    sigil="#",
    read_merge=_read_merge,
    pull_path="pulls",
)
