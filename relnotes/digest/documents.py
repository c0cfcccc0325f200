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
    """Render the template that `view` names. It reads the same `data` that the JSON shows."""
    output_format = FORMATS[format_]
    name = "page.html.j2" if format_ == "html" else "document.md.j2"
    templates = Templates(
        TEMPLATES / "digest" / name, lambda text: output_format.escape(one_line(text))
    )

    def link(text: str, url: str | None) -> Markup:
        return Markup(
            output_format.link(output_format.escape(text), url)
            if url
            else output_format.escape(text)
        )

    def words(text: str, level: int) -> Markup:
        convert = comment_as_html if format_ == "html" else comment_as_markdown
        return Markup(convert(text, level))

    def changes_in(section: str) -> list[tuple[object, object]]:
        found: list[tuple[object, object]] = []
        for person in data["people"]:
            found += [(person, one) for one in person["changes"] if one["section"] == section]
        return found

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

    return in_each_language(
        style, output_format, lambda languages: templates.render(context(languages))
    )
