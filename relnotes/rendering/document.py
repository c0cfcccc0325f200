"""A release as a document, in the languages that its style asks for."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from relnotes.model import Release, Style
from relnotes.rendering.body import BODY_TEMPLATE, BodyWriter
from relnotes.rendering.formats import MARKDOWN, TextFormat
from relnotes.rendering.helpers import Helpers
from relnotes.rendering.languages import Languages, load_languages
from relnotes.rendering.replacing import mark, replaced
from relnotes.rendering.sandbox import Templates
from relnotes.rendering.written import has_several_outlines
from relnotes.resources import TEMPLATES


def render_document(release: Release, style: Style, text_format: TextFormat = MARKDOWN) -> str:
    """Render the release's notes with the style's template, or with the format's own."""
    if has_several_outlines(release, _languages(style).languages):
        style = replace(style, bilingual="stacked")
    if text_format is MARKDOWN and (style.body or style.replacements):
        return _with_body_and_replacements(release, style)
    templates = _templates(style.template, text_format)

    def render(languages: Languages) -> str:
        return templates.render(Helpers(release, style, languages, text_format).context())

    return in_each_language(style, text_format, render)


def _with_body_and_replacements(release: Release, style: Style) -> str:
    """A template takes the place of the config's `body`."""
    body = None if style.template else style.body
    escape = mark if style.replacements else MARKDOWN.escape
    built_in = TEMPLATES / (BODY_TEMPLATE if body else MARKDOWN.template)
    templates = Templates(style.template or built_in, escape)

    def render(languages: Languages) -> str:
        helpers = Helpers(release, style, languages, MARKDOWN, escape)
        if body:
            writer = BodyWriter(body, release, helpers)
            text = writer.around(templates.render(helpers.context() | writer.context()))
        else:
            text = templates.render(helpers.context())
        return replaced(text, style.replacements) if style.replacements else text

    return in_each_language(style, MARKDOWN, render)


def in_each_language(
    style: Style, text_format: TextFormat, render: Callable[[Languages], str]
) -> str:
    """Render one document with its languages paired, or one for each language."""
    languages = _languages(style)
    if style.bilingual == "paired" or text_format.divider is None:
        return _trimmed(render(languages))
    return text_format.divider.join(_trimmed(render(one)) for one in languages.split())


def render_part(name: str, release: Release) -> str:
    """Render one of the small built-in templates, with its languages paired."""
    helpers = Helpers(release, release.style, _languages(release.style), MARKDOWN)
    return _built_in(name, MARKDOWN).render(helpers.context())


def render_changes(release: Release) -> str:
    """Render only the sections and their entries, as the release's template prints them."""
    style = release.style
    context = Helpers(release, style, _languages(style), MARKDOWN).context()
    context["only_changes"] = True
    return _trimmed(_templates(style.template, MARKDOWN).render(context))


def release_name(release: Release) -> str:
    """Return the name that an edit gives the release, else its version."""
    if release.name:
        return _languages(release.style).translated(release.name)
    return release.version


def _trimmed(document: str) -> str:
    return document.strip("\n") + "\n"


def _languages(style: Style) -> Languages:
    return Languages(load_languages(style.languages, style.catalogs), style.date_format)


def _templates(own: Path | None, text_format: TextFormat) -> Templates:
    # A template for Markdown, as a preset's is, does not serve another format.
    if own is None or (text_format is not MARKDOWN and own.name.endswith(".md.j2")):
        return _built_in(text_format.template, text_format)
    # Read each time: it may change between calls of the API.
    return Templates(own, text_format.escape)


@cache
def _built_in(name: str, text_format: TextFormat) -> Templates:
    return Templates(TEMPLATES / name, text_format.escape)
