"""`relnotes publish`."""

from functools import partial
from pathlib import Path
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import FILE, hiding, open_run, range_argument, release_options
from relnotes.cli.next_steps import review_hint
from relnotes.cli.summary import count_unreviewed, print_summary
from relnotes.commands.publish import save_release
from relnotes.commands.publish_plan import Plan, PublishOptions, plan_release, push_publishes
from relnotes.errors import RelnotesError, UsageError
from relnotes.forge.api import Releases
from relnotes.history.previous import order_of_history
from relnotes.importing.printed import PrintRecord, fingerprint, stored_keys
from relnotes.importing.receipt import read_receipts
from relnotes.messages import Message
from relnotes.model import Release
from relnotes.options import Options
from relnotes.pipeline.build import build
from relnotes.pipeline.ranges import find_range
from relnotes.rendering.document import render_document
from relnotes.writing import write_atomically

# By whether it is a draft, and whether it is a pre-release.
_KINDS = {
    (False, False): Message("the release"),
    (False, True): Message("the pre-release"),
    (True, False): Message("the draft release"),
    (True, True): Message("the draft pre-release"),
}
_NEEDS_FORCE = Message("the text between the markers was edited, so this needs --force")
_IMMUTABLE = Message(
    "the release is immutable, so no file can be attached to it now",
    hint="a release with files needs them on its draft, before --final",
)


@hiding("offline")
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
            Message(
                "publish needs the network", hint="drop --offline, or run relnotes without publish"
            )
        )
    if output and output.suffix.lower() not in (".md", ".markdown"):
        raise UsageError(Message("publish -o saves Markdown", hint="name a .md file"))
    with open_run(options, needs_forge=True) as workspace:
        resolved = find_range(workspace, range_)
        if resolved.name is None:
            raise UsageError(
                Message("there is no tag to publish here", hint="name one, or pass --name VERSION")
            )
        forge = workspace.releases()
        built = build(workspace, resolved)
        release, keys = built.release, stored_keys(built.stored)
        request = PublishOptions(
            final=final,
            force=force,
            update_published=update_published,
            words=fingerprint(keys) if keys else None,
            imported=read_receipts(built.stored.written),
        )
        history = order_of_history(workspace.repository, release.tag or release.version)
        make_plan = partial(
            plan_release, release, workspace.repository.tags, forge, request, history=history
        )
        plan = make_plan()
        if plan.wanted and not plan.wanted.draft:
            _refuse_unreviewed(release)
        workspace.reporter.warn(*plan.warnings)
        if dry_run and plan.conflict:
            workspace.reporter.warn(_NEEDS_FORCE)
        workspace.reporter.check()
        if output and not dry_run:
            write_atomically(output, render_document(release, release.style).encode())
        print_summary(release)
        workspace.reporter.flush()
        if dry_run:
            _show_plan(plan, release.version)
        else:
            PrintRecord(workspace.repository.root, release.previous).add(keys)
            plan_again = partial(make_plan, first=plan)
            plan, saved = save_release(plan, plan_again, forge, workspace.reporter)
            workspace.reporter.flush()
            console.say(_outcome(plan, release.version, is_done=True))
            if plan.publishes and saved.immutable:
                console.say(_IMMUTABLE)
            console.write_lines([saved.url])
        _say_what_follows(plan, release, forge)


def _say_what_follows(plan: Plan, release: Release, forge: Releases) -> None:
    # Where the tag is made and only not pushed, the plan has warned.
    if forge.tag_publishes_draft and not release.tag and plan.wanted and plan.wanted.draft:
        console.say(push_publishes(release.version))
    note = forge.publishing_note()
    if plan.publishes and note:
        console.say(note)


def _refuse_unreviewed(release: Release) -> None:
    unreviewed = count_unreviewed(release)
    if unreviewed:
        raise RelnotesError(
            Message(
                "{count:,} text that a model wrote is unreviewed, so nothing is published",
                plural="{count:,} texts that a model wrote are unreviewed, so nothing is published",
                hint=review_hint(),
                count=unreviewed,
            )
        )


def _show_plan(plan: Plan, version: str) -> None:
    if plan.wanted:
        console.write_diff(plan.existing.body if plan.existing else "", plan.wanted.body)
    console.say(_outcome(plan, version, is_done=False))


def _outcome(plan: Plan, version: str, *, is_done: bool) -> Message:
    planned, done = _planned_and_done(plan)
    return Message("{version}: {outcome}", version=version, outcome=done if is_done else planned)


def _planned_and_done(plan: Plan) -> tuple[Message, Message]:
    if plan.wanted is None:
        hint = Message("see --update-published")
        return (
            Message("the release is already published, and would be left alone", hint=hint),
            Message("the release is already published, and is left alone", hint=hint),
        )
    release = _KINDS[plan.wanted.draft, plan.wanted.prerelease]
    if plan.changes_nothing:
        unchanged = Message("{release} is up to date", release=release)
        return unchanged, unchanged
    if plan.publishes:
        return (
            Message("{release} would be published", release=release),
            Message("{release} is published", release=release),
        )
    if plan.existing:
        return (
            Message("{release} would be updated", release=release),
            Message("{release} is updated", release=release),
        )
    return (
        Message("{release} would be created", release=release),
        Message("{release} is created", release=release),
    )
