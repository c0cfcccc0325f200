"""A project on its forge: how its merges read, and where its pages are."""

from collections.abc import Mapping
from urllib.parse import quote

from relnotes.conventions.merges import forms_for, read_merge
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
    """A project on its forge. Without one, merges are read as GitHub's and nothing is linked."""

    def __init__(self, project: Project | None, forge: Forge = GITHUB) -> None:
        self.project = project
        self.forge = forge
        self._merge_forms = forms_for(forge.name)
        self._url = project.url if project else None

    @property
    def pr_prefix(self) -> str:
        """What stands before the number of a pull request."""
        return self.forge.pr_prefix

    @property
    def pulls_url(self) -> str | None:
        """What the address of each pull request starts with."""
        return self._page(self.forge.pull_path, "")

    @property
    def project_path(self) -> str | None:
        """The project's `OWNER/NAME`, with any groups."""
        return self.project.path if self.project else None

    def connect(self, reporter: Reporter) -> Api | None:
        """Return the project's API. Nothing is sent until it is used."""
        return self.forge.connect(self.project, reporter) if self.project else None

    def parse_merge(self, commit: Commit) -> MergeInfo | None:
        """Return the pull request that a commit merged, if its message names one.

        A mirrored history also holds other forges' merges. Their numbers count other pull
        requests, so they give a title and no number.
        """
        merge = read_merge(commit, self._merge_forms)
        if merge is None:
            return None
        number = None
        if merge.forge == self.forge.name and self._is_own(merge.project):
            number = merge.number
        return MergeInfo(number, merge.title, merge.branch, self._is_fork(merge.owner))

    def pull_url(self, number: int) -> str | None:
        """Return the address of a pull request's page."""
        return self._page(self.forge.pull_path, str(number))

    def commit_url(self, commit: str) -> str | None:
        """Return the address of a commit's page."""
        return self._page(self.forge.commit_path, commit)

    def compare_url(self, base: str, head: str) -> str | None:
        """Return the address of the page that compares two revisions."""
        return self._page(self.forge.compare_path, f"{quote(base)}...{quote(head)}")

    def _page(self, section: str, item: str) -> str | None:
        return f"{self._url}/{section}/{item}" if self._url else None

    def _is_own(self, named: str | None) -> bool:
        """Return whether a message names this project. A fork also has its upstream's merges."""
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
    """Choose the project's forge. `named` is the config's `forge`: a name, and maybe an address."""
    word, _, address = (named or "").partition(" ")
    by_name = {forge.name.lower(): forge for forge in _FORGES} | {"forgejo": GITEA}
    forge = by_name.get(word)
    if project is None:
        return Site(None, forge or GITHUB)
    server = address or None
    for candidate in _FORGES:
        if candidate.access is None or forge not in (None, candidate):
            continue
        named_server = candidate.access.named_server(project, environ)
        if named_server:
            forge = candidate
            server = named_server
    forge = forge or next((known for known in _FORGES if project.host in known.hosts), GITHUB)
    if server is None and forge.access and not forge.has_nested_groups:
        # What stands before OWNER/NAME is a sub-path.
        server = "/".join([project.server, *project.path.split("/")[:-2]])
    if server:
        project = project.on(server)
    return Site(project, forge)
