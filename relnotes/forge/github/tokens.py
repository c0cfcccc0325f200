"""Where GitHub's API is for a project, and which token may go there.

A repository chooses its own remote and config, so neither can vouch for a host. Only the
user's environment can, or a login that they made with gh.
"""

import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from relnotes.errors import UsageError
from relnotes.forge.remotes import Project
from relnotes.forge.tokens import checked_token

_PUBLIC = "github.com"
_TOKENS = ("GITHUB_TOKEN", "GH_TOKEN")
_ENTERPRISE_TOKENS = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_GH_SECONDS = 5


class Endpoints(NamedTuple):
    rest: str
    graphql: str
    token_variables: tuple[str, ...]
    """Those whose token is meant for this host."""


def find_endpoints(project: Project, environ: Mapping[str, str]) -> Endpoints:
    host = _site(project.server)
    server = _address(environ, "GITHUB_SERVER_URL")
    home = _site(server) if server else _PUBLIC
    named_rest, named_graphql = (_address(environ, f"GITHUB_{n}_URL") for n in ("API", "GRAPHQL"))
    if named_rest and (not server or host in (home, _PUBLIC)):
        is_enterprise = _site(named_rest) == environ.get("GH_HOST", "").lower() != _PUBLIC
        variables = (*_TOKENS, *(_ENTERPRISE_TOKENS if is_enterprise else ()))
        return Endpoints(named_rest, named_graphql or _graphql_beside(named_rest), variables)
    if host == _PUBLIC or host.endswith(".ghe.com"):
        rest = f"https://api.{host}"
    else:
        rest = f"{server if host == home else project.server}/api/v3"
    variables = _TOKENS if host == home else ()
    if host == environ.get("GH_HOST", "").lower() != _PUBLIC and rest.startswith("https:"):
        # As gh reads them: ghe.com takes the plain token, a server of your own the other one.
        variables += (
            ("GH_TOKEN", "GITHUB_TOKEN") if host.endswith(".ghe.com") else _ENTERPRISE_TOKENS
        )
    graphql = named_graphql if named_graphql and host == home else _graphql_beside(rest)
    return Endpoints(rest, graphql, variables)


def find_token(endpoints: Endpoints, environ: Mapping[str, str]) -> str | None:
    for name in endpoints.token_variables:
        if token := checked_token(name, environ):
            return token
    return (
        _ask_gh(_site(endpoints.rest), environ)
        if endpoints.rest.startswith("https:") or endpoints.token_variables
        else None
    )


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
    if address and not re.fullmatch(
        r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[!-~]*)?", address
    ):
        raise UsageError(f"{name} is not a plain address; write it as https://HOST/PATH")
    return address or None


def _site(address: str) -> str:
    """The host as people and gh name it: `github.com` for `https://api.github.com`."""
    host = urlsplit(address).netloc.lower()
    return host.removeprefix("api.") if host.endswith((".github.com", ".ghe.com")) else host


def _graphql_beside(rest: str) -> str:
    return f"{rest.removesuffix('/v3')}/graphql"
