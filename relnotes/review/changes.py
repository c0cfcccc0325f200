"""The release's changes, as the page lists them."""

from collections.abc import Mapping
from functools import cache
from html import escape

from relnotes.change_keys import change_key, index_changes
from relnotes.edits.hints import is_poor_title
from relnotes.model import ANY_LANGUAGE, Entry, LeftOut
from relnotes.review.rows import Json
from relnotes.review.safe_html import web_address
from relnotes.review.source import Reading
from relnotes.review.translations import Translations
from relnotes.ui_language import localized

_PAGE_SIZE = 200


class ChangeMaker:
    """It remembers what holds for one collected range."""

    def __init__(self, reading: Reading) -> None:
        settings = reading.workspace.settings
        everything = reading.collected.changes.selection.everything
        self._authors = {change.head.id: change.author.name for change in everything}
        self._is_vague = cache(lambda title: is_poor_title(title, settings))
        self._described: dict[str, tuple[Entry, Json]] = {}

    def changes(self, reading: Reading) -> dict[str, Json]:
        """Return the changes in order, by key, without those that were released already."""
        release, roles = reading.release, reading.roles
        catalogs = {code: Translations(reading, code) for code in roles.other_languages}
        changes: dict[str, Json] = {}
        for entry in release.entries:
            key = change_key(entry)
            if key not in self._described or self._described[key][0] != entry:
                self._described[key] = (entry, self._listed(entry))
            change = dict(self._described[key][1])
            change["later"] = roles.notes is not None and roles.notes.is_later(entry)
            change["translations"] = _translations(entry.title, entry.titles, catalogs)
            change["note_translations"] = _translations(entry.note, entry.notes, catalogs)
            changes.setdefault(key, change)
        items = [item for item in release.left_out if item.reason != "already-released"]
        for key, change in self._left_out(items, reading).items():
            changes.setdefault(key, change)
        return changes

    def left_out(self, reading: Reading, query: str, offset: int) -> Json:
        """Return one page of the left-out changes that have all of the query's words."""
        words = query.casefold().split()
        found = []
        for item in reading.release.left_out:
            author = self._authors.get(item.commits[0], "")
            text = f"#{change_key(item)} {item.title} {author} {item.reason}".casefold()
            if all(word in text for word in words):
                found.append(item)
        changes = self._left_out(found[offset : offset + _PAGE_SIZE], reading)
        return {"total": len(found), "changes": changes, "order": list(changes)}

    def _listed(self, entry: Entry) -> Json:
        return {
            "reference": entry.reference,
            "url": web_address(entry.url),
            "title": entry.title,
            "original_title": entry.original_title,
            "author": entry.login or entry.author,
            "labels": [{"name": label.name, "origin": label.origin} for label in entry.labels],
            "section": entry.section,
            "breaking": entry.breaking,
            "note": entry.note,
            "vague": self._is_vague(entry.title),
            "state": "listed",
            "reason": None,
        }

    def _left_out(self, items: list[LeftOut], reading: Reading) -> dict[str, Json]:
        site = reading.workspace.site
        index = index_changes(items)
        edits = reading.stored.edits.changes
        hidden = {index.get(target) for target, edit in edits.items() if edit.hide}
        changes: dict[str, Json] = {}
        for item in items:
            commit = item.commits[0]
            state = "excluded" if item.reason == "excluded" else "left-out"
            pull = reading.collected.changes.pulls.by_number.get(item.pr or 0)
            changes[change_key(item)] = {
                "reference": f"{site.pr_prefix}{item.pr}" if item.pr else commit[:7],
                "url": web_address(site.pull_url(item.pr) if item.pr else site.commit_url(commit)),
                "title": item.title,
                "original_title": None,
                "author": (pull and pull.author) or self._authors.get(commit, ""),
                "labels": [],
                "section": None,
                "breaking": item.breaking,
                "note": None,
                "later": False,
                "vague": False,
                "state": "hidden" if item in hidden else state,
                "reason": localized(item.excluded_by or item.reason),
                "translations": {},
                "note_translations": {},
            }
        return changes


def _translations(
    text: str | None, given: Mapping[str, str], catalogs: Mapping[str, Translations]
) -> Json:
    if not text:
        return {}
    translations = {}
    for code, catalog in catalogs.items():
        found = catalog.of(text, ANY_LANGUAGE, given)
        shown = given.get(code, found.text)  # The editing file's wins.
        translations[code] = {
            "text": shown,
            "html": escape(shown),
            "state": found.state,
            "previous": found.previous,
        }
    return translations
