"""Gitee."""

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from relnotes.forge.api import ForgeRelease, WantedRelease
from relnotes.forge.base import Forge
from relnotes.forge.paged import PagedApi
from relnotes.forge.parse import parse_release
from relnotes.forge.tokens import Access
from relnotes.records import Commit, Pull


class _GiteeApi(PagedApi):
    name = "Gitee"
    access = Access(
        servers=("GITEE_SERVER_URL",),
        tokens=dict.fromkeys(
            ("GITEE_TOKEN", "GITEE_ACCESS_TOKEN"), ("gitee.com", "GITEE_SERVER_URL")
        ),
    )
    longest_body = 60_000  # Gitee states no limit.

    @property
    def project_url(self) -> str:
        return f"{self.project.server}/api/v5/repos/{quote(self.project.path)}"

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        """Yield no PRs: Gitee has no route from a commit to one. Its merges carry the number."""
        yield {commit.id: [] for commit in commits}

    def has_tag(self, tag: str) -> bool:
        with self.expecting():
            return any(item["name"] == tag for item in self.items("tags"))

    def _release_fields(self, wanted: WantedRelease) -> dict[str, object]:
        return {
            "tag_name": wanted.tag,
            "body": wanted.body,
            "prerelease": wanted.prerelease,
            "target_commitish": wanted.commit,
        }

    def _parse_release(self, item: Any) -> ForgeRelease:
        return parse_release(item, f"{self.project.url}/releases/tag/{quote(item['tag_name'])}")


GITEE = Forge(
    name="Gitee",
    hosts=("gitee.com",),
    pr_prefix="!",
    pull_path="pulls",
    connect=_GiteeApi,
    access=_GiteeApi.access,
)
