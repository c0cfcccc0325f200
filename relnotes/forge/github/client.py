"""What GitHub adds to the REST client."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from relnotes.forge.api import ForgeError, ForgeRelease, PullSource, WantedRelease
from relnotes.forge.github.anonymous import AnonymousPulls
from relnotes.forge.github.graphql import GraphqlPulls
from relnotes.forge.github.responses import expecting_github, is_limited, refusal
from relnotes.forge.github.tokens import find_endpoints, find_token
from relnotes.forge.remotes import Project
from relnotes.forge.rest import Purpose, RestApi
from relnotes.forge.tokens import Token
from relnotes.messages import Message
from relnotes.net.response import Response
from relnotes.net.session import RetryBudget, Session
from relnotes.records import Pull
from relnotes.reporter import Reporter

_MOST_LISTED_RELEASES = 1000  # The page after these answers 422.
_APP_TOKEN_PREFIX = "ghs_"  # A job's GITHUB_TOKEN is an app's token too.
_PERMISSIONS = {"pulls": "pull-requests: read", "releases": "contents: write"}
_HEADERS = {
    "Accept": "application/vnd.github+json",
    "X-GitHub-Api-Version": "2022-11-28",  # The later version drops `merge_commit_sha`.
}


class GitHubApi(RestApi):
    """A project on GitHub or GitHub Enterprise."""

    longest_body = 125_000
    has_drafts = True
    missing_statuses = (HTTPStatus.NOT_FOUND, HTTPStatus.UNPROCESSABLE_ENTITY)

    def __init__(self, project: Project, reporter: Reporter) -> None:
        super().__init__(project, reporter)
        self._endpoints = find_endpoints(project, os.environ)

    @property
    def project_url(self) -> str:
        return f"{self._endpoints.rest}/repos/{quote(self.project.path)}"

    @property
    def address(self) -> str:
        return f"{self._endpoints.rest}/{self.project.path}".lower()

    def pull_source(self) -> PullSource:
        if self.token:
            return GraphqlPulls(self, self._endpoints.graphql)
        return AnonymousPulls(self, self._endpoints.rest)

    def has_tag(self, tag: str) -> bool:
        response = self.session.request("GET", f"{self.project_url}/git/ref/tags/{quote(tag)}")
        return response.status != HTTPStatus.NOT_FOUND and bool(self.accept(response, "releases"))

    def pages(self, route: str, purpose: Purpose = "pulls") -> Iterator[list[Any]]:
        for response in self.session.pages(f"{self.project_url}/{route}?per_page=100"):
            yield self.accept_page(response, purpose)

    def all(self, tag: str) -> list[ForgeRelease]:
        """List the releases as far as GitHub does, and beyond that ask for the tag's by name."""
        releases: list[ForgeRelease] = []
        with self.expecting(self.project_url):
            for response in self.session.pages(f"{self.project_url}/releases?per_page=100"):
                is_full = len(releases) >= _MOST_LISTED_RELEASES
                if is_full and response.status == HTTPStatus.UNPROCESSABLE_ENTITY:
                    break
                releases += map(self._parse_release, self.accept_page(response, "releases"))
        if len(releases) >= _MOST_LISTED_RELEASES:
            named = self._read_release(f"releases/tags/{quote(tag)}")
            if named and all(release.id != named.id for release in releases):
                releases.append(named)
        return releases

    def publishing_note(self) -> Message | None:
        is_in_actions = os.environ.get("GITHUB_ACTIONS") == "true"
        if not (is_in_actions and self.token and self.token.value.startswith(_APP_TOKEN_PREFIX)):
            return None
        return Message(
            "a release that is published with the job's GITHUB_TOKEN starts no `on: release` "
            "workflow",
            hint="if you have one, publish the draft by hand, or with an app's or a user's token",
        )

    def expecting(self, url: str | None = None) -> AbstractContextManager[None]:
        return expecting_github(url or self._endpoints.rest)

    def read_project(self) -> Any:
        """Fetch the project itself, and note its name, which a rename changes."""
        item = super().read_project()
        self.current_path = item["full_name"]
        return item

    def merged_pull(self, item: Any) -> Pull | None:
        fields = item.get("pull_request", item)  # where a search result keeps its PR's fields
        return self._parse_pull(item) if fields.get("merged_at") else None

    def numbered_pull(self, item: Any) -> Pull | None:
        return self.merged_pull(item) or replace(self._parse_pull(item), is_merged=False)

    def _parse_pull(self, item: Any) -> Pull:
        pull = super()._parse_pull(item)
        if not item.get("stack"):
            return pull
        return replace(pull, stack=(pull.number,), head_commit=item["head"]["sha"])

    def _find_token(self) -> Token | None:
        value = find_token(self._endpoints, os.environ)
        return Token(value) if value else None

    def _no_token_hint(self) -> Message:
        return Message(
            "{get_token}; it needs the permission `contents: write`", get_token=self._login_hint()
        )

    def _login_hint(self) -> Message:
        variables = self._endpoints.token_variables
        if variables:
            return Message("set {variable} or run `gh auth login`", variable=variables[0])
        return Message(
            "set GITHUB_TOKEN with GITHUB_SERVER_URL={server}, or log gh in there. "
            "If that is no GitHub, set the config's 'forge'",
            server=self.project.server,
        )

    def _open_session(self) -> Session:
        headers = dict(_HEADERS)
        limit_hint = None
        if self.token:
            headers["Authorization"] = f"Bearer {self.token.value}"
        else:
            limit_hint = self._login_hint()
        budget = RetryBudget(os.environ, self._reporter)
        return Session(headers, budget, is_limited=is_limited, limit_hint=limit_hint)

    def _refusal(self, response: Response, purpose: Purpose) -> Message:
        return refusal(
            response,
            project=self.current_path,
            permission=_PERMISSIONS[purpose],
            has_token=self.token is not None,
        )

    def _release_fields(self, wanted: WantedRelease) -> dict[str, object]:
        fields: dict[str, object] = {
            "tag_name": wanted.tag,  # An update without it resets a draft's tag to `untagged-…`.
            "body": wanted.body,
            "draft": wanted.draft,
            "prerelease": wanted.prerelease,
        }
        # A draft cannot be the latest, but may say that it is not to become so.
        if wanted.latest is False or (wanted.latest and not wanted.draft):
            fields["make_latest"] = str(wanted.latest).lower()
        # For an existing tag this is unused, yet can demand a permission that Actions cannot give.
        if not wanted.is_tagged:
            fields["target_commitish"] = wanted.commit
        return fields

    def _update_fields(self, release: ForgeRelease, wanted: WantedRelease) -> dict[str, object]:
        return self._release_fields(wanted)  # GitHub keeps a name that is not sent.

    def _saved_release(self, response: Response, wanted: WantedRelease) -> ForgeRelease:
        release = super()._saved_release(response, wanted)
        if release.tag != wanted.tag:
            message = Message(
                "GitHub saved the release under the tag '{saved}', not {wanted}",
                hint="choose the tag at {url}",
                saved=release.tag,
                wanted=wanted.tag,
                url=release.url,
            )
            raise ForgeError(message)
        return release
