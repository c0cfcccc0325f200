"""What a change says of itself: in its title, in an override, and in the commits it sums up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from relnotes.conventions.bodies import BETWEEN_ITEMS, squashed_subjects
from relnotes.conventions.titles import Title, TitleReader
from relnotes.records import Change
from relnotes.settings.labels import LabelSet

# Cheap tests, since most bodies list no typed subject.
_MAY_BE_TYPED = re.compile(r"\n(?:[*-]|   ) (?:[^\s:：]++(?: [^\s:：]++)?+[:：]|[^ -~]|:)")
_MAY_BREAK = ("!", "！", "💥", ":boom:")


@dataclass(frozen=True)
class Parts:
    """What the commits inside a change say."""

    type: str | None = None
    breaking: bool = False


@lru_cache(maxsize=4)
def title_reader(label_set: LabelSet) -> TitleReader:
    """Return the reader of titles under a config, which is made once."""
    return TitleReader(label_set.title_rules, label_set)


def read_override(message: str, number: int | None, reader: TitleReader) -> Title:
    """Read an override. Where it has several typed lines, the weightiest gives the labels."""
    first, *others = (
        reader.read(line.removesuffix(f" (#{number})")) for line in message.split("\n")
    )
    titles = [first, *(title for title in others if title.type)]
    main = min(titles, key=lambda title: reader.rank(title.type or ""))
    text = BETWEEN_ITEMS.join(title.text for title in titles)
    return replace(main, text=text, breaking=any(title.breaking for title in titles))


def read_parts(change: Change, reader: TitleReader, *, needs_type: bool) -> Parts:
    """Read the commits of a merged PR for a `!`, and those that a squash lists for a type too."""
    if not change.commits:
        return Parts()
    subjects = [commit.subject for commit in change.commits[1:]]
    breaking = any(reader.read(subject).breaking for subject in subjects if _may_break(subject))
    body = change.head.body
    if not (needs_type or _may_break(body)) or not _MAY_BE_TYPED.search(f"\n{body}"):
        return Parts(breaking=breaking)
    titles = list(map(reader.read, dict.fromkeys(squashed_subjects(body))))
    breaking = breaking or any(title.breaking for title in titles)
    return Parts(_type_of_all(titles, reader) if needs_type else None, breaking)


def _may_break(text: str) -> bool:
    return any(map(text.__contains__, _MAY_BREAK))


def _type_of_all(titles: Sequence[Title], reader: TitleReader) -> str | None:
    """One `fix: typo` among untyped commits says little of the whole. One `feat:` does."""
    types = [title.type for title in titles if title.type]
    weightiest = reader.weightiest(types)
    if weightiest and (len(types) == len(titles) or reader.rank(weightiest) == 0):
        return weightiest
    return None
