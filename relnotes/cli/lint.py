"""`relnotes lint`."""

import os
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import FILE, some_options
from relnotes.cli.reporter import TerminalReporter
from relnotes.commands.lint import lint_pull
from relnotes.errors import UsageError
from relnotes.files import clean_text, read_text
from relnotes.forge.events import lacks_description, pull_of_event
from relnotes.forge.gitlab import GITLAB
from relnotes.forge.remotes import parse_remote
from relnotes.forge.site import find_site
from relnotes.messages import Message
from relnotes.net.errors import RequestError
from relnotes.options import Options
from relnotes.records import Pull
from relnotes.text import split_list
from relnotes.workspace import ProjectContext, open_context, repository_if_any


@click.command()
@click.option("--title", help="The PR's title.")
@click.option("--label", "labels", multiple=True, help="One of its labels.")
@click.option("--body-file", type=FILE, help="Its description; - is standard input.")
@click.option("--pr", type=click.IntRange(min=1), metavar="N", help="Read it from the forge.")
@some_options("repo_dir repo config preset lang template pulls guess offline strict")
def lint(
    title: str | None,
    labels: tuple[str, ...],
    body_file: Path | None,
    pr: int | None,
    **options: Unpack[Options],
) -> None:
    """Check that one PR will make a good entry, and show that entry.

    With neither --title nor --pr, it checks the PR that CI was started for.
    """
    reporter = TerminalReporter(strict=options.get("strict", False))
    with open_context(options, reporter, repository_if_any(options)) as context:
        pull = _find_pull(context, pr, has_title=title is not None)
        is_from_event = pr is None and title is None
        if is_from_event and not body_file and lacks_description(os.environ):
            pull = _with_whole_description(pull, context)
    if title is not None:
        pull = replace(pull, title=title)
    if body_file:
        pull = replace(pull, body=_read_body(body_file))
    added = [name for label in labels for name in split_list(label)]
    pull = replace(pull, labels=(*pull.labels, *added))

    result = lint_pull(pull, context.run_settings, context.pull_template_for([pull.body]))
    console.write_lines(result.preview.splitlines())
    for error in result.errors:
        console.say(Message("error: {error}", error=error))
    reporter.warn(*result.warnings)
    reporter.flush()
    for hint in result.hints:
        console.say(Message("notice: {notice}", notice=hint))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        console.annotate("error", result.errors)
        console.annotate("warning", result.warnings)
        console.annotate("notice", result.hints)
    if result.errors or reporter.has_failed:
        raise click.exceptions.Exit(1)


def _read_body(file: Path) -> str:
    if str(file) == "-":
        return clean_text(sys.stdin.buffer.read(), "stdin")
    return read_text(file)


def _with_whole_description(pull: Pull, context: ProjectContext) -> Pull:
    """Fetch a merge request's description from GitLab, or warn that a part is not checked."""
    site = context.site
    # In a fork's pipeline, the merge request belongs to another project than the job.
    target = parse_remote(os.environ.get("CI_MERGE_REQUEST_PROJECT_URL", ""))
    if target:
        site = find_site(target, "gitlab", os.environ)
    api = site.connect(context.reporter)
    if api is None or site.forge is not GITLAB or context.options.get("offline"):
        if pull.body:
            message = Message(
                "GitLab gave the job only the start of the description, so the rest is not checked",
                hint="run without --offline, or pass --body-file",
            )
            context.reporter.warn(message)
        return pull
    try:
        with closing(api):
            return replace(pull, body=api.pull(pull.number).body)
    except RequestError as error:
        message = Message(
            "the whole description could not be fetched, so it is not all checked: {cause}",
            hint=error.hint,
            cause=error.cause,
        )
        context.reporter.warn(message)
        return pull


def _find_pull(context: ProjectContext, number: int | None, *, has_title: bool) -> Pull:
    if number is None:
        pull = Pull(number=0) if has_title else pull_of_event(os.environ)
        if pull:
            return pull
        raise UsageError(
            Message(
                "there is no PR to check",
                hint="pass --title or --pr, or run on a pull_request event",
            )
        )
    if context.given_pulls is not None:
        if number not in context.given_pulls:
            raise UsageError(
                Message(
                    "{file} has no PR {number}",
                    hint="check the number",
                    file=context.options.get("pulls"),
                    number=number,
                )
            )
        return context.given_pulls[number]
    if context.options.get("offline"):
        raise UsageError(
            Message("--pr asks the forge, which --offline forbids", hint="pass --pulls or --title")
        )
    return context.forge().pull(number)
