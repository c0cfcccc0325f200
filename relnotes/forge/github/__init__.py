"""GitHub, and any server that is not known to be another forge."""

import re

from relnotes.conventions.merges import read_squash
from relnotes.forge.base import NUMBER, Forge, Merge, first_line
from relnotes.forge.github.client import GitHubApi
from relnotes.records import Commit

_MERGE = re.compile(rf"Merge pull request #({NUMBER}) from (?:([^/:\s]+)[/:])?(\S+)$")


def _read_merge(commit: Commit) -> Merge | None:
    if match := _MERGE.match(commit.subject):
        return Merge(int(match[1]), first_line(commit.body), branch=match[3], owner=match[2])
    return read_squash(commit)


GITHUB = Forge(
    name="GitHub",
    hosts=("github.com",),
    pr_prefix="#",
    read_merge=_read_merge,
    pull_path="pull",
    connect=GitHubApi,
)
