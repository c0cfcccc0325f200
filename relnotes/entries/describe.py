"""A change's title, author and real labels, from its commits and its PR data."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from relnotes.conventions.bodies import (
    BETWEEN_ITEMS,
    breaking_note,
    commit_override,
    listed_values,
    release_notes,
)
from relnotes.conventions.titles import Title
from relnotes.conventions.wrappers import unwrap_title
from relnotes.entries.stated import NO_PARTS, read_override, read_parts, title_reader
from relnotes.messages import Location
from relnotes.model import ANY_LANGUAGE, Label, Origin, Step
from relnotes.records import Change, Person, Pull
from relnotes.regex import Regex
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import Settings
from relnotes.text import normalize, one_line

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
    scopes: tuple[str, ...] = ()
    """Those that have a type's name, and so are no labels."""
    marks: str = ""
    """The emoji, ticket or prefix such as `BUG:` before its title, which learnt weights read."""
    squashed_type: str | None = None
    partial: bool = False
    is_reworded: bool = False
    wants_no_note: bool = False
    paths: tuple[str, ...] = ()
    step: Step | None = None
    same_title_as: str | None = None
    # What a person's edits say:
    original_title: str | None = None
    notes: Mapping[str, str] = field(default_factory=dict)
    is_worded_by_hand: bool = False
    """An edit gives it a title or an upgrade note."""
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
    template: Container[str] = (),
) -> PendingEntry:
    """Read a change's title, author and labels. Its PR's data, if any, goes before git's.

    `template` has the lines of the project's PR templates.
    """
    pull = pull or _NO_PULL
    body = body_of(change, pull)
    override = commit_override(body)
    raw = raw_title(change, pull)
    reader = title_reader(label_set)
    if override:
        title = read_override(override, change.pr, reader)
    else:
        title = _read_title(raw, change, pull, settings, label_set)
    scopes = [scope for scope in title.scopes if _only_sounds_like_type(scope, settings, label_set)]
    tags = _tags(title, scopes, label_set)
    labels = _stated_labels(change, pull, body, tags, settings, label_set)
    if override and title.type:
        labels = _with_one_type(labels, title.type, label_set)

    whole = _without(settings.titles.strip, title.text)
    text = _without(settings.titles.partial, whole)
    # A bump's body quotes the dependency's own commits and release notes.
    is_bump = bool(body) and any(pattern.search(text) for pattern in settings.titles.bumps)
    answers = {}
    parts = NO_PARTS
    if not is_bump:
        answers = release_notes(body, settings.titles.notes, template)
    if not (is_bump or override):
        has_type = title.type or any(label_set.kind(label.name) == "type" for label in labels)
        parts = read_parts(change, reader, needs_type=not has_type)
    squashed_type = parts.type
    if settings.labels.on_prs:
        squashed_type = parts.type if pull is _NO_PULL else None
        labels = _with_sorting_labels(labels, title, label_set, has_pull=pull is not _NO_PULL)
    notes = _real_notes(answers)
    said = set(map(normalize, chain(*answers.values())))
    wants_no_note = bool(said) and said <= _NO_NOTE

    note = breaking_note([override or pull.body])
    if not note and not override:
        note = breaking_note([pull.body, *(commit.body for commit in change.commits)])
    is_marked = any(label_set.is_breaking(label.name) for label in labels)

    return PendingEntry(
        change=change,
        title=notes.get(ANY_LANGUAGE) or notes.get("en") or text,
        raw_title=raw,
        person=change.author if change.commits else Person(pull.author or "…", ""),
        paths=paths,
        login=one_line(pull.author or "") or None,
        labels=labels,
        breaking=note is not None or title.breaking or parts.breaking or is_marked,
        note=note or None,
        titles={code: note for code, note in notes.items() if code != ANY_LANGUAGE},
        tags=tuple(tag for tag in tags if not label_set.is_label(tag)),
        scopes=tuple(scopes),
        marks="" if notes else title.marks,
        squashed_type=squashed_type,
        partial=text != whole,
        is_reworded=bool(notes),
        wants_no_note=wants_no_note,
    )


def body_of(change: Change, pull: Pull | None) -> str:
    """Return the PR's body, else that of the commit that landed the change."""
    if pull and pull.body:
        return pull.body
    return change.head.body if change.commits else ""


def raw_title(change: Change, pull: Pull | None) -> str:
    """Return an override's title, else the PR's, else git's, with its brackets and prefix."""
    override = commit_override(pull.body) if pull else ""
    if override:
        return one_line(override.partition("\n")[0])
    of_pull = one_line(pull.title) if pull and pull.title else ""
    return of_pull or one_line(change.title)


def _read_title(
    raw: str, change: Change, pull: Pull, settings: Settings, label_set: LabelSet
) -> Title:
    reader = title_reader(label_set)
    title = reader.read(unwrap_title(raw, change, settings.backports.wrappers, label_set.is_label))
    # The commit's own brackets may be out of date, so they count only when nothing else does.
    if pull.title and not title.tags and all(map(label_set.is_hidden, _forge_labels(pull))):
        return replace(reader.read(change.title), text=title.text, marks="")
    return title


def _forge_labels(pull: Pull) -> list[str]:
    return [name for name in map(one_line, pull.labels) if name]


def _only_sounds_like_type(scope: str, settings: Settings, label_set: LabelSet) -> bool:
    if label_set.key(scope) in map(label_set.key, settings.titles.scope_types):
        return False
    return any(label_set.kind(piece) == "type" for piece in _pieces(scope, label_set))


def _tags(title: Title, no_labels: Iterable[str], label_set: LabelSet) -> list[str]:
    tags = list(title.tags)
    for scope in no_labels:
        tags.remove(scope)
    return [piece for tag in tags for piece in _pieces(tag, label_set)]


def _stated_labels(
    change: Change,
    pull: Pull,
    body: str,
    tags: Sequence[str],
    settings: Settings,
    label_set: LabelSet,
) -> tuple[Label, ...]:
    if not (tags or pull.labels or change.labels or settings.labels.headings):
        return ()
    from_body = [
        named(heading, value, label_set)
        for heading, value in listed_values(body, settings.labels.headings)
        if len(value) <= _LONGEST_VALUE
    ]
    return _unique(
        label_set,
        ("forge", _forge_labels(pull)),
        ("title", change.labels),
        ("body", filter(label_set.is_label, from_body)),
        ("title", filter(label_set.is_label, tags)),
    )


def _with_one_type(labels: Iterable[Label], name: str, label_set: LabelSet) -> tuple[Label, ...]:
    """Put this type in the place of those that the title does not state."""
    kept = []
    for label in labels:
        gives_way = label.origin != "title" and label_set.kind(label.name) == "type"
        if not gives_way and label_set.key(label.name) != label_set.key(name):
            kept.append(label)
    return (*kept, Label(label_set.spelling(name), "title"))


def _with_sorting_labels(
    labels: Iterable[Label], title: Title, label_set: LabelSet, *, has_pull: bool
) -> tuple[Label, ...]:
    """Mark the labels that the PR lacks. With no PR data, all but a scope stand in for its own."""
    scopes = {label_set.key(piece) for scope in title.scopes for piece in _pieces(scope, label_set)}
    scopes.discard(label_set.key(title.type or ""))
    marked = []
    for label in labels:
        only_sorts = label.origin != "forge" and (has_pull or label_set.key(label.name) in scopes)
        marked.append(replace(label, only_sorts=only_sorts))
    return tuple(marked)


def _real_notes(answers: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Join each language's notes, without answers such as `NONE` and `TODO`."""
    notes = {}
    for code, texts in answers.items():
        real = [text for text in texts if normalize(text) not in _NO_NOTE | _UNANSWERED]
        if real:
            notes[code] = BETWEEN_ITEMS.join(dict.fromkeys(real))
    return notes


def named(heading: str, value: str, label_set: LabelSet) -> str:
    """Return the label for a value under a heading: an alias `HEADING: VALUE`, else the value."""
    alias = f"{heading}: {value}"
    return alias if label_set.knows(alias) else value


def _without(patterns: Sequence[Regex], title: str) -> str:
    """Remove the patterns from a title, unless that leaves nothing."""
    text = title
    for pattern in patterns:
        text = pattern.compiled.sub(" ", text)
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
