"""A project on its forge: how its merges read, and where its pages are."""

from collections.abc import Mapping
from urllib.parse import quote

from relnotes.conventions.merges import MergeReader
from relnotes.forge.api import Api
from relnotes.forge.base import Forge
from relnotes.forge.gitea import GITEA
from relnotes.forge.gitee import GITEE
from relnotes.forge.github import GITHUB
from relnotes.forge.gitlab import GITLAB
from relnotes.forge.linked import AZURE, BITBUCKET, on_bitbucket, recognize
from relnotes.forge.remotes import Project
from relnotes.records import Commit, MergeInfo
from relnotes.reporter import Reporter
from relnotes.settings.schema import MergeRules

_FORGES = (GITHUB, GITEE, GITLAB, GITEA, AZURE, BITBUCKET)


class Site:
    """A project on its forge. Without one, merges are read as GitHub's and nothing is linked."""

    def __init__(
        self, project: Project | None, forge: Forge = GITHUB, merges: MergeRules | None = None
    ) -> None:
        self.project = project
        self.forge = forge
        self._merges = MergeReader(merges or MergeRules(), forge.name, self._is_own)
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
        if self.project is None or self.forge.connect is None:
            return None
        return self.forge.connect(self.project, reporter)

    def parse_merge(self, commit: Commit) -> MergeInfo | None:
        """Return the pull request that a commit merged, if its message names one.

        A mirrored history also holds other forges' merges. Their numbers count other pull
        requests, so they give a title and no number.
        """
        merge = self._merges.read(commit)
        if merge is None:
            return None
        return MergeInfo(
            number=merge.number,
            title=merge.title,
            branch=merge.branch,
            from_fork=self._is_fork(merge.owner),
            owner=merge.owner,
            labels=merge.form.labels,
            only_joins=merge.form.joins or merge.form.batch,
            batch=merge.batch,
        )

    def is_sync(self, text: str) -> bool:
        """Return whether a PR's branch or title says that it brings one branch into another."""
        return self._merges.is_sync(text)

    def is_from_upstream(self, merge: Commit) -> bool:
        """Return whether a merge in a fork took in one of the project's branches."""
        source = merge.subject.partition("' of ")[2].partition(" ")[0]  # as `git pull` names it
        if source and self.project:
            return self._is_own(source.replace(":", "/").removesuffix(".git"))
        return self._merges.is_from_upstream(merge)

    def is_import(self, merge: Commit) -> bool:
        """Return whether a merge says that it brings in another repository's commits."""
        return self._merges.is_import(merge)

    def pull_url(self, number: int) -> str | None:
        """Return the address of a pull request's page."""
        return self._page(self.forge.pull_path, str(number))

    def commit_url(self, commit: str) -> str | None:
        """Return the address of a commit's page."""
        return self._page(self.forge.commit_path, commit)

    def compare_url(self, base: str, head: str) -> str | None:
        """Return the address of the page that compares two revisions."""
        if self.forge.compare_path is None:
            return None
        return self._page(self.forge.compare_path, f"{quote(base)}...{quote(head)}")

    def _page(self, section: str, item: str) -> str | None:
        return f"{self._url}/{section}/{item}" if self._url else None

    def _is_own(self, named: str) -> bool:
        """Return whether a message names this project. A fork also has its upstream's merges."""
        if self.project is None:
            return True
        return f"/{named}".casefold().endswith(f"/{self.project.path}".casefold())

    def _is_fork(self, owner: str | None) -> bool | None:
        if owner == "":
            return False
        if owner is None or self.project is None:
            return None
        return owner.casefold() != self.project.owner.casefold()


def find_site(
    project: Project | None,
    named: str | None,
    environ: Mapping[str, str],
    merges: MergeRules | None = None,
) -> Site:
    """Choose the project's forge. `named` is the config's `forge`: a name, and maybe an address."""
    word, _, address = (named or "").partition(" ")
    by_name = {forge.name.lower(): forge for forge in _FORGES} | {"forgejo": GITEA}
    forge = by_name.get(word)
    if project is None:
        return Site(None, forge or GITHUB, merges)
    server = address or None
    for candidate in _FORGES:
        if candidate.access is None or forge not in (None, candidate):
            continue
        named_server = candidate.access.named_server(project, environ)
        if named_server:
            forge = candidate
            server = named_server
    forge = forge or next((known for known in _FORGES if project.host in known.hosts), None)
    forge = forge or recognize(project) or GITHUB
    if server is None and forge.access and not forge.has_nested_groups:
        # What stands before OWNER/NAME is a sub-path.
        server = "/".join([project.server, *project.path.split("/")[:-2]])
    if server:
        project = project.on(server)
    if forge is BITBUCKET:
        project = on_bitbucket(project)
    return Site(project, forge, merges)
