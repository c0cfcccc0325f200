"""The date in a changelog's heading, and another date in the same form."""

import datetime
import re
from collections.abc import Iterable

# Not the locale's names: a changelog does not change with the machine.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_WEEKDAY_NAMES = "|".join([*_WEEKDAYS, *(day[:3] for day in _WEEKDAYS)])
_WEEKDAY = rf"(?:\b(?P<weekday>{_WEEKDAY_NAMES}),? {{1,2}})?"
_MONTH_NAMES = "|".join([*_MONTHS, *(month[:3] for month in _MONTHS), "Sept"])
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = r"(?P<month>\d\d?)"
_NAME = rf"\b(?P<name>{_MONTH_NAMES})\b\.?"
_DAY = r"(?P<day>\d\d?)(?P<ordinal>st|nd|rd|th)?"
_FORMS = [
    re.compile(rf"(?<![\dv.]){form}(?!\.?\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}(?P<mark>[-./]){_MONTH}(?P=mark){_DAY}",
        rf"{_YEAR} ?年 ?{_MONTH} ?月(?: ?{_DAY} ?日)?",
        rf"{_DAY}(?P<mark>[-./]){_MONTH}(?P=mark){_YEAR}",
        rf"{_YEAR}[- ]{_NAME}[- ]{_DAY}",
        rf"{_WEEKDAY}{_DAY}[- ](?:of )?{_NAME},?[- ]{_YEAR}",
        rf"{_WEEKDAY}{_NAME} +{_DAY},? {_YEAR}",
        rf"{_NAME},? {_YEAR}",
        rf"{_YEAR}[-/]{_MONTH}",
    )
]
_AROUND_A_DATE = re.compile(r"[\W_]*(?:released(?: on)?|(?:release )?date|发布日期)?[\W_]*", re.I)
_ORDINALS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


def find_date(text: str) -> re.Match[str] | None:
    """Find a date, such as `2024-02-09`, `9 Feb 2024` or `2024年2月9日`."""
    for form in _FORMS:
        found = form.search(text)
        if found:
            return found
    return None


def is_date_line(line: str) -> bool:
    """Return whether a line only gives a date, as `Released 2024-02-09` does."""
    date = find_date(line)
    return date is not None and _AROUND_A_DATE.fullmatch(line.replace(date[0], "")) is not None


def in_form_of(model: re.Match[str], date: datetime.date, headings: Iterable[str]) -> str:
    """Write the date as `model` is written. The other headings settle what it leaves open."""
    alike = [model, *filter(None, map(model.re.search, headings))]
    parts = model.groupdict()
    day = date.day
    month = date.month
    if _is_month_first(alike):
        day, month = month, day
    width = 2 if _is_padded(alike) else 1
    values = {
        "year": str(date.year),
        "month": f"{month:0{width}}",
        "day": f"{day:0{width}}",
        "ordinal": _ORDINALS.get(day, "th"),
    }
    if parts.get("name"):
        values["name"] = _month_name(date, alike)
    if parts.get("weekday"):
        weekday = _WEEKDAYS[date.weekday()]
        values["weekday"] = weekday if parts["weekday"].title() in _WEEKDAYS else weekday[:3]
    text = model[0]
    present = [part for part in values if parts.get(part)]
    for part in sorted(present, key=model.start, reverse=True):
        start = model.start(part) - model.start()
        text = text[:start] + values[part] + text[start + len(model[part]) :]
    return text


def _is_month_first(dates: list[re.Match[str]]) -> bool:
    """`02/03/2024` has its day first, unless the nearest date that tells is like `02/13/2024`."""
    if dates[0].re is not _FORMS[2]:
        return False
    for date in dates:
        if int(date["day"]) > len(_MONTHS):
            return False
        if int(date["month"]) > len(_MONTHS):
            return True
    return False


def _is_padded(dates: list[re.Match[str]]) -> bool:
    for date in dates:
        for part in ("day", "month"):
            number = date.groupdict().get(part)
            if number and int(number) < 10:
                return len(number) == 2
    parts = dates[0].groupdict()
    return "mark" in parts or ("name" not in parts and "年" not in dates[0][0])


def _month_name(date: datetime.date, dates: list[re.Match[str]]) -> str:
    name = _MONTHS[date.month - 1]
    telling = [other["name"] for other in dates if other["name"].title() != "May"]
    if telling and telling[0].title() not in _MONTHS:
        return name[:3]
    return name
