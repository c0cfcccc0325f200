"""Gitee."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from relnotes.forge.api import ForgeRelease, WantedRelease
from relnotes.forge.base import NUMBER, Forge, Merge
from relnotes.forge.parse import parse_release
from relnotes.forge.rest import RestApi
from relnotes.forge.tokens import Access
from relnotes.records import Commit, Pull

_SUBJECT = re.compile(rf"!({NUMBER}) (.*)")
_SOURCE = re.compile(rf"^Merge pull request !{NUMBER} from ([^/\n]+)/(\S+)", re.MULTILINE)


def _read_merge(commit: Commit) -> Merge | None:
    match = _SUBJECT.match(commit.subject)
    if not match:
        return None
    source = _SOURCE.search(commit.body)
    owner, branch = source.groups() if source else (None, None)
    return Merge(int(match[1]), match[2], branch, owner)


class _GiteeApi(RestApi):
    name = "Gitee"
    access = Access(
        servers=("GITEE_SERVER_URL",),
        tokens=dict.fromkeys(
            ("GITEE_TOKEN", "GITEE_ACCESS_TOKEN"), ("gitee.com", "GITEE_SERVER_URL")
        ),
    )
    longest_body = 60_000  # Gitee states no limit.

    @property
    def address(self) -> str:
        return f"{self._project.server}/api/v5/repos/{quote(self._project.path)}"

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        """Gitee has no route from a commit to its PR. Its merges and squashes carry the number."""
        yield {commit.id: [] for commit in commits}

    def has_tag(self, tag: str) -> bool:
        with self._expecting():
            return any(item["name"] == tag for page in self._pages("tags") for item in page)

    def _release_fields(self, wanted: WantedRelease) -> dict[str, object]:
        fields = {"tag_name": wanted.tag, "body": wanted.body, "prerelease": wanted.prerelease}
        return {**fields, "target_commitish": wanted.commit}

    def _release(self, item: Any) -> ForgeRelease:
        return parse_release(item, f"{self._project.url}/releases/tag/{quote(item['tag_name'])}")


GITEE = Forge(
    name="Gitee",
    hosts=("gitee.com",),
    pr_prefix="!",
    read_merge=_read_merge,
    pull_path="pulls",
    connect=_GiteeApi,
    access=_GiteeApi.access,
)
