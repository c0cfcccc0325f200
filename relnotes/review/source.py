"""Reading the release again and again, each time only as far as it has changed."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from relnotes.edits.listing import FOLDER, Listing
from relnotes.edits.store import ReleaseEdits
from relnotes.model import Release
from relnotes.options import Options
from relnotes.pipeline.build import Built
from relnotes.pipeline.collect import collect
from relnotes.pipeline.collected import Collected
from relnotes.pipeline.compose import compose_entries
from relnotes.pipeline.memo import Memo
from relnotes.pipeline.outline import citation_reader, with_outline, with_warnings
from relnotes.pipeline.ranges import find_range
from relnotes.rendering.template_check import template_warnings
from relnotes.reporter import Reporter
from relnotes.review.roles import RoleFinder, Roles
from relnotes.workspace import Workspace, open_workspace
from relnotes.written.citations import CitationReader

Stamps = dict[str, tuple[int, ...]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Reading:
    """The release as its files had it at one moment."""

    workspace: Workspace
    collected: Collected
    stored: ReleaseEdits
    release: Release
    """As far as its entries. The outline is slow to make, and few need it."""
    reader: CitationReader
    roles: Roles
    paths: Mapping[str, tuple[str, ...]]
    """The files of each change that was read, by its first commit."""

    def build(self) -> Built:
        """Return the whole release, as it is printed. This runs no git."""
        settings = self.workspace.run_settings
        release = with_outline(self.release, self.collected, self.stored, settings)
        release = with_warnings(release, template_warnings(release))
        return Built(self.collected, self.stored, release)


class Source:
    """It is for one thread at a time."""

    def __init__(self, options: Options, range_: str | None, reporter: Reporter) -> None:
        self.workspace = open_workspace(options, reporter)
        self.folder = self.workspace.repository.root / FOLDER
        self._range = range_
        self._refs = self.workspace.repository.refs()
        self._config = self._config_stamps()
        self._is_outdated = False
        self._stamps: Stamps = {}
        self._listing: Listing | None = None
        self._finder = RoleFinder()
        self._memo = Memo()
        self._last: Reading | None = None
        self._is_current = False
        self._settled: Collected | None = None

    def close(self) -> None:
        self.workspace.__exit__()

    def look_at_history(self) -> None:
        """Let the next reading start afresh if a commit, a tag or the config has changed."""
        refs = self.workspace.repository.refs()
        config = self._config_stamps()
        if (refs, config) != (self._refs, self._config):
            self._is_outdated = True
        self._refs = refs
        self._config = config

    def choose_language(self, language: str) -> None:
        """Work on the written file of this language from now on."""
        self._finder = RoleFinder(language)
        self._is_current = False

    def settle_unreleased(self) -> None:
        """Rename `unreleased` files as the commands do before they write."""
        collected = self.read().collected
        if collected is not self._settled:
            self.workspace.store.folder.settle_unreleased(collected.range)
            self._settled = collected

    def read(self, *, trust_times: bool = True) -> Reading:
        """Return the release as it is now: the same object, if no file has changed."""
        if self._is_outdated:
            self._reopen()
        stamps = _stamps([path for path in self.folder.rglob("*") if path.suffix != ".tmp"])
        if self._last and self._is_current and trust_times and stamps == self._stamps:
            return self._last
        self._is_current = False
        if self._listing is None or stamps.keys() != self._stamps.keys():
            self._listing = self.workspace.store.folder.listing()
        self._stamps = stamps
        self._last = self._read(self._listing)
        self._is_current = True
        return self._last

    def _reopen(self) -> None:
        """A workspace remembers the tags and the config."""
        workspace = open_workspace(self.workspace.options, self.workspace.reporter)
        self.close()
        self.workspace = workspace
        self._listing = None
        self._last = None
        self._is_outdated = False

    def _read(self, listing: Listing) -> Reading:
        last = self._last
        if last is None:
            return self._collect(listing)
        stored = self.workspace.store.load_from(listing, last.collected.range)
        if _for_entries(stored) == _for_entries(last.stored):
            release = replace(last.release, translations=stored.translations)
            roles = self._finder.find(
                self.workspace, listing, Built(last.collected, stored, release)
            )
            return replace(last, stored=stored, release=release, roles=roles)
        if not last.collected.is_enough_for(stored.edits):
            return self._collect(listing)
        return self._compose(listing, last.collected, stored, last.paths)

    def _collect(self, listing: Listing) -> Reading:
        workspace = self.workspace
        resolved = find_range(workspace, self._range)
        # Committing the notes of the tag at HEAD must not turn the page to the next release.
        self._range = self._range or resolved.tag
        stored = workspace.store.load_from(listing, resolved)
        collected = collect(workspace, resolved, stored)
        self._last = None
        self._memo = Memo()
        paths = collected.changes.paths
        if not workspace.repository.is_partial:  # There, each commit may be a fetch.
            heads = [change.head for change in collected.changes.selection.everything]
            diffs = workspace.diffs.diffs(head for head in heads if head.id in collected.shown)
            paths = {id_: diff.paths for id_, diff in diffs.items()}
        return self._compose(listing, collected, stored, paths)

    def _compose(
        self,
        listing: Listing,
        collected: Collected,
        stored: ReleaseEdits,
        paths: Mapping[str, tuple[str, ...]],
    ) -> Reading:
        workspace = self.workspace
        release = compose_entries(collected, stored, workspace.run_settings, self._memo)
        built = Built(collected, stored, release)
        return Reading(
            workspace=workspace,
            collected=collected,
            stored=stored,
            release=release,
            reader=citation_reader(release, collected, workspace.run_settings),
            roles=self._finder.find(workspace, listing, built),
            paths=paths,
        )

    def _config_stamps(self) -> Stamps:
        named = self.workspace.options.get("config")
        return _stamps([Path(named)] if named else list(self.folder.parent.glob(f"{FOLDER}.y*ml")))


def _for_entries(stored: ReleaseEdits) -> tuple[object, ...]:
    """Return what `compose_entries` reads of the files, besides the translations."""
    return stored.edits, stored.warnings, stored.highlights, stored.closing, bool(stored.written)


def _stamps(paths: Sequence[Path]) -> Stamps:
    stamps: Stamps = {}
    for path in paths:
        with suppress(OSError):  # An editor's scratch file comes and goes.
            stat = path.stat()
            stamps[os.fspath(path)] = (
                stat.st_mtime_ns,
                stat.st_ctime_ns,
                stat.st_size,
                stat.st_ino,
            )
    return stamps
