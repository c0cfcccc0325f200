"""`relnotes lint`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import FILE, some_options
from relnotes.cli.terminal import TerminalReporter
from relnotes.commands.lint import lint_pull
from relnotes.edits.store import EditStore
from relnotes.errors import UsageError
from relnotes.files import clean_text, read_text
from relnotes.forge.events import pull_of_event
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

    repository = repository_if_any(options)
    with open_context(options, TerminalReporter(), repository) as context:
        pull = _find_pull(context, pr, has_title=title is not None)
    if body_file:
        is_stdin = str(body_file) == "-"
        body = clean_text(sys.stdin.buffer.read(), "stdin") if is_stdin else read_text(body_file)
        pull = replace(pull, body=body)
    given = (name for label in labels for name in split_list(label))
    pull = replace(
        pull, title=pull.title if title is None else title, labels=(*pull.labels, *given)
    )

    verdict = lint_pull(pull, context, EditStore(repository).learnt() if repository else {})
    console.write_lines(verdict.preview.splitlines())
    for level, messages in (
        ("error", verdict.errors),
        ("warning", verdict.warnings),
        ("notice", verdict.hints),
    ):
        for message in messages:
            console.say(f"{level}: {message}")
            if os.environ.get("GITHUB_ACTIONS") == "true":
                console.annotate(level, message)
    if verdict.errors or (verdict.warnings and options.get("strict")):
        raise click.exceptions.Exit(1)


def _find_pull(context: ProjectContext, number: int | None, *, has_title: bool) -> Pull:

    if number is None:
        if pull := Pull(number=0) if has_title else pull_of_event(os.environ):
            return pull
        raise UsageError(
            "there is no PR to check; pass --title or --pr, or run on a pull_request event"
        )
    if context.given_pulls is not None:
        if number not in context.given_pulls:
            raise UsageError(f"{context.options.get('pulls')} has no PR {number}; check the number")
        return context.given_pulls[number]
    if context.options.get("offline"):
        raise UsageError("--pr asks the forge, which --offline forbids; pass --pulls or --title")
    return context.forge().pull(number)
