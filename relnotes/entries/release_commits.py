"""The evidence that a change only makes a release: a version bump, or a changelog's update."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from relnotes.entries.release_titles import (
    ReleaseTitles,
    Wording,
    is_near_release,
    is_next_release,
    is_same_release,
    listed_pulls,
    names_package,
)
from relnotes.globs import path_matcher
from relnotes.messages import Message, joined
from relnotes.records import Change
from relnotes.settings.schema import ChangelogForm, Evidence, Exclusions

_TWO_NUMBERS = re.compile(r"v?\d+\.\d+")
_matcher = cache(path_matcher)


@dataclass(frozen=True, kw_only=True)
class ReleaseFacts:
    """What is known of the release that holds a change. `lint` knows none of it."""

    version: str | None = None
    previous: str | None = None
    changes: Sequence[Change] = ()
    tags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The tags on each commit that may be a version bump."""


class ReleaseCommits:
    """Judges changes by `exclude.releases` and `exclude.changelogs`."""

    def __init__(self, rules: Exclusions, project: str) -> None:
        self._rules = rules
        self.titles = ReleaseTitles(rules, project)
        self._changelogs = lru_cache(maxsize=65536)(self._find_changelogs)

    def needs_tags(self, title: str) -> bool:
        """Return whether a tag on the change's commit may decide."""
        wording = self.titles.read(title)
        forms = wording.forms if wording else ()
        return any("tag" in form.evidence or "package" in form.evidence for form in forms)

    def needs_paths(self, change: Change, title: str, facts: ReleaseFacts) -> bool:
        """Return whether the change's paths may decide, so that they are worth reading."""
        wording = self.titles.read(title)
        if wording:
            if any(form.unless_only_paths for form in wording.forms):
                return True
            return self._bump(change, wording, None, facts) is None
        return bool(self._changelogs(title))

    def evidence(
        self, change: Change, title: str, paths: Sequence[str], facts: ReleaseFacts
    ) -> Message | None:
        """Return the key that leaves the change out, with its evidence; None if it stays."""
        wording = self.titles.read(title)
        if wording:
            found = self._bump(change, wording, paths if change.commits else None, facts)
            if found:
                return joined(["exclude.releases", found], ": ")
        if paths and self._are_changelogs(paths, title):
            return Message("exclude.changelogs: it changes only {files}", files=_some(paths))
        return None

    def _find_changelogs(self, title: str) -> list[ChangelogForm]:
        return [row for row in self._rules.changelogs if row.fits(title)]

    def _are_changelogs(self, paths: Sequence[str], title: str) -> bool:
        rows = self._changelogs(title)
        return all(any(row.holds(path) for row in rows) for path in paths)

    def _bump(
        self, change: Change, wording: Wording, paths: Sequence[str] | None, facts: ReleaseFacts
    ) -> Message | None:
        """`paths` is None where they are not known."""
        if self._holds_other_work(change, facts) and not self._are_release_files(paths, wording):
            return None
        for form in wording.forms:
            if form.unless_paths and (
                paths is None or any(map(_matcher(form.unless_paths), paths))
            ):
                continue
            if paths and all(map(_matcher(form.unless_only_paths), paths)):
                continue
            for kind in form.evidence:
                found = self._find(kind, change, wording, paths or (), facts)
                if found:
                    return found
        return None

    def _find(
        self,
        kind: Evidence,
        change: Change,
        wording: Wording,
        paths: Sequence[str],
        facts: ReleaseFacts,
    ) -> Message | None:
        if kind == "wording":
            return Message("its title says only that a release is made or begun")
        if kind == "version":
            return _version_evidence(wording.version, facts)
        if kind == "near":
            own = filter(None, (facts.version, facts.previous))
            if not any(is_near_release(wording.version, tag) for tag in own):
                return None
        if kind in ("files", "near"):
            # `3.12` in setup.py is more likely a platform's version than the project's.
            if _TWO_NUMBERS.fullmatch(wording.version) or not self._are_release_files(
                paths, wording
            ):
                return None
            return Message(
                "it reads like a version bump, and changes only {files}", files=_some(paths)
            )
        for commit in change.commits:
            for tag in facts.tags.get(commit.id, ()):
                is_named = kind == "tag" or names_package(wording.title, tag)
                if is_named and is_same_release(wording.version, tag):
                    return Message(
                        "it names {version}, and has the tag {tag}",
                        version=wording.version,
                        tag=tag,
                    )
        return None

    def _are_release_files(self, paths: Sequence[str] | None, wording: Wording) -> bool:
        if not paths:
            return False
        holds_version = _matcher(self._rules.version_files)
        others = [path for path in paths if not holds_version(path)]
        return self._are_changelogs(others, wording.title)

    def _holds_other_work(self, change: Change, facts: ReleaseFacts) -> bool:
        """Return whether a release's PR brings work that no other entry stands for."""
        if not change.commits:
            return False
        if len(change.work) > 1:
            subjects = [commit.subject for commit in change.work]
            if not all(self.titles.read(s) or self._changelogs(s) for s in subjects):
                return True
        # A body of release notes lists PRs too, but those are changes of the release.
        listed = listed_pulls(change.head.body) - {change.pr}
        if not listed or not (change.pr or len(facts.changes) == 1):
            return False
        missing = listed.difference(other.pr for other in facts.changes)
        return len(missing) * 2 > len(listed)


def _version_evidence(named: str, facts: ReleaseFacts) -> Message | None:
    if facts.version and is_same_release(named, facts.version):
        return Message("it names {version}, the release's own version", version=named)
    latest = facts.version or facts.previous
    if latest and (is_next_release(named, latest) or is_same_release(named, latest)):
        return Message(
            "it names {version}, a next version after {latest}", version=named, latest=latest
        )
    return None


def _some(paths: Sequence[str]) -> str:
    shown = ", ".join(paths[:3])
    return f"{shown}, …" if len(paths) > 3 else shown
