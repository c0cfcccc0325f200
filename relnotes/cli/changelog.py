"""`relnotes changelog`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import click

from relnotes.changelog.file import changelog_path, open_changelog
from relnotes.changelog.headings import heading_prefix
from relnotes.changelog.notes import Notes, notes_of
from relnotes.changelog.syntax import Syntax, syntax_of
from relnotes.changelog.update import Outcome, update_changelog
from relnotes.cli import console
from relnotes.cli.common import FILE, open_run, range_argument, release_options
from relnotes.cli.process_pool import map_in_parallel
from relnotes.cli.reporter import TerminalReporter
from relnotes.cli.summary import count_entries, print_summary
from relnotes.errors import RelnotesError, UsageError
from relnotes.files import short_path
from relnotes.history.previous import order_of_history
from relnotes.messages import Location, Message, joined, listing
from relnotes.model import Release
from relnotes.options import Options
from relnotes.pipeline.build import build_release, build_releases
from relnotes.pipeline.ranges import find_range, walk_every_release
from relnotes.records import RangeCommits, ResolvedRange
from relnotes.settings.scope import find_scope
from relnotes.workspace import Workspace
from relnotes.writing import locked


@click.command()
@range_argument
@click.option("--all", "everything", is_flag=True, help="Write every release.")
@click.option("--file", "named", type=FILE, help="The changelog.  [default: the project's]")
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
    """Write the release's section into the changelog, and keep all else."""
    if everything and (range_ or options.get("name") or options.get("date")):
        raise UsageError(
            Message("--all writes every release, so it takes no RANGE, --name or --date")
        )
    with open_run(options) as workspace:
        if everything:
            walks = walk_every_release(workspace)
            resolved = next(iter(walks))
        else:
            resolved = find_range(workspace, range_)
        tag = resolved.name or resolved.previous
        scope = find_scope(options, workspace.settings, tag)
        path = changelog_path(named, workspace.repository, scope.paths, resolved.folders)
        syntax = syntax_of(open_changelog(path).text, path.name)
        if everything:
            releases = _every_release(workspace, walks, syntax)
        else:
            releases = _one_release(workspace, resolved, syntax)
        workspace.reporter.flush()
    name = short_path(path)
    if not releases:
        console.say(Message("there are no changes, so {file} is left as it is", file=name))
        return

    history = order_of_history(workspace.repository, tag or "")
    prefix = heading_prefix(workspace.site.project_path, tag or "", workspace.repository.tags.names)
    with locked(path):
        file = open_changelog(path)
        outcome = update_changelog(
            file.text,
            name,
            releases,
            force=force,
            replace_prereleases=everything,
            history=history,
            syntax=syntax,
            prefix=prefix,
        )
        warnings = _kept_sections(outcome, name)
        if outcome.conflicts and not everything:
            raise RelnotesError(warnings[-1])
        workspace.reporter.warn(*warnings)
        workspace.reporter.check()
        workspace.reporter.flush()
        if check:
            _check(outcome, file.text, name)
        if outcome.written or outcome.removed:
            file.save(outcome.text)
    for passage in outcome.replaced:
        console.say(
            Message(
                "--force replaced what a person wrote for {release}, in lines {first} to {last}",
                at=Location(name),
                release=passage.name,
                first=passage.first,
                last=passage.last,
            )
        )
    console.say(_what_was_done(outcome).placed(Location(name)))


def _one_release(workspace: Workspace, resolved: ResolvedRange, syntax: Syntax) -> list[Notes]:
    """Return its notes, unless it is empty."""
    release = build_release(workspace, resolved)
    print_summary(release)
    return _render(workspace, [release], syntax) if release.entries or release.written else []


def _every_release(
    workspace: Workspace, walks: dict[ResolvedRange, RangeCommits], syntax: Syntax
) -> list[Notes]:
    releases = _notes_of_all(workspace, walks, syntax)
    # A warning that several releases share is said once, of the newest.
    newest_with: dict[Message, str] = {}
    for notes in reversed(releases):
        newest_with |= dict.fromkeys(notes.warnings, notes.name)
    for warning, name in reversed(newest_with.items()):
        if not warning.mentions(name):
            warning = Message("{release}: {warning}", release=name, warning=warning)
        workspace.reporter.warn(warning)
    workspace.reporter.check()
    console.say(
        Message(
            "{count:,} release with {entries}",
            plural="{count:,} releases with {entries}",
            count=len(releases),
            entries=count_entries(sum(notes.entries for notes in releases)),
        )
    )
    return releases


class _CacheCounter(TerminalReporter):
    """For work that is done in parts: it counts what each would have said of the cache."""

    from_cache = 0

    def used_cache(self, changes: int) -> None:
        self.from_cache += changes


def _notes_of_all(
    workspace: Workspace, walks: dict[ResolvedRange, RangeCommits], syntax: Syntax
) -> list[Notes]:
    if workspace.asks_forge:  # It is asked about all releases at once, and that takes the longest.
        return _render(workspace, build_releases(workspace, walks), syntax)
    counter = _CacheCounter()
    counting = replace(workspace, reporter=counter)

    def write(ranges: Sequence[ResolvedRange]) -> list[tuple[Notes, int]]:
        releases = build_releases(counting, {resolved: walks[resolved] for resolved in ranges})
        results = []
        for notes in _render(counting, releases, syntax):
            results.append((notes, counter.from_cache))
            counter.from_cache = 0
        return results

    workspace.diffs.close()
    written = map_in_parallel(write, list(walks), [_cost(walk) for walk in walks.values()])
    from_cache = sum(changes for _, changes in written)
    if from_cache:
        workspace.reporter.used_cache(from_cache)
    return [notes for notes, _ in written]


def _cost(walk: RangeCommits) -> int:
    """Roughly, in entries. A commit that a rewrite copied costs far less than one."""
    shipped = {commit.authored for commit in walk.shipped}
    return sum(commit.authored not in shipped for commit in walk.commits) + len(shipped) // 8


def _render(workspace: Workspace, releases: Sequence[Release], syntax: Syntax) -> list[Notes]:
    with workspace.reporter.working(Message("Writing")):
        return [notes_of(release, syntax) for release in releases]


def _check(outcome: Outcome, old: str, name: str) -> None:
    if outcome.unverified:
        raise RelnotesError(
            Message("cannot tell whether {file} is up to date without the PR data", file=name)
        )
    stale = [*outcome.written, *outcome.removed, *(passage.name for passage in outcome.conflicts)]
    if stale:
        console.write_diff(old, outcome.text)
        raise RelnotesError(
            Message(
                "{file} is out of date for {releases}",
                hint="run this without --check",
                file=name,
                releases=listing(stale),
            )
        )


def _what_was_done(outcome: Outcome) -> Message:
    done = []
    if outcome.written:
        done.append(Message("wrote {releases}", releases=listing(outcome.written)))
    if outcome.removed:
        done.append(Message("removed the superseded {releases}", releases=listing(outcome.removed)))
    return joined(done, "; ") if done else Message("nothing to change")


def _kept_sections(outcome: Outcome, name: str) -> list[Message]:
    warnings = []
    if outcome.hand_written:
        warnings.append(
            Message(
                "{file} has hand-written sections for {releases}, which are left alone",
                hint="--force replaces them",
                file=name,
                releases=listing(outcome.hand_written),
            )
        )
    if outcome.unverified:
        warnings.append(
            Message(
                "{file} keeps its sections for {releases}, since PR data is missing now",
                hint="--force writes them from git",
                file=name,
                releases=listing(outcome.unverified),
            )
        )
    if outcome.conflicts:
        warnings.append(
            Message(
                "the text was edited between the markers of {releases}, so it is not updated",
                hint="move your words outside the markers, then pass --force",
                at=Location(name, outcome.conflicts[0].first),
                releases=listing([passage.name for passage in outcome.conflicts]),
            )
        )
    return warnings
