"""What a draft can know of each change."""

from dataclasses import dataclass

from relnotes.model import Entry
from relnotes.pipeline.build import Built
from relnotes.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class ChangeFacts:
    entry: Entry
    paths: tuple[str, ...]
    new_paths: tuple[str, ...] = ()
    """Those of its files that the previous release did not have."""
    landed: int
    """When, in seconds since 1970."""
    description: str
    """The PR's body, else the commits' messages, as they were written."""

    @property
    def id(self) -> str:
        return self.entry.commits[0]


def read_facts(workspace: Workspace, built: Built) -> list[ChangeFacts]:
    """Return the facts of each entry, oldest first."""
    data = built.collected.changes
    commits = {c.id: c for change in data.selection.everything for c in change.commits}
    entries = built.release.entries
    diffs = workspace.diffs.diffs(commits[entry.commits[0]] for entry in entries)
    base = built.collected.range.base
    released = set(workspace.repository.files(base)) if base else None
    facts = []
    for entry in entries if workspace.settings.oldest_first else reversed(entries):
        head, *others = (commits[id_] for id_ in entry.commits)
        pull = data.pulls.by_number.get(entry.pr or 0)
        messages = [head.body, *(f"* {c.subject}" for c in reversed(others) if not c.is_merge)]
        paths = diffs[head.id].paths
        new_paths = [path for path in paths if released and path not in released]
        facts.append(
            ChangeFacts(
                entry=entry,
                paths=paths,
                new_paths=tuple(new_paths),
                landed=head.committed,
                description=pull.body if pull and pull.body.strip() else "\n".join(messages),
            )
        )
    return facts
