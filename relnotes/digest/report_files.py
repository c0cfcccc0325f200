"""The report files of one period, by person."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from relnotes.digest.period import Period, find_period
from relnotes.errors import UsageError
from relnotes.files import is_inside
from relnotes.patterns import lazy_pattern
from relnotes.text import one_line

_NUMBERING = lazy_pattern(r"^(?:[a-z]+_)?\d+_", re.IGNORECASE)
# With no ending, the last part of the date looks like one.
_TEXT_ENDING = lazy_pattern(r"\.(?:md|markdown|txt|\d.*)|", re.IGNORECASE)
_LEAST_LIKENESS = 0.85


def find_report_files(
    folder: Path, period: Period, logins: Collection[str], warnings: list[str]
) -> dict[str, Path]:
    """By login. Files land long after their period, so only the dates in a name count."""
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
    shared = {path: max(map(period.match, named.readings())) for path, named in dated.items()}
    found: dict[str, Path] = {}
    for path in sorted(filter(shared.get, shared), key=lambda path: -shared[path]):
        name = one_line(path.absolute().parent.name)
        owner = name if name.casefold() in known else _NUMBERING.sub("", name)
        login = known.get(owner.casefold()) or _misspelt(owner, known) or owner
        if login.casefold() != owner.casefold():
            warnings.append(f"the folder {name} is taken for {login}'s; check, and rename it")
        if found.setdefault(login, path) != path:
            warnings.append(f"{login} has another file in this period, not shown: {path.name}")
    return found


def _misspelt(name: str, known: dict[str, str]) -> str | None:
    """Logins that differ in a number are different people."""
    alike = [key for key in known if re.findall(r"\d+", key) == re.findall(r"\d+", name)]
    matches = get_close_matches(name.casefold(), alike, cutoff=_LEAST_LIKENESS)
    return known[matches[0]] if len(matches) == 1 else None
