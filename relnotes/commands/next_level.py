"""Whether the changes ask for a major, a minor or a patch release, and why."""

from collections.abc import Sequence
from typing import get_args

from relnotes.messages import Message, listing
from relnotes.model import Entry, Release
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import BumpRules, Level
from relnotes.versions import split_tag

_LEVELS: tuple[Level, ...] = get_args(Level)


def level_of(
    entries: Sequence[Entry], rules: BumpRules, label_set: LabelSet
) -> tuple[Level, list[Entry]]:
    """Return the level to raise, and the entries that decide it. A guess never gives `major`."""
    major = {label_set.key(name) for name in rules.major}
    minor = {label_set.key(name) for name in rules.minor}

    def level(entry: Entry) -> Level:
        real = {label_set.key(label.name) for label in entry.labels if label.origin != "guessed"}
        if entry.breaking or real & major:
            return "major"
        is_minor = any(label_set.key(label.name) in minor for label in entry.labels)
        return max("minor" if is_minor else "patch", rules.default, key=_LEVELS.index)

    highest = max(map(level, entries), key=_LEVELS.index)
    return highest, [entry for entry in entries if level(entry) == highest]


def level_reasons(release: Release, level: Level, deciding: list[Entry]) -> list[Message]:
    """Explain the level by the entries that decide it."""
    count = len(release.entries)
    if release.previous is None:
        return [
            Message(
                "the first release, with {count:,} change",
                plural="the first release, with {count:,} changes",
                count=count,
            )
        ]
    parts = split_tag(release.previous)
    since = Message(
        "{count:,} change since {tag}",
        plural="{count:,} changes since {tag}",
        count=count,
        tag=release.previous,
    )
    if parts.is_date:
        return [since, Message("the tags are dates")]
    if level == "patch":
        return [
            Message(
                "{count:,} change since {tag}, none of them breaking or a feature",
                plural="{count:,} changes since {tag}, none of them breaking or a feature",
                count=count,
                tag=release.previous,
            )
        ]
    changes = listing([_reference(entry, level) for entry in deciding])
    reasons = [since]
    if all(entry.breaking for entry in deciding):
        reasons.append(Message("breaking: {changes}", changes=changes))
    elif level == "major":
        reasons.append(Message("major: {changes}", changes=changes))
    else:
        reasons.append(Message("minor: {changes}", changes=changes))
    if level == "major" and parts.numbers[0] == "0":
        reasons.append(Message("before 1.0, that raises the minor number"))
    return reasons


def _reference(entry: Entry, level: Level) -> Message | str:
    if level == "minor" and all(label.origin == "guessed" for label in entry.labels):
        return Message("{change} (guessed)", change=entry.reference)
    return entry.reference
