"""A change's title, author and real labels, from its commits and its PR data."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from relnotes.conventions.bodies import breaking_note, listed_values, release_notes
from relnotes.conventions.titles import Title, parse_title
from relnotes.conventions.wrappers import unwrap_title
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


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PendingEntry:
    """A change on its way to being an entry."""

    change: Change
    title: str
    raw_title: str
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
    change: Change,
    pull: Pull | None,
    settings: Settings,
    label_set: LabelSet,
    paths: tuple[str, ...] = (),
) -> PendingEntry:
    """Read a change's title, author and labels. Its PR's data, if any, goes before git's."""
    pull = pull or _NO_PULL
    raw = raw_title(change, pull)
    inner = unwrap_title(raw, change, settings.backports.wrappers, label_set.is_label)
    title = parse_title(inner, label_set.is_prefix)
    from_forge = [name for name in map(one_line, pull.labels) if name]
    # The commit's own brackets may be out of date, so they count only when nothing else does.
    if pull.title and not title.tags and all(map(label_set.is_hidden, from_forge)):
        title = replace(parse_title(change.title, label_set.is_prefix), text=title.text)
    tags = [piece for tag in title.tags for piece in _pieces(tag, label_set)]

    body = pull.body
    if change.commits and not body:
        body = change.head.body
    from_body = [
        named(heading, value, label_set)
        for heading, value in listed_values(body, settings.labels.headings)
        if len(value) <= _LONGEST_VALUE
    ]
    labels = _unique(
        label_set,
        ("forge", from_forge),
        ("title", change.labels),
        ("body", filter(label_set.is_label, from_body)),
        ("title", filter(label_set.is_label, tags)),
    )
    note = breaking_note([pull.body, *(commit.body for commit in change.commits)])

    whole = _without(settings.titles.strip, title.text)
    text = _without(settings.titles.partial, whole)
    # A bump's body quotes the dependency's own release notes.
    is_bump = bool(body) and any(pattern.search(text) for pattern in settings.titles.bumps)
    answers = {} if is_bump else release_notes(body, settings.titles.notes)
    wants_no_note = bool(answers) and all(normalize(a) in _NO_NOTE for a in answers.values())
    notes = {
        code: answer
        for code, answer in answers.items()
        if normalize(answer) not in _NO_NOTE | _UNANSWERED
    }

    return PendingEntry(
        change=change,
        title=notes.get(ANY_LANGUAGE) or notes.get("en") or text,
        raw_title=raw,
        person=change.author if change.commits else Person(pull.author or "…", ""),
        paths=paths,
        login=one_line(pull.author or "") or None,
        labels=labels,
        breaking=note is not None or _is_breaking(change, title, labels, label_set),
        note=note or None,
        titles={code: note for code, note in notes.items() if code != ANY_LANGUAGE},
        tags=tuple(tag for tag in tags if not label_set.is_label(tag)),
        partial=text != whole,
        is_reworded=bool(notes),
        wants_no_note=wants_no_note,
    )


def raw_title(change: Change, pull: Pull | None) -> str:
    """Return the PR's title, else git's, with its brackets and prefix."""
    of_pull = one_line(pull.title) if pull and pull.title else ""
    return of_pull or one_line(change.title)


def _is_breaking(
    change: Change, title: Title, labels: Iterable[Label], label_set: LabelSet
) -> bool:
    """Return whether a label, or a `!` in the title or in a commit's subject, says so."""
    if title.breaking or any(label_set.is_breaking(label.name) for label in labels):
        return True
    for commit in change.commits[1:]:
        has_bang = "!" in commit.subject or "！" in commit.subject
        if has_bang and parse_title(commit.subject, label_set.is_prefix).breaking:
            return True
    return False


def named(heading: str, value: str, label_set: LabelSet) -> str:
    """Return the label for a value under a heading: an alias `HEADING: VALUE`, else the value."""
    alias = f"{heading}: {value}"
    return alias if label_set.knows(alias) else value


def _without(patterns: Sequence[Regex], title: str) -> str:
    """Remove the patterns from a title, unless that leaves nothing."""
    text = title
    for pattern in patterns:
        text = pattern.sub(" ", text)
    if text == title:
        return title
    return one_line(text).strip(" ,;，；") or title


def _pieces(tag: str, label_set: LabelSet) -> list[str]:
    """`Doc&Fix` is two labels. `P/D` is one, since its pieces are none."""
    pieces = [piece.strip() for piece in _JOINERS.split(tag)]
    if not label_set.knows(tag) and all(map(label_set.knows, pieces)):
        return pieces
    return [tag]


def _unique(label_set: LabelSet, *sources: tuple[Origin, Iterable[str]]) -> tuple[Label, ...]:
    labels: dict[str, Label] = {}
    for origin, names in sources:
        for name in names:
            labels.setdefault(label_set.key(name), Label(label_set.spelling(name), origin))
    return tuple(labels.values())
