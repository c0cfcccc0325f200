"""The changes of a history that have real labels, as examples for each kind."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

from relnotes.changes.access import HistoryAccess
from relnotes.changes.duplicates import merge_parts
from relnotes.changes.grouping import find_changes
from relnotes.edits.apply import apply_edits
from relnotes.entries.describe import PendingEntry, describe
from relnotes.guess.features import FeatureReader, by_rule
from relnotes.guess.rules import Guesser
from relnotes.settings.schema import Kind
from relnotes.workspace import Workspace

FEWEST_OF_A_LABEL = 5

_RECENT_CHANGES = 500
_STEP = re.compile(r"\d+/\w+")  # `[2/N]`, where the preset does not fold series


class Example(NamedTuple):
    features: Mapping[str, float]
    labels: frozenset[str]
    """Of one kind. Empty for a change that has labels only of the other."""
    by_rules: str | None


class Examples(NamedTuple):
    by_kind: dict[Kind, list[Example]]
    """Oldest first."""
    untyped: Counter[str | None]
    """What the rules make of the titles of the changes that have no type."""
    recent: Sequence[tuple[PendingEntry, Sequence[str]]]
    """The newest changes, labelled or not, with their paths."""
    tree: Container[str]
    """Those of the rules' `tree` paths that the project has."""


def find_examples(workspace: Workspace, head: str) -> Examples:
    everything, label_set, config = (
        _described(workspace, head),
        workspace.label_set,
        workspace.settings.guess,
    )
    items = [item for item in reversed(everything) if item.labels]
    newest = everything[:_RECENT_CHANGES]
    diffs = workspace.diffs.diffs(item.change.head for item in (*items, *newest))
    tree = workspace.repository.paths_in(
        [head], (path for rule in config.rules for path in rule.tree)
    )
    rules = Guesser(config, label_set, tree[0], {})
    named = _label_names(items, workspace)
    reader = FeatureReader(frequent_labels(named))
    examples: dict[Kind, list[Example]] = {kind: [] for kind in get_args(Kind)}
    for item, names in zip(items, named, strict=True):
        paths = diffs[item.change.head.id].paths
        title = item.original_title or item.title
        found = reader.read(title, paths, item.person.name)
        by_rules = rules.guesses(replace(item, labels=(), typed_title=title), paths)
        for kind, of_kind in examples.items():
            own = frozenset(name for name in names if (label_set.kind(name) or "component") == kind)
            ruled = next((x.name for x in by_rules if label_set.kind(x.name) == kind), None)
            of_kind.append(Example(found | by_rule(ruled), own, ruled))
    untyped = Counter(
        next(
            (x.name for x in rules.guesses(item, ()) if label_set.kind(x.name) == "type"),
            None,
        )
        for item in everything
        if all(label_set.kind(label.name) != "type" for label in item.labels)
    )
    recent = [(item, diffs[item.change.head.id].paths) for item in newest]
    return Examples(examples, untyped, recent, tree[0])


def frequent_labels(of_changes: Iterable[Iterable[str]]) -> list[str]:
    counts = Counter(label for labels in of_changes for label in labels)
    return sorted(label for label, count in counts.items() if count >= FEWEST_OF_A_LABEL)


def _label_names(items: Sequence[PendingEntry], workspace: Workspace) -> list[set[str]]:
    """One spelling for each label.

    In a project `app`, `app-core` is `core` if both are in use, unless the config knows `app-core`.
    """
    key, project = (
        workspace.label_set.key,
        (workspace.site.project_path or "").rpartition("/")[2].lower(),
    )
    spellings: dict[str, str] = {}
    for label in (label for item in items for label in item.labels):
        spellings.setdefault(key(label.name), label.name)

    def spelling(name: str) -> str:
        is_long = name.lower().startswith((f"{project}-", f"{project}_"))
        short = (
            name[len(project) + 1 :] if is_long and not workspace.label_set.knows(name) else name
        )
        return spellings.get(key(short)) or spellings[key(name)]

    return [{spelling(label.name) for label in item.labels} for item in items]


def _described(workspace: Workspace, head: str) -> Sequence[PendingEntry]:
    label_set = workspace.label_set
    sources = HistoryAccess(
        workspace.site, workspace.commits, workspace.diffs, workspace.settings.long_lived_branches
    )
    found = find_changes(workspace.commits.between([], [head]), sources)
    changes = merge_parts([change for change in found if not change.only_joins])
    data = workspace.pull_data([change for change in changes if change.pr])
    if data.error:
        workspace.reporter.note(f"warning: {data.error}. It learns from the labels that it has")
    items = [
        describe(c, data.by_number.get(c.pr or 0), workspace.settings, label_set) for c in changes
    ]
    items, _ = apply_edits(items, (), workspace.store.every_edit(), label_set)

    def telling(item: PendingEntry) -> PendingEntry:
        labels = (
            x
            for x in item.labels
            if not (label_set.is_hidden(x.name) or label_set.is_breaking(x.name))
        )
        return replace(item, labels=tuple(x for x in labels if not _STEP.fullmatch(x.name)))

    return list(map(telling, items))
