"""From described changes to the public model."""

import datetime

from relnotes.core.credit import find_contributors, named_in_trailers
from relnotes.core.doubts import doubt_warnings
from relnotes.core.sections import arrange
from relnotes.core.topics import place_by_hand
from relnotes.desk.prose import tag_highlights
from relnotes.history.people import PeopleReader
from relnotes.model import Contributor, Release
from relnotes.options import parse_date
from relnotes.pipeline.draft import Draft
from relnotes.records import Span
from relnotes.rendering.gaps import language_warnings
from relnotes.workspace import Workspace

UNRELEASED = "Unreleased"


def finish(space: Workspace, draft: Draft, fault: Exception | None) -> Release:
    span, site, papers = draft.span, space.site, draft.papers
    items = draft.items[::-1] if space.settings.oldest_first else draft.items
    items, rules = place_by_hand(items, space.settings.sections, papers.edits)
    entries, sections = arrange(items, rules, space.vocabulary, site)
    unchecked = {c.id for item in items if item.is_shown is None for c in item.change.commits}
    doubts = doubt_warnings(draft.members.doubts, unchecked, site.sigil)
    warnings = [*span.warnings, *doubts, *draft.warnings, *space.diffs.warnings]
    if fault:
        warnings.append(f"{fault}. Git's titles stand in; --offline skips the forge")
    warnings += language_warnings(sections, papers.highlights, space.style)
    has_prose = papers.highlights or papers.closing or span.tag is None
    message = "" if has_prose else space.repository.tags[span.tag or ""].message
    return Release(
        version=span.name or UNRELEASED,
        name=papers.edits.name,
        previous=span.previous,
        date=_date(space, span),
        entries=entries,
        left_out=tuple(draft.members.left_out),
        warnings=tuple(warnings),
        sections=sections,
        highlights=papers.highlights or tag_highlights(message, span.tag or ""),
        closing=papers.closing,
        translations=papers.translations,
        tag=span.tag,
        commit=span.head,
        unreleased=span.name is None,
        misplaced=span.misplaced,
        lacks_pr_data=fault is not None,
        compare_url=_compare_url(space, span),
        server=site.project.server if site.project else None,
        contributors=_credit(space, draft),
        style=space.style,
    )


def _date(space: Workspace, span: Span) -> datetime.date:
    if given := space.options.get("date"):
        return parse_date(given)
    return span.date.astimezone(space.settings.timezone or span.date.tzinfo).date()


def _credit(space: Workspace, draft: Draft) -> tuple[Contributor, ...]:
    asked = space.options.get("contributors")
    if not (space.settings.credit.contributors if asked is None else asked) or not draft.items:
        return ()

    people = PeopleReader(space.repository)
    earlier = people.everyone(draft.span.base) if draft.span.base else ()
    mailmap = people.mapped(named_in_trailers(draft.items))
    return find_contributors(draft.items, mailmap, earlier, space.settings.credit.bots, space.site)


def _compare_url(space: Workspace, span: Span) -> str | None:
    if span.base is None or span.previous is None:
        return None
    # The forge knows tags, but not `HEAD~3` or a local branch.
    base = span.previous if span.previous in space.repository.tags else span.base
    return space.site.compare_url(base, span.tag or span.name or span.head_name)
