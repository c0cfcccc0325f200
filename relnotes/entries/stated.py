"""What a change says of itself: in its title, in an override, and in the commits it sums up."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from relnotes.conventions.bodies import BETWEEN_ITEMS, squashed_subjects
from relnotes.conventions.titles import Title, TitleReader
from relnotes.records import Change
from relnotes.settings.labels import LabelSet

# A cheap test, since most bodies list no subject with a colon or an emoji.
_MAY_LIST_TYPES = re.compile(r"\n[* -] [ -9;-~]*+[^\n]")


@dataclass(frozen=True)
class Parts:
    """What the commits inside a change say."""

    type: str | None = None
    breaking: bool = False


NO_PARTS = Parts()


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
        return NO_PARTS
    body = change.head.body
    listed = []
    if _MAY_LIST_TYPES.search(f"\n{body}") and (needs_type or _may_break(body)):
        listed = squashed_subjects(body)
    if not listed and len(change.commits) == 1:
        return NO_PARTS
    subjects = [commit.subject for commit in change.commits[1:]]
    breaking = False
    if _may_break("".join(subjects + listed)):
        breaking = any(reader.read(one).breaking for one in filter(_may_break, subjects + listed))
    return Parts(_type_of_all(listed, reader) if needs_type else None, breaking)


def _may_break(text: str) -> bool:
    return "!" in text or "！" in text or "💥" in text or ":boom:" in text


def _type_of_all(subjects: list[str], reader: TitleReader) -> str | None:
    """One `fix: typo` among untyped commits says little of the whole. An opening `feat:` does."""
    # Most subjects have neither a colon nor an emoji, and cost no reading.
    marked = [subject for subject in subjects if ":" in subject or not subject.isascii()]
    if len(marked) * 2 < len(subjects) and marked[:1] != subjects[:1]:
        return None
    types = [title.type for title in map(reader.read, marked) if title.type]
    weightiest = reader.weightiest(types)
    if weightiest is None or len(types) == len(subjects):
        return weightiest
    is_main_work = len(types) * 2 >= len(subjects) or reader.read(subjects[0]).type == weightiest
    return weightiest if is_main_work and reader.rank(weightiest) == 0 else None
