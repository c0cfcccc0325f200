"""The first half of the pipeline: all git and network work."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from relnotes.changes.access import HistoryAccess
from relnotes.changes.attribution import attribute_pulls
from relnotes.changes.originals import find_originals
from relnotes.changes.selection import Selection, leave_out, select_changes
from relnotes.changes.stacks import split_stacks, stack_members
from relnotes.conventions.bodies import without_comments
from relnotes.edits.apply import bring_back
from relnotes.edits.schema import Edits
from relnotes.edits.store import ReleaseEdits
from relnotes.entries.conditions import title_filter_for_paths
from relnotes.entries.contributors import named_in_trailers
from relnotes.entries.describe import body_of, raw_title
from relnotes.entries.release_commits import ReleaseFacts
from relnotes.errors import RelnotesError, UsageError
from relnotes.forge.lookup import PullData
from relnotes.globs import path_matcher
from relnotes.history.authors import AuthorReader
from relnotes.messages import Message, listing
from relnotes.pipeline.collected import AuthorData, ChangeData, Collected
from relnotes.pipeline.compose import list_entries, listed_changes
from relnotes.pipeline.release_index import ReleaseIndex
from relnotes.records import Change, RangeCommits, ResolvedRange
from relnotes.settings.scope import find_scope
from relnotes.workspace import Workspace
from relnotes.written.front_matter import cited_numbers

_FEW_COMMITS = 200  # Up to here, it costs little to read the paths of some that are no entries.
_MAY_NAME_ANOTHER = re.compile(r"revert|cherr?y.?pick|back.?port|pick(ed)? from", re.IGNORECASE)


def collect(workspace: Workspace, resolved: ResolvedRange, stored: ReleaseEdits) -> Collected:
    """Read all that a release needs. Of `stored`, it matters which changes it shows or cites."""
    with workspace.reporter.working(Message("Reading the history")):
        walk = workspace.commits.walk(resolved.base, resolved.head)
    if len(walk.commits) + len(walk.shipped) <= _FEW_COMMITS:
        workspace.diffs.expect([*walk.commits, *walk.shipped])
    [collected] = collect_all(workspace, {resolved: walk}, {resolved: stored})
    return collected


def collect_all(
    workspace: Workspace,
    walks: Mapping[ResolvedRange, RangeCommits],
    stored: Mapping[ResolvedRange, ReleaseEdits],
) -> list[Collected]:
    """Collect many releases, and ask git and the forge about all of them at once."""
    trees = read_trees(workspace, [resolved.head for resolved in walks])
    selections = {}
    originals = {}
    wanted: list[Change] = []
    with workspace.reporter.working(Message("Finding what is new")):
        for resolved, walk in walks.items():
            selections[resolved] = _select_release(workspace, resolved, walk, {}, {})
            listed = bring_back(selections[resolved], stored[resolved].edits)
            originals[resolved] = read_originals(workspace, listed, resolved.head)
            wanted += changes_to_look_up(listed, originals[resolved])
    pulls = read_pulls(workspace, wanted)

    everything = []
    index = ReleaseIndex(workspace)
    with workspace.reporter.working(Message("Reading the changes")):
        for (resolved, walk), tree in zip(walks.items(), trees, strict=True):
            selection, own_edits = selections[resolved], stored[resolved].edits
            stacked = split_stacks(selection.everything, pulls.by_number)
            if stacked:
                selection = _select_release(workspace, resolved, walk, {}, stacked)
            bodies = _bodies_that_name_others(bring_back(selection, own_edits), pulls)
            if bodies:
                selection = _select_release(workspace, resolved, walk, bodies, stacked)
            data = read_changes(
                workspace, selection, own_edits, pulls, originals[resolved], tree, resolved
            )
            tags = index.tags_of_others(cited_numbers(stored[resolved].written), selection)
            everything.append(_with_release_facts(workspace, resolved, data, own_edits, tags))
    return everything


def read_pulls(workspace: Workspace, changes: Sequence[Change]) -> PullData:
    """Get the changes' PRs, and the stacked PRs that may share a merge commit with them."""
    pulls = workspace.pull_data(changes)
    members = stack_members(changes, pulls.by_number)
    if not members:
        return pulls
    return pulls.completed_by(workspace.pull_data(members))


def history_access(workspace: Workspace, bodies: Mapping[int, str]) -> HistoryAccess:
    branches = workspace.settings.long_lived_branches
    return HistoryAccess(
        workspace.site,
        workspace.commits,
        workspace.diffs,
        branches,
        bodies,
        backports=workspace.settings.backports,
        reverts=workspace.settings.reverts,
        review_ids=workspace.settings.review_ids,
    )


def keep_inside_paths(
    workspace: Workspace,
    selection: Selection,
    head: str,
    tag: str | None = None,
    folders: tuple[str, ...] = (),
) -> Selection:
    """Leave out the changes that touch none of the package's paths.

    `folders` are those paths if the tag alone has told them. Otherwise `tag` tells the package.
    """
    paths = folders or find_scope(workspace.options, workspace.settings, tag).paths
    if not paths:
        return selection
    diffs = workspace.diffs.diffs(change.head for change in selection.new)
    if not workspace.diffs.unreadable.isdisjoint(diffs):
        raise RelnotesError(
            Message(
                "this clone lacks the trees that tell which commits change {paths}",
                hint="use a full clone, or let git fetch (without --offline)",
                paths=listing(paths),
            )
        )
    is_inside = path_matcher(paths)
    inside, outside = [], []
    for change in selection.new:
        if any(map(is_inside, diffs[change.head.id].paths)):
            inside.append(change)
        else:
            outside.append(leave_out(change, "outside-path"))
    may_be_misspelt = not inside and not folders and "*" not in "".join(paths)
    if may_be_misspelt and not any(workspace.repository.paths_in(["HEAD", head], paths)):
        raise UsageError(
            Message(
                "there is no {paths}",
                hint="paths start at the repository's top",
                paths=listing(paths),
            )
        )
    return replace(selection, new=inside, left_out=[*selection.left_out, *outside])


def read_trees(workspace: Workspace, heads: Sequence[str]) -> list[frozenset[str]]:
    """Return which of the guessing rules' `tree` paths each commit has."""
    if workspace.guess == "off":
        return [frozenset() for _ in heads]
    return workspace.repository.paths_in(heads, workspace.settings.guess.tree_paths)


def read_originals(workspace: Workspace, selection: Selection, head: str) -> dict[str, Change]:
    return find_originals(
        selection.new, selection.everything, head, history_access(workspace, {}), workspace.commits
    )


def changes_to_look_up(selection: Selection, originals: Mapping[str, Change]) -> list[Change]:
    """Return the changes whose PR data is needed: the listed ones, and those they may copy."""
    related = [*originals.values(), *selection.only_in_base]
    return [*(change for change in related if change.pr), *selection.new]


def read_changes(
    workspace: Workspace,
    selection: Selection,
    edits: Edits,
    pulls: PullData,
    originals: Mapping[str, Change],
    tree: frozenset[str],
    resolved: ResolvedRange | None = None,
) -> ChangeData:
    """Complete the PR data with what git knows of the listed changes."""
    listed = bring_back(selection, edits)
    attributed = attribute_pulls(listed.new, pulls.by_commit, listed.left_out, workspace.commits)
    numbers = {
        after.head.id: after.pr
        for before, after in zip(listed.new, attributed, strict=True)
        if after.pr and not before.pr
    }
    data = ChangeData(
        selection=selection, pulls=pulls, pull_numbers=numbers, originals=originals, tree=tree
    )
    changes = listed_changes(data, listed)
    facts, undecided = _read_release_facts(workspace, changes, data, resolved)
    bodies = (body_of(change, pulls.by_number.get(change.pr or 0)) for change in changes)
    data = replace(data, release=facts, pull_template=workspace.pull_template_for(bodies))
    wanted = [*undecided, *_need_paths(workspace, changes, data, edits)]
    diffs = workspace.diffs.diffs(change.head for change in wanted)
    return replace(data, paths={id_: diff.paths for id_, diff in diffs.items()})


def _select_release(
    workspace: Workspace,
    resolved: ResolvedRange,
    walk: RangeCommits,
    bodies: Mapping[int, str],
    stacked: Mapping[str, int],
) -> Selection:
    selection = select_changes(walk, replace(history_access(workspace, bodies), stacked=stacked))
    tag = resolved.name or resolved.previous
    return keep_inside_paths(workspace, selection, resolved.head, tag, resolved.folders)


def _bodies_that_name_others(selection: Selection, pulls: PullData) -> dict[int, str]:
    """A PR's body may name what it copies or reverts, where its commit does not."""
    bodies = {}
    for change in (*selection.new, *selection.only_in_base):
        pull = pulls.by_number.get(change.pr or 0)
        if pull and _MAY_NAME_ANOTHER.search(body := without_comments(pull.body)):
            bodies[pull.number] = body
    return bodies


def _read_release_facts(
    workspace: Workspace,
    changes: Sequence[Change],
    data: ChangeData,
    resolved: ResolvedRange | None,
) -> tuple[ReleaseFacts, list[Change]]:
    """Return what tells a release commit, and the changes whose paths are needed for that."""
    facts = ReleaseFacts(changes=data.selection.everything)
    if resolved:
        facts = replace(facts, version=resolved.name, previous=resolved.previous)
    release_commits = workspace.run_settings.release_commits
    undecided = []
    tags = {}
    for change in changes:
        title = raw_title(change, data.pulls.by_number.get(change.pr or 0))
        if not release_commits.needs_paths(change, title, facts):
            continue
        undecided.append(change)
        if release_commits.needs_tags(title):
            for commit in change.commits:
                tags[commit.id] = workspace.repository.tags.names_on(commit.id)
    return replace(facts, tags=tags), undecided


def _need_paths(
    workspace: Workspace, changes: Sequence[Change], data: ChangeData, edits: Edits
) -> Iterable[Change]:
    guesser = workspace.run_settings.guesser(data.tree)
    if guesser and not workspace.repository.is_partial:
        return changes
    # Otherwise ask for few: in a partial clone, each may be a fetch.
    may_depend_on_paths = title_filter_for_paths(workspace.settings)
    wanted = [
        change
        for change in changes
        if may_depend_on_paths(raw_title(change, data.pulls.by_number.get(change.pr or 0)))
    ]
    if guesser:
        unguessed = replace(workspace.run_settings, guess="off")
        entries = list_entries(data, edits, unguessed)
        wanted += [item.change for item in entries.all_items if guesser.needs_paths(item)]
    return wanted


def _with_release_facts(
    workspace: Workspace,
    resolved: ResolvedRange,
    data: ChangeData,
    edits: Edits,
    released_in: Mapping[int, str],
) -> Collected:
    authors = None
    changes = bring_back(data.selection, edits).new
    if workspace.wants_contributors and changes:
        reader = AuthorReader(workspace.repository)
        authors = AuthorData(
            earlier=reader.everyone(resolved.base) if resolved.base else (),
            mailmap=reader.mapped(named_in_trailers(data.selection.everything)),
        )
    return Collected(
        range=resolved,
        changes=data,
        authors=authors,
        tag_message=workspace.repository.tags[resolved.tag].message if resolved.tag else "",
        compare_url=_compare_url(workspace, resolved),
        warnings=tuple(workspace.diffs.warnings),
        released_in=released_in,
        base=edits.base,
        shown=frozenset(change.head.id for change in changes),
    )


def _compare_url(workspace: Workspace, resolved: ResolvedRange) -> str | None:
    if resolved.base is None or resolved.previous is None:
        return None
    # The forge knows tags, but not `HEAD~3` or a local branch.
    base = resolved.previous if resolved.previous in workspace.repository.tags else resolved.base
    return workspace.site.compare_url(base, resolved.tag or resolved.name or resolved.head_name)
