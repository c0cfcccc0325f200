"""For forges other than GitHub: which server the user's environment names, and its token."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from relnotes.errors import UsageError
from relnotes.forge.address import Project


class Access(NamedTuple):
    """A forge's usual variables."""

    servers: tuple[str, ...]
    """Each may name a server of this forge."""
    tokens: Mapping[str, str]
    """Each variable's public host, which gets the token while no server is named."""
    runners: tuple[str, ...] = ()
    """Set by this forge's CI, which then names the server in GITHUB_SERVER_URL."""

    def named_server(self, project: Project, environ: Mapping[str, str]) -> str | None:
        """The server that the project is on, if the environment names it."""
        for server in self._named(environ):
            own, named = urlsplit(project.server), urlsplit(server)
            # An SSH remote tells no web port.
            if own.hostname == named.hostname and (own.port is None or own.port == named.port):
                return server
        return None

    def token(self, project: Project, environ: Mapping[str, str]) -> tuple[str, str] | None:
        """The variable and its token. A remote or a config file cannot vouch for a host."""
        named = self._named(environ)
        of_runner = {"GITHUB_TOKEN": ""} if any(map(environ.get, self.runners)) else {}
        for variable, public in {**self.tokens, **of_runner}.items():
            is_meant = project.server in (named or [f"https://{public}"])
            if is_meant and (token := checked_token(variable, environ)):
                return variable, token
        return None

    def _named(self, environ: Mapping[str, str]) -> list[str]:
        own = ["GITHUB_SERVER_URL"] if any(map(environ.get, self.runners)) else []
        typed = (environ.get(name, "").strip().rstrip("/") for name in (*self.servers, *own))
        return [server if "://" in server else f"https://{server}" for server in typed if server]


def checked_token(variable: str, environ: Mapping[str, str]) -> str | None:
    token = environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise UsageError(f"{variable} holds a space or a character that no token has; reset it")
    return token or None
