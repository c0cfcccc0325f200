"""The public model: what `generate` returns, the JSON shows and templates read."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Origin = Literal["forge", "title", "body", "edited", "guessed"]
Reason = Literal["already-released", "reverted", "excluded", "merge", "outside-path"]
Layout = Literal["sections", "flat"]
Bilingual = Literal["paired", "stacked"]
GuessMode = Literal["off", "place", "show"]
Format = Literal["markdown", "json"]

# The key of a translated text that serves every language.
ANY_LANGUAGE = "*"


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    origin: Origin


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


@dataclass(frozen=True, slots=True, kw_only=True)
class LeftOut:
    """A change in the range that the notes do not list, and why."""

    pr: int | None
    commits: tuple[str, ...]
    reason: Reason
    title: str
    because_of: str | None = None
    """The commit that already shipped it, that reverted it, or that it reverts."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    """A heading with entries under it, directly or in its own sections."""

    id: str
    title: Mapping[str, str] = field(hash=False)
    """By language."""
    entries: tuple[Entry, ...]
    sections: tuple["Section", ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Style:
    """How the config and the options ask for a release to be rendered."""

    languages: tuple[str, ...]
    bilingual: Bilingual
    layout: Layout
    date_format: Mapping[str, str] = field(hash=False)
    show_guesses: bool
    template: Path | None
    catalogs: Path | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Release:
    version: str
    """The tag, the name given, or `Unreleased`."""
    previous: str | None
    date: datetime.date
    entries: tuple[Entry, ...]
    """Newest first."""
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
    omitted: int = 0
    """How many entries were dropped to fit a forge's limit."""
