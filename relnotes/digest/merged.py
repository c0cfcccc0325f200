"""What was merged in a period, and by whom."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from relnotes.changes.selection import Selection
from relnotes.digest.period import Period
from relnotes.edits.store import ReleaseEdits
from relnotes.entries.conditions import plain_name
from relnotes.entries.contributors import Author, find_authors, known_logins, named_in_trailers
from relnotes.entries.describe import PendingEntry
from relnotes.entries.sections import arrange
from relnotes.errors import UsageError, closest
from relnotes.history.authors import AuthorReader
from relnotes.model import Entry, Section, all_sections
from relnotes.pipeline.describing import (
    describe_changes,
    guess_labels,
    look_up_changes,
    prepare_guessers,
)
from relnotes.pipeline.draft import Draft
from relnotes.pipeline.selecting import find_members, inside_scope
from relnotes.records import Person, ResolvedRange
from relnotes.settings.schema import Exclusions
from relnotes.workspace import Workspace


class Work(NamedTuple):
    item: PendingEntry
    entry: Entry
    repository: str
    day: datetime.date
    section: Section


@dataclass(frozen=True, kw_only=True)
class Merged:
    period: Period
    zone: str
    repositories: list[str]
    people: dict[Author, list[Work]]
    """The busiest first. Each one's work runs oldest first."""
    bots: dict[Author, list[Work]]
    sections: list[Section]
    warnings: list[str]

    def author(self, typed: str) -> Author:
        found = [person for person in self.people if plain_name(typed.lstrip("@")) in person.keys]
        if found:
            return found[0]
        likely = closest(typed, (person.login or person.name for person in self.people))
        hint = f"did you mean '{likely}'?" if likely else "try their name or address in git"
        raise UsageError(f"nothing by '{typed}' was merged in {self.period}; {hint}")


def find_merged(
    workspaces: Sequence[Workspace], period: Period, zone: datetime.tzinfo | None
) -> Merged:
    """The first repository's config says who is who. No zone means this machine's."""
    settings = workspaces[0].settings
    works: dict[str, Work] = {}
    mailmap: dict[Person, Person] = {}
    ever: set[Person] = set()
    sections: dict[str, Section] = {}
    warnings: list[str] = []
    for workspace in workspaces:
        found = list(_work_in(workspace, period, zone, warnings))
        people = AuthorReader(workspace.repository)
        mailmap |= people.mapped(named_in_trailers(work.item for work in found))
        ever |= people.everyone("HEAD")
        for work in found:
            works.setdefault(work.item.change.head.id, work)  # Two clones may share commits.
            sections.setdefault(work.section.id, work.section)
    ordered = sorted(works.values(), key=lambda work: work.item.change.head.committed)
    logins = {
        plain_name(alias): login
        for login, aliases in settings.digest.aliases.items()
        for alias in (login, *aliases)
    }
    known = known_logins(ever)
    items = [_with_login(work.item, known, logins) for work in ordered]
    # With several repositories too, the sections stand in the config's order.
    arranged = arrange(items, settings.sections, workspaces[0].label_set, workspaces[0].site)[1]
    ids = dict.fromkeys([*(section.id for section in arranged), *sections])
    authors = find_authors(items, mailmap, settings.credit.bots)
    everyone: dict[Author, list[Work]] = {}
    for work in ordered:
        everyone.setdefault(authors[work.item.change.head.id], []).append(work)
    ranked = sorted(everyone.items(), key=lambda pair: (-len(pair[1]), pair[0].name.casefold()))
    last = datetime.datetime.combine(period.end, datetime.time.max)
    return Merged(
        period=period,
        zone=str(zone or datetime.timezone(last.astimezone().utcoffset() or datetime.timedelta())),
        repositories=list(dict.fromkeys(map(_name, workspaces))),
        people={person: done for person, done in ranked if not person.is_bot},
        bots={person: done for person, done in ranked if person.is_bot},
        sections=[sections[id_] for id_ in ids if id_ in sections],
        warnings=warnings,
    )


def _work_in(
    workspace: Workspace, period: Period, zone: datetime.tzinfo | None, warnings: list[str]
) -> Iterator[Work]:
    """What the notes would hide, or cancel as reverted, was work all the same."""
    workspace = replace(workspace, settings=replace(workspace.settings, exclude=Exclusions()))
    [head] = workspace.repository.resolve(["HEAD"])
    if head is None:
        raise UsageError(f"{_name(workspace)} has no commit yet; check -C")
    start = datetime.datetime.combine(period.start, datetime.time.min, zone)
    stop = datetime.datetime.combine(period.end, datetime.time.max, zone).timestamp()
    base = workspace.commits.last_before(head, int(start.timestamp()))
    resolved = ResolvedRange(head=head, base=base, name=None, tag=None, previous=None, date=start)
    walk, stored = workspace.commits.walk(base, head), ReleaseEdits()
    selection = inside_scope(workspace, resolved, _with_reverted(find_members(workspace, walk, {})))
    new = [c for c in selection.new if start.timestamp() <= c.head.committed <= stop]
    draft = Draft(resolved, walk, stored, selection._replace(new=new))
    data = look_up_changes(workspace, [draft])
    describe_changes(workspace, draft, data)
    guess_labels(workspace, draft, *prepare_guessers(workspace, [resolved]))
    warnings += draft.warnings
    if data.error:
        warnings.append(f"{data.error}. Git's titles and names stand in; --offline skips the forge")
    items = {item.change.head.id: item for item in draft.items}
    for section in arrange(
        draft.items, workspace.settings.sections, workspace.label_set, workspace.site
    )[1]:
        for entry in (entry for inner in all_sections([section]) for entry in inner.entries):
            item = items[entry.commits[0]]
            day = datetime.datetime.fromtimestamp(item.change.head.committed, zone).date()
            yield Work(item, entry, _name(workspace), day, section)


def _with_reverted(selection: Selection) -> Selection:
    undone = {item.commits[0] for item in selection.left_out if item.reason == "reverted"}
    return selection._replace(
        new=[
            *selection.new,
            *(change for change in selection.everything if change.head.id in undone),
        ],
        left_out=[item for item in selection.left_out if item.reason != "reverted"],
    )


def _name(workspace: Workspace) -> str:
    return workspace.site.project_path or workspace.repository.root.name


def _with_login(
    item: PendingEntry, known: Mapping[str, str], aliases: Mapping[str, str]
) -> PendingEntry:
    login = item.login or known.get(plain_name(item.person.name))
    names = (plain_name(name) for name in (login, *item.person) if name)
    return replace(item, login=next((aliases[n] for n in names if n in aliases), login))
