"""`relnotes changelog`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import click

from relnotes.changelog.file import changelog_path, open_changelog
from relnotes.changelog.update import Notes, Outcome, notes_of, update_changelog
from relnotes.cli import console
from relnotes.cli.common import FILE, range_argument, release_options
from relnotes.cli.cores import spread
from relnotes.cli.summary import report
from relnotes.cli.terminal import Tally, TerminalReporter
from relnotes.errors import RelnotesError, UsageError
from relnotes.files import short_path
from relnotes.messages import listing
from relnotes.model import Release
from relnotes.options import Options, check_warnings
from relnotes.pipeline import build_release, find_range, walk_every_release
from relnotes.pipeline.stages import build_releases
from relnotes.records import RangeCommits, ResolvedRange
from relnotes.settings.scope import find_scope
from relnotes.text import count
from relnotes.workspace import Workspace, open_workspace
from relnotes.writing import locked


@click.command()
@range_argument
@click.option("--all", "everything", is_flag=True, help="Write every release.")
@click.option("--file", "named", type=FILE, help="The changelog.  [default: CHANGELOG.md]")
@click.option("--check", is_flag=True, help="Change nothing; exit 1 if it is out of date.")
@click.option("--force", is_flag=True, help="Overwrite what a person wrote in these sections.")
@release_options
def changelog(
    range_: str | None,
    everything: bool,
    named: Path | None,
    check: bool,
    force: bool,
    **options: Unpack[Options],
) -> None:
    """Write the release's section into CHANGELOG.md, and keep all else."""

    if everything and (range_ or options.get("name") or options.get("date")):
        raise UsageError("--all writes every release, so it takes no RANGE, --name or --date")
    with open_workspace(options, TerminalReporter()) as workspace:
        releases, tag = _every_release(workspace) if everything else _one_release(workspace, range_)
    path = changelog_path(
        named, workspace.repository, find_scope(options, workspace.settings, tag).paths
    )
    name = short_path(path)
    if not releases:
        console.say(f"there are no changes, so {name} is left as it is")
        return

    with locked(path):
        file = open_changelog(path)
        outcome = update_changelog(
            file.text, name, releases, force=force, replace_prereleases=everything
        )
        warnings = _kept(outcome, name)
        if outcome.conflicts and not everything:
            raise RelnotesError(warnings[-1])
        check_warnings(options, warnings)
        for warning in warnings:
            console.warn(warning)
        if check:
            _check(outcome, file.text, name)
        if outcome.written or outcome.removed:
            file.save(outcome.text)
    done = (("wrote", outcome.written), ("removed the superseded", outcome.removed))
    said = "; ".join(f"{verb} {listing(names)}" for verb, names in done if names)
    console.say(f"{name}: {said or 'nothing to change'}")


def _check(outcome: Outcome, old: str, name: str) -> None:
    if outcome.unverified:
        raise RelnotesError(f"cannot tell whether {name} is up to date without the PR data")
    if stale := [*outcome.written, *outcome.removed, *outcome.conflicts]:
        console.write_diff(old, outcome.text)
        raise RelnotesError(f"{name} is out of date for {listing(stale)}; run this without --check")


def _one_release(workspace: Workspace, range_: str | None) -> tuple[list[Notes], str | None]:
    """Its notes, unless it is empty, and a tag that tells its package."""

    resolved = find_range(workspace, range_)
    release = build_release(workspace, resolved)
    report(release)
    return _rendered(
        workspace, [release] if release.entries else []
    ), resolved.name or resolved.previous


def _every_release(workspace: Workspace) -> tuple[list[Notes], str | None]:

    walks = walk_every_release(workspace)
    releases = _notes_of_all(workspace, walks)
    # A warning that several releases share is said once.
    warned = {warning: notes.name for notes in reversed(releases) for warning in notes.warnings}
    warnings = [w if name in w else f"{name}: {w}" for w, name in reversed(warned.items())]
    check_warnings(workspace.options, warnings)
    entries = sum(notes.entries for notes in releases)
    console.say(f"{count(len(releases), 'release')} with {count(entries, 'entry', 'entries')}")
    for warning in warnings:
        console.warn(warning)
    return releases, releases[0].name


def _notes_of_all(workspace: Workspace, walks: dict[ResolvedRange, RangeCommits]) -> list[Notes]:

    if workspace.asks_forge:  # It is asked about all releases at once, and that takes the longest.
        return _rendered(workspace, build_releases(workspace, walks))
    tally = Tally()
    counting = replace(workspace, reporter=tally)

    def write(ranges: list[ResolvedRange]) -> list[tuple[Notes, int]]:
        releases = build_releases(counting, {resolved: walks[resolved] for resolved in ranges})
        return [(notes, tally.take()) for notes in _rendered(counting, releases)]

    written = spread(write, {resolved: _effort(walk) for resolved, walk in walks.items()})
    if from_cache := sum(changes for _, changes in written):
        workspace.reporter.used_cache(from_cache)
    return [notes for notes, _ in written]


def _effort(walk: RangeCommits) -> int:
    """Roughly, in entries. A commit that a rewrite copied costs far less than one."""
    shipped = {commit.authored for commit in walk.shipped}
    return sum(commit.authored not in shipped for commit in walk.commits) + len(shipped) // 8


def _rendered(workspace: Workspace, releases: Sequence[Release]) -> list[Notes]:

    with workspace.reporter.working("Writing"):
        return list(map(notes_of, releases))


def _kept(outcome: Outcome, name: str) -> list[str]:
    warnings = []
    if outcome.hand_written:
        warnings.append(
            f"{name} has hand-written sections for {listing(outcome.hand_written)}, "
            "which are left alone; --force replaces them"
        )
    if outcome.unverified:
        warnings.append(
            f"{name} keeps its sections for {listing(outcome.unverified)}, since PR data is "
            "missing now; --force writes them from git"
        )
    if outcome.conflicts:
        warnings.append(
            f"{name} was edited between the markers of {listing(outcome.conflicts)}, so that is "
            "not updated; move your words outside the markers, then pass --force"
        )
    return warnings
