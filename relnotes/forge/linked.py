"""The forges whose pages relnotes links to, and whose APIs it never asks."""

from relnotes.forge.base import Forge
from relnotes.forge.remotes import Project

AZURE = Forge(
    name="Azure",
    hosts=("dev.azure.com",),
    pr_prefix="!",
    pull_path="pullrequest",
    compare_path=None,
)
BITBUCKET = Forge(
    name="Bitbucket",
    hosts=("bitbucket.org",),
    pr_prefix="#",
    pull_path="pull-requests",
    commit_path="commits",
    compare_path=None,
)


def recognize(project: Project) -> Forge | None:
    """Return the forge that a self-hosted project's address gives away, if it is one of these."""
    parts = project.path.split("/")
    if "_git" in parts[:-1]:
        return AZURE
    if "bitbucket" in project.host.split(".") or parts[-3:-2] == ["scm"]:
        return BITBUCKET
    if parts[-4:-1:2] in (["projects", "repos"], ["users", "repos"]):
        return BITBUCKET
    return None


def on_bitbucket(project: Project) -> Project:
    """Return a project with its pages' path, which Bitbucket Data Center does not clone from."""
    *above, owner, name = project.path.split("/")
    if project.host in BITBUCKET.hosts or (owner == "repos" and above):
        return project
    if above[-1:] == ["scm"]:
        above.pop()
    folder = f"users/{owner[1:]}" if owner.startswith("~") else f"projects/{owner.upper()}"
    return Project(project.server, "/".join([*above, folder, "repos", name]))
