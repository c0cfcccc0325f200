"""The stand-in's GraphQL. With RELNOTES_TEST_GITHUB_SCHEMA it runs on GitHub's own schema."""

import json
import os
from functools import cache
from pathlib import Path

from graphql import GraphQLError, build_client_schema, build_schema, graphql_sync

SMALL_SCHEMA = """
scalar GitObjectID
type Query { repository(owner: String!, name: String!): Repository }
type Repository {
  nameWithOwner: String!
  issueOrPullRequest(number: Int!): IssueOrPullRequest
  pullRequest(number: Int!): PullRequest
  object(oid: GitObjectID): GitObject
  release(tagName: String!): Release
}
union IssueOrPullRequest = Issue | PullRequest
type Issue { number: Int! }
type PullRequest {
  number: Int! title: String! body: String! merged: Boolean! mergeCommit: Commit
  headRefOid: GitObjectID! stack: Stack
  repository: Repository! author: Actor labels(first: Int, after: String): Labels
}
interface GitObject { oid: GitObjectID! }
type Commit implements GitObject { oid: GitObjectID! associatedPullRequests(first: Int): Pulls }
interface Actor { login: String! }
type User implements Actor { login: String! }
type Bot implements Actor { login: String! }
type Pulls { nodes: [PullRequest] }
type Labels { nodes: [Label] pageInfo: PageInfo! }
type Label { name: String! }
type PageInfo { hasNextPage: Boolean! endCursor: String }
type Release { databaseId: Int isDraft: Boolean! }
type Stack { entries(first: Int): StackEntries! }
type StackEntries { nodes: [StackEntry] }
type StackEntry { position: Int! pullRequest: PullRequest }
"""


@cache
def schema(has_stacks=True):
    """Enterprise Server lacks the fields for stacks."""
    if path := os.environ.get("RELNOTES_TEST_GITHUB_SCHEMA"):
        described = json.loads(Path(path).read_bytes())
        built = build_client_schema(described.get("data", described), assume_valid=True)
    else:
        built = build_schema(SMALL_SCHEMA)
    if not has_stacks:
        del built.type_map["PullRequest"].fields["stack"]
    return built


def fail(kind, message):
    raise GraphQLError(message, extensions={"type": kind})


def connection(items):
    def page(_, first=None, after=None, **__):
        if first is None or not 1 <= first <= 100:
            fail("EXCESSIVE_PAGINATION", "`first` must be from 1 to 100")
        start = int(after or 0)
        info = {"hasNextPage": start + first < len(items), "endCursor": str(start + first)}
        return {"nodes": items[start : start + first], "pageInfo": info}

    return page


def pull_node(github, pull):
    login = pull["author"]
    kind = "Bot" if login and login.endswith("[bot]") else "User"
    return {
        "__typename": "PullRequest",
        **{key: pull[key] for key in ("number", "title", "body", "merged")},
        "mergeCommit": {"oid": pull["commits"][-1]} if pull["commits"] else None,
        "repository": {"nameWithOwner": pull["repository"] or github.name},
        "author": login and {"__typename": kind, "login": login.removesuffix("[bot]")},
        "labels": connection([{"name": name} for name in pull["labels"]]),
        "headRefOid": pull.get("head", "0" * 40),
        "stack": lambda _: stack_node(github, pull.get("stack")),
    }


def stack_node(github, numbers):
    entries = [
        {"position": position, "pullRequest": pull_node(github, github.pulls[number])}
        for position, number in enumerate(numbers or (), start=1)
    ]
    return {"entries": connection(entries)} if entries else None


def _root(github):
    def by_number(_, number):
        if number in github.forbidden:
            fail("FORBIDDEN", "Resource not accessible by integration")
        if number in github.issues:
            return {"__typename": "Issue", "number": number}
        if number not in github.pulls:
            fail("NOT_FOUND", f"Could not resolve to an issue or pull request with {number}.")
        return pull_node(github, github.pulls[number])

    def commit(_, oid):
        pulls = [pull_node(github, pull) for pull in github.pulls_holding(oid)]
        return {"__typename": "Commit", "oid": oid, "associatedPullRequests": connection(pulls)}

    def release(_, **arguments):
        found = (r for r in github.releases if r["tag_name"] == arguments["tagName"])
        return next(({"databaseId": r["id"], "isDraft": r["draft"]} for r in found), None)

    def repository(_, owner, name, **__):
        if f"{owner}/{name}" not in (github.name, github.old_name):
            fail("NOT_FOUND", f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        fields = {"issueOrPullRequest": by_number, "pullRequest": by_number, "object": commit}
        return {"nameWithOwner": github.name, "release": release, **fields}

    return {"repository": repository}


def execute(github, body):
    root = _root(github)
    answer = graphql_sync(
        schema(github.has_stacks), body["query"], root, variable_values=body.get("variables")
    ).formatted
    for error in answer.get("errors", ()):
        error.update(error.pop("extensions", {}))
    return answer
