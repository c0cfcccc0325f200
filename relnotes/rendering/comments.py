"""A stranger's comment inside our documents."""

from functools import cache

from markdown_it import MarkdownIt

from relnotes.rendering.prose import as_markdown
from relnotes.rendering.sanitize import sanitize


def comment_as_markdown(text: str, level: int) -> str:
    """Sanitize a comment, and put its top headings at `level`."""
    return as_markdown(sanitize(text), level)


def comment_as_html(text: str, level: int) -> str:
    """Sanitize a comment, and render it as a forge would."""
    return str(_as_forges_show().render(comment_as_markdown(text, level)))


@cache
def _as_forges_show() -> MarkdownIt:
    """Each line end breaks, and addresses are links. So are images: the page loads nothing."""
    shown = MarkdownIt("gfm-like", {"html": False, "breaks": True}).disable("image")
    shown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # type: ignore[union-attr]
    return shown
