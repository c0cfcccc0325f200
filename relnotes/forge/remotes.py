"""A repository's web address, from a remote or from what the user gave."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from relnotes.errors import UsageError
from relnotes.forge.ssh_config import real_host
from relnotes.messages import Message

_SCP_STYLE = re.compile(r"(?:[^@/]+@)?(?P<host>[\w.-]{2,}):(?!//)(?P<path>[^\\]+)")
_OWNER_AND_NAME = re.compile(r"[\w-]+/[\w.-]+")
_HOST = re.compile(r"[\w.-]+|\[[\da-f:]+\]")
# SSH aliases for a second account, such as `github.com-work`, and the hosts for SSH on port 443.
_SSH_ALIAS = re.compile(r"(?:ssh\.|altssh\.)?(github|gitlab|gitee)(?:\.com)?(?:[-_][\w-]+)?")
_PAGES = re.compile(
    r"/(?:-|src/(?:branch|tag|commit)|pulls?|issues|tree|blob|releases|compare|commits?|tags)(?:/.*)?$"
)
_PUBLIC_HOSTS = (
    "github.com",
    "gitlab.com",
    "gitee.com",
    "gitea.com",
    "codeberg.org",
    "bitbucket.org",
    "dev.azure.com",
)
_AZURE_SSH_HOSTS = ("ssh.dev.azure.com", "vs-ssh.visualstudio.com")
_AZURE_SSH_PATH = re.compile(r"v3/([^/]+/[^/]+)/([^/]+)")
_BITBUCKET_SSH_PORT = 7999
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Project:
    """A repository on a forge. It never holds a user name or a password."""

    server: str
    path: str

    def on(self, server: str) -> "Project":
        """Return the same project on a server whose address is known, sub-path and all."""
        below = urlsplit(server).path.strip("/")
        path = self.path.removeprefix(f"{below}/")
        if "/" not in path:
            path = self.path
        return Project(server, path)

    @property
    def url(self) -> str:
        """The address of the project's page."""
        return f"{self.server}/{quote(self.path)}"

    @property
    def host(self) -> str:
        """The server's name, without a port."""
        return urlsplit(self.server).hostname or ""

    @property
    def owner(self) -> str:
        """The user or the innermost group that owns the repository."""
        return self.path.split("/")[-2]

    @property
    def name(self) -> str:
        """The repository's own name."""
        return self.path.split("/")[-1]


def find_project(
    raw: str | None, remotes: Mapping[str, str], environ: Mapping[str, str]
) -> Project | None:
    """Return the project that was named, else a remote's. In a fork, that is `upstream`."""
    if _is_runners_clone(remotes.get("origin", ""), environ):
        remotes = {**remotes, "origin": environ["CI_PROJECT_URL"]}
    if raw:
        return _find_named(raw.strip(), remotes, environ)
    for name in ("upstream", "origin", *remotes):
        project = parse_remote(remotes[name], environ) if name in remotes else None
        if project:
            return project
    from_ci = environ.get("CI_PROJECT_URL") or environ.get("GITHUB_REPOSITORY")
    return _parse_named(from_ci, environ) if from_ci else None


def _is_runners_clone(address: str, environ: Mapping[str, str]) -> bool:
    """Return whether a remote is a GitLab job's project, which a runner may clone from any host."""
    remote = parse_remote(address)
    job = parse_remote(environ.get("CI_PROJECT_URL", ""))
    if remote is None or job is None or remote.host in _PUBLIC_HOSTS:
        return False
    # Either address may have a sub-path that the other lacks.
    path = environ.get("CI_PROJECT_PATH") or f"{job.owner}/{job.name}"
    return f"/{remote.path}".casefold().endswith(f"/{path}".casefold())


def _find_named(raw: str, remotes: Mapping[str, str], environ: Mapping[str, str]) -> Project:
    """Return the project that the user named. A remote with that path gives its server."""
    if not environ.get("GITHUB_SERVER_URL"):
        projects = {parse_remote(address, environ) for address in remotes.values()}
        same = [project for project in projects if project and project.path == raw]
        if len(same) == 1:
            return same[0]
    return _parse_named(raw, environ)


def parse_remote(address: str, environ: Mapping[str, str] | None = None) -> Project | None:
    """Return a remote's project, or None for a local path or anything else without web pages.

    `environ` tells where the user's SSH config is.
    """
    scp = None if "://" in address else _SCP_STYLE.fullmatch(address)
    if scp:
        address = f"ssh://{scp['host']}/{scp['path']}"
    # Cut by hand: an unescaped `#` or `/` in a password would mislead urlsplit into keeping it.
    scheme, _, rest = address.partition("://")
    try:
        parts = urlsplit(f"{scheme}://{rest.rpartition('@')[2]}")
        host = parts.hostname or ""
        port = parts.port
    except ValueError:
        return None
    host = f"[{host}]" if ":" in host else host.removeprefix("www.")
    path = unquote(parts.path).strip("/").removesuffix(".git")
    if parts.scheme == "file" or not _HOST.fullmatch(host) or "/" not in path:
        return None
    if parts.scheme in _DEFAULT_PORTS:
        suffix = "" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}"
        return Project(f"{parts.scheme}://{host}{suffix}", path)
    host = _web_host(host, environ or {})
    if host == "dev.azure.com":
        path = _AZURE_SSH_PATH.sub(r"\1/_git/\2", path)
    elif port == _BITBUCKET_SSH_PORT and path.count("/") == 1:
        path = f"scm/{path}"  # as in its address for HTTPS
    return Project(f"https://{host}", path)


def _web_host(ssh_host: str, environ: Mapping[str, str]) -> str:
    """Return the host of the web pages that belong to a host for SSH."""
    if ssh_host in _PUBLIC_HOSTS:
        return ssh_host
    real = real_host(ssh_host, environ)
    for host in (real, ssh_host):
        alias = _SSH_ALIAS.fullmatch(host)
        if alias and (host == real or "." in host):
            return f"{alias[1]}.com"
        if host in _AZURE_SSH_HOSTS:
            return "dev.azure.com"
        if host.removeprefix("altssh.") in _PUBLIC_HOSTS:
            return host.removeprefix("altssh.")
    # A full name may lead SSH to an inner address, and still be the one that has the pages.
    if "." in ssh_host or not _HOST.fullmatch(real):
        return ssh_host
    return real


def _parse_named(raw: str, environ: Mapping[str, str]) -> Project:
    if _OWNER_AND_NAME.fullmatch(raw.rstrip("/")):
        server = environ.get("GITHUB_SERVER_URL") or "https://github.com"
        raw = f"{server.rstrip('/')}/{raw}"
    elif re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?/", raw):
        raw = f"https://{raw}"
    project = parse_remote(raw)
    if project is None:
        # Not quoted, since it may hold a password.
        raise UsageError(
            Message(
                "cannot read the repo's address", hint="write OWNER/NAME or https://HOST/OWNER/NAME"
            )
        )
    owner, name, *page = project.path.split("/", 2)
    inside = _PAGES.sub("", "".join(f"/{part}" for part in page))
    return Project(project.server, f"{owner}/{name}{inside}")
