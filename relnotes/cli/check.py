"""`relnotes explain` and `relnotes audit`: questions to a release."""

from dataclasses import asdict
from pathlib import Path
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import choice, open_run, range_argument, release_options
from relnotes.commands.audit import audit_notes
from relnotes.commands.explain import explain_change
from relnotes.files import read_text
from relnotes.messages import Message
from relnotes.options import Options
from relnotes.pipeline.build import build_release
from relnotes.pipeline.ranges import find_range
from relnotes.rendering.as_json import dump


@click.command()
@click.argument("change", metavar="PR_OR_COMMIT")
@range_argument
@release_options
def explain(change: str, range_: str | None, **options: Unpack[Options]) -> None:
    """Say why a PR or a commit is in or out, and why in that section."""
    with open_run(options) as workspace:
        release = build_release(workspace, find_range(workspace, range_))
        console.write_lines(explain_change(change, release, workspace))
        if not release.lacks_pr_data:
            workspace.reporter.warnings.clear()  # The others do not concern this one change.


@click.command()
@click.argument("words", metavar="FILE... [RANGE]", nargs=-1, required=True, type=click.Path())
@click.option("--format", "format_", type=choice("text", "json"), help="The report's format.")
@release_options
def audit(words: tuple[str, ...], format_: str | None, **options: Unpack[Options]) -> None:
    """Hold finished notes against the history; exit 1 on a finding.

    Give one file for each language to also find the PRs that only one of them cites.
    """
    *names, last = words
    range_ = None
    if names and not Path(last).is_file() and not last.endswith((".md", ".txt")):
        range_ = last
    else:
        names.append(last)
    files = {name: read_text(Path(name)) for name in names}
    with open_run(options) as workspace:
        release = build_release(workspace, find_range(workspace, range_))
        findings = audit_notes(files, release, workspace)
        if format_ == "json":
            console.write_out(dump({"schema": 1, **asdict(findings)}))
        else:
            console.write_lines(findings.messages)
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
