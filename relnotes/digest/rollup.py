"""A roll-up issue, read: one report for each person, and who lacks what."""

from dataclasses import dataclass, field
from pathlib import Path

from relnotes.digest.cited import Cited, find_cited
from relnotes.digest.fields import Form
from relnotes.digest.period import Period, find_period, replace_period
from relnotes.digest.report_files import find_report_files
from relnotes.digest.roster import Roster, Seat, read_roster
from relnotes.digest.thread import Post, Thread
from relnotes.errors import UsageError
from relnotes.files import read_text
from relnotes.text import visible_lines


@dataclass
class Member:
    seat: Seat
    on_roster: bool = True
    comment: dict[str, str] = field(default_factory=dict)
    file: str | None = None
    filed: dict[str, str] = field(default_factory=dict)

    @property
    def report(self) -> dict[str, str]:
        """The comment's fields, else the file's. A mentor writes in the file."""
        return (self.comment or self.filed) | {
            "mentor": self.filed.get("mentor") or self.comment.get("mentor", "")
        }

    @property
    def cited(self) -> list[Cited]:
        return find_cited("\n".join(self.report.get(name, "") for name in ("done", "next")))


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
        stranger = Member(Seat(login, (), None, None, False), on_roster=False)
        return self.members.setdefault(login.casefold(), stranger)

    def findings(self) -> dict[str, list[str]]:
        everyone = self.members.values()
        expected = [member for member in everyone if member.on_roster]
        groups = {
            "not_reported": [m for m in expected if not m.comment],
            "file_only": [m for m in everyone if m.file and not m.comment],
            "no_file": [m for m in everyone if self.has_files and m.comment and not m.file],
            "no_link": [m for m in everyone if m.comment and not m.comment.get("link")],
            "other_period": [m for m in everyone if self._links_another_period(m)],
            "no_mentor_comment": [m for m in everyone if m.file and not m.report["mentor"]],
            "not_on_roster": [m for m in everyone if not m.on_roster],
        }
        return {name: [member.seat.login for member in group] for name, group in groups.items()}

    def ticked_roster(self) -> str:
        lines = self.roster.ticked({key for key, member in self.members.items() if member.comment})
        return "\n".join(lines[self.roster.start : max(self.roster.seats) + 1])

    def next_issue(self) -> str:
        """The title, a blank line, and the body."""
        text = "\n".join([self.thread.title, "", *self.roster.ticked(())])
        return replace_period(text, self.period, self.period.following())

    def _links_another_period(self, member: Member) -> bool:
        named = find_period(member.comment.get("link", ""))
        return named is not None and not any(map(self.period.match, named.readings()))


def read_rollup(thread: Thread, form: Form, reports: Path | None, period: Period | None) -> RollUp:
    period = period or find_period(thread.title) or find_period(thread.body)
    if period is None or period.days < 1:
        fault = f"period {period} ends before it starts" if period else "title names no period"
        raise UsageError(f"the issue's {fault}; pass --since START~END")
    roster = read_roster(thread.body, form)
    if not roster.seats:
        raise UsageError("the issue's body has no roster; list people as `- [ ] @login (@mentor)`")
    rollup = RollUp(thread=thread, period=period, roster=roster, has_files=reports is not None)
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
        logins = [member.seat.login for member in rollup.members.values()]
        for login, path in find_report_files(reports, period, logins, rollup.warnings).items():
            member = rollup.member(login)
            member.file = visible_lines(path.relative_to(reports).as_posix())
            member.filed = form.read(visible_lines(read_text(path)))
    return rollup


def _take(rollup: RollUp, form: Form, post: Post, place: str) -> None:
    """A later report is a correction, unless it came by e-mail, which loses the layout."""
    text, is_mail, had_quote = form.unquote(post.body)
    fields = form.read_mail(text) if is_mail else form.read(text)
    known = rollup.members.get(post.login.casefold())
    earlier = known.comment if known else {}
    if had_quote:
        rollup.dropped.append(f"the {'e-mail ' * is_mail}quote in {place}")
    if not fields.keys() & {"done", "next"} or (earlier and "done" not in fields):
        if text:
            rollup.unread.append(Post(post.login, text))
            rollup.warnings.append(
                f"{place}, fits no form and is shown as it is; "
                "if it is a report, add its headings to digest.fields"
            )
    elif not any(value for name, value in fields.items() if name not in ("name", "project")):
        rollup.dropped.append(f"{place}: the example, not filled in")
    elif earlier and is_mail:
        rollup.dropped.append(f"{place}: an e-mail reply; their earlier report counts")
    else:
        if earlier:
            rollup.dropped.append(f"the report before {place}, which replaces it")
        rollup.member(post.login).comment = fields
