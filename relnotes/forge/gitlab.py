"""GitLab."""

import os
import time
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from relnotes.forge.api import Comment, ForgeRelease, MergeWindow, PullBatch, WantedRelease
from relnotes.forge.base import Forge
from relnotes.forge.paged import PagedApi
from relnotes.forge.parse import parse_comment, parse_pull, parse_release
from relnotes.forge.tokens import Access, Token
from relnotes.messages import Message
from relnotes.records import Commit, Pull
from relnotes.versions import parse_version

_FEW = 3
_DAY = 86400
_LARGEST_NUMBER = 2**31 - 1


class _GitLabApi(PagedApi):
    name = "GitLab"
    access = Access(
        servers=("GITLAB_HOST", "CI_SERVER_URL"),
        tokens={
            "GITLAB_TOKEN": ("gitlab.com", "GITLAB_HOST", "CI_SERVER_URL"),
            "CI_JOB_TOKEN": ("gitlab.com", "CI_SERVER_URL"),
        },
    )
    longest_body = 1_000_000
    update_method = "PUT"

    @property
    def project_url(self) -> str:
        return f"{self.project.server}/api/v4/projects/{quote(self.project.path, safe='')}"

    def pulls(self, numbers: Sequence[int], window: MergeWindow) -> Iterator[PullBatch]:
        """Fetch merge requests by number, a page of them at a time."""
        with self.expecting():
            for start in range(0, len(numbers), self.page_size):
                batch = numbers[start : start + self.page_size]
                query = "&".join(
                    f"iids[]={number}" for number in batch if number <= _LARGEST_NUMBER
                )
                items = []
                if query:
                    items = self.get(f"merge_requests?{query}&per_page={self.page_size}")
                found = {item["iid"]: self.merged_pull(item) for item in items}
                yield {number: found.get(number) for number in batch}

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        """Yield each commit's merge requests: many from the list of merges, the rest one by one."""
        wanted = {commit.id for commit in commits}
        oldest = min(commit.committed for commit in commits)
        since = time.strftime("%Y-%m-%d", time.gmtime(max(0, oldest - _DAY)))
        with self.expecting():
            if len(wanted) > _FEW:
                yield from self._take_from_list(wanted, since)
            for commit in commits:
                if commit.id in wanted:
                    items = self.get(f"repository/commits/{commit.id}/merge_requests") or []
                    yield {commit.id: self.merged_pulls(items)}

    def _take_from_list(self, wanted: set[str], since: str) -> Iterator[dict[str, list[Pull]]]:
        """Yield the merges of wanted commits and remove those, while pages are the cheaper way."""
        pages = self.pages(f"merge_requests?state=merged&updated_after={since}")
        for walked, items in enumerate(pages, start=1):
            by_commit = {self._merge_commit(item): item for item in items}
            found = wanted & by_commit.keys()
            yield {commit: [self._parse_pull(by_commit[commit])] for commit in found}
            wanted.difference_update(found)
            if walked >= len(wanted):
                break

    def comments(self, issue: str) -> list[Comment]:
        """Fetch what people wrote on an issue, without GitLab's own notes."""
        with self.expecting():
            notes = self.items(f"issues/{issue}/notes?sort=asc")
            return [parse_comment(note) for note in notes if not note.get("system")]

    def has_tag(self, tag: str) -> bool:
        """Look in the list of tags, since a job's token can read a single one only from 18.8."""
        is_own_job = os.environ.get("CI_PROJECT_URL") == self.project.url
        if is_own_job and os.environ.get("CI_COMMIT_TAG") == tag:
            return True
        with self.expecting():
            items = self.items(f"repository/tags?search={quote(tag, safe='')}")
            return any(item["name"] == tag for item in items)

    def read_project(self) -> Any:
        """Raise GitLab's refusal if the project is hidden. A job's token cannot read it itself."""
        if not self._has_job_token:
            return super().read_project()
        url = f"{self.project_url}/merge_requests?per_page=1"
        return self.accept(self.session.request("GET", url))

    @property
    def _has_job_token(self) -> bool:
        return self.token is not None and self.token.variable == "CI_JOB_TOKEN"

    def _access_hint(self, method: str) -> Message:
        if self._has_job_token:
            return Message("set GITLAB_TOKEN, since CI_JOB_TOKEN is allowed only some requests")
        return super()._access_hint(method)

    def _authorization(self, token: Token) -> dict[str, str]:
        if token.variable == "CI_JOB_TOKEN":
            return {"JOB-TOKEN": token.value}
        return {"PRIVATE-TOKEN": token.value}

    def _pull_route(self, number: int) -> str:
        return f"merge_requests/{number}"

    def _release_route(self, release: ForgeRelease) -> str:
        return f"releases/{quote(release.tag, safe='')}"

    def _merge_commit(self, item: Any) -> Any:
        return item.get("squash_commit_sha") or item.get("merge_commit_sha") or item.get("sha")

    def _parse_pull(self, item: Any) -> Pull:
        own = {
            "number": item["iid"],
            "body": item["description"],
            "merge_commit_sha": self._merge_commit(item),
        }
        return parse_pull({**item, **own})

    def merged_pull(self, item: Any) -> Pull | None:
        return self._parse_pull(item) if item["state"] == "merged" else None

    def _release_fields(self, wanted: WantedRelease) -> dict[str, object]:
        fields: dict[str, object] = {"tag_name": wanted.tag, "description": wanted.body}
        if not wanted.is_tagged:
            fields["ref"] = wanted.commit
        return fields

    def _parse_release(self, item: Any) -> ForgeRelease:
        tag = item["tag_name"]
        version = parse_version(tag)  # GitLab has no flag for a pre-release.
        own = {"id": 0, "body": item["description"], "prerelease": version and not version.is_final}
        return parse_release(item | own, f"{self.project.url}/-/releases/{quote(tag, safe='')}")


GITLAB = Forge(
    name="GitLab",
    hosts=("gitlab.com",),
    pr_prefix="!",
    pull_path="-/merge_requests",
    connect=_GitLabApi,
    access=_GitLabApi.access,
    has_nested_groups=True,
    commit_path="-/commit",
    compare_path="-/compare",
)
