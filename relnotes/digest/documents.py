"""A digest as Markdown or as a web page."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from relnotes.model import Style
from relnotes.rendering.comments import comment_as_html, comment_as_markdown
from relnotes.rendering.document import in_each_language
from relnotes.rendering.formats import FORMATS
from relnotes.rendering.languages import Languages
from relnotes.rendering.sandbox import Templates
from relnotes.resources import TEMPLATES
from relnotes.text import one_line


def render_digest(view: str, data: Mapping[str, Any], style: Style, format_: str) -> str:
    """`view` names a template, which reads the same `data` that the JSON shows."""
    form = FORMATS[format_]
    name = "page.html.j2" if format_ == "html" else "document.md.j2"
    templates = Templates(TEMPLATES / "digest" / name, lambda text: form.escape(one_line(text)))

    def link(text: str, url: str | None) -> Markup:
        return Markup(form.link(form.escape(text), url) if url else form.escape(text))

    def words(text: str, level: int) -> Markup:
        return Markup((comment_as_html if format_ == "html" else comment_as_markdown)(text, level))

    def changes_in(section: str) -> list[tuple[object, object]]:
        people = data["people"]
        return [(p, one) for p in people for one in p["changes"] if one["section"] == section]

    def context(one: Languages) -> dict[str, object]:
        return {
            **data,
            "view": f"{view}.j2",
            "language": one.languages[0].code.replace("_", "-"),
            "_": one.gettext,
            "ngettext": one.ngettext,
            "translated": one.translated,
            "link": link,
            "words": words,
            "changes_in": changes_in,
        }

    return in_each_language(style, form, lambda voice: templates.render(context(voice)))
