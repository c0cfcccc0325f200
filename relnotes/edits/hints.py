"""The comments that `relnotes edit` appends: the entries that a person should check first."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from relnotes.change_keys import change_key
from relnotes.edits.schema import Edits
from relnotes.messages import Message
from relnotes.model import Entry, Release, all_sections
from relnotes.settings.inherit import OTHER
from relnotes.settings.schema import Settings
from relnotes.ui_language import localized
from relnotes.yamlfile import emit

# As many as a person deals with in one sitting.
MOST_LISTED = 20

_NO_NOTE = Message("Breaking, with no upgrade note")
_GUESSED = Message("Guessed labels")
_INTRODUCTION = Message(
    'Edits to this release\'s notes. To use a line below, remove its "# ".\n'
    "Name a change by its PR's number, without the sign, or by a commit's id. Put text that\n"
    "holds a number sign or a bracket in quotes. The manual's page on editing has every key.\n"
    "Only what most needs a person is listed below; `relnotes edit --all` adds the rest."
)
_EXAMPLES = Message(
    "name: Hotfix v1.2.1\n"
    "base: v1.2.0\n"
    "101: {{title: {{zh: 更好的标题, en: A better title}}, labels: [bug, op], section: op}}\n"
    "102: {{hide: true}}\n"
    "103: {{show: true}}\n"
    "104: {{note: Call load() instead}}\n"
    "bullets:\n"
    "  - {{title: Port the kernels, changes: [105, 106]}}\n"
    "topics:\n"
    "  - {{title: Faster start-up, intro: Half the time., section: system, changes: [107, 108]}}"
)
_CUT_SHORT = re.compile(r"(?:…|\.\.\.)$")


@dataclass(frozen=True, kw_only=True)
class Hints:
    comments: str
    added: int
    """How many entries the comments ask a person to check."""
    unlisted: int
    """How many more a complete list would have."""
    only_guessed: int
    """Of those, how many have nothing but a guessed label against them."""


def opening(release: Release) -> str:
    """Return a new file's first lines. The last is how an uncommitted file finds its tag later."""
    text = ""
    for line in f"{localized(_INTRODUCTION)}\n\n{localized(_EXAMPLES)}".splitlines():
        text += f"## {line}".rstrip() + "\n"
    if release.unreleased and release.previous and release.previous.isprintable():
        text += f"# {localized(Message('For what follows {tag}.', tag=release.previous))}\n"
    return text


def to_append(release: Release, edits: Edits, settings: Settings, *, is_complete: bool) -> Hints:
    """Return comments for the worst entries that no file notes yet, or for all of them."""
    found = _needing_attention(release, edits, settings)
    chosen = [entry for entries in found.values() for entry in entries]
    if not is_complete and len(chosen) > MOST_LISTED:
        # No guess is known to be worse than another, so they are listed all or not at all.
        chosen = chosen[: min(MOST_LISTED, len(chosen) - len(found[_GUESSED]))]
    chosen_keys = set(map(change_key, chosen))

    comments = ""
    added = 0
    unlisted = {}
    for heading, entries in found.items():
        unseen = [entry for entry in entries if change_key(entry) not in edits.seen]
        listed = [entry for entry in unseen if change_key(entry) in chosen_keys]
        comments += _group(heading, listed)
        added += len(listed)
        unlisted[heading] = len(unseen) - len(listed)
    edited = Message("Edited above; noted to see when a title changes")
    comments += _group(edited, _unnoted(release, edits))
    return Hints(
        comments=comments,
        added=added,
        unlisted=sum(unlisted.values()),
        only_guessed=unlisted[_GUESSED],
    )


def is_poor_title(title: str, settings: Settings) -> bool:
    """Return whether a title is vague, empty or cut short."""
    is_vague = any(rule.fullmatch(title) for rule in settings.lint.vague_titles)
    return is_vague or not title or bool(_CUT_SHORT.search(title))


def _needing_attention(
    release: Release, edits: Edits, settings: Settings
) -> dict[Message, list[Entry]]:
    """Group the entries that nobody has dealt with by what is wrong, the worst first."""

    def is_poor(entry: Entry) -> bool:
        if entry.step and entry.step.titles:  # A person's bullet speaks for it.
            return False
        return is_poor_title(entry.title, settings)

    groups: Mapping[Message, Callable[[Entry], object]] = {
        _NO_NOTE: lambda entry: entry.breaking and not entry.note,
        Message("May have been released already"): lambda entry: entry.same_title_as,
        Message("Poor or cut titles"): is_poor,
        Message("In Other"): lambda entry: entry.section == OTHER,
        _GUESSED: _guesses,
    }
    cited = _cited(release)
    found: dict[Message, list[Entry]] = {heading: [] for heading in groups}
    for entry in release.entries:
        if change_key(entry) not in edits.changes and entry.commits[0] not in cited:
            heading = next((name for name, applies in groups.items() if applies(entry)), None)
            if heading:
                found[heading].append(entry)
    return found


def _cited(release: Release) -> set[str]:
    cited: set[str] = set()
    for outline in release.written.outlines.values() if release.written else ():
        for section in all_sections(outline):
            cited.update(entry.commits[0] for entry in section.cited)
    return cited


def _unnoted(release: Release, edits: Edits) -> list[Entry]:
    """Return the edited entries whose title no file has noted."""
    keys = {key for key, edit in edits.changes.items() if not edit.was and key not in edits.seen}
    return [entry for entry in release.entries if change_key(entry) in keys]


def _group(heading: Message, entries: list[Entry]) -> str:
    lines = []
    for entry in entries:
        names = emit.inline([label.name for label in entry.labels], emit.WORD)
        title = emit.quoted(entry.original_title or entry.title)
        edit = "hide: true" if entry.same_title_as else f"labels: {names}"
        if heading == _NO_NOTE:
            edit = f"note: {localized(Message('How to upgrade'))}"
        lines.append(f"# {change_key(entry)}: {{was: {title}, {edit}}}{_remark(heading, entry)}\n")
    return f"\n## {localized(heading)}\n{''.join(lines)}" if lines else ""


def _remark(heading: Message, entry: Entry) -> str:
    if entry.same_title_as:
        return "  # " + localized(Message("as {commit}", commit=entry.same_title_as[:10]))
    guesses = _guesses(entry)
    heading_says_it = heading == _GUESSED and len(guesses) == len(entry.labels)
    if not guesses or heading_says_it:
        return ""
    labels = ", ".join(emit.inline(name, emit.WORD) for name in guesses)
    return "  # " + localized(Message("guessed: {labels}", labels=labels))


def _guesses(entry: Entry) -> list[str]:
    return [label.name for label in entry.labels if label.origin == "guessed"]
