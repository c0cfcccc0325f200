"""Whether a change meets a config's conditions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from relnotes.conventions.trailers import trailer_lines
from relnotes.entries.describe import PendingEntry
from relnotes.entries.release_commits import ReleaseCommits, ReleaseFacts
from relnotes.globs import path_matcher
from relnotes.messages import Message, joined
from relnotes.records import Change, Commit
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import CATCH_ALL, Condition, Exclusions, Match, SectionRule, Settings


def meets_any(item: PendingEntry, conditions: Iterable[Condition], label_set: LabelSet) -> bool:
    """Return whether the change meets at least one of the conditions."""
    return any(_meets(item, condition, label_set) for condition in conditions)


def is_kept_out(item: PendingEntry, conditions: Sequence[Condition], label_set: LabelSet) -> bool:
    """Return whether the change meets one of the conditions, without the labels that only sort."""
    return bool(conditions) and meets_any(without_sorting_labels(item), conditions, label_set)


def without_sorting_labels(item: PendingEntry) -> PendingEntry:
    """Return the change without the labels that its PR lacks."""
    labels = tuple(label for label in item.labels if not label.only_sorts)
    return item if len(labels) == len(item.labels) else replace(item, labels=labels)


def is_by(item: PendingEntry, authors: Iterable[str]) -> bool:
    """Return whether the author's login, name or address is among these."""
    names = {plain_name(name) for name in (item.author, *item.person)}
    return any(plain_name(author) in names for author in authors)


def plain_name(name: str) -> str:
    """Return one spelling for `dependabot`, `dependabot[bot]` and `app/dependabot`."""
    return name.casefold().removeprefix("@").removeprefix("app/").removesuffix("[bot]")


def title_filter_for_paths(settings: Settings) -> Callable[[str], bool]:
    """Return a test of whether a condition may ask for the paths of a change with this title."""
    conditions = [
        *settings.exclude.when,
        *settings.exclude.unless,
        *_conditions_in(settings.sections),
    ]
    on_paths = [condition for condition in conditions if condition.paths]
    return lambda title: any(_title_fits(title, rule) for rule in on_paths)


def _conditions_in(sections: Sequence[SectionRule]) -> Iterator[Condition]:
    for section in sections:
        yield from section.when
        yield from section.unless
        yield from _conditions_in(section.sections)


def _title_fits(title: str, rule: Condition) -> bool:
    return not rule.title or rule.title.search(title) is not None


def _meets(item: PendingEntry, rule: Condition, label_set: LabelSet) -> bool:
    if rule.paths and not item.paths:
        return False
    if not _title_fits(item.raw_title, rule):
        return False

    def same_label(wanted: str, label: str) -> bool:
        return label_set.key(wanted) == label_set.key(label)

    names = [label.name for label in item.labels]
    return (
        (CATCH_ALL in rule.labels or _matches(rule.labels, names, rule.labels_mode, same_label))
        and _matches(rule.paths, item.paths, rule.paths_mode, _in_glob)
        and (not rule.authors or is_by(item, rule.authors))
        and rule.breaking in (None, item.breaking)
    )


@cache
def _one_glob(glob: str) -> Callable[[str], bool]:
    return path_matcher([glob])


def _in_glob(glob: str, path: str) -> bool:
    return _one_glob(glob)(path)


def _matches(
    wanted: Sequence[str], present: Sequence[str], mode: Match, fits: Callable[[str, str], bool]
) -> bool:
    if not wanted:
        return True
    found = [any(fits(one, other) for other in present) for one in wanted]
    enough = all if mode in ("all", "exactly") else any
    if not enough(found):
        return False
    if mode in ("any", "all"):
        return True
    # The other modes allow nothing but what is wanted.
    return all(any(fits(one, other) for one in wanted) for other in present)


def _own_titles(item: PendingEntry) -> set[str]:
    """A change's titles, without the wording that an edit gave it."""
    if item.original_title in (None, item.title):
        return {item.raw_title, item.title}
    return {item.raw_title}


def _skipping_trailer(change: Change, rules: Exclusions) -> str | None:
    """Return the line by which the commit that landed a change, or all its work, opts out."""
    if not change.commits:
        return None
    line = _skipping_line(change.head, rules)
    if line or not change.head.is_merge:
        return line
    for commit in change.work:
        line = _skipping_line(commit, rules)
        if line is None:
            break
    return line


def _skipping_line(commit: Commit, rules: Exclusions) -> str | None:
    if ":" not in commit.body:
        return None
    lines = []
    for line in trailer_lines(commit.body):
        if any(rule.fullmatch(line) for rule in rules.trailers):
            lines.append(line)
    # In a squash, each line speaks only for the commit that it stands under.
    if not lines or len(lines) < f"\n\n{commit.body}".count("\n\n* "):
        return None
    return lines[0]


def exclusion(
    item: PendingEntry,
    rules: Exclusions,
    label_set: LabelSet,
    release_commits: ReleaseCommits,
    facts: ReleaseFacts,
) -> Message | None:
    """Return what excludes the change, if anything. It runs before guessing, so no guess does."""
    if item.is_shown is not None:
        return None if item.is_shown else Message("'hide' at {place}", place=item.edited_at)
    if item.wants_no_note and not item.is_reworded:
        return Message("its release note, which is NONE")
    for label in item.labels:
        if label_set.is_excluded(label.name) and not label.only_sorts:
            return joined(["exclude.labels", label.name], ": ")
    for rule in rules.titles:
        if any(map(rule.search, _own_titles(item))):
            return joined(["exclude.titles", rule.pattern], ": ")
    trailer = _skipping_trailer(item.change, rules)
    if trailer:
        return joined(["exclude.trailers", trailer], ": ")
    # That a commit only makes a release is inferred, and a person's words for it weigh more.
    if not item.is_worded_by_hand:
        evidence = release_commits.evidence(item.change, item.raw_title, item.paths, facts)
        if evidence:
            return evidence
    return _excluding_condition(item, rules, label_set)


def _excluding_condition(
    item: PendingEntry, rules: Exclusions, label_set: LabelSet
) -> Message | None:
    if rules.authors and is_by(item, rules.authors):
        return joined(["exclude.authors", item.author], ": ")
    if is_kept_out(item, rules.when, label_set):
        return Message("a condition in exclude.when")
    if rules.unless and not meets_any(without_sorting_labels(item), rules.unless, label_set):
        return Message("exclude.unless, whose conditions it does not meet")
    return None
