"""A stranger's Markdown, such as a comment: its words and lists stay, and nothing in it runs."""

import re
from functools import cache

from markdown_it import MarkdownIt

from relnotes.rendering import markdown
from relnotes.rendering.prose import as_markdown, parser
from relnotes.text import without_ci_commands


def sanitize(text: str) -> str:
    """Return the text with no HTML, link definition or command for a CI runner left."""
    text = without_ci_commands(text)
    code_lines = _code_lines(text)
    lines = text.split("\n")
    for number, line in enumerate(lines):
        if number not in code_lines:
            lines[number] = _sanitize_line(line)
    text = "\n".join(lines)
    # Backticks can pair up across lines, and so leave HTML outside what looked like code.
    if _has_html(text):
        return text.replace("<", "&lt;")
    return text


def comment_as_markdown(text: str, level: int) -> str:
    """Sanitize a comment, and put its top headings at `level`."""
    return as_markdown(sanitize(text), level)


def comment_as_html(text: str, level: int) -> str:
    """Sanitize a comment, and render it as a forge would."""
    return str(_as_forges_show().render(comment_as_markdown(text, level)))


def _code_lines(text: str) -> set[int]:
    numbers: set[int] = set()
    for token in parser(html=False).parse(text):
        if token.type in ("fence", "code_block") and token.map:
            numbers.update(range(*token.map))
    return numbers


def _has_html(text: str) -> bool:
    for block in parser().parse(text):
        tokens = [block, *(block.children or ())]
        if any(token.type.startswith("html") for token in tokens):
            return True
    return False


def _sanitize_line(line: str) -> str:
    pieces = []
    for part, is_code in markdown.split_code(line):
        if is_code:
            pieces.append(part)
        else:
            without_tags = re.sub(r"<(?!https?:)(?=[\w/!?])", "&lt;", part)
            pieces.append(without_tags.replace("]:", "]\\:"))
    return "".join(pieces)


@cache
def _as_forges_show() -> MarkdownIt:
    """Each line end breaks, and addresses are links. So are images: the page loads nothing."""
    shown = MarkdownIt("gfm-like", {"html": False, "breaks": True}).disable("image")
    shown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # type: ignore[union-attr]
    return shown
