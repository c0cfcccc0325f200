"""What every forge provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from relnotes.forge.api import Api
from relnotes.forge.remotes import Project
from relnotes.forge.tokens import Access
from relnotes.records import Commit
from relnotes.reporter import Reporter

# Long enough for any number that is meant as one.
NUMBER = r"[1-9][0-9]{0,17}"


class Merge(NamedTuple):
    """A pull request, as a commit message tells of it."""

    number: int
    title: str
    branch: str | None = None
    owner: str | None = None
    """Whose repository the branch is in; empty for the project's own, None when not told."""
    project: str | None = None
    """The path or the address of the project that the number counts in, if told."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Forge:
    name: str
    hosts: tuple[str, ...]
    pr_prefix: str
    """What stands before the number of a pull request."""
    read_merge: Callable[[Commit], Merge | None]
    pull_path: str
    commit_path: str = "commit"
    compare_path: str = "compare"
    connect: Callable[[Project, Reporter], Api]
    access: Access | None = None
    """The variables that can name a server as this forge's."""
    has_nested_groups: bool = False


def first_line(text: str) -> str:
    return text.strip().partition("\n")[0].strip()
