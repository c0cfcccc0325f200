"""The state that the page is sent: all of it at first, and then what has changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from babel import Locale, UnknownLocaleError

from relnotes.drafting.target import language_of
from relnotes.edits.translated_prose import source_of
from relnotes.model import ANY_LANGUAGE
from relnotes.review.changes import ChangeMaker
from relnotes.review.rows import Json, RowMaker
from relnotes.review.source import Reading
from relnotes.settings.schema import SectionRule
from relnotes.ui_language import language

# A page that is further behind gets the whole state.
_KEPT_REVISIONS = 8


@dataclass(frozen=True, kw_only=True)
class View:
    """What one reading shows. The empty one stands in while the first is broken."""

    summary: Json = field(
        default_factory=lambda: {
            "project": "",
            "version": "",
            "name": {},
            "range": "",
            "language": "en",
            "other_languages": [],
            "written_languages": [],
            "language_names": {},
            "files": {},
            "has_notes": False,
            "rest": "list",
            "sections": [],
            "labels": [],
        }
    )
    rows: Mapping[str, Json] = field(default_factory=dict)
    changes: Mapping[str, Json] = field(default_factory=dict)


class Viewer:
    """It makes the views of one collected range."""

    def __init__(self, reading: Reading) -> None:
        self.collected = reading.collected
        self.change_maker = ChangeMaker(reading)
        self._row_maker = RowMaker(reading.reader, {})

    def view(self, reading: Reading) -> View:
        """Return what the page shows of a reading."""
        notes = reading.roles.notes
        definitions = notes.document.definitions if notes else {}
        if definitions != self._row_maker.definitions:
            self._row_maker = RowMaker(reading.reader, definitions)
        changes = self.change_maker.changes(reading)
        rows = self._row_maker.rows(reading, changes)
        return View(summary=_summary(reading), rows=rows, changes=changes)


class Revisions:
    """It numbers the states, and tells each client what it lacks."""

    def __init__(self) -> None:
        self._number = 0
        self._views: dict[int, View] = {}
        self._status: Json = {}

    def state(self, view: View, status: Json, since: int | None) -> Json:
        """Return the state for a client that has the revision `since`."""
        if view is not self._views.get(self._number) or status != self._status:
            self._number += 1
            self._views[self._number] = view
            self._status = status
        old = self._views.get(since or 0)
        self._views.pop(self._number - _KEPT_REVISIONS, None)
        state = {"revision": self._number, "full": old is None, **view.summary, **status}
        known = old or View()
        state["rows"] = _differing(view.rows, known.rows)
        state["changes"] = _differing(view.changes, known.changes)
        if old is None or list(old.rows) != list(view.rows):
            state["order"] = list(view.rows)
        if old is None or list(old.changes) != list(view.changes):
            state["change_order"] = list(view.changes)
        return state


def _differing(new: Mapping[str, Json], old: Mapping[str, Json]) -> Json:
    if new is old:
        return {}
    return {key: value for key, value in new.items() if old.get(key) != value}


def _summary(reading: Reading) -> Json:
    release, roles, workspace = reading.release, reading.roles, reading.workspace
    written = []
    for file in reading.stored.written:
        if file.language != ANY_LANGUAGE:
            written.append(file.language)
        elif len(reading.stored.written) == 1:
            written.append(roles.language)
        else:
            written.append(language_of(block.text for block in file.document.blocks))
    codes = [roles.language, *roles.other_languages, *written]
    labels = {label.name for entry in release.entries for label in entry.labels}
    return {
        "project": workspace.site.project_path or workspace.repository.root.name,
        "version": release.version,
        "name": dict(release.name),
        "range": f"{release.previous}..{release.version}" if release.previous else release.version,
        "language": roles.language,
        "other_languages": roles.other_languages,
        "written_languages": written,
        "language_names": {code: _language_name(code) for code in codes},
        "files": roles.names,
        "has_notes": bool(written),
        "rest": roles.notes.rest if roles.notes else "list",
        "sections": [one for rule in workspace.settings.sections for one in _sections(rule, "")],
        "labels": sorted(labels.union(workspace.label_set.guessable), key=str.casefold),
    }


def _sections(rule: SectionRule, parent: str) -> list[Json]:
    id_ = parent + rule.id
    title = rule.title.get(language()) or source_of(rule.title)[1]
    sections = [{"id": id_, "title": title}]
    for inner in rule.sections:
        sections += _sections(inner, f"{id_}/")
    return sections


def _language_name(code: str) -> str:
    try:
        return Locale.parse(code).get_display_name() or code
    except (ValueError, UnknownLocaleError):  # It comes from a file's name.
        return code
