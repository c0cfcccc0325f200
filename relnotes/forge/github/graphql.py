"""PR data with a token: many PRs in each GraphQL query."""

import json
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from relnotes.forge.api import ForgeError, Period, TransientError
from relnotes.forge.github.responses import accept, errors_in, expecting_github, quote
from relnotes.forge.parse import parse_pull
from relnotes.forge.remotes import Project
from relnotes.net.session import Session
from relnotes.records import Commit, Pull

Key = TypeVar("Key", int, str)

_NUMBERS_AT_ONCE = 50
_COMMITS_AT_ONCE = 25  # Each costs GitHub a search.
_MOST_FAULTS_IN_A_ROW = 6
_LARGEST_NUMBER = 2**31 - 1  # A larger one makes the whole query invalid.
_PERMISSION = "pull-requests: read"

_LABELS = "pageInfo { hasNextPage endCursor } nodes { name }"
_PULL = f"""fragment PR on PullRequest {{
  number title body merged mergeCommit {{ oid }} repository {{ nameWithOwner }}
  author {{ __typename login }} labels(first: 100) {{ {_LABELS} }}
}}"""


class GraphqlPulls:
    def __init__(self, session: Session, url: str, project: Project) -> None:
        self._session = session
        self._url = url
        self._project = project
        self._current_name = project.path

    def pulls(self, numbers: Sequence[int], period: Period) -> Iterator[dict[int, Pull | None]]:
        def field(number: int) -> str:
            return f"n{number}: issueOrPullRequest(number: {number}) {{ __typename ...PR }}"

        yield {number: None for number in numbers if number > _LARGEST_NUMBER}
        askable = [number for number in numbers if number <= _LARGEST_NUMBER]
        with expecting_github(self._url):
            for nodes in self._batches(askable, _NUMBERS_AT_ONCE, field):
                yield {number: self._pull(node) for number, node in nodes.items()}

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        def field(commit: str) -> str:
            pulls = "associatedPullRequests(first: 10) { nodes { ...PR } }"
            return f'c{commit}: object(oid: "{commit}") {{ ... on Commit {{ {pulls} }} }}'

        def ours(node: Any) -> list[Pull]:
            found = ((node or {}).get("associatedPullRequests") or {}).get("nodes") or []
            # On a fork, GitHub also gives the upstream repository's PRs.
            own = (n for n in found if n and n["repository"]["nameWithOwner"] == self._current_name)
            return list(filter(None, map(self._pull, own)))

        with expecting_github(self._url):
            for nodes in self._batches([commit.id for commit in commits], _COMMITS_AT_ONCE, field):
                yield {commit: ours(node) for commit, node in nodes.items()}

    def _batches(
        self, keys: Sequence[Key], size: int, field: Callable[[Key], str]
    ) -> Iterator[dict[Key, Any]]:
        """Each key's node. A query that was too heavy is halved, not repeated."""
        pending, faults, refusal = deque(keys), 0, None
        while pending:
            batch = {field(key).partition(":")[0]: key for key in _take(pending, size)}
            try:
                nodes, fault = self._query(" ".join(map(field, batch.values())), _PULL)
            except TransientError as error:
                nodes, fault = {}, error
            yield {key: nodes[alias] for alias, key in batch.items() if alias in nodes}
            unanswered = [key for alias, key in batch.items() if alias not in nodes]
            faults = 0 if len(unanswered) < len(batch) else faults + 1
            if not unanswered:
                continue
            fault = fault or TransientError("GitHub left out part of an answer", "try again later")
            if faults == _MOST_FAULTS_IN_A_ROW or (
                faults and not isinstance(fault, TransientError)
            ):
                raise fault
            if isinstance(fault, TransientError):
                self._session.pause(fault, faults)
                pending.extendleft(reversed(unanswered))
                size = max(1, size // 2)
            else:
                refusal = fault
        if refusal:
            raise refusal

    def _query(self, fields: str, fragments: str = "") -> tuple[dict[str, Any], ForgeError | None]:
        """The aliases that are answered in full, and why others are not."""
        query = (
            "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) "
            f"{{ nameWithOwner {fields} }} }}\n{fragments}"
        )
        variables = {"owner": self._project.owner, "name": self._project.name}
        response = self._session.once("POST", self._url, {"query": query, "variables": variables})
        body = accept(response, self._project.path, _PERMISSION)
        nodes = dict((body.get("data") or {}).get("repository") or {})
        self._current_name = nodes.get("nameWithOwner", self._current_name)
        fault, absent = None, set()
        for error in errors_in(body):
            kind, path = error.get("type"), error.get("path") or []
            if kind == "NOT_FOUND" and len(path) == 2:
                absent.add(path[1])
                continue
            fault = _fault(kind, f"GitHub says: {quote(error.get('message'), response)}")
            if len(path) > 1:
                nodes.pop(path[1], None)
        # Beside an error, a null may be the error's doing. It must not be taken for "no such PR".
        return {a: n for a, n in nodes.items() if n or a in absent or not fault}, fault

    def _pull(self, node: Any) -> Pull | None:
        if not node or not node.get("merged"):
            return None
        pull, labels = parse_pull(node), node["labels"]
        while labels and labels["pageInfo"]["hasNextPage"]:
            after = json.dumps(labels["pageInfo"]["endCursor"])
            more = f"labels(first: 100, after: {after}) {{ {_LABELS} }}"
            nodes, fault = self._query(f"pullRequest(number: {pull.number}) {{ {more} }}")
            if fault:
                raise fault
            labels = nodes["pullRequest"]["labels"]
            pull = replace(pull, labels=(*pull.labels, *(n["name"] for n in labels["nodes"])))
        return pull


def _take(pending: deque[Key], size: int) -> list[Key]:
    return [pending.popleft() for _ in range(min(size, len(pending)))]


def _fault(kind: object, cause: str) -> ForgeError:
    access = f"give the token the permissions `{_PERMISSION}` and `issues: read`"
    if kind == "NOT_FOUND":
        return ForgeError(cause, f"check the name (--repo), and {access}")
    if kind in ("FORBIDDEN", "INSUFFICIENT_SCOPES"):
        return ForgeError(cause, access)
    return TransientError(cause, "try again later")
