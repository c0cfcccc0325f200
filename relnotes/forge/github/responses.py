"""Reading GitHub's answers: its refusals and its rate limits."""

from contextlib import AbstractContextManager
from typing import Any

import httpx

from relnotes.forge.api import ForgeError, expecting
from relnotes.net.session import parse_json

TOKEN_HINT = "set GITHUB_TOKEN or run `gh auth login`"
_LONGEST_QUOTE = 200


def is_limited(response: httpx.Response) -> bool:
    if response.status_code == httpx.codes.FORBIDDEN:
        # With none of these signs, a 403 is a refusal.
        return (
            "retry-after" in response.headers
            or response.headers.get("x-ratelimit-remaining") == "0"
            or "rate limit" in response.text.lower()
        )
    if response.status_code != httpx.codes.OK or b'"errors"' not in response.content:
        return False
    return any(
        str(error.get("type")).startswith("RATE_LIMIT") or "rate limit" in str(error.get("message"))
        for error in errors_in(parse_json(response))
    )


def errors_in(body: object) -> list[dict[str, Any]]:
    errors = body.get("errors") if isinstance(body, dict) else None
    return (
        [error for error in errors if isinstance(error, dict)] if isinstance(errors, list) else []
    )


def accept(response: httpx.Response, project: str, permission: str) -> Any:
    """The body of a successful answer. `permission` is what the request needs of a token."""
    body, host, status = parse_json(response), response.url.host, response.status_code
    if response.is_success:
        with expecting_github(str(response.url)):
            return response.json()
    has_token = "authorization" in response.request.headers
    if status == httpx.codes.UNAUTHORIZED:
        cause = f"{host} rejects the token" if has_token else f"{host} wants a token"
        raise ForgeError(cause, f"renew it, and {TOKEN_HINT}" if has_token else TOKEN_HINT)
    details = [str(error.get("message") or error.get("code")) for error in errors_in(body)]
    said = ": ".join([str(body.get("message")), *details] if isinstance(body, dict) else [])
    cause = f"{host} answered {status} for {project} ({quote(said, response)})".removesuffix(" ()")
    if status not in (httpx.codes.FORBIDDEN, httpx.codes.NOT_FOUND):
        raise ForgeError(cause, "correct that and try again")
    needed = response.headers.get("x-accepted-github-permissions", permission).replace("=", ": ")
    access = f"give the token the permission `{needed}`" if has_token else TOKEN_HINT
    is_missing = status == httpx.codes.NOT_FOUND
    hint = f"check the name (--repo), and {access}" if is_missing else access
    raise ForgeError(cause, hint + _if_another_forge(response.url) * is_missing)


def quote(said: object, response: httpx.Response) -> str:
    """The server's words, which may echo the token."""
    token = response.request.headers.get("authorization", "").partition(" ")[2]
    return (str(said).replace(token, "***") if token else str(said))[:_LONGEST_QUOTE]


def expecting_github(address: str) -> AbstractContextManager[None]:
    url = httpx.URL(address)
    hint = f"check GITHUB_API_URL and any proxy's login{_if_another_forge(url)}"
    return expecting("GitHub", url.host, hint)


def _if_another_forge(url: httpx.URL) -> str:
    """A server that nothing names is taken for GitHub Enterprise."""
    is_own_server = "/api/v3/" in url.path or url.path.endswith("/api/graphql")
    return "; if it is a GitLab or a Gitea, say so in the config's `forge`" * is_own_server
