"""Who should report, as a roll-up issue's body lists them."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from relnotes.digest.fields import Form
from relnotes.digest.thread import LOGIN
from relnotes.patterns import lazy_pattern
from relnotes.text import one_line

_SEAT = lazy_pattern(rf"(?P<marks>(?:[-*+•]|~~|\[ ?[xX]? ?\]| ){{1,12}})@(?P<login>{LOGIN})(.*)")
_MENTION = lazy_pattern(rf"@({LOGIN})")
_PROJECT = lazy_pattern(
    r"(?:(?:项目|project) ?[\d一二三四五六七八九十百]+ ?[:：、.．]|\d+[.．、]) ?(.+)", re.IGNORECASE
)
_LIKE_A_TITLE = lazy_pattern(r"[^-*+•>].{0,38}[^.。:：,，!！]")
_PROJECT_LEVEL = 4


class Seat(NamedTuple):
    login: str
    mentors: tuple[str, ...]
    programme: str | None
    project: str | None
    withdrawn: bool


@dataclass
class Roster:
    lines: list[str]
    """The whole body, with the headings that a copy from the page lost."""
    seats: dict[int, Seat]
    """By line."""
    start: int

    def ticked(self, logins: Container[str]) -> list[str]:
        """The body, with a tick for these logins, in lower case, and for no other."""
        lines = list(self.lines)
        for number, seat in self.seats.items():
            who = re.sub("^[^@＠]*[@＠]", "@", lines[number]).replace("~~", "").rstrip()
            tick = "x" if seat.login.casefold() in logins else " "
            lines[number] = f"- ~~[ ] {who}~~" if seat.withdrawn else f"- [{tick}] {who}"
        return lines


def read_roster(body: str, form: Form) -> Roster:
    lines = body.split("\n")
    texts = {n: text for n, line in enumerate(lines) if (text := one_line(line))}
    seats = {n: m for n, t in texts.items() if (m := _SEAT.match(unicodedata.normalize("NFKC", t)))}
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

    roster, programme, project = Roster(lines, {}, len(lines)), None, None
    for n in numbers:
        if seat := seats.get(n):
            mentors = tuple(dict.fromkeys(_MENTION.findall(seat[3])))
            is_struck = "~~" in seat["marks"]
            roster.seats[n] = Seat(seat["login"], mentors, programme, project, is_struck)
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
