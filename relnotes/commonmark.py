"""The Markdown parsers."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@cache
def block_parser() -> "MarkdownIt":
    """Return a parser of CommonMark with GitHub's tables, which leaves inline text unparsed."""
    # Its default of 20 levels is only 10 lists, and it drops what lies deeper.
    return _commonmark(maxNesting=100).enable("table").disable("inline")


@cache
def parser(*, html: bool = True) -> "MarkdownIt":
    """Return a CommonMark parser with GitHub's tables and strikethrough."""
    return _commonmark(html=html).enable(["table", "strikethrough"])


def _commonmark(**options: object) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Slow to import, and most runs need none.

    return MarkdownIt("commonmark", options)
