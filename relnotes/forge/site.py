"""A project on its forge: how its merges read, and where its pages are."""

from collections.abc import Mapping
from urllib.parse import quote

from relnotes.forge.api import Api
from relnotes.forge.base import Forge
from relnotes.forge.gitea import GITEA
from relnotes.forge.gitee import GITEE
from relnotes.forge.github import GITHUB
from relnotes.forge.gitlab import GITLAB
from relnotes.forge.remotes import Project
from relnotes.records import Commit, MergeInfo
from relnotes.reporter import Reporter

_FORGES = (GITHUB, GITEE, GITLAB, GITEA)


class Site:
    """Without a project, merges are read as GitHub's and nothing is linked."""

    def __init__(self, project: Project | None, forge: Forge = GITHUB) -> None:
        self.project = project
        self.forge = forge
        # Gitee's `!5 Title (#34)` would pass for another forge's squash.
        self._readers = sorted(_FORGES, key=lambda one: (one is not GITEE, one is not forge))
        self._url = project.url if project else None

    @property
    def pr_prefix(self) -> str:
        return self.forge.pr_prefix

    @property
    def pulls_url(self) -> str | None:
        """What the address of each pull request starts with."""
        return self._page(self.forge.pull_path, "")

    @property
    def project_path(self) -> str | None:
        return self.project.path if self.project else None

    def connect(self, reporter: Reporter) -> Api | None:
        return self.forge.connect(self.project, reporter) if self.project else None

    def parse_merge(self, commit: Commit) -> MergeInfo | None:
        """The pull request that a commit landed.

        A mirrored history also holds other forges' merges. Their numbers count other pull
        requests, so they give a title and no number.
        """
        for forge in self._readers:
            if merge := forge.read_merge(commit):
                number = (
                    merge.number if forge is self.forge and self._is_own(merge.project) else None
                )
                return MergeInfo(number, merge.title, merge.branch, self._is_fork(merge.owner))
        return None

    def pull_url(self, number: int) -> str | None:
        return self._page(self.forge.pull_path, str(number))

    def commit_url(self, commit: str) -> str | None:
        return self._page(self.forge.commit_path, commit)

    def compare_url(self, base: str, head: str) -> str | None:
        return self._page(self.forge.compare_path, f"{quote(base)}...{quote(head)}")

    def _page(self, section: str, item: str) -> str | None:
        return f"{self._url}/{section}/{item}" if self._url else None

    def _is_own(self, named: str | None) -> bool:
        """A fork that merges its upstream gets that project's merge messages."""
        if named is None or self.project is None:
            return True
        return f"/{named}".casefold().endswith(f"/{self.project.path}".casefold())

    def _is_fork(self, owner: str | None) -> bool | None:
        if owner == "":
            return False
        if owner is None or self.project is None:
            return None
        return owner.casefold() != self.project.owner.casefold()


def find_site(project: Project | None, named: str | None, environ: Mapping[str, str]) -> Site:
    """`named` is the config's word: a forge, and perhaps its server's address after a space."""
    word, _, address = (named or "").partition(" ")
    by_name = {forge.name.lower(): forge for forge in _FORGES} | {"forgejo": GITEA}
    forge = by_name.get(word)
    if project is None:
        return Site(None, forge or GITHUB)
    server = address or None
    for other in _FORGES:
        if (
            other.access
            and forge in (None, other)
            and (found := other.access.named_server(project, environ))
        ):
            forge, server = other, found
    forge = forge or next((known for known in _FORGES if project.host in known.hosts), GITHUB)
    if server is None and forge.access and not forge.has_nested_groups:
        # What stands before OWNER/NAME is a sub-path.
        server = "/".join([project.server, *project.path.split("/")[:-2]])
    return Site(project.on(server) if server else project, forge)
