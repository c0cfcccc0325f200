"""GitLab."""

import re
import time
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from relnotes.forge.api import Comment, ForgeRelease, Period, WantedRelease
from relnotes.forge.base import NUMBER, Forge, Merge, first_line
from relnotes.forge.parse import parse_comment, parse_pull, parse_release
from relnotes.forge.rest import Batch, RestApi
from relnotes.forge.tokens import Access
from relnotes.records import Commit, Pull
from relnotes.versions import parse_version

_SUBJECT = re.compile(r"Merge branch '([^']+)' into '")
_TRAILER = re.compile(
    rf"^See merge request (\S*?)(?:!|(?:/-)?/merge_requests/)({NUMBER})$", re.MULTILINE
)
_FEW = 3
_DAY = 86400


def _read_merge(commit: Commit) -> Merge | None:
    trailers = list(_TRAILER.finditer(commit.body)) if "See merge request" in commit.body else ()
    if not trailers:
        return None
    trailer = trailers[-1]  # The description before it may name others.
    merge = Merge(int(trailer[2]), commit.subject, project=trailer[1] or None)
    if subject := _SUBJECT.match(commit.subject):
        return merge._replace(title=first_line(commit.body[: trailer.start()]), branch=subject[1])
    return merge


class _GitLabApi(RestApi):
    name = "GitLab"
    access = Access(
        servers=("GITLAB_HOST", "CI_SERVER_URL"),
        tokens={
            "GITLAB_TOKEN": ("gitlab.com", "GITLAB_HOST", "CI_SERVER_URL"),
            "CI_JOB_TOKEN": ("gitlab.com", "CI_SERVER_URL"),
        },
    )
    longest_body = 1_000_000

    @property
    def address(self) -> str:
        return f"{self._project.server}/api/v4/projects/{quote(self._project.path, safe='')}"

    def pulls(self, numbers: Sequence[int], period: Period) -> Iterator[Batch]:
        with self._expecting():
            for start in range(0, len(numbers), self.page_size):
                batch = numbers[start : start + self.page_size]
                asked = "&".join(f"iids[]={number}" for number in batch if number < 2**31)
                items = (
                    self._get(f"merge_requests?{asked}&per_page={self.page_size}") if asked else []
                )
                found = {item["iid"]: self._merged(item) for item in items}
                yield {number: found.get(number) for number in batch}

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        """A squash has no number. For many, the list of merges tells them a hundred at a time."""
        wanted = {commit.id for commit in commits}
        since = time.strftime(
            "%Y-%m-%d", time.gmtime(max(0, min(c.committed for c in commits) - _DAY))
        )
        pages = self._pages(f"merge_requests?state=merged&updated_after={since}")
        with self._expecting():
            for walked, items in enumerate(pages if len(wanted) > _FEW else (), start=1):
                landed = {self._landing(item): item for item in items}
                yield {id_: [self._pull(landed[id_])] for id_ in wanted & landed.keys()}
                wanted -= landed.keys()
                if walked >= len(wanted):
                    break
            for id_ in (commit.id for commit in commits if commit.id in wanted):
                items = self._get(f"repository/commits/{id_}/merge_requests") or []
                yield {id_: list(filter(None, map(self._merged, items)))}

    def comments(self, issue: str) -> list[Comment]:
        with self._expecting():
            notes = (
                note for page in self._pages(f"issues/{issue}/notes?sort=asc") for note in page
            )
            return [parse_comment(note) for note in notes if not note.get("system")]

    def has_tag(self, tag: str) -> bool:
        with self._expecting():
            return self._get(f"repository/tags/{quote(tag, safe='')}") is not None

    def _authorization(self, variable: str, token: str) -> dict[str, str]:
        return {"JOB-TOKEN" if variable == "CI_JOB_TOKEN" else "PRIVATE-TOKEN": token}

    def _pull_route(self, number: int) -> str:
        return f"merge_requests/{number}"

    def _update_route(self, release: ForgeRelease) -> tuple[str, str]:
        return "PUT", f"releases/{quote(release.tag, safe='')}"

    def _landing(self, item: Any) -> Any:
        return item.get("squash_commit_sha") or item.get("merge_commit_sha") or item.get("sha")

    def _pull(self, item: Any) -> Pull:
        own = {
            "number": item["iid"],
            "body": item["description"],
            "merge_commit_sha": self._landing(item),
        }
        return parse_pull({**item, **own})

    def _merged(self, item: Any) -> Pull | None:
        return self._pull(item) if item["state"] == "merged" else None

    def _release_fields(self, wanted: WantedRelease) -> dict[str, object]:
        target = {} if wanted.is_tagged else {"ref": wanted.commit}
        return {"tag_name": wanted.tag, "description": wanted.body, **target}

    def _release(self, item: Any) -> ForgeRelease:
        tag = item["tag_name"]
        version = parse_version(tag)  # GitLab has no flag for a pre-release.
        own = {"id": 0, "body": item["description"], "prerelease": version and not version.is_final}
        return parse_release(item | own, f"{self._project.url}/-/releases/{quote(tag, safe='')}")


GITLAB = Forge(
    name="GitLab",
    hosts=("gitlab.com",),
    pr_prefix="!",
    read_merge=_read_merge,
    pull_path="-/merge_requests",
    connect=_GitLabApi,
    access=_GitLabApi.access,
    has_nested_groups=True,
    commit_path="-/commit",
    compare_path="-/compare",
)
