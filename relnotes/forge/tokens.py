"""For forges other than GitHub: which server the user's environment names, and its token."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from relnotes.errors import UsageError
from relnotes.forge.remotes import Project, parse_remote


class Access(NamedTuple):
    """A forge's usual variables."""

    servers: tuple[str, ...]
    """Each may name a server of this forge."""
    tokens: Mapping[str, tuple[str, ...]]
    """Each variable's public host, then the variables that name its own server; the first wins."""
    runners: tuple[str, ...] = ()
    """Set by this forge's CI, which then names the server in GITHUB_SERVER_URL."""

    def named_server(self, project: Project, environ: Mapping[str, str]) -> str | None:
        """The server that the project is on, if the environment names it."""
        for server in _servers((*self.servers, *self._of_runner(environ)), environ):
            own, named = urlsplit(project.server), urlsplit(server)
            # An SSH remote tells no web port.
            if own.hostname == named.hostname and (own.port is None or own.port == named.port):
                return server
        return None

    def token(self, project: Project, environ: Mapping[str, str]) -> tuple[str, str] | None:
        """The variable and its token. A remote or a config file cannot vouch for a host."""
        of_runner = self._of_runner(environ)
        tokens = {**self.tokens, **({"GITHUB_TOKEN": ("",)} if of_runner else {})}
        for variable, (public, *naming) in tokens.items():
            meant = next(_servers((*naming, *of_runner), environ), f"https://{public}")
            if project.server == meant and (token := checked_token(variable, environ)):
                return variable, token
        return None

    def _of_runner(self, environ: Mapping[str, str]) -> tuple[str, ...]:
        return ("GITHUB_SERVER_URL",) if any(map(environ.get, self.runners)) else ()


def _servers(variables: Iterable[str], environ: Mapping[str, str]) -> Iterator[str]:
    """Without a user or a password, which would be printed in every link."""
    for variable in variables:
        if typed := environ.get(variable, "").strip().rstrip("/"):
            scheme, _, rest = (typed if "://" in typed else f"https://{typed}").partition("://")
            server = f"{scheme}://{rest.rpartition('@')[2]}"
            if parse_remote(f"{server}/owner/name") is None:
                raise UsageError(f"{variable} is no server's address; write https://HOST[:PORT]")
            yield server


def checked_token(variable: str, environ: Mapping[str, str]) -> str | None:
    token = environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise UsageError(f"{variable} holds a space or a character that no token has; reset it")
    return token or None
