"""A change's title, author and real labels, from its commits and its PR data."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from relnotes.core.breaking import breaking_note
from relnotes.core.titles import parse_title
from relnotes.model import Label, Origin
from relnotes.records import Change, Pull
from relnotes.settings.vocabulary import Vocabulary
from relnotes.text import one_line

_JOINERS = re.compile(r"[&/,，、+|]")


@dataclass(frozen=True, slots=True, kw_only=True)
class Described:
    """A change on its way to being an entry."""

    change: Change
    title: str
    typed_title: str
    """With its brackets and prefix."""
    author: str
    labels: tuple[Label, ...]
    breaking: bool
    note: str | None


def describe(change: Change, pull: Pull | None, vocabulary: Vocabulary) -> Described:
    typed = one_line(pull.title or "") if pull else ""
    typed = typed or one_line(change.title)
    title = parse_title(typed, vocabulary.is_prefix)
    from_forge = [name for label in (pull.labels if pull else ()) if (name := one_line(label))]
    # The commit's own brackets may be out of date, so they speak only when nothing else does.
    if not title.tags and all(map(vocabulary.is_hidden, from_forge)):
        title = parse_title(change.title, vocabulary.is_prefix)._replace(text=title.text)
    from_title = [piece for tag in title.tags for piece in _pieces(tag, vocabulary)]
    labels = _unique(vocabulary, ("forge", from_forge), ("title", from_title))
    bodies = [pull.body if pull else "", *(commit.body for commit in change.commits)]
    note = breaking_note(bodies)
    inner = (parse_title(commit.subject, vocabulary.is_prefix) for commit in change.commits[1:])
    breaking = (
        note is not None
        or any(parsed.breaking for parsed in (title, *inner))
        or any(vocabulary.is_breaking(label.name) for label in labels)
    )
    return Described(
        change=change,
        title=title.text,
        typed_title=typed,
        author=one_line((pull.author if pull else None) or change.first_work.author),
        labels=labels,
        breaking=breaking,
        note=note or None,
    )


def _pieces(tag: str, vocabulary: Vocabulary) -> list[str]:
    """`Doc&Fix` is two labels. `P/D` is one, since its pieces are none."""
    pieces = [piece.strip() for piece in _JOINERS.split(tag)]
    return pieces if not vocabulary.knows(tag) and all(map(vocabulary.knows, pieces)) else [tag]


def _unique(vocabulary: Vocabulary, *sources: tuple[Origin, Iterable[str]]) -> tuple[Label, ...]:
    labels: dict[str, Label] = {}
    for origin, names in sources:
        for name in names:
            labels.setdefault(vocabulary.key(name), Label(vocabulary.spelling(name), origin))
    return tuple(labels.values())
