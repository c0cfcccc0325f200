"""A release as a document, once for each voice that its style asks for."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from relnotes.model import Release, Section, Style
from relnotes.rendering.formats import MARKDOWN, TextFormat
from relnotes.rendering.helpers import Helpers, all_sections
from relnotes.rendering.languages import Voice, load_languages
from relnotes.rendering.templating import Templates
from relnotes.resources import TEMPLATES


def render_document(release: Release, style: Style, form: TextFormat = MARKDOWN) -> str:
    templates = _templates(style.template, form)
    return in_each_voice(
        style, form, lambda voice: templates.render(Helpers(release, style, voice, form).context())
    )


def in_each_voice(style: Style, form: TextFormat, render: Callable[[Voice], str]) -> str:
    """One document with its languages paired, or one after the other."""
    voice = _voice(style)
    is_one = style.bilingual == "paired" or form.divider is None
    documents = map(render, [voice] if is_one else voice.apart())
    return (form.divider or "").join(document.strip("\n") + "\n" for document in documents)


def render_part(name: str, release: Release) -> str:
    """One of the small built-in templates, with its languages paired."""
    helpers = Helpers(release, release.style, _voice(release.style), MARKDOWN)
    return _built_in(name, MARKDOWN).render(helpers.context())


def render_changes(release: Release) -> str:
    """Only the sections and their entries, as the release's template prints them."""
    style = release.style
    context = Helpers(release, style, _voice(style), MARKDOWN).context() | {"only_changes": True}
    return _templates(style.template, MARKDOWN).render(context).strip("\n") + "\n"


def release_name(release: Release) -> str:
    return _voice(release.style).translated(release.name) if release.name else release.version


def warm_up(style: Style) -> None:
    """Do ahead of time what the first rendering would wait for."""
    _voice(style).date(datetime.date.min)
    _templates(None, MARKDOWN).compile()


def language_warnings(
    sections: Sequence[Section], highlights: Mapping[str, str], style: Style
) -> list[str]:
    """One for each language that lacks section titles or highlights which another has."""
    warnings = []
    languages = load_languages(style.languages, style.catalogs)
    for language in languages:
        ids = [s.id for s in all_sections(sections) if language.find(s.title) is None]
        if ids and style.layout != "flat":
            warnings.append(
                f"no '{language.code}' title for the sections {', '.join(ids)}, so another "
                "language's stands in; add it to their 'title'"
            )
        is_alone = len(languages) == 1 or style.bilingual == "stacked"
        if is_alone and (
            ids := [s.id for s in all_sections(sections) if s.intro and not language.find(s.intro)]
        ):
            warnings.append(
                f"no '{language.code}' intro for {', '.join(ids)}; add it to their 'intro'"
            )
        if highlights and is_alone and language.find(highlights) is None:
            warnings.append(
                f"no '{language.code}' highlights, so another language's stand in; "
                f"add the release's .{language.code}.md file in .relnotes/"
            )
    return warnings


def _voice(style: Style) -> Voice:
    return Voice(load_languages(style.languages, style.catalogs), style.date_format)


def _templates(own: Path | None, form: TextFormat) -> Templates:
    # A template for Markdown, as a preset's is, does not serve another format.
    if own is None or (form is not MARKDOWN and own.name.endswith(".md.j2")):
        return _built_in(form.template, form)
    return Templates(own, form.escape)  # Read each time: it may change between calls of the API.


@cache
def _built_in(name: str, form: TextFormat) -> Templates:
    return Templates(TEMPLATES / name, form.escape)
