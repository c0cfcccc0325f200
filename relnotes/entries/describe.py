"""A change's title, author and real labels, from its commits and its PR data."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from relnotes.conventions.bodies import listed_values, release_notes
from relnotes.conventions.titles import parse_title
from relnotes.conventions.trailers import breaking_note
from relnotes.messages import Location
from relnotes.model import ANY_LANGUAGE, Label, Origin, Step
from relnotes.records import Change, Person, Pull
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import Settings
from relnotes.text import normalize, one_line
from relnotes.yamlfile.keys import Regex

_JOINERS = re.compile(r"[&/,，、+|]")
_NO_NOTE = {"none", "无"}
_UNANSWERED = {"n/a", "na", "no", "todo", "tbd", "noresponse"}
_LONGEST_VALUE = 40
_NO_PULL = Pull(number=0)


# Not frozen, which would triple the time to copy one.
@dataclass(kw_only=True, eq=False, repr=False)
class PendingEntry:
    """A change on its way to being an entry."""

    change: Change
    title: str
    typed_title: str
    """With its brackets and prefix."""
    person: Person
    login: str | None
    labels: tuple[Label, ...]
    breaking: bool
    note: str | None
    titles: Mapping[str, str] = field(default_factory=dict)
    tags: tuple[str, ...] = ()
    partial: bool = False
    is_reworded: bool = False
    wants_no_note: bool = False
    paths: tuple[str, ...] = ()
    step: Step | None = None
    same_title_as: str | None = None
    # What a person's edits say:
    original_title: str | None = None
    notes: Mapping[str, str] = field(default_factory=dict)
    refused: frozenset[str] = frozenset()
    """Labels that must not come back as guesses."""
    is_shown: bool | None = None
    place: tuple[str, ...] = ()
    order: int | None = None
    edited_at: Location | None = None

    @property
    def author(self) -> str:
        return one_line(self.login or self.person.name)


def describe(
    change: Change, pull: Pull | None, settings: Settings, label_set: LabelSet
) -> PendingEntry:
    pull = pull or _NO_PULL
    typed = one_line(pull.title or "") or one_line(change.title)
    title = parse_title(typed, label_set.is_prefix)
    from_forge = [name for label in pull.labels if (name := one_line(label))]
    # The commit's own brackets may be out of date, so they speak only when nothing else does.
    if pull.title and not title.tags and all(map(label_set.is_hidden, from_forge)):
        title = parse_title(change.title, label_set.is_prefix)._replace(text=title.text)
    tags = [piece for tag in title.tags for piece in _pieces(tag, label_set)]
    body = pull.body or change.head.body
    values = [
        named(heading, value, label_set)
        for heading, value in listed_values(body, settings.labels.headings)
        if len(value) <= _LONGEST_VALUE
    ]
    labels = _unique(
        label_set,
        ("forge", from_forge),
        ("body", filter(label_set.is_label, values)),
        ("title", filter(label_set.is_label, tags)),
    )
    note = breaking_note([pull.body, *(commit.body for commit in change.commits)])
    subjects = (commit.subject for commit in change.commits[1:])
    inner = (parse_title(s, label_set.is_prefix) for s in subjects if "!" in s or "！" in s)
    breaking = (
        note is not None
        or any(parsed.breaking for parsed in (title, *inner))
        or any(label_set.is_breaking(label.name) for label in labels)
    )
    whole = _without(settings.titles.strip, title.text)
    text = _without(settings.titles.partial, whole)
    # A bump's body quotes the dependency's own release notes.
    is_bump = bool(body) and any(pattern.search(text) for pattern in settings.titles.bumps)
    notes = {} if is_bump else release_notes(body, settings.titles.notes)
    wants_no_note = bool(notes) and all(normalize(note) in _NO_NOTE for note in notes.values())
    notes = {code: n for code, n in notes.items() if normalize(n) not in _NO_NOTE | _UNANSWERED}
    work = change.first_work
    return PendingEntry(
        change=change,
        title=notes.get(ANY_LANGUAGE) or notes.get("en") or text,
        typed_title=typed,
        person=Person(work.author, work.email),
        login=one_line(pull.author or "") or None,
        labels=labels,
        breaking=breaking,
        note=note or None,
        titles={code: note for code, note in notes.items() if code != ANY_LANGUAGE},
        tags=tuple(tag for tag in tags if not label_set.is_label(tag)),
        partial=text != whole,
        is_reworded=bool(notes),
        wants_no_note=wants_no_note,
    )


def named(heading: str, value: str, label_set: LabelSet) -> str:
    """An alias `HEADING: VALUE` gives a value another meaning under one heading."""
    return f"{heading}: {value}" if label_set.knows(f"{heading}: {value}") else value


def _without(patterns: Sequence[Regex], title: str) -> str:
    """A title that is all noise stays as it is."""
    text = title
    for pattern in patterns:
        text = pattern.sub(" ", text)
    return title if text == title else one_line(text).strip(" ,;，；") or title


def _pieces(tag: str, label_set: LabelSet) -> list[str]:
    """`Doc&Fix` is two labels. `P/D` is one, since its pieces are none."""
    pieces = [piece.strip() for piece in _JOINERS.split(tag)]
    return pieces if not label_set.knows(tag) and all(map(label_set.knows, pieces)) else [tag]


def _unique(label_set: LabelSet, *sources: tuple[Origin, Iterable[str]]) -> tuple[Label, ...]:
    labels: dict[str, Label] = {}
    for origin, names in sources:
        for name in names:
            labels.setdefault(label_set.key(name), Label(label_set.spelling(name), origin))
    return tuple(labels.values())
