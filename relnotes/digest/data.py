"""A digest as plain data: the JSON interface, and what the templates read."""

from collections.abc import Mapping
from typing import Any

from relnotes.digest.merged import Merged, Work
from relnotes.digest.period import Period
from relnotes.digest.report_parser import BEFORE_HEADINGS
from relnotes.digest.rollup import Member, RollUp
from relnotes.entries.contributors import Author
from relnotes.rendering.as_json import SCHEMA


def merged_data(merged: Merged, only: Author | None) -> dict[str, Any]:
    people = {only: merged.people[only]} if only else merged.people
    works = [work for done in people.values() for work in done]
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
        "warnings": merged.warnings,
    }


def rollup_data(rollup: RollUp) -> dict[str, Any]:
    expected = [member for member in rollup.members.values() if member.on_roster]
    return {
        **_head(rollup.period),
        "title": rollup.thread.title,
        "totals": {
            "people": len(expected),
            "reported": sum(bool(member.comment) for member in expected),
            "comments": len(rollup.thread.posts),
        },
        "people": list(map(_member, rollup.members.values())),
        "findings": rollup.findings(),
        "other_comments": [post._asdict() for post in rollup.unread],
        "dropped": rollup.dropped,
        "warnings": rollup.warnings,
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


def _member(member: Member) -> dict[str, Any]:
    seat, report, cited = member.seat, member.report, member.cited
    return {
        "login": seat.login,
        "name": report.get("name") or None,
        "programme": seat.programme,
        "project": seat.project if member.on_roster else report.get("project") or None,
        "mentors": seat.mentors,
        "on_roster": member.on_roster,
        "reported": bool(member.comment),
        **{name: report.get(name, "") for name in (BEFORE_HEADINGS, "done", "next", "questions")},
        "prs": list(dict.fromkeys(one.number for one in cited)),
        "cited": [{"reference": one.reference, "url": one.url} for one in cited],
        "link": report.get("link", ""),
        "files": member.files,
        "mentor_comment": report["mentor"],
    }
