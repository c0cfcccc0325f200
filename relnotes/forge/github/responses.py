"""Reading GitHub's answers: its refusals and its rate limits."""

from contextlib import AbstractContextManager
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from relnotes.forge.parse import expecting
from relnotes.messages import Message
from relnotes.net.response import Response

TOKEN_HINT = Message("set GITHUB_TOKEN or run `gh auth login`")


def is_limited(response: Response) -> bool:
    """Return whether a 403, or a GraphQL answer, is a rate limit."""
    if response.status == HTTPStatus.FORBIDDEN:
        # With none of these signs, a 403 is a refusal.
        return (
            "retry-after" in response.headers
            or response.headers.get("x-ratelimit-remaining") == "0"
            or "rate limit" in response.error_text.lower()
        )
    if response.status != HTTPStatus.OK or b'"errors"' not in response.content:
        return False
    return any(
        str(error.get("type")).startswith("RATE_LIMIT") or "rate limit" in str(error.get("message"))
        for error in errors_in(response.json_or_none())
    )


def errors_in(body: object) -> list[dict[str, Any]]:
    """Return the objects in a body's list of errors."""
    if not isinstance(body, dict) or not isinstance(body.get("errors"), list):
        return []
    return [error for error in body["errors"] if isinstance(error, dict)]


def refusal(response: Response, *, project: str, permission: str, has_token: bool) -> Message:
    """Describe an answer that is no success. `permission` is what the request needs of a token."""
    host = response.host
    status = response.status
    if status == HTTPStatus.UNAUTHORIZED and has_token:
        return Message(
            "{host} rejects the token",
            hint="renew it, and set GITHUB_TOKEN or run `gh auth login`",
            host=host,
        )
    if status == HTTPStatus.UNAUTHORIZED:
        return Message("{host} wants a token", hint=TOKEN_HINT, host=host)
    return Message(
        "{host} answered {status} for {project}",
        hint=_refusal_hint(response, permission, has_token),
        host=host,
        status=status,
        project=project,
    )


def expecting_github(url: str) -> AbstractContextManager[None]:
    """Turn an answer from that address that is not shaped like GitHub's into a ForgeError."""
    hint = Message("check GITHUB_API_URL and any proxy's login")
    return expecting("GitHub", urlsplit(url).hostname or "", _with_forge_hint(hint, url))


def _refusal_hint(response: Response, permission: str, has_token: bool) -> Message:
    if response.status not in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
        return Message("correct that and try again")
    hint = TOKEN_HINT
    if has_token:
        needed = response.headers.get("x-accepted-github-permissions", permission)
        hint = Message(
            "give the token the permission `{permission}`", permission=needed.replace("=", ": ")
        )
    if response.status == HTTPStatus.FORBIDDEN:
        return hint
    hint = Message("check the name (--repo), and {get_access}", get_access=hint)
    return _with_forge_hint(hint, response.url)


def _with_forge_hint(hint: Message, url: str) -> Message:
    """Add that the server may be another forge: one that nothing names is taken for GitHub."""
    path = urlsplit(url).path
    if "/api/v3/" not in path and not path.endswith("/api/graphql"):
        return hint
    return Message(
        "{first_hint}; if it is a GitLab or a Gitea, say so in the config's `forge`",
        first_hint=hint,
    )
