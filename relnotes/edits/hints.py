"""The comments that `relnotes edit` appends: what needs a person's eye first."""

import json
import re
from collections.abc import Callable

from relnotes.edits.schema import Edits
from relnotes.model import Entry, Release
from relnotes.resources import TEMPLATES
from relnotes.settings.inherit import OTHER
from relnotes.settings.schema import Settings

_GUESSED = "Guessed labels"
_CUT_SHORT = re.compile(r"(?:…|\.\.\.)$")


def opening(release: Release) -> str:
    """A new file's first lines. The last is how an uncommitted file finds its tag later."""
    text = (TEMPLATES / "init" / "edits.yml").read_text("utf-8")
    return text + (
        f"# For what follows {release.previous}.\n"
        if release.unreleased and release.previous
        else ""
    )


def to_append(release: Release, edits: Edits, settings: Settings) -> tuple[str, int]:
    """Comments for the entries that the files do not name yet, and how many need attention."""

    def is_poor(entry: Entry) -> bool:
        is_vague = any(rule.fullmatch(entry.title) for rule in settings.lint.vague_titles)
        return is_vague or not entry.title or bool(_CUT_SHORT.search(entry.title))

    groups: dict[str, Callable[[Entry], object]] = {
        "Poor or cut titles": is_poor,
        "May have been released already": lambda entry: entry.same_title_as,
        "In Other": lambda entry: entry.section == OTHER,
        _GUESSED: _guesses,
    }
    unseen = {key: entry for entry in release.entries if (key := _key(entry)) not in edits.seen}
    edited = {key: unseen.pop(key) for key in list(unseen) if key in edits.changes}
    text, total = "", 0
    for heading, needs_it in groups.items():
        found = {key: unseen.pop(key) for key, entry in list(unseen.items()) if needs_it(entry)}
        text, total = text + _group(heading, found), total + len(found)
    unnoted = {key: entry for key, entry in edited.items() if not edits.changes[key].was}
    return text + _group("Edited above; noted to see when a title changes", unnoted), total


def _key(entry: Entry) -> str:
    return str(entry.pr or entry.commits[0][:10])


def _group(heading: str, entries: dict[str, Entry]) -> str:
    lines = []
    for key, entry in entries.items():
        names = ", ".join(_quoted(label.name) for label in entry.labels)
        title = json.dumps(entry.original_title or entry.title, ensure_ascii=False)
        edit = "hide: true" if entry.same_title_as else f"labels: [{names}]"
        lines.append(f"# {key}: {{was: {title}, {edit}}}{_remark(heading, entry)}\n")
    return f"\n## {heading}\n{''.join(lines)}" if lines else ""


def _remark(heading: str, entry: Entry) -> str:
    if entry.same_title_as:
        return f"  # as {entry.same_title_as[:10]}"
    guesses = _guesses(entry)
    is_said = heading == _GUESSED and len(guesses) == len(entry.labels)
    return f"  # guessed: {', '.join(map(_quoted, guesses))}" if guesses and not is_said else ""


def _guesses(entry: Entry) -> list[str]:
    return [label.name for label in entry.labels if label.origin == "guessed"]


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"\w[\w/-]*", name) else json.dumps(name, ensure_ascii=False)
