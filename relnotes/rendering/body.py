"""The config's `body`: its own Markdown around the changes, with variables."""

import re
from collections.abc import Mapping

from markupsafe import Markup

from relnotes.model import Contributor, Release, Section
from relnotes.rendering.helpers import Helpers
from relnotes.settings.schema import LINE_VARIABLE, Body
from relnotes.versions import parse_version, split_tag

BODY_TEMPLATE = "body.md.j2"
_VERSION = r"[\w/@-]*\$RESOLVED_(?:VERSION|TAG)\b"


class BodyWriter:
    """Fills in a body's variables for one document."""

    def __init__(self, body: Body, release: Release, helpers: Helpers) -> None:
        self._body = body
        self._release = release
        self._helpers = helpers

    def context(self) -> dict[str, object]:
        """Return what the body's template names, besides all that any template can."""
        return {"body": self._body, "body_heading": self._heading}

    def around(self, changes: str) -> str:
        """Return the body's text, with the changes in it."""
        release = self._release
        escaped = self._helpers.escaped
        owner, _, repository = (release.project or "").rpartition("/")
        people = [person for person in release.contributors if not person.is_bot]
        values = {
            "CHANGES": changes.strip("\n"),
            "CONTRIBUTORS": self._contributors(people),
            "NEW_CONTRIBUTORS": self._newcomers(people),
            "PREVIOUS_TAG": escaped(release.previous or ""),
            "OWNER": escaped(owner),
            "REPOSITORY": escaped(repository),
            "RESOLVED_TAG": escaped(release.version),
            "RESOLVED_VERSION": escaped(_without_prefix(release.version)),
            **_next_versions(release.previous),
        }
        text = self._body.text
        if release.unreleased:
            # There is no tag yet, for `v$RESOLVED_VERSION` to spell or a comparison to end at.
            text = re.sub(rf"\.\.\.{_VERSION}", "...HEAD", text)
            text = re.sub(r"\bv(?=\$RESOLVED_VERSION\b)", "", text)
        return _filled(text, values)

    def _heading(self, section: Section) -> Markup:
        title = self._helpers.escaped(self._helpers.section_title(section))
        return Markup(_filled(self._body.heading, {"TITLE": title}))

    def _contributors(self, people: list[Contributor]) -> str:
        names = sorted(str(self._helpers.mention(person)) for person in people)
        if len(names) > 1:
            return f"{', '.join(names[:-1])} and {names[-1]}"
        return names[0] if names else self._body.no_contributors

    def _newcomers(self, people: list[Contributor]) -> str:
        lines = []
        for person in people:
            if person.is_first_time and self._release.previous:
                mention = str(self._helpers.mention(person))
                values = {
                    "AUTHOR": mention.removeprefix("@"),
                    "AUTHOR_MENTION": mention,
                    "NUMBER": person.reference.lstrip("#!"),
                    "REFERENCE": person.reference,
                    "URL": person.url or person.reference,
                }
                line = self._body.newcomer.replace("#$NUMBER", "$REFERENCE")
                lines.append(_filled(re.sub(r"@\$AUTHOR\b", "$AUTHOR_MENTION", line), values))
        return "\n".join(lines) or self._body.no_newcomers


def _filled(text: str, values: Mapping[str, str]) -> str:
    """Any other variable stays as it is, since it may be a shell's."""
    return LINE_VARIABLE.sub(lambda name: str(values.get(name[1], name[0])), text)


def _without_prefix(name: str) -> str:
    return name.removeprefix(split_tag(name).prefix) if parse_version(name) else name


def _next_versions(previous: str | None) -> dict[str, str]:
    numbers = []
    if previous and parse_version(previous):
        numbers = [int(number) for number in split_tag(previous).numbers]
    major, minor, patch = [*numbers, 0, 0, 0][:3]
    return {
        "NEXT_MAJOR_VERSION": f"{major + 1}.0.0",
        "NEXT_MINOR_VERSION": f"{major}.{minor + 1}.0",
        "NEXT_PATCH_VERSION": f"{major}.{minor}.{patch + 1}",
    }
