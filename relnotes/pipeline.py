"""The stages from a range to a release, as a plain run of calls."""

import datetime
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from relnotes.core.attribution import attribute_pulls
from relnotes.core.backports import find_originals
from relnotes.core.bodies import without_comments
from relnotes.core.conditions import may_depend_on_paths
from relnotes.core.credit import find_contributors, named_in_trailers
from relnotes.core.duplicates import fold_parts
from relnotes.core.exclusions import is_excluded
from relnotes.core.globs import path_matcher
from relnotes.core.guessing import Guesser
from relnotes.core.labels import Described, describe
from relnotes.core.membership import Membership, decide_membership, leave_out
from relnotes.core.ports import Sources
from relnotes.core.sections import arrange
from relnotes.core.steps import share_bullets
from relnotes.errors import RelnotesError, UsageError
from relnotes.forge.lookup import PullData
from relnotes.history.people import PeopleReader
from relnotes.history.ranges import resolve_range
from relnotes.model import Contributor, Release
from relnotes.options import parse_date
from relnotes.records import Change, Person, Span, Walk
from relnotes.settings.scope import find_scope
from relnotes.text import count, listing, one_line
from relnotes.workspace import Setup, Workspace

UNRELEASED = "Unreleased"

_MAY_NAME_ANOTHER = re.compile(r"revert|cherr?y.?pick|back.?port|pick(ed)? from", re.IGNORECASE)


@dataclass
class _Draft:
    """One release between the stages."""

    span: Span
    date: datetime.date
    walk: Walk
    members: Membership
    items: Sequence[Described] = ()
    warnings: list[str] = field(default_factory=list)


def find_span(space: Workspace, typed: str | None) -> Span:
    """Without a range: the tag that CI was started for, else what HEAD is."""
    name = one_line(space.options.get("name") or "") or None
    ref = os.environ.get("GITHUB_REF", "")
    from_ci = ref if ref.startswith("refs/tags/") and not name else None
    family = find_scope(space.options, space.settings).family
    return resolve_range(space.repository, typed or from_ci, name, family)


def build_release(space: Workspace, span: Span) -> Release:
    return build_releases(space, [span], space.commits.walk)[0]


def build_releases(
    space: Workspace, spans: Sequence[Span], walk: Callable[[str | None, str], Walk]
) -> list[Release]:
    """Each stage takes all the releases at once, so that git and the forge are asked in bulk."""
    drafts = []
    for span in spans:
        date, commits = _date(space, span), walk(span.base, span.head)
        drafts.append(_Draft(span, date, commits, _select(space, span, commits, {})))
    new = [change for draft in drafts for change in draft.members.new]
    originals = find_originals(new, space.site, space.commits)
    others = [*originals.values(), *(c for draft in drafts for c in draft.members.only_in_base)]
    data = space.pull_data([*(change for change in others if change.pr), *new])
    for draft in drafts:
        if bodies := _telling_bodies(draft.members, data):
            draft.members = _select(space, draft.span, draft.walk, bodies)
        _describe(space, draft, data, {c.head.id: original for c, original in originals.items()})
    if space.guess != "off":
        _guess(space, drafts)
    common = [*space.diffs.warnings]
    if data.fault:
        common.append(f"{data.fault}. Git's titles stand in; --offline skips the forge")
    releases = [
        replace(_finish(space, draft, common), lacks_pr_data=bool(data.fault)) for draft in drafts
    ]
    check_warnings(space, [warning for release in releases for warning in release.warnings])
    return releases


def check_warnings(space: Setup, warnings: Sequence[str]) -> None:
    if space.options.get("strict") and (unique := list(dict.fromkeys(warnings))):
        stops = f"--strict stops at {count(len(unique), 'warning')}"
        raise RelnotesError(f"{stops}: {'; '.join(unique)}")


def _date(space: Workspace, span: Span) -> datetime.date:
    if given := space.options.get("date"):
        return parse_date(given)
    return span.date.astimezone(space.settings.timezone or span.date.tzinfo).date()


def _select(space: Workspace, span: Span, walk: Walk, bodies: Mapping[int, str]) -> Membership:
    """The changes that are new, and inside the package's paths."""
    branches = space.settings.long_lived_branches
    members = decide_membership(
        walk, Sources(space.site, space.commits, space.diffs, branches, bodies)
    )
    paths = find_scope(space.options, space.settings, span.name or span.previous).paths
    if not paths:
        return members
    diffs, is_inside = space.diffs.diffs(c.head for c in members.new), path_matcher(paths)
    inside = {c for c in members.new if any(map(is_inside, diffs[c.head.id].paths))}
    if (
        not inside
        and "*" not in "".join(paths)
        and not any(space.repository.paths_in(["HEAD", span.head], paths))
    ):
        raise UsageError(f"there is no {listing(paths)}; paths start at the repository's top")
    outside = [leave_out(change, "outside-path") for change in members.new if change not in inside]
    return members._replace(
        new=[change for change in members.new if change in inside],
        left_out=[*members.left_out, *outside],
    )


def _telling_bodies(members: Membership, data: PullData) -> dict[int, str]:
    """A PR's body may name its origin, or what it reverts, where its commit does not."""
    pulls = (data.by_number.get(c.pr or 0) for c in (*members.new, *members.only_in_base))
    bodies = {pull.number: without_comments(pull.body) for pull in pulls if pull}
    return {number: body for number, body in bodies.items() if _MAY_NAME_ANOTHER.search(body)}


def _describe(
    space: Workspace, draft: _Draft, data: PullData, originals: Mapping[str, Change]
) -> None:
    members, settings, vocabulary = draft.members, space.settings, space.vocabulary
    changes = fold_parts(
        attribute_pulls(members.new, data.by_commit, members.left_out, space.commits)
    )
    described = [describe(c, data.by_number.get(c.pr or 0), settings, vocabulary) for c in changes]
    diffs = space.diffs.diffs(i.change.head for i in may_depend_on_paths(described, settings))
    items = []
    for item in described:
        change, id_ = item.change, item.change.head.id
        if original := originals.get(id_):
            pull, work = data.by_number.get(original.pr or 0), original.first_work
            item = replace(
                item, person=Person(work.author, work.email), login=pull.author if pull else None
            )
        if id_ in diffs or id_ in members.same_titles:
            paths = diffs[id_].paths if id_ in diffs else ()
            item = replace(item, paths=paths, same_title_as=members.same_titles.get(id_))
        if is_excluded(item, settings.exclude, vocabulary):
            members.left_out.append(leave_out(change, "excluded"))
        else:
            items.append(item)
    draft.items = share_bullets(items, settings.titles)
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


def _credit(space: Workspace, draft: _Draft) -> tuple[Contributor, ...]:
    asked = space.options.get("contributors")
    if not (space.settings.credit.contributors if asked is None else asked) or not draft.items:
        return ()
    people = PeopleReader(space.repository)
    earlier = people.everyone(draft.span.base) if draft.span.base else ()
    mailmap = people.mapped(named_in_trailers(draft.items))
    return find_contributors(draft.items, mailmap, earlier, space.settings.credit.bots, space.site)


def _finish(space: Workspace, draft: _Draft, common: Sequence[str]) -> Release:
    from relnotes.rendering.document import untitled_sections  # Babel is slow to import.

    span, site = draft.span, space.site
    items = draft.items[::-1] if space.settings.oldest_first else draft.items
    entries, sections = arrange(items, space.settings.sections, space.vocabulary, site)
    own = (*span.warnings, *draft.members.warnings, *draft.warnings)
    return Release(
        version=span.name or UNRELEASED,
        previous=span.previous,
        date=draft.date,
        entries=entries,
        left_out=tuple(draft.members.left_out),
        warnings=(*own, *common, *untitled_sections(sections, space.style)),
        sections=sections,
        tag=span.tag,
        commit=span.head,
        unreleased=span.name is None,
        misplaced=span.misplaced,
        compare_url=_compare_url(space, span),
        server=site.project.server if site.project else None,
        contributors=_credit(space, draft),
        style=space.style,
    )


def _compare_url(space: Workspace, span: Span) -> str | None:
    if span.base is None or span.previous is None:
        return None
    # The forge knows tags, but not `HEAD~3` or a local branch.
    base = span.previous if span.previous in space.repository.tags else span.base
    return space.site.compare_url(base, span.tag or span.name or span.head_name)
