"""The stages from a range to a release, as a plain run of calls."""

import datetime
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from relnotes.core.attribution import attribute_pulls
from relnotes.core.duplicates import fold_parts
from relnotes.core.exclusions import is_excluded
from relnotes.core.guessing import Guesser
from relnotes.core.labels import Described, describe
from relnotes.core.membership import decide_membership, leave_out
from relnotes.core.ports import Sources
from relnotes.core.sections import arrange
from relnotes.errors import RelnotesError
from relnotes.forge.lookup import PullData
from relnotes.history.ranges import resolve_range
from relnotes.model import LeftOut, Release
from relnotes.options import parse_date
from relnotes.records import Change, Span, Walk
from relnotes.text import count, listing, one_line
from relnotes.workspace import Workspace

UNRELEASED = "Unreleased"


@dataclass
class _Draft:
    """One release between the stages."""

    span: Span
    date: datetime.date
    changes: list[Change]
    left_out: list[LeftOut]
    warnings: list[str]
    items: Sequence[Described] = ()


def find_span(space: Workspace, typed: str | None) -> Span:
    """Without a range: the tag that CI was started for, else what HEAD is."""
    name = one_line(space.options.get("name") or "") or None
    ref = os.environ.get("GITHUB_REF", "")
    from_ci = ref if ref.startswith("refs/tags/") and not name else None
    return resolve_range(space.repository, typed or from_ci, name)


def build_release(space: Workspace, span: Span) -> Release:
    return build_releases(space, [span], space.commits.walk)[0]


def build_releases(
    space: Workspace, spans: Sequence[Span], walk: Callable[[str | None, str], Walk]
) -> list[Release]:
    """Each stage takes all the releases at once, so that git and the forge are asked in bulk."""
    drafts = [_select(space, span, walk) for span in spans]
    data = space.pull_data([change for draft in drafts for change in draft.changes])
    for draft in drafts:
        _describe(space, draft, data)
    if space.guess != "off":
        _guess(space, drafts)
    common = [*space.diffs.warnings]
    if data.fault:
        common.append(f"{data.fault}. Git's titles stand in; --offline skips the forge")
    releases = [_finish(space, draft, common) for draft in drafts]
    check_warnings(space, [warning for release in releases for warning in release.warnings])
    return releases


def check_warnings(space: Workspace, warnings: Sequence[str]) -> None:
    if space.options.get("strict") and (unique := list(dict.fromkeys(warnings))):
        raise RelnotesError(
            f"--strict stops at {count(len(unique), 'warning')}: {'; '.join(unique)}"
        )


def _select(space: Workspace, span: Span, walk: Callable[[str | None, str], Walk]) -> _Draft:
    given = space.options.get("date")
    zone = space.settings.timezone or span.date.tzinfo
    date = parse_date(given) if given else span.date.astimezone(zone).date()
    sources = Sources(space.site, space.commits, space.diffs, space.settings.long_lived_branches)
    changes, left_out, warnings = decide_membership(walk(span.base, span.head), sources)
    return _Draft(span, date, changes, left_out, [*span.warnings, *warnings])


def _describe(space: Workspace, draft: _Draft, data: PullData) -> None:
    changes = attribute_pulls(draft.changes, data.by_commit, draft.left_out, space.commits)
    items = []
    for change in fold_parts(changes):
        item = describe(change, data.by_number.get(change.pr or 0), space.vocabulary)
        if is_excluded(item, space.settings.exclude, space.vocabulary):
            draft.left_out.append(leave_out(change, "excluded"))
        else:
            items.append(item)
    draft.items = items
    if unknown := [
        i.change.reference(space.site.sigil) for i in items if i.change.pr in data.not_pulls
    ]:
        draft.warnings.append(
            f"{space.site.project_path} has no merged PR {listing(unknown)} (an issue, perhaps), "
            "so git's title stands in; check the number, and --repo"
        )


def _guess(space: Workspace, drafts: Sequence[_Draft]) -> None:
    config = space.settings.guess
    asked = (path for rule in config.rules for path in rule.tree)
    trees = space.repository.paths_in([draft.span.head for draft in drafts], asked)
    guesser_for = cache(lambda tree: Guesser(config, space.vocabulary, tree))
    guessers = [(draft, guesser_for(tree)) for draft, tree in zip(drafts, trees, strict=True)]
    heads = (i.change.head for d, guesser in guessers for i in d.items if guesser.needs_paths(i))
    paths = {commit: diff.paths for commit, diff in space.diffs.diffs(heads).items()}
    for draft, guesser in guessers:
        draft.items = [guesser.guess(i, paths.get(i.change.head.id, ())) for i in draft.items]


def _finish(space: Workspace, draft: _Draft, warnings: Sequence[str]) -> Release:
    from relnotes.rendering.document import untitled_sections  # Babel is slow to import.

    span = draft.span
    entries, sections = arrange(draft.items, space.settings.sections, space.vocabulary, space.site)
    return Release(
        version=span.name or UNRELEASED,
        previous=span.previous,
        date=draft.date,
        entries=entries,
        left_out=tuple(draft.left_out),
        warnings=(*draft.warnings, *warnings, *untitled_sections(sections, space.style)),
        sections=sections,
        tag=span.tag,
        commit=span.head,
        unreleased=span.name is None,
        misplaced=span.misplaced,
        compare_url=_compare_url(space, span),
        style=space.style,
    )


def _compare_url(space: Workspace, span: Span) -> str | None:
    if span.base is None or span.previous is None:
        return None
    # The forge knows tags, but not `HEAD~3` or a local branch.
    base = span.previous if span.previous in space.repository.tags else span.base
    return space.site.compare_url(base, span.tag or span.head)
