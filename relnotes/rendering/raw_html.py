"""The HTML that people put into Markdown, for the formats that do not run it."""

import re
from collections.abc import Callable
from html import unescape

from relnotes.commonmark import block_parser
from relnotes.rendering.markdown import blank_code

_ATTRIBUTES = r"(?:\s[^<>]{0,500})?"
_COMMENT = re.compile(r"(?<!\\)<!--(?:(?!<!--).)*?-->", re.DOTALL)
_SUMMARY = re.compile(
    rf"(?<!\\)<summary{_ATTRIBUTES}>.{{0,1000}}?</summary>", re.DOTALL | re.IGNORECASE
)
_BREAK = re.compile(r"(?<!\\)<br ?/?>", re.IGNORECASE)
# Only tags that hold no content themselves: `<img>`, and `<T>` in a sentence, stay as text.
_LAYOUT = re.compile(
    rf"(?<!\\)</?(?:details|b|strong|i|em|code|kbd|sub|sup|div|p|span){_ATTRIBUTES}>"
)
_ESCAPE = re.compile(r"\\[!-/:-@\[-`{-~]|&#?\w{1,30};")


def without_html(markdown: str) -> str:
    """Drop comments and the tags of layout, and keep their words. A summary is a bold line."""
    if "<" not in markdown:
        return markdown
    return _outside_code_blocks(markdown, without_tags)


def without_tags(text: str) -> str:
    """Do what `without_html` does, to the lines of one block."""
    text = _replace(text, _COMMENT, lambda _: "")
    text = _replace(text, _BREAK, lambda _: " ")
    text = _replace(text, _LAYOUT, lambda _: "")
    return _replace(text, _SUMMARY, _bold_summary)


def without_escapes(markdown: str) -> str:
    """Return Markdown to be read as plain text, with `_` for `\\_` and `<` for `&lt;`."""

    def unescaped(escape: str) -> str:
        return escape[1] if escape.startswith("\\") else unescape(escape)

    if not _ESCAPE.search(markdown):
        return markdown
    return _outside_code_blocks(markdown, lambda text: _replace(text, _ESCAPE, unescaped))


def _bold_summary(element: str) -> str:
    words = element.partition(">")[2].rpartition("<")[0].split()
    return f"**{' '.join(words)}**" if words else ""


def _replace(text: str, pattern: re.Pattern[str], change: Callable[[str], str]) -> str:
    """Change each match outside code spans."""
    pieces, done = [], 0
    for found in pattern.finditer(blank_code(text)):
        pieces += [text[done : found.start()], change(text[found.start() : found.end()])]
        done = found.end()
    return "".join(pieces) + text[done:]


def _outside_code_blocks(markdown: str, change: Callable[[str], str]) -> str:
    lines = markdown.split("\n")
    blocks = {}
    for token in block_parser().parse(markdown):
        if token.type in ("inline", "html_block") and token.map:
            blocks[token.map[0]] = token.map[1]  # A row's cells share its line.
    for start, stop in reversed(blocks.items()):
        lines[start:stop] = [change("\n".join(lines[start:stop]))]
    return "\n".join(lines)
