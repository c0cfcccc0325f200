"""A stranger's Markdown, such as a comment: its words and lists stay, and nothing in it runs."""

import re
from functools import cache

from markdown_it import MarkdownIt

from relnotes.rendering import markdown
from relnotes.rendering.prose import as_markdown, parser
from relnotes.text import without_ci_commands


def sanitize(text: str) -> str:
    """With no HTML, link definition or command for a CI runner left."""
    text = without_ci_commands(text)
    lines = text.split("\n")
    code = (t.map for t in parser(html=False).parse(text) if t.type in ("fence", "code_block"))
    in_code = {number for span in code for number in range(*span or (0,))}
    text = "\n".join(line if n in in_code else _defused(line) for n, line in enumerate(lines))
    tokens = (inner for t in parser().parse(text) for inner in (t, *(t.children or ())))
    # Backticks can pair up across lines, and so leave HTML outside what looked like code.
    return text.replace("<", "&lt;") if any(t.type.startswith("html") for t in tokens) else text


def comment_as_markdown(text: str, level: int) -> str:
    return as_markdown(sanitize(text), level)


def comment_as_html(text: str, level: int) -> str:
    return str(_as_forges_show().render(comment_as_markdown(text, level)))


def _defused(line: str) -> str:
    return "".join(
        part if is_code else re.sub(r"<(?!https?:)(?=[\w/!?])", "&lt;", part).replace("]:", "]\\:")
        for part, is_code in markdown.split_code(line)
    )


@cache
def _as_forges_show() -> MarkdownIt:
    """Each line end breaks, and addresses are links. So are images: the page loads nothing."""
    shown = MarkdownIt("gfm-like", {"html": False, "breaks": True}).disable("image")
    shown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # type: ignore[union-attr]
    return shown
