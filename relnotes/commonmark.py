"""The Markdown parser that finds blocks and their lines."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@cache
def block_parser() -> "MarkdownIt":
    """Return a parser of CommonMark with GitHub's tables, which leaves inline text unparsed."""
    from markdown_it import MarkdownIt  # Slow to import, and most runs need none.

    # Its default of 20 levels is only 10 lists, and it drops what lies deeper.
    return MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline")
