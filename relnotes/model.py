"""The public model: what `generate` returns, the JSON shows and templates read."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from relnotes.messages import Message

if TYPE_CHECKING:
    from relnotes.settings.schema import Body, Replacement

Origin = Literal["forge", "title", "body", "edited", "guessed"]
Reason = Literal["already-released", "reverted", "excluded", "merge", "outside-path"]
Layout = Literal["sections", "flat"]
Bilingual = Literal["paired", "stacked"]
GuessMode = Literal["off", "place", "show"]
ShownLabels = Literal["all", "extra", "none"]
Rest = Literal["list", "fold", "omit"]
PassageKind = Literal["markup", "line", "item", "paragraph"]

# A reason in a sentence. In English it is the JSON's word.
REASON_NAMES: Mapping[str, Message] = {
    "already-released": Message("already-released"),
    "reverted": Message("reverted"),
    "excluded": Message("excluded"),
    "merge": Message("merge"),
    "outside-path": Message("outside-path"),
}
Format = Literal["markdown", "json", "html", "rst", "text"]

# The key of a translated text that serves every language.
ANY_LANGUAGE = "*"


@dataclass(frozen=True, slots=True)
class Label:
    """A label of an entry, and where it came from."""

    name: str
    origin: Origin
    source: str = field(default="", compare=False)
    """The rule that guessed it, or the line that set it."""
    only_sorts: bool = field(default=False, compare=False, repr=False)
    """Under `labels.on_prs`, it neither excludes the change nor raises the version."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One change: a pull request, or a commit that no pull request owns."""

    pr: int | None
    commits: tuple[str, ...]
    title: str
    author: str
    section: str
    breaking: bool
    labels: tuple[Label, ...]
    reference: str
    """How the forge writes this change: `#12`, `!12` or a short commit id."""
    url: str | None
    note: str | None = None
    """What a breaking change asks of its users."""
    titles: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Its release note, for the languages that the PR gives one in."""
    login: str | None = None
    tags: tuple[str, ...] = ()
    """Brackets of its title that are no labels: a campaign, a branch, a status."""
    partial: bool = False
    step: "Step | None" = None
    same_title_as: str | None = None
    """A released commit with this title. It may be this change, but nothing proves that."""
    extra_labels: tuple[Label, ...] = ()
    """Those of its labels that the headings above it do not imply."""
    types: tuple[str, ...] = ()
    """The names of those of its labels that are types."""
    scopes: tuple[str, ...] = ()
    """Scopes of its title that have a type's name, and so are no labels."""
    notes: Mapping[str, str] = field(default_factory=dict, hash=False)
    """`note`, for the languages that an edit gives it in."""
    original_title: str | None = None
    """The title before an edit."""
    full_title: str = ""
    """The title with its prefix and brackets, unless a release note or an edit replaces it."""
    is_under_breaking: bool = False
    """Its heading already says that it is breaking."""
    placed_by: str = field(default="", compare=False)
    shown_by: str = field(default="", compare=False)
    squashed_type: str | None = None
    """The type of the commits that its squash lists, if it states none itself."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """An entry's place on a bullet that it shares: a series, or the bumps of one dependency."""

    bullet: str
    """The same for all entries on the bullet."""
    title: str
    order: int
    detail: str = ""
    titles: Mapping[str, str] = field(default_factory=dict, hash=False)
    """A person's wording of the bullet, by language."""


@dataclass(frozen=True, slots=True)
class Bullet:
    """One item of a list: a single entry, or the entries that share it, in their steps' order."""

    entries: tuple[Entry, ...]

    @property
    def title(self) -> str:
        """The title that it is printed with."""
        return self._title_source.title

    @property
    def titles(self) -> Mapping[str, str]:
        """`title`, for the languages that a person gave it in."""
        return self._title_source.titles

    @property
    def breaking(self) -> bool:
        """Whether any of its entries is a breaking change."""
        return any(entry.breaking for entry in self.entries)

    @property
    def partial(self) -> bool:
        """Whether its first entry's title marks it as a part."""
        return self.entries[0].partial

    @property
    def is_shared(self) -> bool:
        """Whether it has several entries."""
        return len(self.entries) > 1

    @property
    def is_edited(self) -> bool:
        """Whether a person worded it, under `bullets` in an editing file."""
        step = self.entries[0].step
        return bool(step and step.titles)

    @property
    def _title_source(self) -> Entry | Step:
        first = self.entries[0]
        if first.step and (self.is_shared or self.is_edited):
            return first.step
        return first


@dataclass(frozen=True, slots=True, kw_only=True)
class Contributor:
    """Someone who wrote or co-wrote a change of the release."""

    name: str
    login: str | None
    is_bot: bool
    is_first_time: bool
    reference: str
    """Their first change in this release."""
    url: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class LeftOut:
    """A change in the range that the notes do not list, and why."""

    pr: int | None
    commits: tuple[str, ...]
    reason: Reason
    title: str
    because_of: str | None = None
    """The commit that already shipped it, that reverted it, or that it reverts."""
    excluded_by: str | None = None
    breaking: bool = False
    """Known only for what is excluded."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A piece of written Markdown. Passages in a row make up a text."""

    kind: PassageKind
    """`markup` is the same in every language, as code is. A `line` is a heading or a cell."""
    texts: Mapping[str, str] = field(hash=False)
    """By language, with the citations as links. As it was written, it is under `*`."""
    words: Mapping[str, str] = field(hash=False)
    """The same without the citations that are no part of the sentence."""
    indent: str = ""
    """What stands before its later lines."""
    cited: tuple[str, ...] = ()
    """The reference of each listed change that it cites."""


@dataclass(frozen=True, slots=True)
class SourceText:
    """Something that was written for the release, as a PO file names it."""

    text: str
    language: str
    references: tuple[str, ...] = ()
    done_in: frozenset[str] = frozenset()
    """The languages in which it needs no translation."""
    topic: tuple[str, ...] = ()
    """The headings above it."""
    is_markdown: bool = False
    """Otherwise it is printed as it is typed, as a title is."""


@dataclass(frozen=True, slots=True, kw_only=True)
class WrittenBullet:
    """A bullet that a person or a model worded."""

    topic: tuple[str, ...]
    text: Mapping[str, str] = field(hash=False)
    """Markdown, by language."""
    prs: tuple[int, ...]
    commits: tuple[str, ...] = ()
    """The changes on it that are no PRs."""
    unreviewed: bool = False


@dataclass(frozen=True, kw_only=True)
class Section:
    """A heading with entries under it, directly or in its own sections."""

    id: str
    title: Mapping[str, str] = field(hash=False)
    """By language."""
    entries: tuple[Entry, ...]
    sections: tuple["Section", ...] = ()
    collapsed: bool = False
    intro: Mapping[str, str] = field(default_factory=dict, hash=False)
    """A topic's introduction: Markdown, by language."""
    heading: Passage | None = None
    text: tuple[Passage, ...] = ()
    """In the outline of written notes: its title as Markdown, and what stands under it."""
    cited: tuple[Entry, ...] = ()
    """The changes that this text cites."""
    folded: bool = False
    """All under its heading is printed folded shut, its own sections too."""

    @cached_property
    def bullets(self) -> tuple[Bullet, ...]:
        """Its own entries, as they are printed.

        This is no field, so that a copy with other entries cannot keep the old bullets.
        """
        return group_bullets(self.entries)

    @property
    def size(self) -> int:
        """How many entries it has, with those of its own sections."""
        changes: set[str] = set()
        for section in all_sections([self]):
            changes.update(entry.commits[0] for entry in (*section.entries, *section.cited))
        return len(changes)


@dataclass(frozen=True, kw_only=True)
class WrittenNotes:
    """What a release's written notes make of it."""

    outlines: Mapping[str, tuple[Section, ...]] = field(hash=False)
    """What is printed, by the language of each written file."""
    rest: Rest
    uncited: tuple[Entry, ...]
    """The changes that `rest` applies to."""
    unreviewed: int
    """How many of a model's blocks nobody has edited or accepted."""
    unreviewed_translations: Mapping[str, frozenset[str]] = field(default_factory=dict, hash=False)
    """For each language, the texts that are printed as a model translated them."""
    definitions: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The addresses of the reference links."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Style:
    """How the config and the options ask for a release to be rendered."""

    languages: tuple[str, ...]
    bilingual: Bilingual
    layout: Layout
    date_format: Mapping[str, str] = field(hash=False)
    show_guesses: bool
    show_labels: ShownLabels
    line: str | None
    template: Path | None
    catalogs: Path | None
    body: "Body | None" = None
    replacements: "tuple[Replacement, ...]" = ()


@dataclass(frozen=True, kw_only=True)
class Release:
    """The changes between two commits, and all else that their notes print."""

    version: str
    """The tag, the name given, or `Unreleased`."""
    previous: str | None
    date: datetime.date
    entries: tuple[Entry, ...]
    """Newest first, unless the config says otherwise."""
    left_out: tuple[LeftOut, ...]
    warnings: tuple[str, ...]
    sections: tuple[Section, ...]
    tag: str | None
    commit: str
    unreleased: bool
    """True when it has neither a tag nor a name."""
    misplaced: bool
    """True when its tag is on a newer commit than a later release's."""
    compare_url: str | None
    style: Style
    name: Mapping[str, str] = field(default_factory=dict, hash=False)
    """By language, if an edit names it."""
    highlights: Mapping[str, str] = field(default_factory=dict, hash=False)
    closing: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Markdown above and below the sections, by language."""
    translations: Mapping[str, Mapping[str, str]] = field(default_factory=dict, hash=False)
    """For each language that has a PO file, the translation of each text."""
    lacks_pr_data: bool = False
    """True when the forge failed, and git's titles stand in."""
    server: str | None = None
    """The forge's web address."""
    project: str | None = None
    """`OWNER/NAME` on the forge."""
    contributors: tuple[Contributor, ...] = ()
    """Empty unless the config or an option asks for them."""
    omitted: int = 0
    """How many entries were dropped to fit a forge's limit."""
    messages: tuple[Message, ...] = field(default=(), compare=False, repr=False)
    """The warnings as data. `warnings` has them as English text."""
    written: WrittenNotes | None = None
    bullets: tuple[WrittenBullet, ...] = ()
    """Those of the written notes, then those of the editing file."""
    source_texts: tuple[SourceText, ...] = ()
    """What `translate` takes besides the titles: written text, topics and highlights."""
    translated_prose: Mapping[str, tuple[Passage, ...]] = field(default_factory=dict, hash=False)
    """The highlights and introductions that a PO file translates, by their Markdown."""

    @property
    def outline(self) -> tuple[Section, ...]:
        """The sections as they are printed: those of the written notes, if there are any."""
        if self.written:
            return next(iter(self.written.outlines.values()))
        return self.sections

    @cached_property
    def flat_bullets(self) -> tuple[Bullet, ...]:
        """All entries as the flat layout prints them: the breaking changes come first."""
        return group_bullets(sorted(self.entries, key=lambda entry: not entry.breaking))


def group_bullets(entries: Iterable[Entry]) -> tuple[Bullet, ...]:
    """Put the entries on bullets. A shared bullet stands where the first of its entries did."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        bullet_id = entry.step.bullet if entry.step else entry.commits[0]
        groups.setdefault(bullet_id, []).append(entry)
    return tuple(Bullet(tuple(sorted(group, key=_step_order))) for group in groups.values())


def _step_order(entry: Entry) -> int:
    return entry.step.order if entry.step else 0


def all_sections(sections: Sequence[Section]) -> list[Section]:
    """Return the sections, each followed by those inside it."""
    found = []
    for section in sections:
        found.append(section)
        found += all_sections(section.sections)
    return found
