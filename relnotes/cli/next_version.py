"""`relnotes next-version`."""

import re
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import open_run, some_options
from relnotes.commands.next_version import find_next
from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.options import Options


@click.command("next-version")
@click.option(
    "--pre", is_flag=False, flag_value="", metavar="[STAGE]", help="A pre-release: rc, beta, ..."
)
@some_options(
    "repo_dir repo config preset pulls guess path tag_prefix package date offline refresh strict"
)
def next_version(pre: str | None, **options: Unpack[Options]) -> None:
    """Print the next tag, from the unreleased changes."""
    if pre and not re.fullmatch(r"[A-Za-z]+", pre):
        raise UsageError(
            Message(
                "--pre takes a word such as rc or beta, not '{stage}'",
                hint="the number is counted",
                stage=pre,
            )
        )
    with open_run(options) as workspace:
        found = find_next(workspace, pre=pre is not None, stage=pre or None)
        console.write_out(f"{found.tag}\n")
        console.say(found.reason)
