"""`relnotes digest`."""

import datetime
import unicodedata
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple, cast

import click

from relnotes.cli import console
from relnotes.cli.common import FILE, choice, some_options
from relnotes.cli.notes import format_of, print_to
from relnotes.cli.terminal import TerminalReporter
from relnotes.digest.data import merged_data, rollup_data
from relnotes.digest.documents import render_digest
from relnotes.digest.merged import find_merged
from relnotes.digest.period import Period, parse_period
from relnotes.digest.report_parser import ReportParser
from relnotes.digest.rollup import RollUp, read_rollup
from relnotes.digest.thread import fetch_thread, read_thread
from relnotes.errors import RelnotesError, UsageError
from relnotes.messages import listing
from relnotes.model import Style
from relnotes.options import Options, check_warnings
from relnotes.rendering.as_json import dump
from relnotes.rendering.comments import sanitize
from relnotes.text import count
from relnotes.workspace import open_context, open_workspace, repository_if_any
from relnotes.yamlfile import scalars


class _Request(NamedTuple):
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
    asked = _Request(**{name: given.pop(name) for name in _Request._fields})
    implied = format_of(asked.output)
    if implied == "rst" and not asked.format_:
        raise UsageError("a digest is Markdown, HTML or JSON; name a .md, .html or .json file")
    format_ = asked.format_ or (implied if implied in ("html", "json") else "markdown")
    run = _print_rollup if asked.issue or asked.source else _print_merged
    run(asked._replace(format_=format_), cast("Options", given))


def _print_merged(asked: _Request, options: Options) -> None:

    _refuse("needs --issue N or --from FILE", reports=asked.reports, print=asked.part)
    if not asked.since:
        raise UsageError("name a period with --since 2w, or a roll-up with --issue or --from")
    if len(asked.folders) > 1:
        _refuse("serves one repository", repo=options.get("repo"), pulls=options.get("pulls"))
    with ExitStack() as stack:
        workspaces = [
            stack.enter_context(open_workspace({**options, "repo_dir": one}, TerminalReporter()))
            for one in asked.folders or (".",)
        ]
        zone = _zone(asked.timezone) if asked.timezone else workspaces[0].settings.timezone
        period = parse_period(asked.since, asked.until, datetime.datetime.now(zone).date())
        merged = find_merged(workspaces, period, zone)
    check_warnings(options, merged.warnings)
    data = merged_data(merged, merged.author(asked.author) if asked.author else None)
    view = "draft" if asked.author else f"by-{asked.by or 'person'}"
    _print(asked, view, data, workspaces[0].style)
    console.say(f"{period} ({merged.zone}): {count(data['totals']['changes'], 'change')}")
    for warning in merged.warnings:
        console.warn(warning)


def _print_rollup(asked: _Request, options: Options) -> None:

    _refuse("is for a digest of git's history", author=asked.author, by=asked.by)
    if asked.part and asked.format_ != "markdown":
        raise UsageError("--print gives Markdown for the issue; choose no other format")
    if asked.until and not asked.since:
        raise UsageError("--until needs --since; drop it to take the period from the issue")
    period = parse_period(asked.since, asked.until, datetime.date.today()) if asked.since else None
    rollup, style = _read_rollup(asked, options, period)
    if asked.part:
        text = rollup.ticked_roster() if asked.part == "roster" else rollup.next_issue()
        print_to(asked.output, f"{sanitize(text).rstrip()}\n")
    else:
        _print(asked, "rollup", rollup_data(rollup), style)
    for what in rollup.dropped:
        console.say(f"dropped {what}")
    for warning in rollup.warnings:
        console.warn(warning)
    if options.get("strict") and (late := rollup.findings()["not_reported"]):
        raise RelnotesError(
            f"--strict stops at {count(len(late), 'missing report')}: {listing(late)}"
        )
    check_warnings(options, rollup.warnings)


def _read_rollup(asked: _Request, options: Options, period: Period | None) -> tuple[RollUp, Style]:

    number = unicodedata.normalize("NFKC", asked.issue or "").strip().lstrip("#")
    if asked.issue:
        _refuse(
            "does not go with --issue", offline=options.get("offline"), **{"from": asked.source}
        )
        if not (number.isascii() and number.isalnum()):
            raise UsageError(f"'{asked.issue}' is no issue's number; write --issue 12")
    if len(asked.folders) > 1:
        raise UsageError("a roll-up is in one repository; give -C once")
    options = {**options, "repo_dir": asked.folders[0] if asked.folders else None}
    with open_context(options, TerminalReporter(), repository_if_any(options)) as context:
        form = ReportParser(context.settings.digest)
        source = asked.source
        thread = read_thread(source, form) if source else fetch_thread(context.forge(), number)
    return read_rollup(thread, form, asked.reports, period), context.style


def _print(asked: _Request, view: str, data: dict[str, Any], style: Style) -> None:

    is_json = asked.format_ == "json"
    print_to(
        asked.output, dump(data) if is_json else render_digest(view, data, style, asked.format_)
    )


def _refuse(why: str, **flags: object) -> None:
    for flag, value in flags.items():
        if value:
            raise UsageError(f"--{flag} {why}; drop it")


def _zone(name: str) -> datetime.tzinfo:

    try:
        return scalars.zone(name)
    except ValueError:
        hint = "use a name such as Asia/Shanghai or UTC"
        raise UsageError(f"'{name}' is no time zone; {hint}") from None
