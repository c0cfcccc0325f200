"""`relnotes explain` and `relnotes audit`: questions to a release."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import (
    APPEARANCE,
    choice,
    hiding,
    open_run,
    range_argument,
    release_options,
)
from relnotes.commands.audit import audit_notes
from relnotes.commands.explain import explain_change
from relnotes.errors import UsageError
from relnotes.files import read_text
from relnotes.messages import Message, listing
from relnotes.options import Options
from relnotes.pipeline.build import build
from relnotes.pipeline.ranges import find_range
from relnotes.rendering.as_json import dump
from relnotes.text import normalize, split_list

_SUFFIXES = (".md", ".txt", ".rst", ".html", ".htm")


@hiding(*APPEARANCE)
@click.command()
@click.argument("change", metavar="PR_OR_COMMIT")
@range_argument
@release_options
def explain(change: str, range_: str | None, **options: Unpack[Options]) -> None:
    """Say why a PR or a commit is in or out, and why in that section."""
    with open_run(options) as workspace:
        built = build(workspace, find_range(workspace, range_))
        console.write_lines(explain_change(change, built, workspace))
        if not built.release.lacks_pr_data:
            workspace.reporter.warnings.clear()  # The others do not concern this one change.


@hiding(*APPEARANCE)
@click.command()
@click.argument("words", metavar="FILE... [RANGE]", nargs=-1, required=True, type=click.Path())
@click.option("--format", "format_", type=choice("text", "json"), help="The report's format.")
@click.option("--accept", metavar="PR,...", multiple=True, help="PRs that are left out on purpose.")
@release_options
def audit(
    words: tuple[str, ...], format_: str | None, accept: tuple[str, ...], **options: Unpack[Options]
) -> None:
    """Check finished notes against the history; exit 1 on a finding.

    Give one file for each language to also find the PRs that only one of them cites.
    """
    accepted = _pr_numbers(accept)
    *names, last = words
    range_ = None
    if names and not Path(last).is_file() and not last.lower().endswith(_SUFFIXES):
        range_ = last
    else:
        names.append(last)
    files = {name: read_text(Path(name)) for name in names}
    with open_run(options) as workspace:
        built = build(workspace, find_range(workspace, range_))
        release = built.release
        findings = audit_notes(files, built, workspace, accepted)
        if format_ == "json":
            console.write_out(dump({"schema": 1, **asdict(findings)}))
        else:
            console.write_lines(findings.messages)
        if findings.accepted:
            prs = [f"{workspace.site.pr_prefix}{one['pr']}" for one in findings.accepted]
            console.say(Message("left out on purpose: {prs}", prs=listing(prs)))
        console.say(
            Message(
                "{range}: {count:,} finding",
                plural="{range}: {count:,} findings",
                range="..".join(filter(None, [release.previous, release.version])),
                count=len(findings.messages),
            )
        )
    if findings.messages:
        raise click.exceptions.Exit(1)


def _pr_numbers(lists: tuple[str, ...]) -> set[int]:
    numbers = set()
    for word in split_list(",".join(lists)):
        number = re.fullmatch(r"[#!]?([0-9]{1,18})", normalize(word))
        if number is None:
            raise UsageError(
                Message("'{word}' is no PR's number", hint="write --accept 12,34", word=word)
            )
        numbers.add(int(number[1]))
    return numbers
