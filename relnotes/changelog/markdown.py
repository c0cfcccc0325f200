"""A Markdown changelog's headings, by a real parser: a regex is fooled by a fence."""

import re
from collections.abc import Sequence
from itertools import pairwise

from markdown_it import MarkdownIt

from relnotes.changelog.outline import Heading, Scan

# What belongs to the heading under it, and what closes a file.
ANCHOR = re.compile(r"\s*<a (?:name|id)=[^>]*>(?:</a>)?\s*")
FOOT = re.compile(r"\s*|\s{0,3}\[[^\]]+\]:\s.*\s*|\s*<!--(?!\s*relnotes:).*-->\s*")
_KEY = re.compile(r"""["']?[\w.-]+["']?\s*[:=]|\[[\w.-]+\]\s*$""")


def scan(lines: Sequence[str]) -> Scan:
    """Find the headings and the code."""
    front = _front_matter(lines)
    # One kind of line end: `\r` before a blank `\n` line would read as a single end.
    source = "\n" * front + "".join(line.rstrip("\r\n") + "\n" for line in lines[front:])
    tokens = MarkdownIt("commonmark").disable("inline").parse(f"{source}\nend")
    unclosed = None
    if tokens[-1].type in ("fence", "html_block") and tokens[-1].map:
        unclosed = tokens[-1].map[0]

    code: set[int] = set()
    for token in tokens:
        if token.type in ("fence", "code_block") and token.map:
            code.update(range(*token.map))
    headings = []
    for token, content in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            mark = token.markup.strip("#")
            headings.append(Heading(range(*token.map), int(token.tag[1]), content.content, mark))

    end = len(lines)
    while end > front and end - 1 not in code and FOOT.fullmatch(lines[end - 1]):
        end -= 1
    return Scan(headings=headings, code=code, end=end, unclosed=unclosed)


def _front_matter(lines: Sequence[str]) -> int:
    """Count its lines. Its closing `---` would make its last line a heading."""
    fence = lines[0].strip() if lines else ""
    if fence not in ("---", "+++"):
        return 0
    closing = (n for n, line in enumerate(lines) if n and line.strip() in (fence, "..."))
    end = next(closing, 0)
    # A file may also open with a rule, and have another below its first release.
    data = [line for line in lines[1:end] if line.strip() and not line.startswith("#")]
    return end + 1 if data and _KEY.match(data[0]) else 0
