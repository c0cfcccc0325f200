"""Which release a PR or a commit came out in."""

from collections.abc import Collection
from functools import cached_property

from relnotes.changes.selection import Selection
from relnotes.history import previous
from relnotes.history.snapshot import Snapshot
from relnotes.records import Commit
from relnotes.workspace import Workspace


class ReleaseIndex:
    """It reads the whole history, once, and only if it is asked."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def of_pr(self, number: int) -> tuple[str, Commit] | None:
        return self._by_number.get(number)

    def of_commit(self, id_: str) -> str | None:
        return next((tag for tag, commit in self._first if commit.id == id_), None)

    def tags_of_others(self, numbers: Collection[int], selection: Selection) -> dict[int, str]:
        """Return the release of each of these PRs that came out in another than the selection's."""
        if not numbers:
            return {}
        in_range = {change.pr for change in selection.everything}
        tags = {}
        for number in numbers:
            found = None if number in in_range else self.of_pr(number)
            if found:
                tags[number] = found[0]
        for item in selection.left_out:
            if item.pr and item.pr in numbers and item.reason == "already-released":
                tag = self.of_commit(item.because_of or "")
                if tag:
                    tags[item.pr] = tag
        return tags

    @cached_property
    def _first(self) -> list[tuple[str, Commit]]:
        """Final releases in the order that they were made, then the pre-releases."""
        repository = self._workspace.repository
        found = previous.releases_among(repository, repository.tags.values())
        found.sort(
            key=lambda r: (r.is_stray or not r.version.is_final, r.tag.date, r.version.order)
        )
        tags = [release.tag for release in found]
        return list(Snapshot(self._workspace.commits, tags).first_holders(tags)) if tags else []

    @cached_property
    def _by_number(self) -> dict[int, tuple[str, Commit]]:
        marks = ((self._workspace.site.parse_merge(c), tag, c) for tag, c in reversed(self._first))
        return {mark.number: (tag, commit) for mark, tag, commit in marks if mark and mark.number}
