"""Where GitHub's API is for a project, and which token may go there.

A repository chooses its own remote and config, so neither can vouch for a host. Only the
user's environment can, or a login that they made with gh.
"""

import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from relnotes.errors import UsageError
from relnotes.forge.remotes import Project
from relnotes.forge.tokens import checked_token
from relnotes.messages import Message

_PUBLIC = "github.com"
_TOKENS = ("GITHUB_TOKEN", "GH_TOKEN")
_ENTERPRISE_TOKENS = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_GH_SECONDS = 5
_PLAIN_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[!-~]*)?")


@dataclass(frozen=True)
class Endpoints:
    """The addresses of a project's APIs."""

    rest: str
    graphql: str
    token_variables: tuple[str, ...]
    """Those whose token is meant for this host."""


def find_endpoints(project: Project, environ: Mapping[str, str]) -> Endpoints:
    """Choose the APIs for a project, and the variables whose token may go there."""
    host = _web_host(project.server)
    server = _address(environ, "GITHUB_SERVER_URL")
    home = _web_host(server) if server else _PUBLIC
    named_rest = _address(environ, "GITHUB_API_URL")
    named_graphql = _address(environ, "GITHUB_GRAPHQL_URL")
    variables: tuple[str, ...] = ()

    if named_rest and (not server or host in (home, _PUBLIC)):
        variables = _TOKENS
        if _is_enterprise_host(_web_host(named_rest), environ):
            variables += _ENTERPRISE_TOKENS
        return Endpoints(named_rest, named_graphql or _graphql_beside(named_rest), variables)

    if host == _PUBLIC or host.endswith(".ghe.com"):
        rest = f"https://api.{host}"
    elif host == home:
        rest = f"{server}/api/v3"
    else:
        rest = f"{project.server}/api/v3"
    graphql = _graphql_beside(rest)
    if host == home:
        variables = _TOKENS
        graphql = named_graphql or graphql
    if _is_enterprise_host(host, environ) and rest.startswith("https:"):
        # As gh reads them: ghe.com takes the plain token, a server of your own the other one.
        if host.endswith(".ghe.com"):
            variables += ("GH_TOKEN", "GITHUB_TOKEN")
        else:
            variables += _ENTERPRISE_TOKENS
    return Endpoints(rest, graphql, variables)


def find_token(endpoints: Endpoints, environ: Mapping[str, str]) -> str | None:
    """Find the token for these APIs in the environment, or ask gh for it."""
    for name in endpoints.token_variables:
        token = checked_token(name, environ)
        if token:
            return token
    if endpoints.rest.startswith("https:") or endpoints.token_variables:
        return _ask_gh(_web_host(endpoints.rest), environ)
    return None


def _is_enterprise_host(host: str, environ: Mapping[str, str]) -> bool:
    return host != _PUBLIC and host == environ.get("GH_HOST", "").lower()


def _ask_gh(host: str, environ: Mapping[str, str]) -> str | None:
    program = shutil.which("gh", path=environ.get("PATH"))
    # On Windows, `which` looks in the current folder first, which a repository fills.
    if program is None or not Path(program).is_absolute():
        return None
    # gh would hand these out for any host that it is asked about.
    env = {k: v for k, v in environ.items() if k not in (*_TOKENS, *_ENTERPRISE_TOKENS)}
    try:
        done = subprocess.run(
            [program, "auth", "token", f"--hostname={host}"],
            env=env | {"GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "false"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GH_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    token = done.stdout.strip()
    return token.decode() if re.fullmatch(rb"[!-~]+", token) else None


def _address(environ: Mapping[str, str], name: str) -> str | None:
    address = environ.get(name, "").strip().rstrip("/")
    if address and not _PLAIN_ADDRESS.fullmatch(address):
        raise UsageError(
            Message(
                "{variable} is not a plain address",
                hint="write it as https://HOST/PATH",
                variable=name,
            )
        )
    return address or None


def _web_host(address: str) -> str:
    """Return the host as people and gh name it: `github.com` for `https://api.github.com`."""
    host = urlsplit(address).netloc.lower()
    return host.removeprefix("api.") if host.endswith((".github.com", ".ghe.com")) else host


def _graphql_beside(rest: str) -> str:
    return f"{rest.removesuffix('/v3')}/graphql"
