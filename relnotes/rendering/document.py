"""A release as a document, once for each voice that its style asks for."""

import datetime
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from relnotes.model import Release, Section, Style
from relnotes.rendering import markdown
from relnotes.rendering.helpers import Helpers, all_sections
from relnotes.rendering.languages import Voice, load_languages
from relnotes.rendering.templating import Templates
from relnotes.resources import TEMPLATES


def render_markdown(release: Release, style: Style) -> str:
    languages = load_languages(style.languages, style.catalogs)
    groups = [languages] if style.bilingual == "paired" else [[one] for one in languages]
    templates = _templates(style.template)
    documents = [
        templates.render(Helpers(release, style, Voice(group, style.date_format)).context())
        for group in groups
    ]
    return "\n---\n\n".join(document.strip("\n") + "\n" for document in documents)


def render_part(name: str, release: Release) -> str:
    """One of the small built-in templates, with its languages paired."""
    style = release.style
    voice = Voice(load_languages(style.languages, style.catalogs), style.date_format)
    return _built_in(name).render(Helpers(release, style, voice).context())


def render_changes(release: Release) -> str:
    """Only the sections and their entries, as the release's template prints them."""
    style = release.style
    voice = Voice(load_languages(style.languages, style.catalogs), style.date_format)
    context = Helpers(release, style, voice).context() | {"only_changes": True}
    return _templates(style.template).render(context).strip("\n") + "\n"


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
        if ids := [s.id for s in all_sections(sections) if language.find(s.title) is None]:
            warnings.append(
                f"no '{language.code}' title for the sections {', '.join(ids)}, so another "
                "language's stands in; add it to their 'title' in the config"
            )
    return warnings
