"""Titles and labels for a release's changes: from git, the forge, people's edits, then guesses."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from relnotes.changes.attribution import attribute_pulls
from relnotes.changes.duplicates import merge_parts
from relnotes.changes.originals import find_originals
from relnotes.changes.selection import leave_out
from relnotes.edits.apply import apply_edits
from relnotes.entries.bullets import share_bullets
from relnotes.entries.conditions import exclusion, may_depend_on_paths
from relnotes.entries.describe import PendingEntry, describe
from relnotes.forge.lookup import PullData
from relnotes.guess.rules import Guesser
from relnotes.messages import listing
from relnotes.pipeline.draft import Draft
from relnotes.records import Change, Person, ResolvedRange
from relnotes.workspace import Workspace


def look_up_changes(workspace: Workspace, drafts: Sequence[Draft]) -> PullData:
    """Finds the original of each backport, then asks for the PR data of them all."""
    wanted: list[Change] = []
    for draft in drafts:
        selection = draft.selection
        draft.originals = find_originals(
            selection.new,
            selection.everything,
            draft.resolved.head,
            workspace.site,
            workspace.commits,
        )
        wanted += (c for c in (*draft.originals.values(), *selection.only_in_base) if c.pr)
    return workspace.pull_data([*wanted, *(c for draft in drafts for c in draft.selection.new)])


def describe_changes(workspace: Workspace, draft: Draft, data: PullData) -> None:
    selection, settings, label_set = draft.selection, workspace.settings, workspace.label_set
    changes = merge_parts(
        attribute_pulls(selection.new, data.by_commit, selection.left_out, workspace.commits)
    )
    items = [describe(c, data.by_number.get(c.pr or 0), settings, label_set) for c in changes]
    diffs = workspace.diffs.diffs(item.change.head for item in may_depend_on_paths(items, settings))
    same_titles = {
        d.change.head.id: d.other.head.id for d in selection.uncertain if d.kind == "title"
    }

    def completed(item: PendingEntry) -> PendingEntry:
        id_ = item.change.head.id
        if original := draft.originals.get(id_):
            pull, work = data.by_number.get(original.pr or 0), original.first_work
            login = pull.author if pull else None
            item = replace(item, person=Person(work.author, work.email), login=login)
        if id_ in same_titles:
            item = replace(item, same_title_as=same_titles[id_])
        return replace(item, paths=diffs[id_].paths) if id_ in diffs else item

    edited, warnings = apply_edits(
        list(map(completed, items)), selection.left_out, draft.stored.edits, label_set
    )
    draft.warnings += map(str, warnings)
    items = []
    for item in edited:
        if why := exclusion(item, settings.exclude, label_set):
            selection.left_out.append(
                replace(leave_out(item.change, "excluded"), excluded_by=why, breaking=item.breaking)
            )
        else:
            items.append(item)
    draft.items = share_bullets(items, settings.titles)
    if unknown := [item.change for item in items if item.change.pr in data.not_pulls]:
        numbers = listing([change.reference(workspace.site.pr_prefix) for change in unknown])
        draft.warnings.append(
            f"{workspace.site.project_path} has no merged PR {numbers} (an issue, perhaps), "
            "so git's title stands in; check the number, and --repo"
        )


def prepare_guessers(workspace: Workspace, ranges: Iterable[ResolvedRange]) -> list[Guesser | None]:
    """One for each release: some rules hold only where the tree has certain paths."""
    if workspace.guess == "off":
        return [None for _ in ranges]
    asked = (path for rule in workspace.settings.guess.rules for path in rule.tree)
    trees = workspace.repository.paths_in([resolved.head for resolved in ranges], asked)
    return list(map(workspace.guesser_for, trees))


def guess_labels(workspace: Workspace, draft: Draft, guesser: Guesser | None) -> None:
    if guesser:
        diffs = workspace.diffs.diffs(i.change.head for i in draft.items if guesser.needs_paths(i))
        guessed = []
        for item in draft.items:
            diff = diffs.get(item.change.head.id)
            guesses = guesser.guesses(item, diff.paths if diff else ())
            guessed.append(replace(item, labels=item.labels + guesses))
        draft.items = guessed
