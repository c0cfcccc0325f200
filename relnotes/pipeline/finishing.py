"""From described changes to the public model."""

import datetime

from relnotes.changes.uncertain import uncertain_warnings
from relnotes.edits.highlights import tag_highlights
from relnotes.edits.topics import place_by_hand
from relnotes.entries.contributors import find_contributors, named_in_trailers
from relnotes.entries.sections import arrange
from relnotes.history.authors import AuthorReader
from relnotes.model import Contributor, Release
from relnotes.options import parse_date
from relnotes.pipeline.draft import Draft
from relnotes.records import ResolvedRange
from relnotes.rendering.languages import load_languages
from relnotes.rendering.missing_translations import language_warnings
from relnotes.workspace import Workspace

UNRELEASED = "Unreleased"


def finish(workspace: Workspace, draft: Draft, fault: Exception | None) -> Release:
    resolved, site, stored = draft.resolved, workspace.site, draft.stored
    items = draft.items[::-1] if workspace.settings.oldest_first else draft.items
    items, rules = place_by_hand(items, workspace.settings.sections, stored.edits)
    entries, sections = arrange(items, rules, workspace.label_set, site)
    unchecked = {c.id for item in items if item.is_shown is None for c in item.change.commits}
    uncertain = uncertain_warnings(draft.selection.uncertain, unchecked, site.pr_prefix)
    warnings = [*resolved.warnings, *uncertain, *draft.warnings, *workspace.diffs.warnings]
    if fault:
        warnings.append(f"{fault}. Git's titles stand in; --offline skips the forge")
    languages = load_languages(workspace.style.languages, workspace.style.catalogs)
    warnings += language_warnings(sections, stored.highlights, workspace.style, languages)
    has_prose = stored.highlights or stored.closing or resolved.tag is None
    message = "" if has_prose else workspace.repository.tags[resolved.tag or ""].message
    return Release(
        version=resolved.name or UNRELEASED,
        name=stored.edits.name,
        previous=resolved.previous,
        date=_date(workspace, resolved),
        entries=entries,
        left_out=tuple(draft.selection.left_out),
        warnings=tuple(map(str, warnings)),
        sections=sections,
        highlights=stored.highlights or tag_highlights(message, resolved.tag or ""),
        closing=stored.closing,
        translations=stored.translations,
        tag=resolved.tag,
        commit=resolved.head,
        unreleased=resolved.name is None,
        misplaced=resolved.misplaced,
        lacks_pr_data=fault is not None,
        compare_url=_compare_url(workspace, resolved),
        server=site.project.server if site.project else None,
        contributors=_credit(workspace, draft),
        style=workspace.style,
    )


def _date(workspace: Workspace, resolved: ResolvedRange) -> datetime.date:
    if given := workspace.options.get("date"):
        return parse_date(given)
    return resolved.date.astimezone(workspace.settings.timezone or resolved.date.tzinfo).date()


def _credit(workspace: Workspace, draft: Draft) -> tuple[Contributor, ...]:
    asked = workspace.options.get("contributors")
    if not (workspace.settings.credit.contributors if asked is None else asked) or not draft.items:
        return ()

    people = AuthorReader(workspace.repository)
    earlier = people.everyone(draft.resolved.base) if draft.resolved.base else ()
    mailmap = people.mapped(named_in_trailers(draft.items))
    return find_contributors(
        draft.items, mailmap, earlier, workspace.settings.credit.bots, workspace.site
    )


def _compare_url(workspace: Workspace, resolved: ResolvedRange) -> str | None:
    if resolved.base is None or resolved.previous is None:
        return None
    # The forge knows tags, but not `HEAD~3` or a local branch.
    base = resolved.previous if resolved.previous in workspace.repository.tags else resolved.base
    return workspace.site.compare_url(base, resolved.tag or resolved.name or resolved.head_name)
