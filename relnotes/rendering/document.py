"""A release as a document, once for each voice that its style asks for."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from relnotes.model import Release, Style
from relnotes.rendering.formats import MARKDOWN, TextFormat
from relnotes.rendering.helpers import Helpers
from relnotes.rendering.languages import Languages, load_languages
from relnotes.rendering.sandbox import Templates
from relnotes.resources import TEMPLATES


def render_document(release: Release, style: Style, form: TextFormat = MARKDOWN) -> str:
    templates = _templates(style.template, form)
    return in_each_language(
        style, form, lambda voice: templates.render(Helpers(release, style, voice, form).context())
    )


def in_each_language(style: Style, form: TextFormat, render: Callable[[Languages], str]) -> str:
    """One document with its languages paired, or one after the other."""
    voice = _voice(style)
    is_one = style.bilingual == "paired" or form.divider is None
    documents = map(render, [voice] if is_one else voice.split())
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


def _voice(style: Style) -> Languages:
    return Languages(load_languages(style.languages, style.catalogs), style.date_format)


def _templates(own: Path | None, form: TextFormat) -> Templates:
    # A template for Markdown, as a preset's is, does not serve another format.
    if own is None or (form is not MARKDOWN and own.name.endswith(".md.j2")):
        return _built_in(form.template, form)
    return Templates(own, form.escape)  # Read each time: it may change between calls of the API.


@cache
def _built_in(name: str, form: TextFormat) -> Templates:
    return Templates(TEMPLATES / name, form.escape)
