"""All that a command works with: the settings, the forge and the repository."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from relnotes.conventions.bodies import may_have_part
from relnotes.edits.folder import Folder
from relnotes.edits.listing import FOLDER
from relnotes.edits.store import EditStore
from relnotes.errors import UsageError
from relnotes.forge.api import Api, Releases
from relnotes.forge.lookup import Freshness, PullData, look_up
from relnotes.forge.pulls_file import read_pulls
from relnotes.forge.remotes import find_project
from relnotes.forge.site import Site, find_site
from relnotes.guess.classifier import FILE_NAME, Classifiers, load_weights
from relnotes.history.commits import CommitReader
from relnotes.history.diffs import DiffReader
from relnotes.history.git import NoRepositoryError
from relnotes.history.pull_templates import read_template_lines
from relnotes.history.repository import Repository
from relnotes.messages import Message
from relnotes.model import GuessMode, Style
from relnotes.options import Options, StyleOptions, parse_date
from relnotes.records import Change, Pull
from relnotes.rendering.languages import load_languages
from relnotes.reporter import Reporter
from relnotes.resources import template_path
from relnotes.run_settings import RunSettings
from relnotes.settings.finding import ConfigFinder
from relnotes.settings.labels import LabelSet
from relnotes.settings.loading import load_settings
from relnotes.settings.schema import Settings
from relnotes.text import split_list

_OWN_CATALOGS = Path(".relnotes", "locale")


@dataclass(frozen=True, kw_only=True, eq=False)
class ProjectContext:
    """What needs no history."""

    options: Options
    site: Site
    settings: Settings
    label_set: LabelSet
    guess: GuessMode
    style: Style
    reporter: Reporter
    api: Api | None
    given_pulls: dict[int, Pull] | None
    repository: Repository | None
    converted_from: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.api:
            self.api.close()

    @cached_property
    def run_settings(self) -> RunSettings:
        classifiers: Classifiers = {}
        if self.repository and self.guess != "off":
            text = Folder(self.repository).read_named(FILE_NAME)
            if text is not None:
                classifiers = load_weights(text, f"{FOLDER}/{FILE_NAME}")
        date = self.options.get("date")
        return RunSettings(
            config=self.settings,
            label_set=self.label_set,
            site=self.site,
            style=self.style,
            languages=load_languages(self.style.languages, self.style.catalogs),
            guess=self.guess,
            classifiers=classifiers,
            date=parse_date(date) if date else None,
            converted_from=self.converted_from,
        )

    def pull_template_for(self, bodies: Iterable[str]) -> frozenset[str]:
        """Return the lines of the PR templates, if one of these bodies may have a release note."""
        names = self.settings.titles.notes
        if any(may_have_part(body, names) for body in bodies):
            return self._pull_template
        return frozenset()

    @cached_property
    def _pull_template(self) -> frozenset[str]:
        return read_template_lines(self.repository) if self.repository else frozenset()

    def forge(self) -> Api:
        if self.api is None and self.site.project:
            raise UsageError(
                Message(
                    "relnotes does not use the API of {forge}",
                    hint="print the notes with `relnotes`, and give PR data with --pulls",
                    forge=self.site.forge.name,
                )
            )
        if self.api is None:
            raise UsageError(Message("no remote names a forge", hint="pass --repo OWNER/NAME"))
        return self.api

    def releases(self) -> Releases:
        return self.forge().releases()


@dataclass(frozen=True, kw_only=True, eq=False)
class Workspace(ProjectContext):
    repository: Repository
    commits: CommitReader
    diffs: DiffReader
    store: EditStore
    needs_forge: bool
    """PR data must be current, and the run fails without it."""

    def __exit__(self, *error: object) -> None:
        self.diffs.close()
        super().__exit__(*error)

    @property
    def wants_contributors(self) -> bool:
        asked = self.options.get("contributors")
        if asked is not None:
            return asked
        return self.settings.credit.contributors or "CONTRIBUTORS" in self.settings.body.text

    @property
    def asks_forge(self) -> bool:
        return self.given_pulls is None and self.api is not None and not self.options.get("offline")

    def pull_data(self, changes: Sequence[Change]) -> PullData:
        if self.given_pulls is not None or self.api is None:
            return PullData(by_number=self.given_pulls or {})
        freshness: Freshness = "recent"
        if self.options.get("offline"):
            freshness = "offline"
        elif self.needs_forge or self.options.get("refresh"):
            freshness = "current"
        data = look_up(changes, self.api, freshness, self.reporter)
        if data.error and self.needs_forge:
            raise data.error
        return data


def open_workspace(options: Options, reporter: Reporter, *, needs_forge: bool = False) -> Workspace:
    repository = open_repository(options)
    with repository.reading_ahead():
        context = open_context(options, reporter, repository)
    repository.tags.not_releases = context.settings.tags.not_releases
    return Workspace(
        **vars(context),
        commits=CommitReader(repository),
        diffs=DiffReader(repository, is_eager=context.guess != "off"),
        store=EditStore(repository),
        needs_forge=needs_forge,
    )


def open_repository(options: Options) -> Repository:
    return Repository(Path(options.get("repo_dir") or "."), offline=options.get("offline", False))


def repository_if_any(options: Options) -> Repository | None:
    """For the commands that also work outside one."""
    try:
        return open_repository(options)
    except NoRepositoryError:
        return None


def config_finder(
    options: Options, reporter: Reporter, repository: Repository | None
) -> ConfigFinder:
    is_bare = repository is not None and not repository.has_work_tree
    committed = repository.committed_file if repository and is_bare else None
    return ConfigFinder(_root(options, repository), committed, reporter)


def open_context(
    options: Options, reporter: Reporter, repository: Repository | None
) -> ProjectContext:
    if options.get("offline") and options.get("refresh"):
        raise UsageError(
            Message("--refresh asks the forge, which --offline forbids", hint="drop one of them")
        )
    named, preset, pulls = options.get("config"), options.get("preset"), options.get("pulls")
    finder = config_finder(options, reporter, repository)
    source = finder.find(Path(named) if named else None, has_preset=bool(preset))
    settings = load_settings(source, preset)
    remotes = repository.remotes() if repository else {}
    project = find_project(options.get("repo") or settings.repo, remotes, os.environ)
    site = find_site(project, settings.forge, os.environ, settings.merges)
    guess = options.get("guess") or settings.guess.mode
    style = Style(
        languages=settings.languages,
        bilingual=settings.bilingual,
        layout=settings.layout,
        date_format=dict(settings.date_format),
        show_guesses=guess == "show",
        show_labels=settings.labels.show,
        line=settings.line,
        body=settings.body if settings.body.text else None,
        replacements=settings.replacements,
        template=settings.template,
        catalogs=settings.catalogs or _root(options, repository) / _OWN_CATALOGS,
    )
    return ProjectContext(
        options=options,
        site=site,
        settings=settings,
        label_set=LabelSet(settings),
        guess=guess,
        style=restyle(style, options),
        reporter=reporter,
        api=site.connect(reporter),
        given_pulls=read_pulls(Path(pulls)) if pulls else None,
        repository=repository,
        converted_from=source.converted_from if source else None,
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
        template=template_path(Path(template)) if template else style.template,
    )


def _root(options: Options, repository: Repository | None) -> Path:
    return repository.root if repository else Path(options.get("repo_dir") or ".").resolve()
