"""The options that the commands and the Python API share. docs/commands.md describes them."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from os import PathLike
from typing import TypedDict, get_args

from relnotes.errors import UsageError, suggest
from relnotes.messages import Message
from relnotes.model import Bilingual, GuessMode, Layout

StrPath = str | PathLike[str]


class StyleOptions(TypedDict, total=False):
    lang: str | Sequence[str] | None
    bilingual: Bilingual | None
    layout: Layout | None
    template: StrPath | None


class Options(StyleOptions, total=False):
    repo_dir: StrPath | None
    repo: str | None
    config: StrPath | None
    preset: str | None
    pulls: StrPath | None
    guess: GuessMode | None
    path: str | Sequence[str] | None
    tag_prefix: str | None
    package: str | None
    contributors: bool | None
    name: str | None
    date: str | datetime.date | None
    offline: bool
    refresh: bool
    strict: bool


_CHOICES = {"bilingual": Bilingual, "layout": Layout, "guess": GuessMode}
_DATE = re.compile(r"(\d{4})\s*[-./年]\s*(\d\d?)\s*[-./月]\s*(\d\d?)\s*日?|(\d{4})(\d\d)(\d\d)")


def check_options(given: StyleOptions, allowed: type[StyleOptions]) -> None:
    """Refuse what a type checker would have: callers of the API may not run one."""
    for key, value in given.items():
        if key not in allowed.__annotations__:
            raise TypeError(f"unknown option '{key}'; {suggest(key, allowed.__annotations__)}")
        choices = get_args(_CHOICES.get(key))
        if choices and value is not None and value not in choices:
            hint = suggest(str(value), choices)
            raise UsageError(Message("{key} cannot be '{value}'", hint=hint, key=key, value=value))


def parse_date(value: str | datetime.date) -> datetime.date:
    """A date with the year first. Other orders are refused, since 01/02/2024 has two readings."""
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    match = _DATE.fullmatch(unicodedata.normalize("NFKC", value).strip())
    if not match:
        raise UsageError(
            Message(
                "cannot read the date '{value}'",
                hint="write the year first, as in 2024-09-30",
                value=value,
            )
        )
    try:
        return datetime.date(*(int(part) for part in match.groups() if part))
    except ValueError as error:
        raise UsageError(
            Message(
                "'{value}' is no date ({error})",
                hint="write year-month-day",
                value=value,
                error=error,
            )
        ) from None
