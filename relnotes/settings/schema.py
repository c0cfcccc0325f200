"""The one definition of the config. Validation and docs/config.md both follow it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import Path
from typing import Literal

from relnotes.model import Bilingual, GuessMode, Layout, ShownLabels
from relnotes.regex import Regex
from relnotes.yamlfile.keys import (
    DateFormats,
    ForgeName,
    Name,
    RepoPath,
    TemplatePath,
    Translated,
    key,
)

FORMAT_VERSION = 1
CATCH_ALL = "*"
LINE_VARIABLE = re.compile(r"\$([A-Z][A-Z_]*)")
LINE_VARIABLES = (
    "TITLE",
    "FULL_TITLE",
    "NUMBER",
    "URL",
    "REFERENCE",
    "LABELS",
    "CATEGORY",
    "AUTHOR",
    "AUTHORS",
    "AUTHOR_URL",
)
BODY_VARIABLES = (
    "CHANGES",
    "CONTRIBUTORS",
    "NEW_CONTRIBUTORS",
    "PREVIOUS_TAG",
    "OWNER",
    "REPOSITORY",
    "RESOLVED_TAG",
    "RESOLVED_VERSION",
    "NEXT_MAJOR_VERSION",
    "NEXT_MINOR_VERSION",
    "NEXT_PATCH_VERSION",
)

Match = Literal["any", "all", "only", "exactly"]
Kind = Literal["type", "component"]
Evidence = Literal["version", "tag", "package", "files", "near", "wording"]
Level = Literal["patch", "minor", "major"]


@dataclass(frozen=True, kw_only=True)
class Condition:
    labels: tuple[Name, ...] = key('It has these labels; `"*"` stands for any change.')
    labels_mode: Match = key("`any` (default), `all`, `only` (no others) or `exactly`.", "any")
    paths: tuple[RepoPath, ...] = key("It changes files in these folders or globs.")
    paths_mode: Match = key("As `labels_mode`.", "any")
    authors: tuple[str, ...] = key("It is by one of these logins, names or e-mail addresses.")
    title: Regex | None = key("Its title, as typed, holds this pattern.", None)
    breaking: bool | None = key("It is breaking, or is not.", None)


@dataclass(frozen=True, kw_only=True, eq=False)
class SectionRule:
    id: str = key("Its name in the JSON. Default: its first label.", "")
    title: Translated = key("Its heading: one text, or one for each language.", dict)
    labels: tuple[Name, ...] = key(
        'Labels that put a change here; `"*"` takes the rest. Default: its id.'
    )
    breaking: bool = key("Breaking changes go here.", False)
    when: tuple[Condition, ...] = key("A change that meets one of these also goes here.")
    unless: tuple[Condition, ...] = key("Conditions that keep a change out of it.")
    collapse_after: int | None = key("With more entries than this, it is folded shut.", None)
    at_end: bool = key("It keeps its priority, but is printed after the others.", False)
    in_place: bool = key("Though it takes the rest, it is printed where it stands.", False)
    sections: tuple["SectionRule", ...] = key("Sections inside it, with the same keys.")


@dataclass(frozen=True, kw_only=True)
class MergeForm:
    subject: str = key("The subject holds this pattern. Case matters in all of `merges`.", "")
    body: str = key("The body holds this pattern; `^` and `$` match at each line.", "")
    needs: str = key("Text in the subject (without `subject`, the body), tested first.", "")
    forge: str = key("The forge that the number counts on. Default: the project's.", "")
    title: Literal["subject", "body"] = key(
        "Without a group `title`: the rest of the `subject`, or the `body`'s first line.", "subject"
    )
    labels: tuple[Name, ...] = key("Labels that the change gets.")
    joins: bool = key("The PR only gathers other PRs, which are listed in its place.", False)
    batch: bool = key("The subject numbers a PR for each branch, and `body` finds each.", False)
    first: bool = key("It is tried even before the forms of the project's forge.", False)


@dataclass(frozen=True, kw_only=True)
class MergeRules:
    forms: tuple[MergeForm, ...] = key(
        "Messages that land a PR, with the groups `number`, `title`, `branch`, `owner`, `project`.",
        adds=True,
    )
    not_titles: tuple[str, ...] = key("Patterns of a body's line that is no title.", adds=True)
    syncs: tuple[str, ...] = key("Patterns of a sync PR's branch or title.", adds=True)
    upstream: tuple[str, ...] = key("Patterns of a fork's merge from the project.", adds=True)
    imports: tuple[str, ...] = key("Patterns of a merge from another repository.", adds=True)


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
    not_labels: tuple[Regex, ...] = key(
        "Tags and template values that match one of these in full are no labels.", adds=True
    )
    headings: tuple[Name, ...] = key("Headings in a PR's body that list its labels.", adds=True)
    on_prs: bool = key(
        "The project labels its PRs, so a title's labels neither exclude nor raise the version.",
        False,
    )
    show: ShownLabels = key("Print `all`, `none`, or the `extra` that no heading tells.", "all")


@dataclass(frozen=True, kw_only=True)
class TitleRules:
    forms: tuple[Regex, ...] = key(
        "A prefix, with the group `type` and perhaps `scope` and `bang`.", adds=True
    )
    leads: tuple[Regex, ...] = key(
        "What may stand before a prefix. Its group `mark` may give the type.", adds=True
    )
    types: Mapping[str, tuple[str, ...]] = key(
        "For each label, the prefixes and emoji that state it, between spaces.", dict, adds=True
    )
    ranks: tuple[Name, ...] = key("Of several types in one change, the first here wins.", adds=True)
    folder_types: tuple[Name, ...] = key("Types that `tests/e2e:` may state.", adds=True)
    scope_types: tuple[Name, ...] = key("The only types that a scope may state.", adds=True)
    strip: tuple[Regex, ...] = key("Noise that is cut out of titles.", adds=True)
    partial: tuple[Regex, ...] = key("Cut out too, and the entry is marked partial.", adds=True)
    series: tuple[Regex, ...] = key("A step's marker; its first group is the ordinal.", adds=True)
    bumps: tuple[Regex, ...] = key(
        "A dependency's bump, with the groups `new` and, if it tells, `old`.", adds=True
    )
    fold_repeats: bool = key("Changes with the very same title share a bullet.", False)
    notes: tuple[Name, ...] = key(
        "Headings and code fences in a PR's body whose text replaces its title.", adds=True
    )


@dataclass(frozen=True, kw_only=True)
class BackportRules:
    words: tuple[Name, ...] = key("Words that call a PR's number the original.", adds=True)
    hedges: tuple[Name, ...] = key("Words before those that make it no whole copy.", adds=True)
    not_after: tuple[Name, ...] = key("Words right before those that make it no copy.", adds=True)
    not_before: tuple[Name, ...] = key("Words after the number that make it no copy.", adds=True)
    wrappers: tuple[Regex, ...] = key(
        "Words around a backport's title. The match is cut out, but for its group `title`.",
        adds=True,
    )


@dataclass(frozen=True, kw_only=True)
class RevertRules:
    words: tuple[Name, ...] = key("Verbs that say that a change undoes another.", adds=True)
    again: tuple[Name, ...] = key("Verbs before a quoted title that undo its revert.", adds=True)
    partial: tuple[Name, ...] = key("Words in a title that make it no whole revert.", adds=True)


@dataclass(frozen=True, kw_only=True)
class ReviewIds:
    own: tuple[Regex, ...] = key("A commit's own id in its body, as the group `id`.", adds=True)
    reverted: tuple[Regex, ...] = key("The id that a revert names, as the group `id`.", adds=True)


@dataclass(frozen=True, kw_only=True)
class ReleaseForm:
    title: Regex | None = key("The shortened title matches this pattern in full.", None)
    evidence: tuple[Evidence, ...] = key(
        "One of these must hold. Default: `version`, `tag`, `files`.", ("version", "tag", "files")
    )
    unless_paths: tuple[RepoPath, ...] = key("The row does not hold if one of these changes.")
    unless_only_paths: tuple[RepoPath, ...] = key("The row does not hold if only these change.")

    def matches(self, short_title: str) -> bool:
        return self.title is not None and self.title.fullmatch(short_title) is not None


@dataclass(frozen=True, kw_only=True)
class ChangelogForm:
    title: Regex | None = key("The title holds this pattern. Default: any title.", None)
    files: Regex | None = key("A changelog's path holds this pattern.", None)

    def fits(self, title: str) -> bool:
        return self.title is None or self.title.search(title) is not None

    def holds(self, path: str) -> bool:
        return self.files is not None and self.files.search(path) is not None


@dataclass(frozen=True, kw_only=True)
class Exclusions:
    labels: tuple[Name, ...] = key("Leave out changes with one of these labels.", adds=True)
    authors: tuple[str, ...] = key("Leave out these logins, names or e-mail addresses.", adds=True)
    titles: tuple[Regex, ...] = key("Leave out titles that hold one of these patterns.", adds=True)
    when: tuple[Condition, ...] = key("Leave out changes that meet one of these.", adds=True)
    unless: tuple[Condition, ...] = key("If given, leave out those that meet none.", adds=True)
    trailers: tuple[Regex, ...] = key("Leave out commits with such a line, in full.", adds=True)
    releases: tuple[ReleaseForm, ...] = key("The wordings of version bumps.", adds=True)
    release_noise: tuple[Regex, ...] = key("Cut from a title before `releases`.", adds=True)
    release_words: Mapping[str, tuple[Name, ...]] = key(
        "For each word in `releases`, its other spellings. `filler` is dropped.", dict, adds=True
    )
    version_files: tuple[RepoPath, ...] = key("Files that a version bump changes.", adds=True)
    changelogs: tuple[ChangelogForm, ...] = key("Leave out what changes only these.", adds=True)


@dataclass(frozen=True, kw_only=True)
class GuessRule:
    label: str = key("The label to guess.", "")
    words: tuple[Name, ...] = key("The title holds one of these words or phrases.")
    verbs: tuple[str, ...] = key("The title opens with one of these words, between spaces.")
    title: Regex | None = key("The title holds this pattern.", None)
    paths: tuple[RepoPath, ...] = key(
        "A changed file is in one of these folders or matches a glob."
    )
    share: float = key("The least share of the changed files that must match `paths`.", 0.0)
    tree: tuple[RepoPath, ...] = key("The release's tree has one of these paths.")


@dataclass(frozen=True, kw_only=True)
class Guessing:
    mode: GuessMode = key("As `--guess`.", "place")
    precision: float = key("The share of learnt guesses that should be right.", 0.9)
    ignore_paths: tuple[RepoPath, ...] = key(
        "Files that count only when a change touches nothing else.", adds=True
    )
    rules: tuple[GuessRule, ...] = key("For each kind, the first rule that fits wins.", adds=True)
    fallbacks: tuple[GuessRule, ...] = key(
        "Rules for a change that is left with no type and no component.", adds=True
    )
    areas: tuple[Regex, ...] = key("What may stand before a title's opening verb.", adds=True)

    @property
    def tree_paths(self) -> list[str]:
        """The paths whose presence decides which rules hold."""
        return [path for rule in (*self.rules, *self.fallbacks) for path in rule.tree]


@dataclass(frozen=True, kw_only=True)
class Package:
    paths: tuple[RepoPath, ...] = key("As `--path`.")
    tag_prefix: str | None = key("As `--tag-prefix`.", None)


@dataclass(frozen=True, kw_only=True)
class TagRules:
    not_releases: tuple[Regex, ...] = key(
        "A tag that holds one of these patterns is no release, as `v3.5.dev0`.", adds=True
    )
    not_packages: tuple[Name, ...] = key("Prefixes that name no package, as `release`.", adds=True)
    package_parents: tuple[RepoPath, ...] = key(
        "Folders in which a tag's package is looked for, besides the top.", adds=True
    )
    manifests: tuple[Name, ...] = key("Files that show a folder to be a package.", adds=True)


@dataclass(frozen=True, kw_only=True)
class Credit:
    contributors: bool = key("As `--contributors`.", False)
    bots: tuple[str, ...] = key(
        "Logins, names and addresses to set aside; `*` is a wildcard.", adds=True
    )


@dataclass(frozen=True, kw_only=True)
class LintRules:
    require: tuple[Kind, ...] = key("The kinds of label that a PR must have.")
    types: tuple[Name, ...] = key("The types that meet that demand. Default: all.")
    headings: tuple[str, ...] = key("Headings that the body must fill; `A | B` takes either.")
    vague_titles: tuple[Regex, ...] = key("Titles that say nothing, in full.", adds=True)


@dataclass(frozen=True, kw_only=True)
class BumpRules:
    major: tuple[Name, ...] = key(
        "Labels that raise the major number, as breaking changes do.", adds=True
    )
    minor: tuple[Name, ...] = key("Labels that raise the minor number.", adds=True)
    patch: tuple[Name, ...] = key(
        "Labels that raise the patch number, so that `fallback` is not used.", adds=True
    )
    default: Level = key("What any other change raises.", "patch")
    fallback: Level = key("What is raised if no change has one of these labels.", "patch")
    labels_only: bool = key(
        "A breaking change raises nothing by itself, and `major` takes 0.x to 1.0.", False
    )


@dataclass(frozen=True, kw_only=True)
class Body:
    text: str = key("The whole notes, with `$CHANGES` and the like.", "")
    heading: str = key("A section's heading.", "## $TITLE")
    untitled: str = key("The id of a section that has no heading when it comes first.", "")
    no_changes: str = key("`$CHANGES` when there are none.", "* No changes")
    no_contributors: str = key("`$CONTRIBUTORS` when there are none.", "No contributors")
    newcomer: str = key(
        "A line of `$NEW_CONTRIBUTORS`.",
        "* $AUTHOR_MENTION made their first contribution in #$NUMBER",
    )
    no_newcomers: str = key("`$NEW_CONTRIBUTORS` when there are none.", "* No new contributors")


@dataclass(frozen=True, kw_only=True)
class Replacement:
    search: str = key("A text, or JavaScript's `/pattern/flags`.", "")
    replace: str = key("Markdown, with `$1` for a group. Default: nothing.", "")


@dataclass(frozen=True, kw_only=True)
class ReportFields:
    name: tuple[str, ...] = key("Headings of the person's name.", adds=True)
    project: tuple[str, ...] = key("Headings of their project.", adds=True)
    done: tuple[str, ...] = key("Headings of the work done.", adds=True)
    next: tuple[str, ...] = key("Headings of the work to come.", adds=True)
    questions: tuple[str, ...] = key("Headings of their questions.", adds=True)
    link: tuple[str, ...] = key("Headings of the link to the full report.", adds=True)
    mentor: tuple[str, ...] = key("Headings of the mentor's comment.", adds=True)


@dataclass(frozen=True, kw_only=True)
class DigestRules:
    aliases: Mapping[str, tuple[str, ...]] = key("For each login, its names and addresses.", dict)
    fields: ReportFields = key("The headings of a weekly report.", ReportFields)
    placeholders: tuple[str, ...] = key("Text that means a field was left blank.", adds=True)


@dataclass(frozen=True, kw_only=True)
class Headings:
    highlights: Translated = key("Over the highlights.", dict)
    upgrade: Translated = key("Over the upgrade notes.", dict)
    known_issues: Translated = key("Over the known issues.", dict)
    internal: Translated = key("Over the folded internal work.", dict)
    rest: Translated = key("Over the changes that the text does not cite.", dict)
    upgrade_words: Regex | None = key(
        "A heading with this pattern warns of breaking changes.", None
    )
    internal_words: Regex | None = key("A model's topic with this pattern is folded.", None)


@dataclass(frozen=True, kw_only=True)
class InternalRule:
    section: str = key("The section whose title it goes under. Default: the change's own.", "")
    paths: tuple[RepoPath, ...] = key("It changes only these files, or those of other rules.")
    labels: tuple[Name, ...] = key("Or it has one of these labels.")
    unless: Regex | None = key("`labels` do not count if its title holds this pattern.", None)
    title: Regex | None = key("Or its title holds this pattern.", None)
    whole_title: Regex | None = key("Or this is all its title, despite `open_titles`.", None)


@dataclass(frozen=True, kw_only=True)
class DraftRules:
    internal: tuple[InternalRule, ...] = key("The kinds of work that are folded.", adds=True)
    ignore_paths: tuple[RepoPath, ...] = key("Files that do not count for `paths`.", adds=True)
    open_labels: tuple[Name, ...] = key("With one of these, only `paths` fold a change.", adds=True)
    open_titles: tuple[Regex, ...] = key(
        "With one of these in its title, `labels` and `title` do not fold a change.", adds=True
    )
    side_paths: tuple[RepoPath, ...] = key(
        "Files outside the product. In them alone, even a fix is folded by a rule.", adds=True
    )
    vague_labels: tuple[Name, ...] = key(
        "Labels that name no topic, scope or component.", adds=True
    )
    alone_labels: tuple[Name, ...] = key(
        "A change with one of these is never folded, and gets a bullet of its own.", adds=True
    )


@dataclass(frozen=True, kw_only=True)
class PresetHints:
    tree: tuple[RepoPath, ...] = key("The tree has one of these paths.")
    files: Mapping[str, Regex] = key("One of these files holds its pattern.", dict)
    project: Regex | None = key("`OWNER/NAME` holds this pattern.", None)
    titles: Regex | None = key("A third of the recent titles hold this pattern.", None)


@dataclass(frozen=True, kw_only=True)
class Settings:
    version: int = key("The format of this file.", FORMAT_VERSION)
    extends: str = key("A preset, a file beside this one, or `none`.", "oneflow")
    replace: tuple[Name, ...] = key("Keys to inherit nothing for, such as `exclude.titles`.")
    repo: str | None = key("As `--repo`.", None)
    forge: ForgeName | None = key("A self-hosted forge's kind, and perhaps its address.", None)
    languages: tuple[Name, ...] = key("As `--lang`.", ("zh", "en"))
    bilingual: Bilingual = key("As `--bilingual`.", "paired")
    layout: Layout = key("As `--layout`.", "sections")
    oldest_first: bool = key("Entries run oldest first.", False)
    template: TemplatePath | None = key("As `--template`, from this file's folder.", None)
    line: str | None = key("An entry's line, with `$TITLE`, `$NUMBER` and the like.", None)
    body: Body = key("Your own Markdown around the changes.", Body)
    replacements: tuple[Replacement, ...] = key("Made in Markdown notes, in order.", adds=True)
    catalogs: Path | None = key("A folder of `LANG.po` catalogs, relative to this file.", None)
    timezone: tzinfo | None = key("The zone of the date. Default: the tag's own.", None)
    date_format: DateFormats = key(
        "A CLDR pattern such as `yyyy-MM-dd`, or `short` or `long`.", dict
    )
    long_lived_branches: tuple[Name, ...] = key(
        "For a PR from one of these branches, the PRs inside it are listed; `*` is a wildcard.",
        adds=True,
    )
    merges: MergeRules = key("How the messages of landed PRs are read.", MergeRules)
    labels: LabelRules = key("How labels are read.", LabelRules)
    titles: TitleRules = key("How titles are read.", TitleRules)
    backports: BackportRules = key("How backports are read.", BackportRules)
    reverts: RevertRules = key("The words of a revert.", RevertRules)
    review_ids: ReviewIds = key("How a revert names its target in a review tool.", ReviewIds)
    sections: tuple[SectionRule, ...] = key("The sections, by priority.")
    section_titles: Mapping[str, Translated] = key("For a section's id, its title.", dict)
    exclude: Exclusions = key("What is left out.", Exclusions)
    guess: Guessing = key("How missing labels are guessed.", Guessing)
    paths: tuple[RepoPath, ...] = key("As `--path`.")
    tag_prefix: str | None = key("As `--tag-prefix`.", None)
    packages: Mapping[str, Package] = key("The packages of a monorepo, by name.", dict)
    tags: TagRules = key("How tags are read.", TagRules)
    credit: Credit = key("Who is thanked.", Credit)
    lint: LintRules = key("What `relnotes lint` demands.", LintRules)
    bump: BumpRules = key("How `relnotes next-version` counts.", BumpRules)
    digest: DigestRules = key("How `relnotes digest` reads people and reports.", DigestRules)
    headings: Headings = key("The usual headings of written notes.", Headings)
    draft: DraftRules = key("What `relnotes draft` folds when it has no writer.", DraftRules)
    glossary: Mapping[str, Translated] = key("For `translate`: each term's translation.", dict)
    suits: PresetHints = key(
        "In a preset: the signs by which `relnotes init` picks it.", PresetHints
    )
