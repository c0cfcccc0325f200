"""All that a command works with: the repository, its settings and its forge."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from relnotes.errors import UsageError
from relnotes.files import clean_text, is_inside, read_text
from relnotes.forge.address import find_project
from relnotes.forge.api import Api, Releases
from relnotes.forge.lookup import Freshness, PullData, look_up
from relnotes.forge.pulls_file import read_pulls
from relnotes.forge.site import Site
from relnotes.history.commits import CommitReader
from relnotes.history.diffs import DiffReader
from relnotes.history.repository import Repository
from relnotes.model import GuessMode, Style
from relnotes.options import Options, StyleOptions
from relnotes.progress import Progress
from relnotes.records import Change, Pull
from relnotes.settings.loading import CONFIG_NAMES, Source, load_settings
from relnotes.settings.schema import Settings
from relnotes.settings.vocabulary import Vocabulary
from relnotes.text import split_list

_OWN_CATALOGS = Path(".relnotes", "locale")


@dataclass(frozen=True, kw_only=True)
class Workspace:
    options: Options
    repository: Repository
    commits: CommitReader
    diffs: DiffReader
    site: Site
    settings: Settings
    vocabulary: Vocabulary
    guess: GuessMode
    style: Style
    progress: Progress
    api: Api | None
    given_pulls: dict[int, Pull] | None
    needs_forge: bool
    """PR data must be current, and the run fails without it."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.api:
            self.api.close()

    def pull_data(self, changes: Sequence[Change]) -> PullData:
        if self.given_pulls is not None or self.api is None:
            return PullData(by_number=self.given_pulls or {})
        is_current = self.needs_forge or self.options.get("refresh")
        freshness: Freshness = "current" if is_current else "recent"
        freshness = "offline" if self.options.get("offline") else freshness
        data = look_up(changes, self.api, freshness, self.progress)
        if data.fault and self.needs_forge:
            raise data.fault
        return data

    def releases(self) -> Releases:
        if self.site.project is None:
            raise UsageError("no remote names a forge to publish to; pass --repo OWNER/NAME")
        if self.api is None:
            raise UsageError(f"relnotes cannot publish to {self.site.forge.name}; use -o and paste")
        return self.api.releases()


def open_workspace(options: Options, progress: Progress, *, needs_forge: bool = False) -> Workspace:
    if options.get("offline") and options.get("refresh"):
        raise UsageError("--refresh asks the forge, which --offline forbids; drop one of them")
    folder = Path(options.get("repo_dir") or ".")
    repository = Repository(folder, offline=options.get("offline", False))
    settings = load_settings(_find_config(repository, options), options.get("preset"))
    project = find_project(options.get("repo") or settings.repo, repository.remotes(), os.environ)
    guess = options.get("guess") or settings.guess.mode
    site, pulls = Site(project), options.get("pulls")
    style = Style(
        languages=settings.languages,
        bilingual=settings.bilingual,
        layout=settings.layout,
        date_format=dict(settings.date_format),
        show_guesses=guess == "show",
        template=settings.template,
        catalogs=settings.catalogs or repository.root / _OWN_CATALOGS,
    )
    return Workspace(
        options=options,
        repository=repository,
        commits=CommitReader(repository),
        diffs=DiffReader(repository),
        site=site,
        settings=settings,
        vocabulary=Vocabulary(settings),
        guess=guess,
        style=restyle(style, options),
        progress=progress,
        api=site.connect(progress),
        given_pulls=read_pulls(Path(pulls)) if pulls else None,
        needs_forge=needs_forge,
    )


def restyle(style: Style, options: StyleOptions) -> Style:
    """The style, with the options that are given laid over it."""
    lang, template = options.get("lang"), options.get("template")
    languages = split_list(lang) if isinstance(lang, str) else lang
    return replace(
        style,
        languages=style.languages if languages is None else tuple(languages),
        bilingual=options.get("bilingual") or style.bilingual,
        layout=options.get("layout") or style.layout,
        template=Path(template) if template else style.template,
    )


def _find_config(repository: Repository, options: Options) -> Source | None:
    root = repository.root
    if named := options.get("config"):
        path = Path(named)
        return Source(read_text(path), path, root if is_inside(path, root) else path.parent)
    if not repository.has_work_tree:
        committed = ((name, repository.committed_file(name)) for name in CONFIG_NAMES)
        sources = (Source(clean_text(d, n), root / n, root) for n, d in committed if d is not None)
        return next(sources, None)
    found = sorted(path for path in root.iterdir() if path.name.lower() in CONFIG_NAMES)
    if len(found) > 1:
        raise UsageError(f"{root} has both {found[0].name} and {found[1].name}; keep one")
    if found and not is_inside(found[0], root):
        raise UsageError(f"{found[0]} links out of the repository; pass it with --config")
    return Source(read_text(found[0]), found[0], root) if found else None
