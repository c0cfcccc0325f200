"""A change's title, author and real labels, from its commits and its PR data."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from relnotes.core.bodies import listed_values, release_notes
from relnotes.core.breaking import breaking_note
from relnotes.core.titles import parse_title
from relnotes.model import ANY_LANGUAGE, Label, Origin, Step
from relnotes.records import Change, Person, Pull
from relnotes.settings.schema import Regex, Settings
from relnotes.settings.vocabulary import Vocabulary
from relnotes.text import fold, one_line

_JOINERS = re.compile(r"[&/,，、+|]")
_NO_NOTE = {"none", "无"}
_UNANSWERED = {"n/a", "na", "no", "todo", "tbd", "noresponse"}
_LONGEST_VALUE = 40
_NO_PULL = Pull(number=0)


# Not frozen, which would triple the time to copy one.
@dataclass(kw_only=True, eq=False, repr=False)
class Described:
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
    edited_at: str = ""

    @property
    def author(self) -> str:
        return one_line(self.login or self.person.name)


def describe(
    change: Change, pull: Pull | None, settings: Settings, vocabulary: Vocabulary
) -> Described:
    pull = pull or _NO_PULL
    typed = one_line(pull.title or "") or one_line(change.title)
    title = parse_title(typed, vocabulary.is_prefix)
    from_forge = [name for label in pull.labels if (name := one_line(label))]
    # The commit's own brackets may be out of date, so they speak only when nothing else does.
    if pull.title and not title.tags and all(map(vocabulary.is_hidden, from_forge)):
        title = parse_title(change.title, vocabulary.is_prefix)._replace(text=title.text)
    tags = [piece for tag in title.tags for piece in _pieces(tag, vocabulary)]
    body = pull.body or change.head.body
    values = [
        named(heading, value, vocabulary)
        for heading, value in listed_values(body, settings.labels.headings)
        if len(value) <= _LONGEST_VALUE
    ]
    labels = _unique(
        vocabulary,
        ("forge", from_forge),
        ("body", filter(vocabulary.is_label, values)),
        ("title", filter(vocabulary.is_label, tags)),
    )
    note = breaking_note([pull.body, *(commit.body for commit in change.commits)])
    subjects = (commit.subject for commit in change.commits[1:])
    inner = (parse_title(s, vocabulary.is_prefix) for s in subjects if "!" in s or "！" in s)
    breaking = (
        note is not None
        or any(parsed.breaking for parsed in (title, *inner))
        or any(vocabulary.is_breaking(label.name) for label in labels)
    )
    whole = _without(settings.titles.strip, title.text)
    text = _without(settings.titles.partial, whole)
    # A bump's body quotes the dependency's own release notes.
    is_bump = bool(body) and any(pattern.search(text) for pattern in settings.titles.bumps)
    notes = {} if is_bump else release_notes(body, settings.titles.notes)
    wants_no_note = bool(notes) and all(fold(note) in _NO_NOTE for note in notes.values())
    notes = {code: n for code, n in notes.items() if fold(n) not in _NO_NOTE | _UNANSWERED}
    work = change.first_work
    return Described(
        change=change,
        title=notes.get(ANY_LANGUAGE) or notes.get("en") or text,
        typed_title=typed,
        person=Person(work.author, work.email),
        login=one_line(pull.author or "") or None,
        labels=labels,
        breaking=breaking,
        note=note or None,
        titles={code: note for code, note in notes.items() if code != ANY_LANGUAGE},
        tags=tuple(tag for tag in tags if not vocabulary.is_label(tag)),
        partial=text != whole,
        is_reworded=bool(notes),
        wants_no_note=wants_no_note,
    )


def named(heading: str, value: str, vocabulary: Vocabulary) -> str:
    """An alias `HEADING: VALUE` gives a value another meaning under one heading."""
    return f"{heading}: {value}" if vocabulary.knows(f"{heading}: {value}") else value


def _without(patterns: Sequence[Regex], title: str) -> str:
    """A title that is all noise stays as it is."""
    text = title
    for pattern in patterns:
        text = pattern.sub(" ", text)
    return title if text == title else one_line(text).strip(" ,;，；") or title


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
