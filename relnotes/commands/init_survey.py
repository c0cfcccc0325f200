"""What a repository's recent history says about its conventions."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from relnotes.changes.access import HistoryAccess
from relnotes.changes.grouping import find_changes
from relnotes.commands.init_tags import newest_tags, tag_patterns
from relnotes.entries.describe import PendingEntry, describe
from relnotes.files import is_inside
from relnotes.messages import Message
from relnotes.records import Change
from relnotes.settings.labels import LabelSet
from relnotes.settings.loading import load_settings, preset_names
from relnotes.settings.schema import PresetHints
from relnotes.text import normalize
from relnotes.workspace import Workspace

_RECENT_COMMITS = 2000
_MOST_PULLS = 200
_MOST_SECTIONS = 10
_INNER = ("feature", "bug", "performance", "enhancement", "refactor", "documentation")
_FALLBACK = "base"
_SAYS_NOTHING = re.compile(r"misc|miscellaneous|others?|其他|其它", re.IGNORECASE)
_WORD_AND_COLON = re.compile(r"([^\W\d_]{2,12})(?:\([^()]*\))?[:：]")
_END_OF_PREFIX = re.compile(r"[-_/@.]*(?:(?<![a-z])v\.?)?$", re.IGNORECASE)
_DEEPEST_FOLDER = 3
_FEWEST_IN_FOLDER = 8
_SURE = 0.85


@dataclass(frozen=True, kw_only=True)
class Survey:
    changes: int
    preset: str
    why: Message
    sections: list[tuple[str, int]]
    """Frequent labels that the preset has no section for, and how often each is used."""
    inner: list[str]
    """The sections by type that go inside them, where the preset prints no type."""
    empty_labels: list[str]
    prefixes: list[str]
    folders: dict[str, list[str]]
    """For a label, the folders whose changes nearly always have it."""
    packages: dict[str, tuple[str, str]]
    """By name: a folder, and the prefix of its tags."""
    tag_patterns: list[str]


def survey(workspace: Workspace) -> Survey:
    """Choose a preset, and find what the project's config should add to it."""
    sources = HistoryAccess(
        workspace.site, workspace.commits, workspace.diffs, workspace.settings.long_lived_branches
    )
    found = find_changes(workspace.commits.latest(_RECENT_COMMITS), sources)
    changes = [change for change in found if not change.only_joins]
    data = workspace.pull_data([change for change in changes if change.pr][:_MOST_PULLS])
    if data.error:
        workspace.reporter.note(Message("only titles are looked at: {error}", error=data.error))
    preset, why = _choose_preset(workspace, changes)
    settings = load_settings(preset=preset)
    label_set = LabelSet(settings)
    items = []
    for change in changes:
        pull = data.by_number.get(change.pr or 0)
        items.append(describe(change, pull, settings, label_set))

    least = max(3, len(changes) // 100)
    frequent = _frequent_labels(items, least, label_set)
    sections = []
    empty_labels = []
    for name, count in frequent:
        if label_set.knows(name):
            continue
        if _SAYS_NOTHING.fullmatch(name):
            empty_labels.append(name)
        elif not settings.suits.titles:  # Such titles' scopes are printed on each line already.
            sections.append((name, count))
    sections = sections[:_MOST_SECTIONS]
    placed = [name for name, _ in sections]
    placed += [name for name, _ in frequent if label_set.kind(name) == "component"]
    section_ids = {section.id for section in settings.sections}
    tags = list(workspace.repository.tags.values())
    return Survey(
        changes=len(changes),
        preset=preset,
        why=why,
        sections=sections,
        inner=[name for name in _INNER if name in section_ids and settings.labels.show != "all"],
        empty_labels=empty_labels,
        prefixes=_new_title_prefixes(items, least, label_set),
        folders=_folders(workspace, items, placed, label_set),
        packages=_packages(workspace, [tag.prefix for tag in newest_tags(tags)]),
        tag_patterns=tag_patterns(tags),
    )


def _frequent_labels(
    items: Sequence[PendingEntry], least: int, label_set: LabelSet
) -> list[tuple[str, int]]:
    """Return the labels that are shown and used at least `least` times, with their counts."""
    names: list[str] = []
    for item in items:
        names.extend(label.name for label in item.labels)
    counts = _by_spelling(names)
    return [(name, n) for name, n in counts if n >= least and not label_set.is_hidden(name)]


def _new_title_prefixes(
    items: Sequence[PendingEntry], least: int, label_set: LabelSet
) -> list[str]:
    """Return the words that often stand before a title's colon, and that the preset lacks."""
    words = []
    for item in items:
        match = _WORD_AND_COLON.match(item.title)
        if match:
            words.append(match[1])
    counts = _by_spelling(words)
    return [word for word, n in counts if n >= least and not label_set.is_prefix(word)]


def _choose_preset(workspace: Workspace, changes: Sequence[Change]) -> tuple[str, Message]:
    """Return the preset that fits best, and why."""
    named = workspace.options.get("preset")
    if named:
        return named, Message("it was asked for")
    fits = {}
    for name in preset_names():
        fit = _fit(workspace, load_settings(preset=name).suits, changes)
        if fit:
            fits[name] = fit
    if not fits:
        return _FALLBACK, Message("no other preset's signs were found")
    best = min(fits, key=lambda name: (fits[name].rank, str(fits[name].why)))
    return best, fits[best].why


@dataclass(frozen=True)
class _Fit:
    rank: int
    """Lower is surer: the tree or the project's name says more than a habit in titles does."""
    why: Message


def _fit(workspace: Workspace, hints: PresetHints, changes: Sequence[Change]) -> _Fit | None:
    paths = workspace.repository.paths_in(["HEAD"], hints.tree)[0]
    if paths:
        return _Fit(0, Message("the tree has {path}", path=min(paths)))
    project = workspace.site.project_path or ""
    if hints.project and hints.project.search(project):
        return _Fit(1, Message("the project is {project}", project=project))
    root = workspace.repository.root
    for name, pattern in hints.files.items():
        path = root / name
        is_readable = path.is_file() and is_inside(path, root)
        if is_readable and pattern.search(path.read_text("utf-8", "replace")):
            return _Fit(2, Message("{file} follows it", file=name))
    if hints.titles and changes:
        hits = sum(1 for change in changes if hints.titles.search(change.title))
        if hits * 3 >= len(changes):
            return _Fit(
                3,
                Message(
                    "{hits} of the last {total} titles follow it", hits=hits, total=len(changes)
                ),
            )
    return None


def _by_spelling(words: Iterable[str]) -> list[tuple[str, int]]:
    """Most frequent first, each in its most frequent spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for word in words:
        spellings[normalize(word)][word] += 1
    totals = [(found.most_common(1)[0][0], found.total()) for found in spellings.values()]
    return sorted(totals, key=lambda total: (-total[1], total[0]))


def _folders(
    workspace: Workspace, items: Sequence[PendingEntry], labels: Sequence[str], label_set: LabelSet
) -> dict[str, list[str]]:
    labelled = [item for item in items if item.labels or item.tags]
    diffs = workspace.diffs.diffs(item.change.head for item in labelled)
    changes_in: Counter[str] = Counter()
    labels_in: dict[str, Counter[str]] = defaultdict(Counter)
    for item in labelled:
        keys = {label_set.key(label.name) for label in item.labels}
        for folder in _main_folders(diffs[item.change.head.id].paths):
            changes_in[folder] += 1
            labels_in[folder].update(keys)
    folders: dict[str, list[str]] = defaultdict(list)
    for folder, total in sorted(changes_in.items()):
        for label in labels:
            hits = labels_in[folder][label_set.key(label)]
            if hits < _FEWEST_IN_FOLDER or hits < _SURE * total:
                continue
            if not any(folder.startswith(f"{outer}/") for outer in folders[label]):
                folders[label].append(folder)
    return dict(folders)


def _main_folders(paths: Collection[str]) -> list[str]:
    """Return the folders near the root that hold over half of these paths."""
    counts: Counter[str] = Counter()
    for path in paths:
        parts = PurePosixPath(path).parent.parts[:_DEEPEST_FOLDER]
        for depth in range(1, len(parts) + 1):
            counts["/".join(parts[:depth])] += 1
    return [folder for folder, count in counts.items() if count * 2 > len(paths)]


def _packages(workspace: Workspace, prefixes: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Tags such as `web-v1.0` belong to a folder called `web`, where there are several prefixes."""
    if len(prefixes) < 2:
        return {}
    folders = sorted(
        workspace.repository.folders("HEAD"), key=lambda folder: (folder.count("/"), folder)
    )
    packages = {}
    for prefix in prefixes:
        path = _END_OF_PREFIX.sub("", prefix)
        name = path.rpartition("/")[2]
        for folder in folders:
            if name and normalize(PurePosixPath(folder).name) == normalize(name):
                packages[name] = (folder, prefix)
                break
    return dict(sorted(packages.items()))
