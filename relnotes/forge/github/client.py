"""GitHub's API. httpx is loaded only when a request is about to be made."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from relnotes.forge.api import Comment, ForgeError, Issue, PullSource, Releases
from relnotes.forge.github.tokens import find_endpoints, find_token
from relnotes.forge.remotes import Project
from relnotes.records import Pull
from relnotes.reporter import Reporter

if TYPE_CHECKING:
    from relnotes.forge.github.rest import RestPulls
    from relnotes.net.session import Session


class GitHubApi:
    def __init__(self, project: Project, reporter: Reporter) -> None:
        self._project = project
        self._progress = reporter
        self._endpoints = find_endpoints(project, os.environ)
        self._session: Session | None = None

    @property
    def address(self) -> str:
        return f"{self._endpoints.rest}/{self._project.path}".lower()

    def pull_source(self) -> PullSource:
        from relnotes.forge.github.graphql import GraphqlPulls

        if self._token:
            return GraphqlPulls(self._connect(), self._endpoints.graphql, self._project)
        return self._rest()

    def pull(self, number: int) -> Pull:
        return self._rest().pull(number)

    def issue(self, number: str) -> Issue:
        return self._rest().issue(number)

    def comments(self, issue: str) -> list[Comment]:
        return self._rest().comments(issue)

    def _rest(self) -> "RestPulls":
        from relnotes.forge.github.rest import RestPulls

        return RestPulls(self._connect(), self._endpoints.rest, self._project)

    def releases(self) -> Releases:
        from relnotes.forge.github.releases import GitHubReleases

        if not self._token:
            raise ForgeError(
                f"there is no token for {self._project.host}",
                f"{self._token_cure}; it needs the permission `contents: write`",
            )
        return GitHubReleases(self._connect(), self._endpoints.rest, self._project)

    def close(self) -> None:
        if self._session:
            self._session.close()

    @cached_property
    def _token(self) -> str | None:
        return find_token(self._endpoints, os.environ)

    @property
    def _token_cure(self) -> str:
        if self._endpoints.token_variables:
            return f"set {self._endpoints.token_variables[0]} or run `gh auth login`"
        return f"set GITHUB_TOKEN with GITHUB_SERVER_URL={self._project.server}, or log gh in there"

    def _connect(self) -> "Session":
        from relnotes.forge.github.responses import is_limited
        from relnotes.net.session import RetryBudget, Session

        if self._session is None:
            # The later version of the API drops `merge_commit_sha`.
            headers = {
                "Accept": "application/vnd.github+json",
                "X-GitHub-Api-Version": "2022-11-28",
            }
            if self._token:
                headers["Authorization"] = f"Bearer {self._token}"
            self._session = Session(
                headers,
                RetryBudget(os.environ, self._progress),
                is_limited=is_limited,
                limit_cure="" if self._token else f"{self._token_cure}, or ",
            )
        return self._session
