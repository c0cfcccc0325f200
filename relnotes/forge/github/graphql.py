"""PR data with a token: many PRs in each GraphQL query."""

import json
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from relnotes.forge.api import ForgeError, MergeWindow, PullBatch
from relnotes.forge.github.batch_size import BatchSize
from relnotes.forge.github.responses import errors_in
from relnotes.forge.parse import parse_pull
from relnotes.forge.rest import RestApi
from relnotes.messages import Message
from relnotes.net.errors import RequestError, TransientError
from relnotes.net.response import Response
from relnotes.records import Commit, Pull

Key = TypeVar("Key", int, str)

_NUMBERS_AT_ONCE = 50
_COMMITS_AT_ONCE = 25  # Each costs GitHub a search.
_MOST_FAILURES_IN_A_ROW = 6
_LARGEST_NUMBER = 2**31 - 1  # A larger one makes the whole query invalid.

_LABELS = "pageInfo { hasNextPage endCursor } nodes { name }"
_PULL = f"""fragment PR on PullRequest {{
  number title body merged mergeCommit {{ oid }} repository {{ nameWithOwner }}
  author {{ __typename login }} labels(first: 100) {{ {_LABELS} }}
}}"""
_STACK = "headRefOid stack { entries(first: 100) { nodes { pullRequest { number } } } }"


class _NoStacksError(Exception):
    """The server refused a whole query because it does not know stacked PRs."""


class GraphqlPulls:
    """A PullSource that asks in batches, and again for what an answer lacks."""

    def __init__(self, api: RestApi, url: str) -> None:
        self._api = api
        self._session = api.session
        self._url = url
        self._current_path = api.project.path
        self._has_stacks = True

    def pulls(self, numbers: Sequence[int], window: MergeWindow) -> Iterator[PullBatch]:
        """Yield the PRs with these numbers."""
        yield {number: None for number in numbers if number > _LARGEST_NUMBER}
        askable = [number for number in numbers if number <= _LARGEST_NUMBER]
        with self._api.expecting(self._url):
            for nodes in self._batches(askable, _NUMBERS_AT_ONCE, self._pull_field):
                yield {number: self._pull(node) for number, node in nodes.items()}

    def pulls_of(self, commits: Sequence[Commit]) -> Iterator[dict[str, list[Pull]]]:
        """Yield the project's merged PRs that hold each commit."""
        ids = [commit.id for commit in commits]
        with self._api.expecting(self._url):
            for nodes in self._batches(ids, _COMMITS_AT_ONCE, _commit_field):
                yield {commit: self._own_pulls(node) for commit, node in nodes.items()}

    def _pull_field(self, number: int) -> str:
        stack = f"... on PullRequest {{ {_STACK} }}" if self._has_stacks else ""
        return f"n{number}: issueOrPullRequest(number: {number}) {{ __typename ...PR {stack} }}"

    def _own_pulls(self, commit_node: Any) -> list[Pull]:
        associated = (commit_node or {}).get("associatedPullRequests") or {}
        pulls = []
        for node in associated.get("nodes") or []:
            # On a fork, GitHub also gives the upstream repository's PRs.
            if not node or node["repository"]["nameWithOwner"] != self._current_path:
                continue
            pull = self._pull(node)
            if pull and pull.is_merged:
                pulls.append(pull)
        return pulls

    def _batches(
        self, keys: Sequence[Key], largest: int, field: Callable[[Key], str]
    ) -> Iterator[dict[Key, Any]]:
        """Yield each key's node. A query that was too heavy is halved, not repeated."""
        pending = deque(keys)
        size = BatchSize(largest)
        failures = 0  # queries in a row that answered nothing
        refusal = None
        while pending:
            batch = _take(pending, size.value)
            answered, error = self._ask(batch, field)
            yield answered
            unanswered = [key for key in batch if key not in answered]
            failures = 0 if answered else failures + 1
            if not unanswered:
                size.grow()
                continue
            if error is None:
                error = TransientError(
                    Message("GitHub left out part of an answer", hint="try again later")
                )
            if not isinstance(error, TransientError):
                if not answered:
                    raise error
                refusal = error  # It is about some PRs only, so the others are fetched first.
                continue
            if failures == _MOST_FAILURES_IN_A_ROW:
                raise error
            self._session.pause(error, failures)
            pending.extendleft(reversed(unanswered))
            size.shrink()
        if refusal:
            raise refusal

    def _ask(
        self, keys: Sequence[Key], field: Callable[[Key], str]
    ) -> tuple[dict[Key, Any], RequestError | None]:
        """Return the nodes of the keys that one query answers, and why others are missing."""
        by_alias = {field(key).partition(":")[0]: key for key in keys}
        try:
            fields = " ".join(map(field, by_alias.values()))
            nodes, error = self._query(fields, _PULL, self._session.once)
        except _NoStacksError:
            self._has_stacks = False
            return self._ask(keys, field)
        except TransientError as transient:
            return {}, transient
        return {key: nodes[alias] for alias, key in by_alias.items() if alias in nodes}, error

    def _query(
        self, fields: str, fragments: str, send: Callable[[str, str, object], Response]
    ) -> tuple[dict[str, Any], RequestError | None]:
        """Return the aliases that are answered in full, and why others are not."""
        query = (
            "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) "
            f"{{ nameWithOwner {fields} }} }}\n{fragments}"
        )
        variables = {"owner": self._api.project.owner, "name": self._api.project.name}
        response = send("POST", self._url, {"query": query, "variables": variables})
        body = self._api.accept(response)
        data = body.get("data") or {}
        if not data and _STACK in fields and "'stack'" in str(errors_in(body)):
            raise _NoStacksError
        nodes = dict(data.get("repository") or {})
        self._current_path = nodes.get("nameWithOwner", self._current_path)
        error = None
        absent = set()
        for item in errors_in(body):
            kind = item.get("type")
            path = item.get("path") or []
            if kind == "NOT_FOUND" and len(path) == 2:
                absent.add(path[1])
                continue
            error = _query_error(kind, self._api.excerpt(str(item.get("message"))))
            if len(path) > 1:
                nodes.pop(path[1], None)
        if error:
            # A null may be the error's doing. It must not be taken for "no such PR".
            nodes = {alias: node for alias, node in nodes.items() if node or alias in absent}
        return nodes, error

    def _pull(self, node: Any) -> Pull | None:
        if not node or "merged" not in node:  # An issue has no such field.
            return None
        pull = replace(parse_pull(node), is_merged=bool(node["merged"]))
        if node.get("stack"):
            pull = replace(pull, stack=_stack_numbers(node), head_commit=node["headRefOid"])
        labels = node["labels"]
        while labels and labels["pageInfo"]["hasNextPage"]:
            after = json.dumps(labels["pageInfo"]["endCursor"])
            more = f"labels(first: 100, after: {after}) {{ {_LABELS} }}"
            fields = f"pullRequest(number: {pull.number}) {{ {more} }}"
            nodes, error = self._query(fields, "", self._session.request)
            if error:
                raise error
            labels = nodes["pullRequest"]["labels"]
            names = [label["name"] for label in labels["nodes"]]
            pull = replace(pull, labels=(*pull.labels, *names))
        return pull


def _stack_numbers(node: Any) -> tuple[int, ...]:
    numbers = {int(node["number"])}
    for entry in node["stack"]["entries"]["nodes"] or []:
        if entry and entry["pullRequest"]:
            numbers.add(int(entry["pullRequest"]["number"]))
    return tuple(sorted(numbers))


def _commit_field(commit: str) -> str:
    pulls = "associatedPullRequests(first: 10) { nodes { ...PR } }"
    return f'c{commit}: object(oid: "{commit}") {{ ... on Commit {{ {pulls} }} }}'


def _take(pending: deque[Key], size: int) -> list[Key]:
    return [pending.popleft() for _ in range(min(size, len(pending)))]


def _query_error(kind: object, reason: str) -> RequestError:
    if kind not in ("NOT_FOUND", "FORBIDDEN", "INSUFFICIENT_SCOPES"):
        return TransientError(
            Message("GitHub says: {reason}", hint="try again later", reason=reason)
        )
    hint = Message("give the token the permissions `pull-requests: read` and `issues: read`")
    if kind == "NOT_FOUND":
        hint = Message("check the name (--repo), and {get_access}", get_access=hint)
    return ForgeError(Message("GitHub says: {reason}", hint=hint, reason=reason))
