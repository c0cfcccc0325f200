"""The report files of one period, by person."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from relnotes.digest.period import Period, find_period
from relnotes.errors import UsageError
from relnotes.files import is_inside
from relnotes.messages import Message
from relnotes.text import one_line

_NUMBERING = re.compile(r"^(?:[a-z]+_)?\d+_", re.IGNORECASE)
# With no ending, the last part of the date looks like one.
_TEXT_ENDING = re.compile(r"\.(?:md|markdown|txt|\d.*)|", re.IGNORECASE)
_LEAST_LIKENESS = 0.85


def find_report_files(
    folder: Path, period: Period, logins: Collection[str], warnings: list[Message]
) -> dict[str, list[Path]]:
    """Find the period's files by login, oldest first.

    Files land late, so only the dates in a name count.
    """
    known = {login.casefold(): login for login in logins}
    periods = _dated_files(folder)
    found: dict[str, list[Path]] = {}
    for path in sorted(periods, key=periods.__getitem__):
        if not any(map(period.match, periods[path].readings())):
            continue
        name = _personal_folder(path, folder, known)
        owner = _owner(name, known)
        login = known.get(owner.casefold()) or _misspelt(owner, known) or owner
        if login.casefold() != owner.casefold() and login not in found:
            warnings.append(
                Message(
                    "the folder {name} is taken for {login}'s",
                    hint="check, and rename it",
                    name=name,
                    login=login,
                )
            )
        found.setdefault(login, []).append(path)
    return found


def _dated_files(folder: Path) -> dict[Path, Period]:
    if not folder.is_dir():
        raise UsageError(
            Message(
                "{folder} is no folder",
                hint="give --reports the one with a folder per person",
                folder=folder,
            )
        )
    periods = {}
    for path in sorted(folder.rglob("*")):
        if not _TEXT_ENDING.fullmatch(path.suffix):
            continue
        period = find_period(path.name)
        if period and path.is_file() and is_inside(path, folder):
            periods[path] = period
    if not periods:
        raise UsageError(
            Message(
                "no file in {folder} has a period in its name",
                hint="check --reports",
                folder=folder,
            )
        )
    return periods


def _personal_folder(path: Path, folder: Path, known: Collection[str]) -> str:
    """Name the folder above the file that has a known login, else the file's own folder."""
    above = (path.absolute().parent.name, *path.relative_to(folder).parts[:-1])
    names = [one_line(name) for name in above]
    return next((name for name in names if _owner(name, known).casefold() in known), names[0])


def _owner(folder: str, known: Collection[str]) -> str:
    return folder if folder.casefold() in known else _NUMBERING.sub("", folder)


def _misspelt(name: str, known: dict[str, str]) -> str | None:
    """Find the one login that is close. Logins that differ in a number are different people."""
    alike = [key for key in known if re.findall(r"\d+", key) == re.findall(r"\d+", name)]
    matches = get_close_matches(name.casefold(), alike, cutoff=_LEAST_LIKENESS)
    return known[matches[0]] if len(matches) == 1 else None
