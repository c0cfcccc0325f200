"""The JSON interface. Keys may be added; none is removed or changes its meaning."""

import json
from dataclasses import asdict

from relnotes.messages import Message
from relnotes.model import Entry, LeftOut, Release, Section, WrittenBullet

SCHEMA = 1


def render_json(release: Release) -> str:
    """Render the release as a JSON document."""
    document = {
        "schema": SCHEMA,
        "version": release.version,
        "previous": release.previous,
        "date": release.date.isoformat(),
        "tag": release.tag,
        "commit": release.commit,
        "compare_url": release.compare_url,
        "name": dict(release.name),
        "highlights": dict(release.highlights),
        "closing": dict(release.closing),
        "sections": [_section(section) for section in release.sections],
        "entries": [_entry(entry, release) for entry in release.entries],
        "bullets": [_bullet(bullet) for bullet in release.bullets],
        "left_out": [_left_out(item) for item in release.left_out],
        "contributors": [asdict(person) for person in release.contributors],
        "warnings": release.warnings,
    }
    return dump(document)


def dump(document: object) -> str:
    """Write any data as indented JSON that is safe to print in a CI log."""
    text = json.dumps(document, ensure_ascii=False, indent=2, default=_english)
    # The same string to a JSON reader, and no command to a GitHub Actions log.
    return text.replace("##[", "##\\u005b") + "\n"


def _english(value: object) -> str:
    if not isinstance(value, Message):
        raise TypeError(type(value))
    return str(value)


def _section(section: Section) -> dict[str, object]:
    inner = [_section(child) for child in section.sections]
    return {
        "id": section.id,
        "title": dict(section.title),
        "intro": dict(section.intro),
        "sections": inner,
    }


def _entry(entry: Entry, release: Release) -> dict[str, object]:
    done = release.translations.items()
    translated = {code: texts[entry.title] for code, texts in done if entry.title in texts}
    return {
        "pr": entry.pr,
        "commits": entry.commits,
        "title": entry.title,
        "author": entry.author,
        "section": entry.section,
        "breaking": entry.breaking,
        "labels": [{"name": label.name, "origin": label.origin} for label in entry.labels],
        "reference": entry.reference,
        "url": entry.url,
        "note": entry.note,
        "titles": {**translated, **entry.titles},
        "login": entry.login,
        "tags": entry.tags,
        "partial": entry.partial,
        "step": asdict(entry.step) if entry.step else None,
        "same_title_as": entry.same_title_as,
    }


def _bullet(bullet: WrittenBullet) -> dict[str, object]:
    data: dict[str, object] = {"topic": bullet.topic, "text": dict(bullet.text), "prs": bullet.prs}
    if bullet.commits:
        data["commits"] = bullet.commits
    if bullet.unreviewed:
        data["unreviewed"] = True
    return data


def _left_out(item: LeftOut) -> dict[str, object]:
    return {
        "pr": item.pr,
        "commits": item.commits,
        "reason": item.reason,
        "title": item.title,
        "because_of": item.because_of,
    }
