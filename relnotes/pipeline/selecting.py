"""Which changes a release lists."""

import re
from collections.abc import Mapping

from relnotes.core.bodies import without_comments
from relnotes.core.editing import bring_back
from relnotes.core.globs import path_matcher
from relnotes.core.membership import Membership, decide_membership, leave_out
from relnotes.core.ports import Sources
from relnotes.desk import Papers
from relnotes.errors import UsageError
from relnotes.forge.lookup import PullData
from relnotes.records import Span, Walk
from relnotes.settings.scope import find_scope
from relnotes.text import listing
from relnotes.workspace import Workspace

_MAY_NAME_ANOTHER = re.compile(r"revert|cherr?y.?pick|back.?port|pick(ed)? from", re.IGNORECASE)


def select_changes(
    space: Workspace, span: Span, walk: Walk, papers: Papers, bodies: Mapping[int, str]
) -> Membership:
    """Those that are new and inside the package's paths, and those that an edit brings back."""
    members = inside_scope(space, span, find_members(space, walk, bodies))
    return bring_back(members, papers.edits)


def find_members(space: Workspace, walk: Walk, bodies: Mapping[int, str]) -> Membership:
    branches = space.settings.long_lived_branches
    return decide_membership(
        walk, Sources(space.site, space.commits, space.diffs, branches, bodies)
    )


def telling_bodies(members: Membership, data: PullData) -> dict[int, str]:
    """A PR's body may name its origin, or what it reverts, where its commit does not."""
    pulls = (data.by_number.get(c.pr or 0) for c in (*members.new, *members.only_in_base))
    bodies = {pull.number: without_comments(pull.body) for pull in pulls if pull}
    return {number: body for number, body in bodies.items() if _MAY_NAME_ANOTHER.search(body)}


def inside_scope(space: Workspace, span: Span, members: Membership) -> Membership:
    paths = find_scope(space.options, space.settings, span.name or span.previous).paths
    if not paths:
        return members
    diffs, is_inside = space.diffs.diffs(c.head for c in members.new), path_matcher(paths)
    inside = {c for c in members.new if any(map(is_inside, diffs[c.head.id].paths))}
    may_be_misspelt = not inside and "*" not in "".join(paths)
    if may_be_misspelt and not any(space.repository.paths_in(["HEAD", span.head], paths)):
        raise UsageError(f"there is no {listing(paths)}; paths start at the repository's top")
    outside = [leave_out(change, "outside-path") for change in members.new if change not in inside]
    return members._replace(
        new=[change for change in members.new if change in inside],
        left_out=[*members.left_out, *outside],
    )
