"""The second half of the pipeline: edits and settings applied to what was collected.

Nothing here does I/O or changes what it is given, so it can run again after each edit. Only an
edit of `base` or `show` may need more from git; `Collected.is_enough_for` tells.
"""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

from relnotes.changes.duplicates import merge_parts
from relnotes.changes.selection import Selection, leave_out
from relnotes.changes.uncertain import uncertain_warnings
from relnotes.edits.apply import apply_edits, bring_back, excluded_warnings
from relnotes.edits.highlights import tag_highlights
from relnotes.edits.longer_titles import with_shortened_titles
from relnotes.edits.schema import Edits
from relnotes.edits.store import ReleaseEdits
from relnotes.edits.topic_checks import topic_warnings
from relnotes.edits.topics import place_by_hand
from relnotes.entries.bullets import share_bullets
from relnotes.entries.conditions import exclusion
from relnotes.entries.contributors import find_contributors
from relnotes.entries.describe import PendingEntry, describe
from relnotes.entries.sections import arrange
from relnotes.messages import Message, in_english, listing
from relnotes.model import Contributor, LeftOut, Release
from relnotes.pipeline.collected import ChangeData, Collected
from relnotes.pipeline.memo import Memo
from relnotes.pipeline.missing_labels import missing_labels_warnings
from relnotes.pipeline.outline import with_outline
from relnotes.records import Change
from relnotes.run_settings import RunSettings

UNRELEASED = "Unreleased"


@dataclass(frozen=True, kw_only=True)
class Listed:
    """The changes that become entries, before they have sections."""

    items: Sequence[PendingEntry]
    all_items: Sequence[PendingEntry]
    """With those that the config or an edit excludes."""
    left_out: Sequence[LeftOut]
    warnings: Sequence[Message]


def compose(collected: Collected, stored: ReleaseEdits, settings: RunSettings) -> Release:
    """Make the release from the collected facts, what people wrote, and the settings."""
    return with_outline(compose_entries(collected, stored, settings), collected, stored, settings)


def compose_entries(
    collected: Collected, stored: ReleaseEdits, settings: RunSettings, memo: Memo | None = None
) -> Release:
    """Make the release as far as its entries and sections, which written notes do not change."""
    memo = memo or Memo()
    resolved, pulls = collected.range, collected.changes.pulls
    listed = list_entries(collected.changes, stored.edits, settings, memo)
    items = listed.items[::-1] if settings.config.oldest_first else listed.items
    items, rules = place_by_hand(items, settings.config.sections, stored.edits)
    entries, sections = arrange(items, rules, settings.label_set, settings.site, memo.entries)

    warnings = [
        *resolved.warnings,
        *_uncertain(collected.changes.selection, items, settings),
        *stored.warnings,
        *listed.warnings,
        *topic_warnings(stored.edits, rules, sections),
        *collected.warnings,
        *missing_labels_warnings(items, pulls, settings),
    ]
    if pulls.error:
        warnings.append(
            Message(
                "{error}. Git's titles stand in",
                hint="--offline skips the forge",
                error=pulls.error.message,
            )
        )
    unloaded = [item.change.pr for item in items if item.change.pr in pulls.unloaded]
    if unloaded:
        warnings.append(
            Message(
                "the forge could not load {pulls}. Git's titles stand in",
                hint="give the title and labels in the editing file",
                pulls=listing([f"{settings.site.pr_prefix}{number}" for number in unloaded]),
            )
        )

    highlights = stored.highlights
    if not (stored.highlights or stored.closing or stored.written):
        highlights = _highlights_of_tag(collected, settings)
    project = settings.site.project
    return Release(
        version=resolved.name or UNRELEASED,
        name=stored.edits.name,
        previous=resolved.previous,
        date=settings.date or _local_date(resolved.date, settings),
        entries=entries,
        left_out=tuple(listed.left_out),
        warnings=tuple(map(str, warnings)),
        messages=tuple(warnings),
        sections=sections,
        highlights=highlights,
        closing=stored.closing,
        translations=with_shortened_titles(stored.translations, items),
        tag=resolved.tag,
        commit=resolved.head,
        unreleased=resolved.name is None,
        misplaced=resolved.misplaced,
        lacks_pr_data=pulls.error is not None,
        compare_url=collected.compare_url,
        server=project.server if project else None,
        project=settings.site.project_path,
        contributors=_contributors(collected, listed.items, settings),
        style=settings.style,
    )


def _highlights_of_tag(collected: Collected, settings: RunSettings) -> dict[str, str]:
    if not collected.tag_message:
        return {}
    titles = []
    for change in collected.changes.selection.everything:
        titles += [change.title, *(commit.subject for commit in change.commits)]
    tag = collected.range.tag or ""
    return tag_highlights(collected.tag_message, tag, titles, settings.release_commits.titles)


def compose_preview(item: PendingEntry, settings: RunSettings) -> Release:
    """Make the unreleased notes that one open PR would have alone."""
    entries, sections = arrange([item], settings.config.sections, settings.label_set, settings.site)
    return Release(
        version="",
        previous=None,
        date=datetime.date.min,
        entries=entries,
        left_out=(),
        warnings=(),
        sections=sections,
        tag=None,
        commit="",
        unreleased=True,
        misplaced=False,
        compare_url=None,
        style=settings.style,
    )


def list_entries(
    data: ChangeData, edits: Edits, settings: RunSettings, memo: Memo | None = None
) -> Listed:
    """Give each change its title and labels: from git and the forge, then edits, then guesses."""
    memo = memo or Memo()
    memo.keep_unedited()
    selection = bring_back(data.selection, edits)
    described = _describe_all(listed_changes(data, selection), data, settings, memo)
    edited, warnings = apply_edits(described, selection.left_out, edits, settings.label_set)

    rules = settings.config.exclude
    release_commits = settings.release_commits
    items, left_out = [], list(selection.left_out)
    for item in edited:
        if item not in memo.exclusions:
            memo.exclusions[item] = exclusion(
                item, rules, settings.label_set, release_commits, data.release
            )
        rule = memo.exclusions[item]
        if rule:
            excluded = leave_out(item.change, "excluded")
            left_out.append(replace(excluded, excluded_by=in_english(rule), breaking=item.breaking))
        else:
            items.append(item)
    warnings += excluded_warnings(edits, left_out)
    items = share_bullets(items, settings.config.titles)
    return Listed(
        items=with_guesses(items, data.tree, settings, memo),
        all_items=edited,
        left_out=left_out,
        warnings=[*warnings, *_unknown_numbers(items, data, settings)],
    )


def listed_changes(data: ChangeData, selection: Selection) -> list[Change]:
    """Return the new changes, with the commits of one PR joined."""
    changes = []
    for change in selection.new:
        number = data.pull_numbers.get(change.head.id)
        changes.append(replace(change, pr=number) if number else change)
    return merge_parts(changes)


def with_guesses(
    items: Sequence[PendingEntry],
    tree: frozenset[str],
    settings: RunSettings,
    memo: Memo | None = None,
) -> list[PendingEntry]:
    """Add a guess for each kind of label that an item lacks."""
    guesser = settings.guesser(tree)
    if guesser is None:
        return list(items)
    guessed = memo.guessed if memo else {}
    for item in items:
        if item not in guessed:
            guesses = guesser.guesses(item, item.paths)
            guessed[item] = replace(item, labels=item.labels + guesses) if guesses else item
    return [guessed[item] for item in items]


def _describe_all(
    changes: Sequence[Change], data: ChangeData, settings: RunSettings, memo: Memo
) -> list[PendingEntry]:
    same_titles = {
        match.change.head.id: match.other.head.id
        for match in data.selection.uncertain
        if match.kind == "title"
    }
    items = []
    for change in changes:
        commits = tuple(commit.id for commit in change.commits)
        if commits in memo.described:
            items.append(memo.described[commits])
            continue
        id_ = change.head.id
        pull = data.pulls.by_number.get(change.pr or 0)
        paths = data.paths.get(id_, ())
        item = describe(
            change, pull, settings.config, settings.label_set, paths, data.pull_template
        )
        if id_ in data.originals:
            item = _credited_to(data.originals[id_], item, data)
        if id_ in same_titles:
            item = replace(item, same_title_as=same_titles[id_])
        memo.described[commits] = item
        items.append(item)
    return items


def _credited_to(original: Change, backport: PendingEntry, data: ChangeData) -> PendingEntry:
    pull = data.pulls.by_number.get(original.pr or 0)
    title = backport.title.removesuffix(f" (#{original.pr})")
    login = pull.author if pull else None
    return replace(backport, title=title, person=original.author, login=login)


def _unknown_numbers(
    items: Sequence[PendingEntry], data: ChangeData, settings: RunSettings
) -> list[Message]:
    unknown = [item.change for item in items if item.change.pr in data.pulls.not_pulls]
    if not unknown:
        return []
    message = Message(
        "{project} has no merged PR {numbers} (an issue, perhaps), so git's title stands in",
        hint="check the number, and --repo",
        project=settings.site.project_path,
        numbers=listing([change.reference(settings.site.pr_prefix) for change in unknown]),
    )
    return [message]


def _uncertain(
    selection: Selection, items: Sequence[PendingEntry], settings: RunSettings
) -> list[Message]:
    unchecked: set[str] = set()
    for item in items:
        if item.is_shown is None:
            unchecked.update(commit.id for commit in item.change.commits)
    return list(uncertain_warnings(selection.uncertain, unchecked, settings.site.pr_prefix))


def _local_date(moment: datetime.datetime, settings: RunSettings) -> datetime.date:
    return moment.astimezone(settings.config.timezone or moment.tzinfo).date()


def _contributors(
    collected: Collected, items: Sequence[PendingEntry], settings: RunSettings
) -> tuple[Contributor, ...]:
    authors = collected.authors
    if authors is None:
        return ()
    bots = settings.config.credit.bots
    return find_contributors(items, authors.mailmap, authors.earlier, bots, settings.site)
