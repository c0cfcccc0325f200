"""A release, rendered for a changelog."""

import datetime
from dataclasses import dataclass, replace

from relnotes.changelog.syntax import MARKDOWN, RST, Syntax
from relnotes.messages import Message
from relnotes.model import Release
from relnotes.rendering import rst
from relnotes.rendering.document import release_name, render_document, render_part


@dataclass(frozen=True)
class Notes:
    """A release's text, and the facts that its heading and its link are made from."""

    name: str
    text: str
    lacks_pr_data: bool
    file_title: str
    """What a new changelog starts with."""
    entries: int
    warnings: tuple[Message, ...]
    date: datetime.date = datetime.date.min
    tag: str | None = None
    previous: str | None = None
    compare_url: str | None = None
    given_name: str = ""
    """What an edit calls the release."""


def notes_of(release: Release, syntax: Syntax = MARKDOWN) -> Notes:
    """Render a release for a changelog in this syntax."""
    # A config's `body` is a whole page, with no heading for the release.
    style = replace(release.style, body=None)
    return Notes(
        name=release.version,
        text=render_document(release, style, syntax.text_format),
        lacks_pr_data=release.lacks_pr_data,
        file_title=_file_title(release, syntax),
        entries=len(release.entries),
        warnings=release.messages,
        date=release.date,
        tag=release.tag,
        previous=release.previous,
        compare_url=release.compare_url,
        given_name=syntax.text_format.escape(release_name(release)) if release.name else "",
    )


def _file_title(release: Release, syntax: Syntax) -> str:
    heading = render_part("changelog-title.md.j2", release)
    if syntax is MARKDOWN:
        return heading
    title = heading.strip("# \n")
    if syntax is RST:
        title = rst.heading(title, 1)
    return f"{title}\n"
