"""The stages from a range to a release, as a plain run of calls."""

import datetime
import os
from collections.abc import Sequence
from pathlib import Path

from relnotes.core.ancestry import Ancestry
from relnotes.core.duplicates import fold_duplicates
from relnotes.core.exclusions import is_excluded
from relnotes.core.guessing import Guesser
from relnotes.core.labels import Described, describe
from relnotes.core.membership import decide_membership, leave_out
from relnotes.core.sections import arrange
from relnotes.errors import RelnotesError
from relnotes.forge.pulls_file import read_pulls
from relnotes.history.ranges import resolve_range
from relnotes.model import Release
from relnotes.options import parse_date
from relnotes.records import Span
from relnotes.text import count, one_line
from relnotes.workspace import Workspace

UNRELEASED = "Unreleased"


def find_span(space: Workspace, typed: str | None) -> Span:
    """Without a range: the tag that CI was started for, else what HEAD is."""
    name = one_line(space.options.get("name") or "") or None
    ref = os.environ.get("GITHUB_REF", "")
    from_ci = ref if ref.startswith("refs/tags/") and not name else None
    return resolve_range(space.repository, typed or from_ci, name)


def build_release(space: Workspace, span: Span) -> Release:
    settings, site, vocabulary = space.settings, space.site, space.vocabulary
    date = _date(space, span)
    pulls_file = space.options.get("pulls")
    pulls = read_pulls(Path(pulls_file)) if pulls_file else {}

    walk = space.commits.walk(span.base, span.head)
    changes, left_out = decide_membership(
        walk, settings.long_lived_branches, site, space.commits, space.diffs
    )
    changes = fold_duplicates(changes, site, Ancestry(walk))

    items = []
    for change in changes:
        item = describe(change, pulls.get(change.pr or 0), vocabulary)
        if is_excluded(item, settings.exclude, vocabulary):
            left_out.append(leave_out(change, "excluded"))
        else:
            items.append(item)
    if space.guess != "off":
        items = _guess(space, span, items)
    entries, sections = arrange(items, settings.sections, vocabulary, site)

    from relnotes.rendering.document import untitled_sections  # Babel is slow to import.

    warnings = [*span.warnings, *space.diffs.warnings, *untitled_sections(sections, space.style)]
    release = Release(
        version=span.name or UNRELEASED,
        previous=span.previous,
        date=date,
        entries=entries,
        left_out=tuple(left_out),
        warnings=tuple(warnings),
        sections=sections,
        tag=span.tag,
        commit=span.head,
        unreleased=span.name is None,
        compare_url=_compare_url(space, span),
        style=space.style,
    )
    if space.options.get("strict") and warnings:
        raise RelnotesError(
            f"--strict stops at {count(len(warnings), 'warning')}: " + "; ".join(warnings)
        )
    return release


def _date(space: Workspace, span: Span) -> datetime.date:
    if given := space.options.get("date"):
        return parse_date(given)
    return span.date.astimezone(space.settings.timezone or span.date.tzinfo).date()


def _guess(space: Workspace, span: Span, items: Sequence[Described]) -> list[Described]:
    config = space.settings.guess
    tree = space.repository.paths_in(span.head, (p for rule in config.rules for p in rule.tree))
    guesser = Guesser(config, space.vocabulary, tree)
    diffs = space.diffs.diffs(item.change.head for item in items if guesser.needs_paths(item))
    paths = {commit: diff.paths for commit, diff in diffs.items()}
    return [guesser.guess(item, paths.get(item.change.head.id, ())) for item in items]


def _compare_url(space: Workspace, span: Span) -> str | None:
    if span.base is None:
        return None
    # The forge knows tags, but not `HEAD~3` or a local branch.
    base = span.previous if span.previous in space.repository.tags else None
    return space.site.compare_url(base or span.base, span.tag or span.head)
