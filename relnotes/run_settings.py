"""The config with a run's options laid over it, and with the files that it names loaded."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from relnotes.entries.release_commits import ReleaseCommits
from relnotes.forge.site import Site
from relnotes.guess.classifier import Classifiers
from relnotes.guess.rules import Guesser
from relnotes.model import GuessMode, Style
from relnotes.rendering.languages import Language
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import Settings


@dataclass(frozen=True, kw_only=True, eq=False)
class RunSettings:
    config: Settings
    label_set: LabelSet
    site: Site
    style: Style
    languages: Sequence[Language]
    guess: GuessMode
    classifiers: Classifiers
    date: datetime.date | None
    converted_from: str | None = None
    """The other tool's file that the config was made from."""
    _guessers: dict[frozenset[str], Guesser] = field(default_factory=dict, init=False)

    @cached_property
    def release_commits(self) -> ReleaseCommits:
        project = (self.site.project_path or "").rpartition("/")[2]
        return ReleaseCommits(self.config.exclude, project)

    def guesser(self, tree: frozenset[str]) -> Guesser | None:
        """Return the guesser for a commit that has these of the rules' `tree` paths, if any."""
        if self.guess == "off":
            return None
        if tree not in self._guessers:
            rules = self.config.guess
            self._guessers[tree] = Guesser(rules, self.label_set, tree, self.classifiers)
        return self._guessers[tree]
