"""The one definition of the config. Validation and docs/config.md both follow it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NewType
from zoneinfo import ZoneInfo

from relnotes.model import Bilingual, GuessMode, Layout

FORMAT_VERSION = 1
CATCH_ALL = "*"

# One text for every language, or a text for each.
Translated = NewType("Translated", Mapping[str, str])
# A short name. Several may share one YAML value, with commas between them.
Name = NewType("Name", str)
DateFormats = NewType("DateFormats", Mapping[str, str])
# A path or a glob from the repository's top.
RepoPath = NewType("RepoPath", str)
Regex = re.Pattern[str]


def key(doc: str, default: Any = (), *, adds: bool = False) -> Any:
    """A config key. A list that `adds` goes before the inherited one instead of replacing it."""
    metadata = {"doc": doc, "adds": adds}
    if callable(default):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True, kw_only=True)
class SectionRule:
    id: str = key("Its name in the JSON. Default: its first label.", "")
    title: Translated = key("Its heading: one text, or one for each language.", dict)
    labels: tuple[Name, ...] = key('Labels that select it; `"*"` takes the rest. Default: its id.')
    breaking: bool = key("Breaking changes select it.", False)
    at_end: bool = key("It keeps its priority, but is printed after the others.", False)
    sections: tuple["SectionRule", ...] = key("Sections inside it, with the same keys.")


@dataclass(frozen=True, kw_only=True)
class LabelRules:
    types: tuple[Name, ...] = key("Labels that say what kind of change it is.", adds=True)
    components: tuple[Name, ...] = key(
        "Labels that say where it is. A section's label that is no type counts too.", adds=True
    )
    breaking: tuple[Name, ...] = key("Labels that mark a breaking change.", adds=True)
    aliases: Mapping[str, tuple[Name, ...]] = key(
        "For each label, its other spellings.", dict, adds=True
    )
    hidden: tuple[Name, ...] = key("Labels that are never output; `*` is a wildcard.", adds=True)
    prefixes: tuple[Name, ...] = key("Words cut off a title as `word:` and made labels.", adds=True)


@dataclass(frozen=True, kw_only=True)
class Exclusions:
    labels: tuple[Name, ...] = key("Leave out changes with one of these labels.", adds=True)
    authors: tuple[str, ...] = key("Leave out these logins, names or e-mail addresses.", adds=True)
    titles: tuple[Regex, ...] = key("Leave out titles that hold one of these patterns.", adds=True)


@dataclass(frozen=True, kw_only=True)
class GuessRule:
    label: str = key("The label to guess.", "")
    words: tuple[Name, ...] = key("The title holds one of these words or phrases.")
    title: Regex | None = key("The title holds this pattern.", None)
    paths: tuple[RepoPath, ...] = key(
        "A changed file is in one of these folders or matches a glob."
    )
    share: float = key("The least share of the changed files that must match `paths`.", 0.0)
    tree: tuple[RepoPath, ...] = key("The release's tree has one of these paths.")


@dataclass(frozen=True, kw_only=True)
class Guessing:
    mode: GuessMode = key("As `--guess`.", "place")
    ignore_paths: tuple[RepoPath, ...] = key(
        "Files that count only when a change touches nothing else.", adds=True
    )
    rules: tuple[GuessRule, ...] = key("For each kind, the first rule that fits wins.", adds=True)


@dataclass(frozen=True, kw_only=True)
class Settings:
    version: int = key("The format of this file.", FORMAT_VERSION)
    extends: str = key("A preset, a file beside this one, or `none`.", "oneflow")
    replace: tuple[Name, ...] = key("Keys to inherit nothing for, such as `exclude.titles`.")
    repo: str | None = key("As `--repo`.", None)
    languages: tuple[Name, ...] = key("As `--lang`.", ("zh", "en"))
    bilingual: Bilingual = key("As `--bilingual`.", "paired")
    layout: Layout = key("As `--layout`.", "sections")
    template: Path | None = key("As `--template`, relative to this file.", None)
    catalogs: Path | None = key("A folder of `LANG.po` catalogs, relative to this file.", None)
    timezone: ZoneInfo | None = key("The zone of the date. Default: the tag's own.", None)
    date_format: DateFormats = key(
        "A CLDR pattern such as `yyyy-MM-dd`, or `short` or `long`.", dict
    )
    long_lived_branches: tuple[Name, ...] = key(
        "A PR from one of these branches is opened up; `*` is a wildcard.", adds=True
    )
    labels: LabelRules = key("How labels are read.", LabelRules)
    sections: tuple[SectionRule, ...] = key("The sections, by priority.")
    exclude: Exclusions = key("What is left out.", Exclusions)
    guess: Guessing = key("How missing labels are guessed.", Guessing)
