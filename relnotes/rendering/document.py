"""A release as a document, once for each voice that its style asks for."""

import datetime
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from relnotes.model import Entry, Label, Release, Section, Style
from relnotes.rendering import markdown
from relnotes.rendering.languages import Voice, load_languages
from relnotes.rendering.templating import Templates
from relnotes.resources import TEMPLATES


def render_markdown(release: Release, style: Style) -> str:
    languages = load_languages(style.languages, style.catalogs)
    groups = [languages] if style.bilingual == "paired" else [[one] for one in languages]
    templates = _templates(style.template)
    documents = [
        templates.render(_context(release, style, Voice(group, style.date_format)))
        for group in groups
    ]
    return "\n---\n\n".join(document.strip("\n") + "\n" for document in documents)


def render_part(name: str, release: Release) -> str:
    """One of the small built-in templates, with its languages paired."""
    style = release.style
    voice = Voice(load_languages(style.languages, style.catalogs), style.date_format)
    return _built_in(name).render(_context(release, style, voice))


def warm_up(style: Style) -> None:
    """Do ahead of time what the first rendering would wait for."""
    Voice(load_languages(style.languages, style.catalogs), style.date_format).date(
        datetime.date.min
    )
    _templates(None).compile()


def _templates(own: Path | None) -> Templates:
    # The user's is read each time, since it may change between two calls of the API.
    return Templates(own, markdown.escape) if own else _built_in("markdown.md.j2")


@cache
def _built_in(name: str) -> Templates:
    return Templates(TEMPLATES / name, markdown.escape)


def untitled_sections(sections: Sequence[Section], style: Style) -> list[str]:
    """A warning for each language that the config names section titles without."""
    if style.layout == "flat":
        return []
    warnings = []
    for language in load_languages(style.languages, style.catalogs):
        if ids := [s.id for s in _all(sections) if language.find(s.title) is None]:
            warnings.append(
                f"no '{language.code}' title for the sections {', '.join(ids)}, so another "
                "language's stands in; add it to their 'title' in the config"
            )
    return warnings


def _all(sections: Sequence[Section]) -> Iterator[Section]:
    for section in sections:
        yield section
        yield from _all(section.sections)


def _context(release: Release, style: Style, voice: Voice) -> dict[str, object]:
    def shown_labels(entry: Entry) -> list[Label]:
        return [label for label in entry.labels if style.show_guesses or label.origin != "guessed"]

    def tagged_title(entry: Entry) -> str:
        """One string, so that the labels and the title are escaped as the one line they make."""
        brackets = "".join(f"[{label.name}]" for label in shown_labels(entry))
        return f"{brackets} {entry.title}".strip()

    return {
        "release": release,
        "layout": style.layout,
        "languages": [language.code for language in voice.languages],
        "shown_labels": shown_labels,
        "tagged_title": tagged_title,
        "translated": voice.translated,
        "date": voice.date,
        "_": voice.gettext,
        "gettext": voice.gettext,
        "ngettext": voice.ngettext,
    }
