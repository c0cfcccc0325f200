"""Who should report, as a roll-up issue's body lists them."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from itertools import pairwise

from relnotes.digest.report_parser import ReportParser
from relnotes.digest.thread import LOGIN
from relnotes.text import one_line

_BOX = r"\[ ?[xX✓✔√]? ?\]"
_BULLET = r"(?:[-*+• ]|\d{1,3}[.、]|~~)"
# After a box, a name may stand before the login.
_PERSON = re.compile(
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


@dataclass(frozen=True)
class RosterLine:
    """One person on the roster."""

    login: str
    mentors: tuple[str, ...]
    programme: str | None
    project: str | None
    withdrawn: bool


@dataclass(frozen=True)
class Roster:
    """The people that an issue's body lists."""

    lines: list[str]
    """The whole body, with the headings that a copy from the page lost."""
    people: dict[int, RosterLine]
    """By line."""
    start: int
    unread: list[str]
    """List items that mention someone, but do not read as a roster's line."""

    def ticked(self, logins: Container[str]) -> list[str]:
        """Return the body, with a tick for these logins, in lower case, and for no other."""
        lines = list(self.lines)
        for number, person in self.people.items():
            who = _MARKS.sub("", lines[number], count=1).replace("＠", "@").rstrip()
            if person.withdrawn:
                lines[number] = f"- ~~[ ] {who.replace('~~', '')}~~"
            elif person.login.casefold() in logins:
                lines[number] = f"- [x] {who}"
            else:
                lines[number] = f"- [ ] {who}"
        return lines


def read_roster(body: str, parser: ReportParser) -> Roster:
    """Read who is listed in an issue's body, under which programme and project."""
    lines = body.split("\n")
    layout = _Layout(body)
    people = {}
    unread = []
    start = len(lines)
    programme = project = None
    for number, text in layout.texts.items():
        match = layout.people.get(number)
        if not match and _LISTED_MENTION.match(text):
            unread.append(text)
        title = _title(text)
        if match:
            mentors = tuple(dict.fromkeys(_MENTION.findall(_STRUCK.sub("", match["rest"]))))
            is_struck = "~~" in match["marks"]
            people[number] = RosterLine(match["login"], mentors, programme, project, is_struck)
        elif parser.heading(text):
            continue
        elif layout.is_project(number):
            numbered = _PROJECT.match(title)
            project = numbered[1] if numbered else title
            lines[number] = f"#### {title}"
        elif layout.is_programme(number):
            programme = title
            project = None
            lines[number] = f"### {title}"
        else:
            continue
        start = min(start, number)
    return Roster(lines, people, start, unread)


class _Layout:
    """The visible lines of a body by their numbers, and which of them are people or headings."""

    def __init__(self, body: str) -> None:
        self.texts: dict[int, str] = {}
        self.people: dict[int, re.Match[str]] = {}
        visible = _HTML_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), body)
        for number, text in enumerate(map(one_line, visible.split("\n"))):
            if not text:
                continue
            self.texts[number] = text
            match = _match_person(text)
            if match:
                self.people[number] = match
        self._next = dict(pairwise(self.texts))
        # Copied from the page, a heading is known only by what comes after it.
        above_people = filter(self._is_above_person, self.texts)
        self._is_pasted = not any(map(self._level, above_people))

    def is_project(self, number: int) -> bool:
        title = _title(self.texts[number])
        is_numbered = bool(_PROJECT.match(title))
        if self._is_pasted:
            return is_numbered and (not title[:1].isdigit() or self._is_above_person(number))
        level = self._level(number)
        return level >= _PROJECT_LEVEL or (level > 0 and is_numbered)

    def is_programme(self, number: int) -> bool:
        if number not in self._next:
            return False
        if not self._is_above_person(number) and not self.is_project(self._next[number]):
            return False
        if self._level(number):
            return True
        return self._is_pasted and bool(_LIKE_A_TITLE.fullmatch(self.texts[number]))

    def _is_above_person(self, number: int) -> bool:
        return self._next.get(number) in self.people

    def _level(self, number: int) -> int:
        text = self.texts[number]
        return len(text) - len(text.lstrip("#"))


def _title(text: str) -> str:
    return text.strip("#* ")


def _match_person(text: str) -> re.Match[str] | None:
    """Match a person's line. Without a box, words after the login make it a remark."""
    match = _PERSON.match(unicodedata.normalize("NFKC", text))
    if match and (match["box"] or match["rest"].lstrip()[:1] in "(@~"):
        return match
    return None
