"""A roll-up issue, read: one report for each person, and who lacks what."""

from dataclasses import dataclass, field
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
from relnotes.text import visible_lines


@dataclass
class Member:
    seat: RosterLine
    on_roster: bool = True
    comment: dict[str, str] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    filed: dict[str, str] = field(default_factory=dict)

    @property
    def report(self) -> dict[str, str]:
        """The comment's fields, else the file's. A mentor writes in the file."""
        return (self.comment or self.filed) | {
            "mentor": self.filed.get("mentor") or self.comment.get("mentor", "")
        }

    @property
    def cited(self) -> list[Cited]:
        """The file may give the address of one that the comment only names."""
        named = find_cited("\n".join(self.report.get(name, "") for name in ("done", "next")))
        in_file = {one.reference: one for one in find_cited("\n".join(self.filed.values()))}
        return [one if one.url else in_file.get(one.reference, one) for one in named]


@dataclass(kw_only=True)
class RollUp:
    thread: Thread
    period: Period
    roster: Roster
    members: dict[str, Member] = field(default_factory=dict)
    """By login in lower case."""
    has_files: bool = False
    unread: list[Post] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def member(self, login: str) -> Member:
        stranger = Member(RosterLine(login, (), None, None, False), on_roster=False)
        return self.members.setdefault(login.casefold(), stranger)

    def findings(self) -> dict[str, list[str]]:
        everyone = self.members.values()
        expected = [member for member in everyone if member.on_roster]
        groups = {
            "not_reported": [m for m in expected if not m.comment],
            "file_only": [m for m in everyone if m.files and not m.comment],
            "no_file": [m for m in everyone if self.has_files and m.comment and not m.files],
            "no_link": [m for m in everyone if m.comment and not m.comment.get("link")],
            "other_period": [m for m in everyone if self._links_another_period(m)],
            "no_mentor_comment": [m for m in everyone if m.files and not m.report["mentor"]],
            "not_on_roster": [m for m in everyone if not m.on_roster],
        }
        return {name: [member.seat.login for member in group] for name, group in groups.items()}

    def ticked_roster(self) -> str:
        lines = self.roster.ticked({key for key, member in self.members.items() if member.comment})
        return "\n".join(lines[self.roster.start : max(self.roster.seats) + 1])

    def next_issue(self) -> str:
        """The title, a blank line, and the body."""
        text = "\n".join([self.thread.title, "", *self.roster.ticked(())])
        return replace_period(text, find_period(text) or self.period, self.period.following())

    def _links_another_period(self, member: Member) -> bool:
        named = find_period(decode_address(member.comment.get("link", "")))
        return named is not None and not any(map(self.period.match, named.readings()))


def read_rollup(
    thread: Thread, form: ReportParser, reports: Path | None, period: Period | None
) -> RollUp:
    _refuse_too_long(thread)
    warnings = list(thread.warnings)
    period = period or find_period(thread.title)
    if period is None and (period := find_period(thread.body)):
        warnings.append(f"the title names no period, so the body's {period} is taken; see --since")
    if period is None or period.days < 1:
        fault = f"period {period} ends before it starts" if period else "title names no period"
        raise UsageError(f"the issue's {fault}; pass --since START~END")
    roster = read_roster(thread.body, form)
    if not roster.seats:
        raise UsageError("the issue's body has no roster; list people as `- [ ] @login (@mentor)`")
    rollup = RollUp(thread=thread, period=period, roster=roster, has_files=reports is not None)
    rollup.warnings = warnings + [
        f"this line is not read as the roster's: '{line}'; write `- [ ] @login` if it is"
        for line in roster.unread
    ]
    for seat in roster.seats.values():
        if seat.withdrawn:
            continue
        if rollup.members.setdefault(seat.login.casefold(), Member(seat)).seat is not seat:
            rollup.warnings.append(f"{seat.login} is on the roster twice; the first line counts")
    if "done" in form.read(thread.body):
        rollup.dropped.append("the example in the issue's body")
    for number, post in enumerate(thread.posts, 1):
        _take(rollup, form, post, f"comment {number}, by {post.login}")
    if reports:
        _add_files(rollup, form, reports)
    return rollup


def _refuse_too_long(thread: Thread) -> None:
    for number, text in enumerate([thread.body, *(post.body for post in thread.posts)]):
        if len(text) > limits.BODY:
            place = f"comment {number}" if number else "the issue's body"
            raise UsageError(f"{place} has over {limits.BODY:,} characters; shorten it")


def _add_files(rollup: RollUp, form: ReportParser, folder: Path) -> None:
    logins = [member.seat.login for member in rollup.members.values()]
    for login, paths in find_report_files(folder, rollup.period, logins, rollup.warnings).items():
        member = rollup.member(login)
        member.files = [visible_lines(path.relative_to(folder).as_posix()) for path in paths]
        member.filed = _together(
            [form.read(visible_lines(read_text(path, limits.BODY))) for path in paths]
        )


def _together(reports: list[dict[str, str]]) -> dict[str, str]:
    """A fortnight may have a file for each week."""
    names = dict.fromkeys(name for report in reports for name in report)
    texts = {name: dict.fromkeys(r[name] for r in reports if r.get(name)) for name in names}
    return {name: "\n\n".join(texts[name]) for name in names}


def _take(rollup: RollUp, form: ReportParser, post: Post, place: str) -> None:
    """A later report that is as full is a correction. One by e-mail has lost its layout."""
    text, is_mail, had_quote = unquote(post.body, form)
    fields = form.read_mail(text) if is_mail else form.read(text)
    known = rollup.members.get(post.login.casefold())
    earlier = known.comment if known else {}
    headed = fields.keys() - {BEFORE_HEADINGS}
    is_report = "done" in headed or ("next" in headed and len(headed) > 1)
    is_blank = not _filled(fields) - {"name", "project"}
    if had_quote:
        rollup.dropped.append(f"the {'e-mail ' * is_mail}quote in {place}")
    if is_report and is_blank and not fields.get(BEFORE_HEADINGS):
        rollup.dropped.append(f"{place}: the example, not filled in")
    elif is_report and earlier and is_mail:
        rollup.dropped.append(f"{place}: an e-mail reply; their earlier report counts")
    elif is_report and not is_blank and _filled(fields) >= _filled(earlier):
        if earlier:
            rollup.dropped.append(f"the report before {place}, which replaces it")
        if is_mail and not had_quote:
            rollup.warnings.append(f"{place}, came by e-mail; check that it quotes nobody's report")
        rollup.member(post.login).comment = fields
    elif text:
        rollup.unread.append(Post(post.login, text))
        rollup.warnings.append(
            f"{place}, is no whole report and is shown as it is; "
            "if its headings are new, add them to digest.fields"
        )


def _filled(fields: dict[str, str]) -> set[str]:
    return {name for name, text in fields.items() if text and name != BEFORE_HEADINGS}
