"""The report files of one period, by person."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from relnotes.digest.period import Period, find_period
from relnotes.errors import UsageError
from relnotes.files import is_inside
from relnotes.text import one_line

_NUMBERING = re.compile(r"^(?:[a-z]+_)?\d+_", re.IGNORECASE)
# With no ending, the last part of the date looks like one.
_TEXT_ENDING = re.compile(r"\.(?:md|markdown|txt|\d.*)|", re.IGNORECASE)
_LEAST_LIKENESS = 0.85


def find_report_files(
    folder: Path, period: Period, logins: Collection[str], warnings: list[str]
) -> dict[str, list[Path]]:
    """By login, oldest first. Files land late, so only the dates in a name count."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is no folder; give --reports the one with a folder per person")
    known = {login.casefold(): login for login in logins}
    dated = {
        path: named
        for path in sorted(folder.rglob("*"))
        if _TEXT_ENDING.fullmatch(path.suffix) and (named := find_period(path.name))
        if path.is_file() and is_inside(path, folder)
    }
    if not dated:
        raise UsageError(f"no file in {folder} has a period in its name; check --reports")
    found: dict[str, list[Path]] = {}
    for path in sorted(dated, key=dated.__getitem__):
        if any(map(period.match, dated[path].readings())):
            above = (path.absolute().parent.name, *path.relative_to(folder).parts[:-1])
            names = [one_line(name) for name in above]
            name = next((n for n in names if _owner(n, known).casefold() in known), names[0])
            owner = _owner(name, known)
            login = known.get(owner.casefold()) or _misspelt(owner, known) or owner
            if login.casefold() != owner.casefold() and login not in found:
                warnings.append(f"the folder {name} is taken for {login}'s; check, and rename it")
            found.setdefault(login, []).append(path)
    return found


def _owner(folder: str, known: Collection[str]) -> str:
    return folder if folder.casefold() in known else _NUMBERING.sub("", folder)


def _misspelt(name: str, known: dict[str, str]) -> str | None:
    """Logins that differ in a number are different people."""
    alike = [key for key in known if re.findall(r"\d+", key) == re.findall(r"\d+", name)]
    matches = get_close_matches(name.casefold(), alike, cutoff=_LEAST_LIKENESS)
    return known[matches[0]] if len(matches) == 1 else None
