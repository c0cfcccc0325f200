"""Whether a change meets a config's conditions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from relnotes.core.globs import path_matcher
from relnotes.core.labels import Described
from relnotes.settings.schema import CATCH_ALL, Condition, Match, SectionRule, Settings
from relnotes.settings.vocabulary import Vocabulary

_one_glob = cache(lambda glob: path_matcher([glob]))


def meets_any(item: Described, conditions: Iterable[Condition], vocabulary: Vocabulary) -> bool:
    return any(_meets(item, condition, vocabulary) for condition in conditions)


def is_by(item: Described, authors: Iterable[str]) -> bool:
    names = {plain_name(name) for name in (item.author, *item.person)}
    return any(plain_name(author) in names for author in authors)


def plain_name(name: str) -> str:
    """`dependabot`, `dependabot[bot]` and `app/dependabot` are one."""
    return name.casefold().removeprefix("@").removeprefix("app/").removesuffix("[bot]")


def may_depend_on_paths(items: Sequence[Described], settings: Settings) -> list[Described]:
    def within(sections: Sequence[SectionRule]) -> Iterator[Condition]:
        for section in sections:
            yield from (*section.when, *section.unless, *within(section.sections))

    everything = (*settings.exclude.when, *settings.exclude.unless, *within(settings.sections))
    titles = [condition.title for condition in everything if condition.paths]
    return [item for item in items if any(not t or t.search(item.typed_title) for t in titles)]


def _meets(item: Described, rule: Condition, vocabulary: Vocabulary) -> bool:
    if (rule.paths and not item.paths) or (rule.title and not rule.title.search(item.typed_title)):
        return False

    def same_label(wanted: str, label: str) -> bool:
        return vocabulary.key(wanted) == vocabulary.key(label)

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
