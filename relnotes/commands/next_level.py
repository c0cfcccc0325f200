"""Whether the changes ask for a major, a minor or a patch release, and why."""

from collections.abc import Mapping, Sequence
from typing import get_args

from relnotes.messages import Message, listing
from relnotes.model import Entry, Label, Release
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import BumpRules, Level
from relnotes.versions import split_tag

_LEVELS: tuple[Level, ...] = get_args(Level)


def level_of(
    entries: Sequence[Entry], rules: BumpRules, label_set: LabelSet
) -> tuple[Level, list[Entry]]:
    """Return the level to raise, and the entries that decide it. A guess never gives `major`."""
    by_key: dict[str, Level] = {}
    for level, names in zip(_LEVELS, (rules.patch, rules.minor, rules.major), strict=True):
        by_key.update(dict.fromkeys(map(label_set.key, names), level))

    asking: dict[Level, list[Entry]] = {level: [] for level in _LEVELS}
    for entry in entries:
        if entry.breaking and not rules.labels_only:
            asking["major"].append(entry)
            continue
        levels = _levels_of_labels(entry, by_key, label_set)
        if levels:
            asking[max(levels, key=_LEVELS.index)].append(entry)
    asked = [level for level in _LEVELS if asking[level]] or [rules.fallback]
    highest = max(*asked, rules.default, key=_LEVELS.index)
    return highest, asking[highest]


def _levels_of_labels(
    entry: Entry, by_key: Mapping[str, Level], label_set: LabelSet
) -> list[Level]:
    labels = list(entry.labels)
    has_own_type = any(one.name in entry.types and one.origin != "guessed" for one in labels)
    if entry.squashed_type and not has_own_type:
        labels.append(Label(entry.squashed_type, "guessed"))
    levels: list[Level] = []
    for label in labels:
        level = by_key.get(label_set.key(label.name))
        is_guessed_major = level == "major" and label.origin == "guessed"
        if level and not is_guessed_major and not label.only_sorts:
            levels.append(level)
    return levels


def level_reasons(
    release: Release, level: Level, deciding: list[Entry], rules: BumpRules
) -> list[Message]:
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
    if not deciding and (rules.labels_only or level != "patch"):
        return [since, Message("the config's default is {level}", level=level)]
    if level == "patch" and not rules.labels_only:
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
    if level == "major" and all(entry.breaking for entry in deciding):
        reasons.append(Message("breaking: {changes}", changes=changes))
    elif level == "major":
        reasons.append(Message("major: {changes}", changes=changes))
    elif level == "minor":
        reasons.append(Message("minor: {changes}", changes=changes))
    else:
        reasons.append(Message("patch: {changes}", changes=changes))
    if level == "major" and parts.numbers[0] == "0" and not rules.labels_only:
        reasons.append(Message("before 1.0, that raises the minor number"))
    return reasons


def _reference(entry: Entry, level: Level) -> Message | str:
    is_guessed = all(label.origin == "guessed" for label in entry.labels)
    if level == "minor" and is_guessed and not entry.squashed_type:
        return Message("{change} (guessed)", change=entry.reference)
    return entry.reference
