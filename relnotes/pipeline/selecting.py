"""Which changes a release lists."""

import re
from collections.abc import Mapping

from relnotes.changes.access import HistoryAccess
from relnotes.changes.selection import Selection, leave_out, select_changes
from relnotes.conventions.bodies import without_comments
from relnotes.edits.apply import bring_back
from relnotes.edits.store import ReleaseEdits
from relnotes.errors import UsageError
from relnotes.forge.lookup import PullData
from relnotes.globs import path_matcher
from relnotes.messages import listing
from relnotes.records import RangeCommits, ResolvedRange
from relnotes.settings.scope import find_scope
from relnotes.workspace import Workspace

_MAY_NAME_ANOTHER = re.compile(r"revert|cherr?y.?pick|back.?port|pick(ed)? from", re.IGNORECASE)


def select_listed(
    workspace: Workspace,
    resolved: ResolvedRange,
    walk: RangeCommits,
    stored: ReleaseEdits,
    bodies: Mapping[int, str],
) -> Selection:
    """Those that are new and inside the package's paths, and those that an edit brings back."""
    selection = inside_scope(workspace, resolved, find_members(workspace, walk, bodies))
    return bring_back(selection, stored.edits)


def find_members(workspace: Workspace, walk: RangeCommits, bodies: Mapping[int, str]) -> Selection:
    branches = workspace.settings.long_lived_branches
    return select_changes(
        walk, HistoryAccess(workspace.site, workspace.commits, workspace.diffs, branches, bodies)
    )


def telling_bodies(selection: Selection, data: PullData) -> dict[int, str]:
    """A PR's body may name its origin, or what it reverts, where its commit does not."""
    pulls = (data.by_number.get(c.pr or 0) for c in (*selection.new, *selection.only_in_base))
    bodies = {pull.number: without_comments(pull.body) for pull in pulls if pull}
    return {number: body for number, body in bodies.items() if _MAY_NAME_ANOTHER.search(body)}


def inside_scope(workspace: Workspace, resolved: ResolvedRange, selection: Selection) -> Selection:
    paths = find_scope(
        workspace.options, workspace.settings, resolved.name or resolved.previous
    ).paths
    if not paths:
        return selection
    diffs, is_inside = workspace.diffs.diffs(c.head for c in selection.new), path_matcher(paths)
    inside = {c for c in selection.new if any(map(is_inside, diffs[c.head.id].paths))}
    may_be_misspelt = not inside and "*" not in "".join(paths)
    if may_be_misspelt and not any(workspace.repository.paths_in(["HEAD", resolved.head], paths)):
        raise UsageError(f"there is no {listing(paths)}; paths start at the repository's top")
    outside = [
        leave_out(change, "outside-path") for change in selection.new if change not in inside
    ]
    return selection._replace(
        new=[change for change in selection.new if change in inside],
        left_out=[*selection.left_out, *outside],
    )
