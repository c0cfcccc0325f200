"""For forges other than GitHub: which server the user's environment names, and its token."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from relnotes.errors import UsageError
from relnotes.forge.remotes import Project, parse_remote
from relnotes.messages import Message


@dataclass(frozen=True)
class Token:
    """A token, and the variable that held it if that is known."""

    value: str = field(repr=False)
    variable: str | None = None


@dataclass(frozen=True)
class Access:
    """A forge's usual variables."""

    servers: tuple[str, ...]
    """Each may name a server of this forge."""
    tokens: Mapping[str, tuple[str, ...]]
    """Each variable's public host, then the variables that name its own server; the first wins."""
    runners: tuple[str, ...] = ()
    """Set by this forge's CI, which then names the server in GITHUB_SERVER_URL."""

    def named_server(self, project: Project, environ: Mapping[str, str]) -> str | None:
        """Return the server that the project is on, if the environment names it."""
        own = urlsplit(project.server)
        for server in _servers((*self.servers, *self._runner_variables(environ)), environ):
            named = urlsplit(server)
            # An SSH remote has no web port.
            if own.hostname == named.hostname and (own.port is None or own.port == named.port):
                return server
        return None

    def token(self, project: Project, environ: Mapping[str, str]) -> Token | None:
        """Find the token for the project's server. A remote or a config cannot vouch for a host."""
        runner_variables = self._runner_variables(environ)
        tokens = dict(self.tokens)
        if runner_variables:
            tokens["GITHUB_TOKEN"] = ("",)
        for variable, (public_host, *server_variables) in tokens.items():
            named_servers = _servers((*server_variables, *runner_variables), environ)
            if project.server != next(named_servers, f"https://{public_host}"):
                continue
            value = checked_token(variable, environ)
            if value:
                return Token(value, variable)
        return None

    def _runner_variables(self, environ: Mapping[str, str]) -> tuple[str, ...]:
        return ("GITHUB_SERVER_URL",) if any(map(environ.get, self.runners)) else ()


def _servers(variables: Iterable[str], environ: Mapping[str, str]) -> Iterator[str]:
    """Yield the servers named, without a user or a password, which every link would show."""
    for variable in variables:
        raw = environ.get(variable, "").strip().rstrip("/")
        if not raw:
            continue
        if "://" not in raw:
            raw = f"https://{raw}"
        scheme, _, rest = raw.partition("://")
        server = f"{scheme}://{rest.rpartition('@')[2]}"
        if parse_remote(f"{server}/owner/name") is None:
            message = Message(
                "{variable} is no server's address",
                hint="write https://HOST[:PORT]",
                variable=variable,
            )
            raise UsageError(message)
        yield server


def checked_token(variable: str, environ: Mapping[str, str]) -> str | None:
    """Return a variable's token, trimmed, and refuse one that no header can carry."""
    token = environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        message = Message(
            "{variable} holds a space or a character that no token has",
            hint="reset it",
            variable=variable,
        )
        raise UsageError(message)
    return token or None
