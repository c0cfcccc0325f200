"""`relnotes lint`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import click

from relnotes.advice.lint import lint_pull
from relnotes.cli import console
from relnotes.cli.shared import FILE, some_options
from relnotes.cli.terminal import Terminal
from relnotes.desk import Desk
from relnotes.errors import UsageError
from relnotes.files import clean_text, read_text
from relnotes.forge.events import pull_of_event
from relnotes.options import Options
from relnotes.records import Pull
from relnotes.text import split_list
from relnotes.workspace import Setup, repository_if_any, set_up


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
    with set_up(options, Terminal(), repository) as setup:
        pull = _find_pull(setup, pr, has_title=title is not None)
    if body_file:
        is_stdin = str(body_file) == "-"
        body = clean_text(sys.stdin.buffer.read(), "stdin") if is_stdin else read_text(body_file)
        pull = replace(pull, body=body)
    given = (name for label in labels for name in split_list(label))
    pull = replace(
        pull, title=pull.title if title is None else title, labels=(*pull.labels, *given)
    )

    verdict = lint_pull(pull, setup, Desk(repository).learnt() if repository else {})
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


def _find_pull(setup: Setup, number: int | None, *, has_title: bool) -> Pull:

    if number is None:
        if pull := Pull(number=0) if has_title else pull_of_event(os.environ):
            return pull
        raise UsageError(
            "there is no PR to check; pass --title or --pr, or run on a pull_request event"
        )
    if setup.given_pulls is not None:
        if number not in setup.given_pulls:
            raise UsageError(f"{setup.options.get('pulls')} has no PR {number}; check the number")
        return setup.given_pulls[number]
    if setup.options.get("offline"):
        raise UsageError("--pr asks the forge, which --offline forbids; pass --pulls or --title")
    return setup.forge().pull(number)
