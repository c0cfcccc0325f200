"""Gitea and Forgejo."""

import datetime
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from relnotes.conventions.merges import read_squash
from relnotes.forge.api import ForgeRelease, WantedRelease
from relnotes.forge.base import NUMBER, Forge, Merge, first_line
from relnotes.forge.parse import parse_release
from relnotes.forge.rest import RestApi
from relnotes.forge.tokens import Access
from relnotes.records import Commit, Pull

_MERGE = re.compile(
    rf"Merge pull request '(.*)' \([#!]({NUMBER})\) from (?:([^/:\s]+)/[^:\s]+:)?(\S+) into \S+$"
)
_BANG = re.compile(r"\(!(\d+)\)$")


def _read_merge(commit: Commit) -> Merge | None:
    if match := _MERGE.match(commit.subject):
        return Merge(int(match[2]), match[1], branch=match[4], owner=match[3] or "")
    # With an external issue tracker, a squash ends in `(!8)`.
    if "(!" in commit.subject:
        commit = commit._replace(subject=_BANG.sub(r"(#\1)", commit.subject))
    return read_squash(commit)


class _GiteaApi(RestApi):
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
    longest_body = 200_000

    @property
    def address(self) -> str:
        return f"{self._project.server}/api/v1/repos/{quote(self._project.path)}"

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        """Gitea knows only a rebase's last commit. The PR's own commits tell the others."""
        known: dict[tuple[int, str], Pull] = {}
        with self._expecting():
            for commit in commits:  # newest first
                pull = known.get(commit.identity)
                item = None if pull else self._get(f"commits/{commit.id}/pull")
                if item and (pull := self._merged(item)):
                    pages = self._pages(
                        f"pulls/{pull.number}/commits?verification=false&files=false"
                    )
                    known |= {_identity(own["commit"]): pull for page in pages for own in page}
                yield {commit.id: [pull] if pull else []}

    def has_tag(self, tag: str) -> bool:
        with self._expecting():
            return self._get(f"tags/{quote(tag)}") is not None

    def _release_fields(self, wanted: WantedRelease) -> dict[str, object]:
        fields = {"tag_name": wanted.tag, "body": wanted.body, "draft": wanted.draft}
        target = {} if wanted.is_tagged else {"target_commitish": wanted.commit}
        return {**fields, "prerelease": wanted.prerelease, **target}

    def _release(self, item: Any) -> ForgeRelease:
        return parse_release(item, item["html_url"])


def _identity(commit: Any) -> tuple[int, str]:
    authored = datetime.datetime.fromisoformat(commit["author"]["date"])
    return int(authored.timestamp()), first_line(commit["message"])


GITEA = Forge(
    name="Gitea",
    hosts=("gitea.com", "codeberg.org"),
    pr_prefix="#",
    read_merge=_read_merge,
    pull_path="pulls",
    connect=_GiteaApi,
    access=_GiteaApi.access,
)
