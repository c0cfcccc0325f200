"""Periods of whole days, as people write them."""

import datetime
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.options import parse_date

_DAY = r"\d{4} ?[-./年] ?\d\d? ?[-./月] ?\d\d?日?|\d{8}"
_PERIOD = re.compile(
    rf"(?<!\d)({_DAY}) {{0,3}}(?:[-~〜～_–—至到]{{1,2}}|\.\.|to) {{0,3}}({_DAY})(?!\d)"
)
_LENGTH = re.compile(r"([1-9]\d{0,3}) ?(?:(d|days?|天)|w|weeks?|周)", re.IGNORECASE)
_ONE_DAY = datetime.timedelta(days=1)
_WEEK = 7
_LONGEST_MISTYPED = 62
_YEARS = range(1971, 3000)


@dataclass(frozen=True, order=True)
class Period:
    """Whole days, from `start` to `end`. Both ends count."""

    start: datetime.date
    end: datetime.date

    def __str__(self) -> str:
        return f"{self.start}~{self.end}"

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1

    def match(self, other: "Period") -> int:
        """Count the days in common, if they are over half of the shorter period. Else 0."""
        common = Period(max(self.start, other.start), min(self.end, other.end)).days
        return common if common > 0 and common * 2 > min(self.days, other.days) else 0

    def following(self) -> "Period":
        """Return the next period. After Monday to Monday, it ends on a Monday too."""
        days = self.days
        if days > _WEEK and days % _WEEK == 1:
            days -= 1
        return Period(self.end + _ONE_DAY, self.end + days * _ONE_DAY)

    def readings(self) -> list["Period"]:
        """Return this period, or what may be meant when it ends before it starts."""
        if self.days > 0:
            return [self]
        start = self.start
        end = self.end
        guesses = [Period(end, start)]
        for years in (0, 1):
            with suppress(ValueError):  # 29 February
                guesses.append(Period(start, end.replace(year=start.year + years)))
                guesses.append(Period(start.replace(year=end.year - years), end))
        likely = [guess for guess in guesses if 0 < guess.days <= _LONGEST_MISTYPED]
        return likely or [Period(start, start + (_WEEK - 1) * _ONE_DAY)]


def parse_period(since: str, until: str | None, today: datetime.date) -> Period:
    """Read the period of `--since` and `--until`."""
    text = unicodedata.normalize("NFKC", since).strip()
    end = _parse_day(until) if until else today
    both = _PERIOD.fullmatch(text)
    length = _LENGTH.fullmatch(text)
    if both:
        if until:
            raise UsageError(Message("'{since}' has its own end", hint="drop --until", since=since))
        period = Period(_parse_day(both[1]), _parse_day(both[2]))
    elif length:
        days = int(length[1])
        if not length[2]:
            days *= _WEEK
        period = Period(end - (days - 1) * _ONE_DAY, end)
    elif re.fullmatch(_DAY, text):
        period = Period(_parse_day(text), end)
    else:
        raise UsageError(
            Message(
                "cannot read --since '{since}'",
                hint="write 2w, 10d, 2024-09-09 or 2024.09.09~2024.09.23",
                since=since,
            )
        )
    if period.days < 1:
        raise UsageError(
            Message(
                "the period {period} ends before it starts", hint="check both dates", period=period
            )
        )
    return period


def find_period(text: str) -> Period | None:
    """Find the first period that the text names."""
    for found in _PERIOD.finditer(unicodedata.normalize("NFKC", text)):
        with suppress(UsageError):
            return Period(_parse_day(found[1]), _parse_day(found[2]))
    return None


def replace_period(text: str, old: Period, new: Period) -> str:
    """Write `new` wherever the text names `old`."""
    written = "~".join(f"{day:%Y.%m.%d}" for day in (new.start, new.end))
    return _PERIOD.sub(lambda m: written if find_period(m[0]) == old else m[0], text)


def _parse_day(text: str) -> datetime.date:
    day = parse_date(text)
    if day.year not in _YEARS:
        raise UsageError(Message("'{date}' is out of range", hint="check its year", date=text))
    return day
