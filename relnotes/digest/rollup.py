"""A roll-up issue, read: one report for each person, and who lacks what."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote as decode_address

from relnotes import limits
from relnotes.digest.cited import Cited, find_cited
from relnotes.digest.period import Period, find_period, replace_period
from relnotes.digest.quotes import unquote
from relnotes.digest.report_files import find_report_files
from relnotes.digest.report_parser import BEFORE_HEADINGS, ReportParser
from relnotes.digest.roster import Roster, RosterLine, read_roster
from relnotes.digest.thread import Post, Thread
from relnotes.errors import UsageError
from relnotes.files import read_text
from relnotes.messages import Message
from relnotes.text import visible_lines


@dataclass(frozen=True)
class Participant:
    """A person who should report or who did, with their comment's and their files' fields."""

    roster_line: RosterLine
    on_roster: bool = True
    comment: dict[str, str] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    file_report: dict[str, str] = field(default_factory=dict)

    @property
    def report(self) -> dict[str, str]:
        """The comment's fields, else the file's. A mentor writes in the file."""
        mentor = self.file_report.get("mentor") or self.comment.get("mentor", "")
        return (self.comment or self.file_report) | {"mentor": mentor}

    @property
    def cited(self) -> list[Cited]:
        """The PRs in the report. The file may give the address of one that it only names."""
        named = find_cited("\n".join(self.report.get(name, "") for name in ("done", "next")))
        in_file = {one.reference: one for one in find_cited("\n".join(self.file_report.values()))}
        return [one if one.url else in_file.get(one.reference, one) for one in named]


@dataclass(frozen=True, kw_only=True)
class RollUp:
    """Everyone's reports for one period."""

    thread: Thread
    period: Period
    roster: Roster
    participants: dict[str, Participant] = field(default_factory=dict)
    """By login in lower case."""
    has_files: bool = False
    unread: list[Post] = field(default_factory=list)
    dropped: list[Message] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)

    def participant(self, login: str) -> Participant:
        """Return the person with this login, or a new one who is not on the roster."""
        stranger = Participant(RosterLine(login, (), None, None, False), on_roster=False)
        return self.participants.get(login.casefold(), stranger)

    def findings(self) -> dict[str, list[str]]:
        """Return the logins that each kind of finding applies to."""
        everyone = self.participants.values()
        expected = [person for person in everyone if person.on_roster]
        groups = {
            "not_reported": [p for p in expected if not p.comment],
            "file_only": [p for p in everyone if p.files and not p.comment],
            "no_file": [p for p in everyone if self.has_files and p.comment and not p.files],
            "no_link": [p for p in everyone if p.comment and not p.comment.get("link")],
            "other_period": [p for p in everyone if self._links_another_period(p)],
            "no_mentor_comment": [p for p in everyone if p.files and not p.report["mentor"]],
            "not_on_roster": [p for p in everyone if not p.on_roster],
        }
        logins = {}
        for name, group in groups.items():
            logins[name] = [person.roster_line.login for person in group]
        return logins

    def ticked_roster(self) -> str:
        """Return the roster, with a tick for everyone who has reported."""
        lines = self.roster.ticked(
            {key for key, person in self.participants.items() if person.comment}
        )
        return "\n".join(lines[self.roster.start : max(self.roster.people) + 1])

    def next_issue(self) -> str:
        """Return the next period's issue: the title, a blank line, and the body."""
        text = "\n".join([self.thread.title, "", *self.roster.ticked(())])
        return replace_period(text, find_period(text) or self.period, self.period.following())

    def _links_another_period(self, person: Participant) -> bool:
        named = find_period(decode_address(person.comment.get("link", "")))
        return named is not None and not any(map(self.period.match, named.readings()))


def read_rollup(
    thread: Thread, parser: ReportParser, reports: Path | None, period: Period | None
) -> RollUp:
    """Read each person's report from the comments, and from the folder `reports` if given."""
    _refuse_too_long(thread)
    warnings = list(thread.warnings)
    period = _choose_period(period, thread, warnings)
    roster = read_roster(thread.body, parser)
    if not roster.people:
        raise UsageError(
            Message(
                "the issue's body has no roster", hint="list people as `- [ ] @login (@mentor)`"
            )
        )
    rollup = RollUp(
        thread=thread,
        period=period,
        roster=roster,
        has_files=reports is not None,
        warnings=warnings,
    )
    _add_roster(rollup)
    if "done" in parser.read(thread.body):
        rollup.dropped.append(Message("the example in the issue's body"))
    for number, post in enumerate(thread.posts, 1):
        _add_comment(rollup, parser, post, number)
    if reports:
        _add_files(rollup, parser, reports)
    return rollup


def _refuse_too_long(thread: Thread) -> None:
    if len(thread.body) > limits.BODY:
        raise UsageError(
            Message(
                "the issue's body has over {limit:,} characters",
                hint="shorten it",
                limit=limits.BODY,
            )
        )
    for number, post in enumerate(thread.posts, 1):
        if len(post.body) > limits.BODY:
            raise UsageError(
                Message(
                    "comment {number} has over {limit:,} characters",
                    hint="shorten it",
                    number=number,
                    limit=limits.BODY,
                )
            )


def _choose_period(given: Period | None, thread: Thread, warnings: list[Message]) -> Period:
    period = given or find_period(thread.title)
    if period is None:
        period = find_period(thread.body)
        if period is None:
            raise UsageError(
                Message("the issue's title names no period", hint="pass --since START~END")
            )
        warnings.append(
            Message(
                "the title names no period, so the body's {period} is taken",
                hint="see --since",
                period=period,
            )
        )
    if period.days < 1:
        raise UsageError(
            Message(
                "the issue's period {period} ends before it starts",
                hint="pass --since START~END",
                period=period,
            )
        )
    return period


def _add_roster(rollup: RollUp) -> None:
    for text in rollup.roster.unread:
        rollup.warnings.append(
            Message(
                "this line is not read as the roster's: '{line}'",
                hint="write `- [ ] @login` if it is",
                line=text,
            )
        )
    for line in rollup.roster.people.values():
        if line.withdrawn:
            continue
        if line.login.casefold() in rollup.participants:
            rollup.warnings.append(
                Message("{login} is on the roster twice; the first line counts", login=line.login)
            )
        else:
            rollup.participants[line.login.casefold()] = Participant(line)


def _add_files(rollup: RollUp, parser: ReportParser, folder: Path) -> None:
    logins = [person.roster_line.login for person in rollup.participants.values()]
    for login, paths in find_report_files(folder, rollup.period, logins, rollup.warnings).items():
        names = [visible_lines(path.relative_to(folder).as_posix()) for path in paths]
        reports = [parser.read(visible_lines(read_text(path, limits.BODY))) for path in paths]
        rollup.participants[login.casefold()] = replace(
            rollup.participant(login), files=names, file_report=_merge_reports(reports)
        )


def _merge_reports(reports: list[dict[str, str]]) -> dict[str, str]:
    """Join the texts of each field: a fortnight may have a file for each week."""
    texts: dict[str, list[str]] = {}
    for report in reports:
        for name, text in report.items():
            known = texts.setdefault(name, [])
            if text and text not in known:
                known.append(text)
    return {name: "\n\n".join(known) for name, known in texts.items()}


def _add_comment(rollup: RollUp, parser: ReportParser, post: Post, number: int) -> None:
    """Take a comment as its author's report, drop it, or keep it as it is.

    A later report that is as full is a correction. One by e-mail has lost its layout.
    """
    comment = Message("comment {number}, by {login}", number=number, login=post.login)
    own = unquote(post.body, parser)
    if own.had_quote and own.is_mail:
        rollup.dropped.append(Message("the e-mail quote in {comment}", comment=comment))
    elif own.had_quote:
        rollup.dropped.append(Message("the quote in {comment}", comment=comment))

    fields = parser.read_mail(own.text) if own.is_mail else parser.read(own.text)
    person = rollup.participant(post.login)
    earlier = person.comment
    headed = fields.keys() - {BEFORE_HEADINGS}
    is_report = "done" in headed or ("next" in headed and len(headed) > 1)
    is_blank = not _filled(fields) - {"name", "project"}
    if is_report and is_blank and not fields.get(BEFORE_HEADINGS):
        rollup.dropped.append(Message("{comment}: the example, not filled in", comment=comment))
    elif is_report and earlier and own.is_mail:
        rollup.dropped.append(
            Message("{comment}: an e-mail reply; their earlier report counts", comment=comment)
        )
    elif is_report and not is_blank and _filled(fields) >= _filled(earlier):
        if earlier:
            rollup.dropped.append(
                Message("the report before {comment}, which replaces it", comment=comment)
            )
        if own.is_mail and not own.had_quote:
            rollup.warnings.append(
                Message(
                    "{comment}, came by e-mail",
                    hint="check that it quotes nobody's report",
                    comment=comment,
                )
            )
        rollup.participants[post.login.casefold()] = replace(person, comment=fields)
    elif own.text:
        rollup.unread.append(Post(post.login, own.text))
        rollup.warnings.append(
            Message(
                "{comment}, is no whole report and is shown as it is",
                hint="if its headings are new, add them to digest.fields",
                comment=comment,
            )
        )


def _filled(fields: dict[str, str]) -> set[str]:
    return {name for name, text in fields.items() if text and name != BEFORE_HEADINGS}
