"""A repository's web address, from a remote or from what the user typed."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from relnotes.errors import UsageError

_SCP_STYLE = re.compile(r"(?:[^@/]+@)?(?P<host>[\w.-]{2,}):(?!//)(?P<path>[^\\]+)")
_OWNER_AND_NAME = re.compile(r"[\w-]+/[\w.-]+")
_HOST = re.compile(r"[\w.-]+|\[[\da-f:]+\]")
# SSH aliases for a second account, such as `github.com-work`, and the hosts for SSH on port 443.
_SSH_ALIAS = re.compile(r"(?:ssh\.|altssh\.)?(github|gitlab|gitee)(?:\.com)?(?:[-_][\w-]+)?")
_PAGES = re.compile(
    r"/(?:-|src/(?:branch|tag|commit)|pulls?|issues|tree|blob|releases|compare|commits?|tags)(?:/.*)?$"
)
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Project(NamedTuple):
    """A repository on a forge. It never holds a user name or a password."""

    server: str
    path: str

    def on(self, server: str) -> "Project":
        """The same project, where its server's address is known, sub-path and all."""
        below = urlsplit(server).path.strip("/")
        path = self.path.removeprefix(f"{below}/")
        return self._replace(server=server, path=path if "/" in path else self.path)

    @property
    def url(self) -> str:
        return f"{self.server}/{quote(self.path)}"

    @property
    def host(self) -> str:
        return urlsplit(self.server).hostname or ""

    @property
    def owner(self) -> str:
        return self.path.split("/")[-2]

    @property
    def name(self) -> str:
        return self.path.split("/")[-1]


def find_project(
    typed: str | None, remotes: Mapping[str, str], environ: Mapping[str, str]
) -> Project | None:
    """The project that was named, else the one of a remote. In a fork, that is `upstream`."""
    if typed:
        known = () if environ.get("GITHUB_SERVER_URL") else map(parse_remote, remotes.values())
        same = [project for project in known if project and project.path == typed.strip()]
        return same[0] if len(set(same)) == 1 else _parse_typed(typed.strip(), environ)
    for name in ("upstream", "origin", *remotes):
        if name in remotes and (project := parse_remote(remotes[name])):
            return project
    from_ci = environ.get("CI_PROJECT_URL") or environ.get("GITHUB_REPOSITORY")
    return _parse_typed(from_ci, environ) if from_ci else None


def parse_remote(address: str) -> Project | None:
    """None for a local path, or anything else that has no web pages."""
    if "://" not in address and (scp := _SCP_STYLE.fullmatch(address)):
        address = f"ssh://{scp['host']}/{scp['path']}"
    # Cut by hand: an unescaped `#` or `/` in a password would mislead urlsplit into keeping it.
    scheme, _, rest = address.partition("://")
    try:
        parts = urlsplit(f"{scheme}://{rest.rpartition('@')[2]}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    host = f"[{host}]" if ":" in host else host.removeprefix("www.")
    path = unquote(parts.path).strip("/").removesuffix(".git")
    if parts.scheme == "file" or not _HOST.fullmatch(host) or "/" not in path:
        return None
    if parts.scheme in _DEFAULT_PORTS:
        suffix = "" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}"
        return Project(f"{parts.scheme}://{host}{suffix}", path)
    alias = _SSH_ALIAS.fullmatch(host)
    return Project(f"https://{alias[1]}.com" if alias else f"https://{host}", path)


def _parse_typed(typed: str, environ: Mapping[str, str]) -> Project:
    if _OWNER_AND_NAME.fullmatch(typed.rstrip("/")):
        server = environ.get("GITHUB_SERVER_URL") or "https://github.com"
        typed = f"{server.rstrip('/')}/{typed}"
    elif re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?/", typed):
        typed = f"https://{typed}"
    project = parse_remote(typed)
    if project is None:
        # Not quoted, since it may hold a password.
        raise UsageError(
            "cannot read the repo's address; write OWNER/NAME or https://HOST/OWNER/NAME"
        )
    owner, name, *page = project.path.split("/", 2)
    inside = _PAGES.sub("", "".join(f"/{part}" for part in page))
    return Project(project.server, f"{owner}/{name}{inside}")
