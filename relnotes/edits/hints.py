"""The comments that `relnotes edit` appends: the entries that a person should check first."""

import re
from collections.abc import Callable

from relnotes.edits.schema import Edits
from relnotes.model import Entry, Release
from relnotes.resources import TEMPLATES
from relnotes.settings.inherit import OTHER
from relnotes.settings.schema import Settings
from relnotes.yamlfile import emit

_GUESSED = "Guessed labels"
_CUT_SHORT = re.compile(r"(?:…|\.\.\.)$")


def opening(release: Release) -> str:
    """Return a new file's first lines. The last is how an uncommitted file finds its tag later."""
    text = (TEMPLATES / "init" / "edits.yml").read_text("utf-8")
    if release.unreleased and release.previous and release.previous.isprintable():
        text += f"# For what follows {release.previous}.\n"
    return text


def to_append(release: Release, edits: Edits, settings: Settings) -> tuple[str, int]:
    """Return comments for the entries that no file notes yet, and how many are to be checked."""

    def is_poor(entry: Entry) -> bool:
        is_vague = any(rule.fullmatch(entry.title) for rule in settings.lint.vague_titles)
        return is_vague or not entry.title or bool(_CUT_SHORT.search(entry.title))

    groups: dict[str, Callable[[Entry], object]] = {
        "Poor or cut titles": is_poor,
        "May have been released already": lambda entry: entry.same_title_as,
        "In Other": lambda entry: entry.section == OTHER,
        _GUESSED: _guesses,
    }
    unseen = {_key(entry): entry for entry in release.entries if _key(entry) not in edits.seen}
    found: dict[str, dict[str, Entry]] = {heading: {} for heading in groups}
    edited = {}
    for key, entry in unseen.items():
        if key not in edits.changes:
            heading = next((name for name, applies in groups.items() if applies(entry)), None)
            if heading:
                found[heading][key] = entry
        elif not edits.changes[key].was:
            edited[key] = entry
    text = "".join(_group(heading, entries) for heading, entries in found.items())
    text += _group("Edited above; noted to see when a title changes", edited)
    return text, sum(map(len, found.values()))


def _key(entry: Entry) -> str:
    return str(entry.pr or entry.commits[0][:10])


def _group(heading: str, entries: dict[str, Entry]) -> str:
    lines = []
    for key, entry in entries.items():
        names = emit.inline([label.name for label in entry.labels], emit.WORD)
        title = emit.quoted(entry.original_title or entry.title)
        edit = "hide: true" if entry.same_title_as else f"labels: {names}"
        lines.append(f"# {key}: {{was: {title}, {edit}}}{_remark(heading, entry)}\n")
    return f"\n## {heading}\n{''.join(lines)}" if lines else ""


def _remark(heading: str, entry: Entry) -> str:
    if entry.same_title_as:
        return f"  # as {entry.same_title_as[:10]}"
    guesses = _guesses(entry)
    heading_says_it = heading == _GUESSED and len(guesses) == len(entry.labels)
    if not guesses or heading_says_it:
        return ""
    return "  # guessed: " + ", ".join(emit.inline(name, emit.WORD) for name in guesses)


def _guesses(entry: Entry) -> list[str]:
    return [label.name for label in entry.labels if label.origin == "guessed"]
