"""What was merged in a period, and by whom."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from relnotes.changes.selection import Selection, select_changes
from relnotes.digest.period import Period
from relnotes.edits.schema import Edits
from relnotes.entries.conditions import plain_name
from relnotes.entries.contributors import Author, find_authors, known_logins, named_in_trailers
from relnotes.entries.describe import PendingEntry
from relnotes.entries.sections import arrange
from relnotes.errors import UsageError, closest
from relnotes.history.authors import AuthorReader
from relnotes.messages import Message
from relnotes.model import Entry, Section, all_sections
from relnotes.pipeline.collect import (
    changes_to_look_up,
    history_access,
    keep_inside_paths,
    read_changes,
    read_originals,
    read_trees,
)
from relnotes.pipeline.collected import ChangeData
from relnotes.pipeline.compose import list_entries
from relnotes.records import Person
from relnotes.settings.schema import Exclusions
from relnotes.workspace import Workspace


@dataclass(frozen=True)
class Work:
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
    warnings: list[Message]

    def author(self, name: str) -> Author:
        """Return the person who goes by this login, name or address."""
        for person in self.people:
            if plain_name(name.lstrip("@")) in person.keys:
                return person
        likely = closest(name, (person.login or person.name for person in self.people))
        hint = Message("try their name or address in git")
        if likely:
            hint = Message("did you mean '{likely}'?", likely=likely)
        raise UsageError(
            Message(
                "nothing by '{name}' was merged in {period}",
                hint=hint,
                name=name,
                period=self.period,
            )
        )


def find_merged(
    workspaces: Sequence[Workspace], period: Period, zone: datetime.tzinfo | None
) -> Merged:
    """The first repository's config says who is who. No zone means this machine's."""
    settings = workspaces[0].settings
    works: dict[str, Work] = {}
    mailmap: dict[Person, Person] = {}
    ever: set[Person] = set()
    sections: dict[str, Section] = {}
    warnings: list[Message] = []
    for workspace in workspaces:
        found, own_warnings = _work_in(workspace, period, zone)
        warnings += own_warnings
        people = AuthorReader(workspace.repository)
        mailmap |= people.mapped(named_in_trailers(work.item.change for work in found))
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
    workspace: Workspace, period: Period, zone: datetime.tzinfo | None
) -> tuple[list[Work], list[Message]]:
    data = _collect_period(workspace, period, zone)
    # What the notes would hide was work all the same.
    config = replace(workspace.settings, exclude=Exclusions())
    listed = list_entries(data, Edits(), replace(workspace.run_settings, config=config))
    warnings = list(listed.warnings)
    if data.pulls.error:
        warnings.append(
            Message(
                "{error}. Git's titles and names stand in",
                hint="--offline skips the forge",
                error=data.pulls.error.message,
            )
        )

    items = {item.change.head.id: item for item in listed.items}
    _, sections = arrange(listed.items, config.sections, workspace.label_set, workspace.site)
    work = []
    for section in sections:
        for inner in all_sections([section]):
            for entry in inner.entries:
                item = items[entry.commits[0]]
                day = datetime.datetime.fromtimestamp(item.change.head.committed, zone).date()
                work.append(Work(item, entry, _name(workspace), day, section))
    return work, warnings


def _collect_period(
    workspace: Workspace, period: Period, zone: datetime.tzinfo | None
) -> ChangeData:
    [head] = workspace.repository.resolve(["HEAD"])
    if head is None:
        raise UsageError(
            Message("{repository} has no commit yet", hint="check -C", repository=_name(workspace))
        )
    start = datetime.datetime.combine(period.start, datetime.time.min, zone).timestamp()
    stop = datetime.datetime.combine(period.end, datetime.time.max, zone).timestamp()
    walk = workspace.commits.walk(workspace.commits.last_before(head, int(start)), head)
    selection = _with_reverted(select_changes(walk, history_access(workspace, {})))
    selection = keep_inside_paths(workspace, selection, head)
    in_period = [change for change in selection.new if start <= change.head.committed <= stop]
    selection = replace(selection, new=in_period)

    originals = read_originals(workspace, selection, head)
    pulls = workspace.pull_data(changes_to_look_up(selection, originals))
    [tree] = read_trees(workspace, [head])
    return read_changes(workspace, selection, Edits(), pulls, originals, tree)


def _with_reverted(selection: Selection) -> Selection:
    """What was reverted was work all the same."""
    undone = {item.commits[0] for item in selection.left_out if item.reason == "reverted"}
    return replace(
        selection,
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
