"""`relnotes explain` and `relnotes audit`: questions to a release."""

from dataclasses import asdict
from pathlib import Path
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import choice, range_argument, release_options
from relnotes.cli.terminal import TerminalReporter
from relnotes.commands.audit import audit_notes
from relnotes.commands.explain import explain_change
from relnotes.files import read_text
from relnotes.options import Options
from relnotes.pipeline import build_release, find_range
from relnotes.rendering.as_json import dump
from relnotes.text import count
from relnotes.workspace import open_workspace


@click.command()
@click.argument("change", metavar="PR_OR_COMMIT")
@range_argument
@release_options
def explain(change: str, range_: str | None, **options: Unpack[Options]) -> None:
    """Say why a PR or a commit is in or out, and why in that section."""

    with open_workspace(options, TerminalReporter()) as workspace:
        release = build_release(workspace, find_range(workspace, range_))
        console.write_lines(explain_change(change, release, workspace))
    for warning in release.warnings if release.lacks_pr_data else ():
        console.warn(warning)


@click.command()
@click.argument("words", metavar="FILE... [RANGE]", nargs=-1, required=True, type=click.Path())
@click.option("--format", "format_", type=choice("text", "json"), help="The report's format.")
@release_options
def audit(words: tuple[str, ...], format_: str | None, **options: Unpack[Options]) -> None:
    """Hold finished notes against the history; exit 1 on a finding.

    Give one file for each language to also find the PRs that only one of them cites.
    """

    has_range = (
        len(words) > 1 and not Path(words[-1]).is_file() and not words[-1].endswith((".md", ".txt"))
    )
    files = {name: read_text(Path(name)) for name in (words[:-1] if has_range else words)}
    with open_workspace(options, TerminalReporter()) as workspace:
        release = build_release(workspace, find_range(workspace, words[-1] if has_range else None))
        findings = audit_notes(files, release, workspace)
    if format_ == "json":
        console.write_out(dump({"schema": 1, **asdict(findings)}))
    else:
        console.write_lines(findings.messages)
    resolved = f"{release.previous}..{release.version}" if release.previous else release.version
    console.say(f"{resolved}: {count(len(findings.messages), 'finding')}")
    for warning in release.warnings:
        console.warn(warning)
    if findings.messages:
        raise click.exceptions.Exit(1)
