"""A reStructuredText changelog's headings. A title is never indented, so code cannot hide one."""

import re
from collections.abc import Iterator, Sequence

from relnotes.changelog.outline import Heading, Scan

ANCHOR = re.compile(r"\.\. _[^:]+:\s*")
RULE = re.compile(r"([!-/:-@\[-`{-~])\1{2,}\s*")
_FOOT = re.compile(r"\s*|\.\. (?!relnotes:|[\w:-]+::).*\s*")
_LITERAL_OPENER = re.compile(r"\s*(?:\.\. (?:code|code-block|sourcecode)::.*|(?!\.\. ).*::)\s*")


def scan(lines: Sequence[str]) -> Scan:
    """Find the titles and the code. A mark's level is its rank in order of appearance."""
    levels: dict[str, int] = {}
    headings = []
    for span, text, mark in underlined(lines):
        level = levels.setdefault(mark, len(levels) + 1)
        headings.append(Heading(span, level, text, mark))
    end = len(lines)
    while end and _FOOT.fullmatch(lines[end - 1]):
        end -= 1
    return Scan(headings=headings, code=_literal_lines(lines), end=end)


def underlined(lines: Sequence[str]) -> Iterator[tuple[range, str, str]]:
    """Yield the lines, the text and the mark of each underlined title."""
    done = 0
    for number in range(1, len(lines)):
        title = lines[number - 1]
        if number <= done or not RULE.fullmatch(lines[number]):
            continue
        if not title.strip() or RULE.fullmatch(title):
            continue
        start = number - 1
        mark = lines[number][0]
        if start > done and lines[start - 1].rstrip() == lines[number].rstrip():
            start -= 1
            mark *= 2
        elif title[0].isspace() or (start > done and _is_text(lines[start - 1])):
            continue
        done = number + 1
        yield range(start, done), title.strip(), mark


def _is_text(line: str) -> bool:
    """Return whether the line under this one goes on with its paragraph."""
    return bool(line.strip()) and not line.startswith((" ", "\t", ".. ", "- ", "* "))


def _literal_lines(lines: Sequence[str]) -> set[int]:
    code = set()
    opener_indent = None
    for number, line in enumerate(lines):
        if not line.strip():
            continue
        indent = len(line) - len(line.lstrip())
        if opener_indent is not None and indent > opener_indent:
            code.add(number)
        elif "::" in line and _LITERAL_OPENER.fullmatch(line):
            opener_indent = indent
        else:
            opener_indent = None
    return code
