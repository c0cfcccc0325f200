"""Gitea and Forgejo."""

import datetime
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from relnotes.conventions.merges import first_line
from relnotes.forge.api import WantedRelease
from relnotes.forge.base import Forge
from relnotes.forge.paged import PagedApi
from relnotes.forge.tokens import Access
from relnotes.records import Commit, Pull


class _GiteaApi(PagedApi):
    name = "Gitea"
    access = Access(
        servers=("GITEA_SERVER_URL", "FORGEJO_SERVER_URL"),
        tokens={
            "GITEA_TOKEN": ("gitea.com", "GITEA_SERVER_URL"),
            "FORGEJO_TOKEN": ("codeberg.org", "FORGEJO_SERVER_URL"),
        },
        runners=("GITEA_ACTIONS", "FORGEJO_ACTIONS"),
    )
    page_size = 50
    has_drafts = True
    tag_publishes_draft = True
    longest_body = 200_000
    longest_body_bytes = 65_535  # On MySQL and MariaDB. The API does not name its database.

    @property
    def project_url(self) -> str:
        return f"{self.project.server}/api/v1/repos/{quote(self.project.path)}"

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        """Yield each commit's PR. Gitea knows a rebase's last commit; the PR lists the others."""
        known: dict[tuple[int, str], Pull] = {}
        with self.expecting():
            for commit in commits:  # newest first
                pull = known.get(commit.identity)
                if pull is None:
                    pull = self._pull_of(commit)
                    if pull:
                        known |= dict.fromkeys(self._identities_in(pull), pull)
                yield {commit.id: [pull] if pull else []}

    def _pull_of(self, commit: Commit) -> Pull | None:
        item = self.get(f"commits/{commit.id}/pull")
        return self.merged_pull(item) if item else None

    def _identities_in(self, pull: Pull) -> list[tuple[int, str]]:
        items = self.items(f"pulls/{pull.number}/commits?verification=false&files=false")
        return [_identity(item["commit"]) for item in items]

    def has_tag(self, tag: str) -> bool:
        with self.expecting():
            return self.get(f"tags/{quote(tag)}") is not None

    def _release_fields(self, wanted: WantedRelease) -> dict[str, object]:
        fields: dict[str, object] = {
            "tag_name": wanted.tag,
            "body": wanted.body,
            "draft": wanted.draft,
            "prerelease": wanted.prerelease,
        }
        if not wanted.is_tagged:
            fields["target_commitish"] = wanted.commit
        return fields


def _identity(commit: Any) -> tuple[int, str]:
    authored = datetime.datetime.fromisoformat(commit["author"]["date"])
    return int(authored.timestamp()), first_line(commit["message"])


GITEA = Forge(
    name="Gitea",
    hosts=("gitea.com", "codeberg.org"),
    pr_prefix="#",
    pull_path="pulls",
    connect=_GiteaApi,
    access=_GiteaApi.access,
)
