"""`relnotes publish`."""

from pathlib import Path
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import FILE, range_argument, release_options
from relnotes.cli.summary import report
from relnotes.cli.terminal import TerminalReporter
from relnotes.commands.publish import Plan, PublishOptions, plan_release, save_release
from relnotes.errors import UsageError
from relnotes.options import Options, check_warnings
from relnotes.pipeline import build_release, find_range
from relnotes.rendering.document import render_document
from relnotes.workspace import open_workspace
from relnotes.writing import write_atomically


@click.command()
@range_argument
@click.option("--dry-run", is_flag=True, help="Show the difference, and change nothing.")
@click.option("--final", is_flag=True, help="Publish the release, not a draft.")
@click.option("--force", is_flag=True, help="Overwrite edits between the markers.")
@click.option("--update-published", is_flag=True, help="Update a release that is published.")
@click.option("-o", "--output", type=FILE, help="Also write the whole notes to a file.")
@release_options
def publish(
    range_: str | None,
    dry_run: bool,
    final: bool,
    force: bool,
    update_published: bool,
    output: Path | None,
    **options: Unpack[Options],
) -> None:
    """Create or update the draft release, and print its address.

    The notes go between two markers. What people write around them stays.
    """

    if options.get("offline"):
        raise UsageError(
            "publish needs the network; drop --offline, or run relnotes without publish"
        )
    if output and output.suffix.lower() not in (".md", ".markdown"):
        raise UsageError("publish -o saves Markdown; name a .md file")
    with open_workspace(options, TerminalReporter(), needs_forge=True) as workspace:
        resolved = find_range(workspace, range_)
        if resolved.name is None:
            raise UsageError("there is no tag to publish here; name one, or pass --name VERSION")
        forge = workspace.releases()
        release = build_release(workspace, resolved)
        request = PublishOptions(final=final, force=force, update_published=update_published)
        plan = plan_release(release, workspace.repository.tags, forge, request)
        check_warnings(options, plan.warnings)
        if output and not dry_run:
            write_atomically(output, render_document(release, release.style).encode())
        report(release, plan.warnings)
        if dry_run:
            if plan.wanted:
                console.write_diff(plan.existing.body if plan.existing else "", plan.wanted.body)
            console.say(f"{release.version}: {_outcome(plan, 'would be')}")
            if plan.conflict:
                console.warn("the text between the markers was edited, so this needs --force")
        else:
            saved = save_release(plan, forge)
            console.say(f"{release.version}: {_outcome(plan, 'is')}")
            console.write_out(console.sanitize(saved.url) + "\n")


def _outcome(plan: Plan, verb: str) -> str:
    if plan.wanted is None:
        return f"the release is already published, and {verb} left alone; see --update-published"
    kind = "pre-release" if plan.wanted.prerelease else "release"
    subject = f"the draft {kind}" if plan.wanted.draft else f"the {kind}"
    if plan.changes_nothing:
        return f"{subject} is up to date"
    if not plan.wanted.draft and (plan.existing is None or plan.existing.draft):
        return f"{subject} {verb} published"
    return f"{subject} {verb} {'updated' if plan.existing else 'created'}"
