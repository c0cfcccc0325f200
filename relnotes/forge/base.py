"""What every forge provides."""

from collections.abc import Callable
from dataclasses import dataclass

from relnotes.forge.api import Api
from relnotes.forge.remotes import Project
from relnotes.forge.tokens import Access
from relnotes.reporter import Reporter


@dataclass(frozen=True, kw_only=True, eq=False)
class Forge:
    """A kind of forge. Its name is also the one in the table of merge messages."""

    name: str
    hosts: tuple[str, ...]
    pr_prefix: str
    """What stands before the number of a pull request."""
    pull_path: str
    commit_path: str = "commit"
    compare_path: str | None = "compare"
    connect: Callable[[Project, Reporter], Api] | None = None
    """None for a forge that is only linked to."""
    access: Access | None = None
    """The variables that can name a server as this forge's."""
    has_nested_groups: bool = False
