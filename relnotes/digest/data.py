"""A digest as plain data: the JSON interface, and what the templates read."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import chain
from typing import Any

from relnotes.digest.merged import Merged, Work
from relnotes.digest.period import Period
from relnotes.digest.report_parser import BEFORE_HEADINGS
from relnotes.digest.rollup import Participant, RollUp
from relnotes.entries.contributors import Author
from relnotes.rendering.as_json import SCHEMA


def merged_data(merged: Merged, only: Author | None) -> dict[str, Any]:
    """Return the merged work as plain data: everyone's, or `only` one author's."""
    people = {only: merged.people[only]} if only else merged.people
    works = list(chain.from_iterable(people.values()))
    used = {work.section.id for work in works}
    return {
        **_head(merged.period),
        "timezone": merged.zone,
        "repositories": merged.repositories,
        "totals": {
            "people": len(people),
            "changes": len(works),
            "prs": sum(work.entry.pr is not None for work in works),
        },
        "sections": [{"id": s.id, "title": dict(s.title)} for s in merged.sections if s.id in used],
        "people": _authors(people),
        "bots": [] if only else _authors(merged.bots),
        "warnings": [str(message) for message in merged.warnings],
    }


def rollup_data(rollup: RollUp) -> dict[str, Any]:
    """Return a roll-up as plain data."""
    expected = [person for person in rollup.participants.values() if person.on_roster]
    return {
        **_head(rollup.period),
        "title": rollup.thread.title,
        "totals": {
            "people": len(expected),
            "reported": sum(bool(person.comment) for person in expected),
            "comments": len(rollup.thread.posts),
        },
        "people": list(map(_participant, rollup.participants.values())),
        "findings": rollup.findings(),
        "other_comments": [asdict(post) for post in rollup.unread],
        "dropped": [str(message) for message in rollup.dropped],
        "warnings": [str(message) for message in rollup.warnings],
    }


def _head(period: Period) -> dict[str, Any]:
    return {"schema": SCHEMA, "since": period.start.isoformat(), "until": period.end.isoformat()}


def _authors(people: Mapping[Author, list[Work]]) -> list[dict[str, Any]]:
    return [
        {
            "login": person.login,
            "name": person.name,
            "prs": [work.entry.pr for work in done if work.entry.pr],
            "changes": list(map(_change, done)),
        }
        for person, done in people.items()
    ]


def _change(work: Work) -> dict[str, Any]:
    return {
        "repository": work.repository,
        "pr": work.entry.pr,
        "commit": work.entry.commits[0],
        "title": work.entry.title,
        "reference": work.entry.reference,
        "url": work.entry.url,
        "date": work.day.isoformat(),
        "section": work.section.id,
    }


def _participant(person: Participant) -> dict[str, Any]:
    line = person.roster_line
    report = person.report
    cited = person.cited
    return {
        "login": line.login,
        "name": report.get("name") or None,
        "programme": line.programme,
        "project": line.project if person.on_roster else report.get("project") or None,
        "mentors": line.mentors,
        "on_roster": person.on_roster,
        "reported": bool(person.comment),
        **{name: report.get(name, "") for name in (BEFORE_HEADINGS, "done", "next", "questions")},
        "prs": list(dict.fromkeys(one.number for one in cited)),
        "cited": [{"reference": one.reference, "url": one.url} for one in cited],
        "link": report.get("link", ""),
        "files": person.files,
        "mentor_comment": report["mentor"],
    }
