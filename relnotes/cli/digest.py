"""`relnotes digest`."""

import datetime
import unicodedata
from contextlib import ExitStack
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, cast

import click

from relnotes.cli import console
from relnotes.cli.common import FILE, choice, format_of, print_to, some_options
from relnotes.cli.reporter import TerminalReporter
from relnotes.digest.data import merged_data, rollup_data
from relnotes.digest.documents import render_digest
from relnotes.digest.merged import find_merged
from relnotes.digest.period import Period, parse_period
from relnotes.digest.report_parser import ReportParser
from relnotes.digest.rollup import RollUp, read_rollup
from relnotes.digest.thread import fetch_thread, read_thread
from relnotes.errors import UsageError
from relnotes.messages import Message, listing
from relnotes.model import Style
from relnotes.options import Options
from relnotes.rendering.as_json import dump
from relnotes.rendering.sanitize import sanitize
from relnotes.reporter import Reporter
from relnotes.workspace import open_context, open_workspace, repository_if_any
from relnotes.yamlfile import scalars


@dataclass(frozen=True)
class _Request:
    since: str | None
    until: str | None
    timezone: str | None
    by: str | None
    author: str | None
    folders: tuple[str, ...]
    issue: str | None
    source: Path | None
    reports: Path | None
    part: str | None
    format_: str
    output: Path | None


@click.command()
@click.option("--since", metavar="2w|DATE|DATE~DATE", help="The period, or its first day.")
@click.option("--until", metavar="DATE", help="Its last day.  [default: today]")
@click.option("--timezone", metavar="ZONE", help="Such as Asia/Shanghai.  [default: local]")
@click.option("--by", type=choice("person", "section"), help="The grouping.  [default: person]")
@click.option("--author", metavar="LOGIN", help="Draft this person's report.")
@click.option("-C", "folders", metavar="DIR", multiple=True, help="A repository; may be repeated.")
@click.option("--issue", metavar="N", help="Read this roll-up issue from the forge.")
@click.option("--from", "source", type=FILE, help="Read it from gh's JSON, or copied text.")
@click.option("--reports", metavar="DIR", type=Path, help="Add the period's report files.")
@click.option(
    "--print",
    "part",
    type=choice("roster", "next-issue"),
    help="Print the roster re-ticked, or the next blank issue.",
)
@click.option("--format", "format_", type=choice("markdown", "html", "json"), help="The format.")
@click.option("-o", "--output", type=FILE, help="Write to a file; its ending implies the format.")
@click.option("--strict", is_flag=True, help="Fail if someone has not reported, or on a warning.")
@some_options("repo config preset lang bilingual pulls guess path offline refresh")
def digest(**given: Any) -> None:
    """Print a period's work by person, from git or from a roll-up of weekly reports.

    It posts nothing.
    """
    asked = _Request(**{field.name: given.pop(field.name) for field in fields(_Request)})
    implied = format_of(asked.output)
    if implied == "rst" and not asked.format_:
        raise UsageError(
            Message("a digest is Markdown, HTML or JSON", hint="name a .md, .html or .json file")
        )
    format_ = asked.format_ or (implied if implied in ("html", "json") else "markdown")
    asked = replace(asked, format_=format_)
    options = cast(Options, given)
    reporter = TerminalReporter(strict=options.get("strict", False))
    if asked.issue or asked.source:
        _print_rollup(asked, options, reporter)
    else:
        _print_merged(asked, options, reporter)


def _print_merged(asked: _Request, options: Options, reporter: Reporter) -> None:
    _refuse(Message("needs --issue N or --from FILE"), reports=asked.reports, print=asked.part)
    if not asked.since:
        raise UsageError(
            Message("name a period with --since 2w, or a roll-up with --issue or --from")
        )
    if len(asked.folders) > 1:
        _refuse(
            Message("serves one repository"), repo=options.get("repo"), pulls=options.get("pulls")
        )
    with ExitStack() as stack:
        workspaces = [
            stack.enter_context(open_workspace({**options, "repo_dir": folder}, reporter))
            for folder in asked.folders or (".",)
        ]
        zone = _zone(asked.timezone) if asked.timezone else workspaces[0].settings.timezone
        period = parse_period(asked.since, asked.until, datetime.datetime.now(zone).date())
        merged = find_merged(workspaces, period, zone)
    reporter.warn(*merged.warnings)
    reporter.check()
    data = merged_data(merged, merged.author(asked.author) if asked.author else None)
    view = "draft" if asked.author else f"by-{asked.by or 'person'}"
    _print(asked, view, data, workspaces[0].style)
    console.say(
        Message(
            "{period} ({zone}): {count:,} change",
            plural="{period} ({zone}): {count:,} changes",
            period=period,
            zone=merged.zone,
            count=data["totals"]["changes"],
        )
    )
    reporter.flush()


def _print_rollup(asked: _Request, options: Options, reporter: Reporter) -> None:
    _refuse(Message("is for a digest of git's history"), author=asked.author, by=asked.by)
    if asked.part and asked.format_ != "markdown":
        raise UsageError(
            Message("--print gives Markdown for the issue", hint="choose no other format")
        )
    if asked.until and not asked.since:
        raise UsageError(
            Message("--until needs --since", hint="drop it to take the period from the issue")
        )
    period = parse_period(asked.since, asked.until, datetime.date.today()) if asked.since else None
    rollup, style = _read_rollup(asked, options, reporter, period)
    # Also under --strict: the roll-up is what shows who is missing.
    if asked.part:
        text = rollup.ticked_roster() if asked.part == "roster" else rollup.next_issue()
        print_to(asked.output, f"{sanitize(text).rstrip()}\n")
    else:
        _print(asked, "rollup", rollup_data(rollup), style)
    for what in rollup.dropped:
        console.say(Message("dropped {what}", what=what))
    reporter.warn(*rollup.warnings)
    reporter.flush()
    late = rollup.findings()["not_reported"]
    if late:
        reporter.stop_if_strict(
            Message(
                "--strict stops at {count:,} missing report: {people}",
                plural="--strict stops at {count:,} missing reports: {people}",
                count=len(late),
                people=listing(late),
            )
        )
    reporter.check()


def _read_rollup(
    asked: _Request, options: Options, reporter: Reporter, period: Period | None
) -> tuple[RollUp, Style]:
    number = unicodedata.normalize("NFKC", asked.issue or "").strip().lstrip("#")
    if asked.issue:
        flags = {"offline": options.get("offline"), "from": asked.source}
        _refuse(Message("does not go with --issue"), **flags)
        if not (number.isascii() and number.isalnum()):
            raise UsageError(
                Message("'{text}' is no issue's number", hint="write --issue 12", text=asked.issue)
            )
    if len(asked.folders) > 1:
        raise UsageError(Message("a roll-up is in one repository", hint="give -C once"))
    options = {**options, "repo_dir": asked.folders[0] if asked.folders else None}
    with open_context(options, reporter, repository_if_any(options)) as context:
        parser = ReportParser(context.settings.digest)
        if asked.source:
            thread = read_thread(asked.source, parser)
        else:
            thread = fetch_thread(context.forge(), number)
    return read_rollup(thread, parser, asked.reports, period), context.style


def _print(asked: _Request, view: str, data: dict[str, Any], style: Style) -> None:
    if asked.format_ == "json":
        print_to(asked.output, dump(data))
    else:
        print_to(asked.output, render_digest(view, data, style, asked.format_))


def _refuse(why: Message, **flags: object) -> None:
    for flag, value in flags.items():
        if value:
            raise UsageError(Message("--{flag} {why}", hint="drop it", flag=flag, why=why))


def _zone(name: str) -> datetime.tzinfo:
    try:
        return scalars.zone(name)
    except ValueError:
        raise UsageError(
            Message(
                "'{name}' is no time zone",
                hint="use a name such as Asia/Shanghai or UTC",
                name=name,
            )
        ) from None
