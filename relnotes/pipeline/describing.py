"""Titles and labels for a release's changes: from git, the forge, people's edits, then guesses."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from relnotes.core.attribution import attribute_pulls
from relnotes.core.backports import find_originals
from relnotes.core.conditions import may_depend_on_paths
from relnotes.core.duplicates import fold_parts
from relnotes.core.editing import apply_edits
from relnotes.core.exclusions import exclusion
from relnotes.core.guessing import Guesser
from relnotes.core.labels import Described, describe
from relnotes.core.membership import leave_out
from relnotes.core.steps import share_bullets
from relnotes.forge.lookup import PullData
from relnotes.pipeline.draft import Draft
from relnotes.records import Change, Person, Span
from relnotes.text import listing
from relnotes.workspace import Workspace


def look_up_changes(space: Workspace, drafts: Sequence[Draft]) -> PullData:
    """Finds the original of each backport, then asks for the PR data of them all."""
    wanted: list[Change] = []
    for draft in drafts:
        members = draft.members
        draft.originals = find_originals(
            members.new, members.everything, draft.span.head, space.site, space.commits
        )
        wanted += (c for c in (*draft.originals.values(), *members.only_in_base) if c.pr)
    return space.pull_data([*wanted, *(c for draft in drafts for c in draft.members.new)])


def describe_changes(space: Workspace, draft: Draft, data: PullData) -> None:
    members, settings, vocabulary = draft.members, space.settings, space.vocabulary
    changes = fold_parts(
        attribute_pulls(members.new, data.by_commit, members.left_out, space.commits)
    )
    items = [describe(c, data.by_number.get(c.pr or 0), settings, vocabulary) for c in changes]
    diffs = space.diffs.diffs(item.change.head for item in may_depend_on_paths(items, settings))
    same_titles = {d.change.head.id: d.other.head.id for d in members.doubts if d.kind == "title"}

    def completed(item: Described) -> Described:
        id_ = item.change.head.id
        if original := draft.originals.get(id_):
            pull, work = data.by_number.get(original.pr or 0), original.first_work
            login = pull.author if pull else None
            item = replace(item, person=Person(work.author, work.email), login=login)
        if id_ in same_titles:
            item = replace(item, same_title_as=same_titles[id_])
        return replace(item, paths=diffs[id_].paths) if id_ in diffs else item

    edited, warnings = apply_edits(
        list(map(completed, items)), members.left_out, draft.papers.edits, vocabulary
    )
    draft.warnings += warnings
    items = []
    for item in edited:
        if why := exclusion(item, settings.exclude, vocabulary):
            members.left_out.append(
                replace(leave_out(item.change, "excluded"), excluded_by=why, breaking=item.breaking)
            )
        else:
            items.append(item)
    draft.items = share_bullets(items, settings.titles)
    if unknown := [item.change for item in items if item.change.pr in data.not_pulls]:
        numbers = listing([change.reference(space.site.sigil) for change in unknown])
        draft.warnings.append(
            f"{space.site.project_path} has no merged PR {numbers} (an issue, perhaps), "
            "so git's title stands in; check the number, and --repo"
        )


def prepare_guessers(space: Workspace, spans: Iterable[Span]) -> list[Guesser | None]:
    """One for each release: some rules hold only where the tree has certain paths."""
    if space.guess == "off":
        return [None for _ in spans]
    asked = (path for rule in space.settings.guess.rules for path in rule.tree)
    trees = space.repository.paths_in([span.head for span in spans], asked)
    return list(map(space.guesser_for, trees))


def guess_labels(space: Workspace, draft: Draft, guesser: Guesser | None) -> None:
    if guesser:
        diffs = space.diffs.diffs(i.change.head for i in draft.items if guesser.needs_paths(i))
        for item in draft.items:
            diff = diffs.get(item.change.head.id)
            item.labels += guesser.guesses(item, diff.paths if diff else ())
