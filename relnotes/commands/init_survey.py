"""What a repository's recent history says about its conventions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from relnotes.changes.access import HistoryAccess
from relnotes.changes.grouping import find_changes
from relnotes.commands.init_labels import ProjectLabels, project_labels
from relnotes.commands.init_languages import project_languages
from relnotes.commands.init_tags import newest_tags, tag_patterns
from relnotes.entries.contributors import find_authors, named_in_trailers
from relnotes.entries.describe import PendingEntry, describe
from relnotes.files import is_inside
from relnotes.history.authors import AuthorReader
from relnotes.history.packages import package_folders, package_name
from relnotes.messages import Message
from relnotes.pipeline.ranges import package_layout
from relnotes.records import Change
from relnotes.settings.labels import LabelSet
from relnotes.settings.loading import load_settings, preset_names
from relnotes.settings.schema import PresetHints
from relnotes.text import normalize
from relnotes.versions import split_tag
from relnotes.workspace import Workspace

_RECENT_COMMITS = 2000
_MOST_PULLS = 200
# Habits change, so only the newest titles choose the preset and the languages.
_RECENT_TITLES = 300
_INNER = ("feature", "bug", "performance", "enhancement", "refactor", "documentation")
_FALLBACK = "base"
_DEEPEST_FOLDER = 3
_FEWEST_IN_FOLDER = 8
_SURE = 0.85


@dataclass(frozen=True, kw_only=True)
class Survey:
    changes: int
    preset: str
    why: Message
    languages: list[str]
    labels: ProjectLabels
    inner: list[str]
    """The sections by type that go inside the labels' sections, where no type is printed."""
    folders: dict[str, list[str]]
    """For a label, the folders whose changes nearly always have it."""
    packages: dict[str, tuple[list[str], str]]
    """By name: the folders, and the prefix of the tags."""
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
    bots = _bots(workspace, changes)
    changes = [change for change in changes if change.head.id not in bots]
    recent = changes[:_RECENT_TITLES]
    preset, why = _choose_preset(workspace, recent)
    settings = load_settings(preset=preset)
    label_set = LabelSet(settings)
    items = []
    for change in changes:
        pull = data.by_number.get(change.pr or 0)
        items.append(describe(change, pull, settings, label_set))

    labels = project_labels(items, set(bots.values()), settings, label_set)
    placed = [name for name, _ in labels.sections] + labels.components
    section_ids = {section.id for section in settings.sections}
    tags = list(workspace.repository.tags.values())
    return Survey(
        changes=len(changes),
        preset=preset,
        why=why,
        languages=project_languages(workspace.repository.root, [one.title for one in recent]),
        labels=labels,
        inner=[name for name in _INNER if name in section_ids and settings.labels.show != "all"],
        folders=_folders(workspace, items, placed, label_set),
        packages=_packages(workspace, newest_tags(tags)),
        tag_patterns=tag_patterns(tags),
    )


def _bots(workspace: Workspace, changes: Sequence[Change]) -> dict[str, str]:
    """Return the name of each bot's change's author, by commit. A bot's habits are its own."""
    settings = workspace.settings
    label_set = LabelSet(settings)
    items = [describe(change, None, settings, label_set) for change in changes]
    mailmap = AuthorReader(workspace.repository).mapped(named_in_trailers(changes))
    authors = find_authors(items, mailmap, settings.credit.bots)
    return {commit: author.name for commit, author in authors.items() if author.is_bot}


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
    """Lower is surer: the tree and the files say more than the titles, and those than the owner."""
    why: Message


def _fit(workspace: Workspace, hints: PresetHints, changes: Sequence[Change]) -> _Fit | None:
    paths = workspace.repository.paths_in(["HEAD"], hints.tree)[0]
    if paths:
        return _Fit(0, Message("the tree has {path}", path=min(paths)))
    root = workspace.repository.root
    for name, pattern in hints.files.items():
        path = root / name
        is_readable = path.is_file() and is_inside(path, root)
        if is_readable and pattern.search(path.read_text("utf-8", "replace")):
            return _Fit(1, Message("{file} follows it", file=name))
    if hints.titles and changes:
        hits = sum(1 for change in changes if hints.titles.search(change.title))
        if hits * 3 >= len(changes):
            return _Fit(
                2,
                Message(
                    "{hits} of the last {total} titles follow it", hits=hits, total=len(changes)
                ),
            )
    project = workspace.site.project_path or ""
    if hints.project and hints.project.search(project):
        return _Fit(3, Message("the project is {project}", project=project))
    return None


def _folders(
    workspace: Workspace, items: Sequence[PendingEntry], labels: Sequence[str], label_set: LabelSet
) -> dict[str, list[str]]:
    if not labels:
        return {}
    diffs = workspace.diffs.diffs(item.change.head for item in items)
    changes_in: Counter[str] = Counter()
    labelled_in: Counter[str] = Counter()
    labels_in: dict[str, Counter[str]] = defaultdict(Counter)
    for item in items:
        keys = {label_set.key(label.name) for label in item.labels}
        for folder in _main_folders(diffs[item.change.head.id].paths):
            changes_in[folder] += 1
            labelled_in[folder] += bool(item.labels or item.tags)
            labels_in[folder].update(keys)
    folders: dict[str, list[str]] = defaultdict(list)
    for folder, total in sorted(changes_in.items()):
        for label in labels:
            hits = labels_in[folder][label_set.key(label)]
            if hits < _FEWEST_IN_FOLDER or hits < _SURE * labelled_in[folder]:
                continue
            # Where only one part of a project is labelled, every folder seems to be that part's.
            if hits * 2 < total and normalize(label) not in normalize(folder):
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


def _packages(workspace: Workspace, tags: Sequence[str]) -> dict[str, tuple[list[str], str]]:
    """Return the packages that these tags name, with the folders that a run would find."""
    layout = package_layout(workspace)
    found = {}
    for tag in tags:
        folders = package_folders(workspace.repository, tag, ["HEAD"], layout)
        if folders:
            found[package_name(tag)] = (list(folders), split_tag(tag).prefix)
    short = {name: name.rpartition("/")[2] for name in found}
    uses = Counter(short.values())
    packages = {}
    for name, package in found.items():
        is_clear = uses[short[name]] == 1
        packages[short[name] if is_clear else name] = package
    return dict(sorted(packages.items()))
