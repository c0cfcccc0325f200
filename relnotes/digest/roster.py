"""Who should report, as a roll-up issue's body lists them."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from relnotes.digest.report_parser import ReportParser
from relnotes.digest.thread import LOGIN
from relnotes.text import one_line

_BOX = r"\[ ?[xX✓✔√]? ?\]"
_BULLET = r"(?:[-*+• ]|\d{1,3}[.、]|~~)"
# After a box, a name may stand before the login.
_SEAT = re.compile(
    rf"(?P<marks>{_BULLET}{{0,8}}(?P<box>{_BOX}[~ ]{{0,4}})?)(?<=.)(?(box)[^@(]{{0,30}}?)"
    rf"\[?@(?P<login>{LOGIN})(?:\]\([^()]*\))?(?P<rest>.*)"
)
_MARKS = re.compile(rf"(?:[-*+•－]|\d{{1,3}}[.、]|~~|{_BOX}|［ ?[xX]? ?］|\s)*")
_LISTED_MENTION = re.compile(r"[-*+•].*@\w")
_HTML_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_STRUCK = re.compile(r"~~[^~]*~~")
_MENTION = re.compile(rf"@({LOGIN})")
_PROJECT = re.compile(
    r"(?:(?:项目|project) ?[\d一二三四五六七八九十百]+ ?[:：、.．]|\d+[.．、]) ?(.+)", re.IGNORECASE
)
_LIKE_A_TITLE = re.compile(r"[^-*+•>].{0,38}[^.。:：,，!！]")
_PROJECT_LEVEL = 4


class RosterLine(NamedTuple):
    login: str
    mentors: tuple[str, ...]
    programme: str | None
    project: str | None
    withdrawn: bool


@dataclass
class Roster:
    lines: list[str]
    """The whole body, with the headings that a copy from the page lost."""
    seats: dict[int, RosterLine]
    """By line."""
    start: int
    unread: list[str]
    """List items that mention someone, but are in no form of a roster's line."""

    def ticked(self, logins: Container[str]) -> list[str]:
        """The body, with a tick for these logins, in lower case, and for no other."""
        lines = list(self.lines)
        for number, seat in self.seats.items():
            who = _MARKS.sub("", lines[number], count=1).replace("＠", "@").rstrip()
            who = who.replace("~~", "") if seat.withdrawn else who
            tick = "x" if seat.login.casefold() in logins else " "
            lines[number] = f"- ~~[ ] {who}~~" if seat.withdrawn else f"- [{tick}] {who}"
        return lines


def read_roster(body: str, form: ReportParser) -> Roster:
    lines = body.split("\n")
    shown = _HTML_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), body).split("\n")
    texts = {n: text for n, line in enumerate(shown) if (text := one_line(line))}
    seats = {n: seat for n, text in texts.items() if (seat := _seat(text))}
    numbers = list(texts)
    after = dict(pairwise(numbers))
    levels = {n: len(text) - len(text.lstrip("#")) for n, text in texts.items()}
    titles = {n: text.strip("#* ") for n, text in texts.items()}
    # Copied from the page, a heading is known only by what comes after it.
    is_pasted = not any(levels[n] for n in numbers if after.get(n) in seats)

    def is_project(n: int) -> bool:
        if not is_pasted:
            return levels[n] >= _PROJECT_LEVEL or bool(levels[n] and _PROJECT.match(titles[n]))
        is_named = not titles[n][:1].isdigit() or after.get(n) in seats
        return is_named and bool(_PROJECT.match(titles[n]))

    def is_programme(n: int) -> bool:
        leads = n in after and (after[n] in seats or is_project(after[n]))
        return leads and bool(levels[n] or (is_pasted and _LIKE_A_TITLE.fullmatch(texts[n])))

    unread = [text for n, text in texts.items() if n not in seats and _LISTED_MENTION.match(text)]
    roster, programme, project = Roster(lines, {}, len(lines), unread), None, None
    for n in numbers:
        if seat := seats.get(n):
            mentors = tuple(dict.fromkeys(_MENTION.findall(_STRUCK.sub("", seat["rest"]))))
            is_struck = "~~" in seat["marks"]
            roster.seats[n] = RosterLine(seat["login"], mentors, programme, project, is_struck)
        elif form.heading(texts[n]):
            continue
        elif is_project(n):
            numbered = _PROJECT.match(titles[n])
            project, lines[n] = numbered[1] if numbered else titles[n], f"#### {titles[n]}"
        elif is_programme(n):
            programme, project, lines[n] = titles[n], None, f"### {titles[n]}"
        else:
            continue
        roster.start = min(roster.start, n)
    return roster


def _seat(text: str) -> re.Match[str] | None:
    """Without a box, words after the login make the line a remark."""
    seat = _SEAT.match(unicodedata.normalize("NFKC", text))
    return seat if seat and (seat["box"] or seat["rest"].lstrip()[:1] in "(@~") else None
