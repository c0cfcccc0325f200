"""Whether a change meets a config's conditions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from relnotes.entries.describe import PendingEntry
from relnotes.globs import path_matcher
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import CATCH_ALL, Condition, Exclusions, Match, SectionRule, Settings

_one_glob = cache(lambda glob: path_matcher([glob]))


def meets_any(item: PendingEntry, conditions: Iterable[Condition], label_set: LabelSet) -> bool:
    return any(_meets(item, condition, label_set) for condition in conditions)


def is_by(item: PendingEntry, authors: Iterable[str]) -> bool:
    names = {plain_name(name) for name in (item.author, *item.person)}
    return any(plain_name(author) in names for author in authors)


def plain_name(name: str) -> str:
    """`dependabot`, `dependabot[bot]` and `app/dependabot` are one."""
    return name.casefold().removeprefix("@").removeprefix("app/").removesuffix("[bot]")


def may_depend_on_paths(items: Sequence[PendingEntry], settings: Settings) -> list[PendingEntry]:
    def within(sections: Sequence[SectionRule]) -> Iterator[Condition]:
        for section in sections:
            yield from (*section.when, *section.unless, *within(section.sections))

    everything = (*settings.exclude.when, *settings.exclude.unless, *within(settings.sections))
    titles = [condition.title for condition in everything if condition.paths]
    return [item for item in items if any(not t or t.search(item.typed_title) for t in titles)]


def _meets(item: PendingEntry, rule: Condition, label_set: LabelSet) -> bool:
    if (rule.paths and not item.paths) or (rule.title and not rule.title.search(item.typed_title)):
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


def _in_glob(glob: str, path: str) -> bool:
    return _one_glob(glob)(path)


def _matches(
    wanted: Sequence[str], present: Sequence[str], mode: Match, fits: Callable[[str, str], bool]
) -> bool:
    if not wanted:
        return True
    found = [any(fits(one, other) for other in present) for one in wanted]
    if not (all(found) if mode in ("all", "exactly") else any(found)):
        return False
    return mode in ("any", "all") or all(any(fits(w, other) for w in wanted) for other in present)


def exclusion(item: PendingEntry, rules: Exclusions, label_set: LabelSet) -> str | None:
    """What leaves it out, if anything does. It runs before guessing, so no guess ever does."""
    if item.is_shown is not None:
        return None if item.is_shown else f"'hide' at {item.edited_at}"
    if item.wants_no_note and not item.is_reworded:
        return "its release note, which is NONE"
    for label in item.labels:
        if label_set.is_excluded(label.name):
            return f"exclude.labels: {label.name}"
    titles = {item.typed_title, item.title}
    for rule in rules.titles:
        if any(map(rule.search, titles)):
            return f"exclude.titles: {rule.pattern}"
    if rules.authors and is_by(item, rules.authors):
        return f"exclude.authors: {item.author}"
    if meets_any(item, rules.when, label_set):
        return "a condition in exclude.when"
    is_wanted = not rules.unless or meets_any(item, rules.unless, label_set)
    return None if is_wanted else "exclude.unless, whose conditions it does not meet"
