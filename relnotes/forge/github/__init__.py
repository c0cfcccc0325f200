"""GitHub, and any server that is not known to be another forge."""

from relnotes.forge.base import Forge
from relnotes.forge.github.client import GitHubApi

GITHUB = Forge(
    name="GitHub",
    hosts=("github.com",),
    pr_prefix="#",
    pull_path="pull",
    connect=GitHubApi,
)
