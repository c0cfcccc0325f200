"""Undoing what editors and input methods do to YAML's punctuation.

A repair changes white space, or swaps one mark for another. It never adds or drops a visible
character or a line, which is how `splice` finds a node in the text as it was saved.
"""

import re
from collections.abc import Iterator

from relnotes.errors import UsageError
from relnotes.messages import Location, Message

_INDENT = re.compile(r"^[ \t\u00a0\u3000]+", re.M)
_INDENT_WIDTHS = {ord("\t"): "  ", 0xA0: " ", 0x3000: "  "}
_LEADING_TABS = re.compile(r"^\t+")
_WIDE_SPACE = re.compile(r"(?<=[:-])[\u00a0\u3000]")
_WIDE_COLON = re.compile(r"^( *(?:- +)?[\w.-]+)：[ \u3000]*", re.M | re.A)
_WIDE_LIST = re.compile(r"^( *(?:- +)?[\w.-]+: +)[［【](.*)[］】] *$", re.M)
_WIDE_MAPPING = re.compile(r"^( *(?:- +)?[\w.-]+: +)[{｛](.*)[}｝] *$", re.M)
_WIDE_PAIR = re.compile(r"(^|[,，]) *([A-Za-z_-]+)(?:：|: ) *")
_OPENS_BLOCK = re.compile(r"[:：] *[|>][-+]? *$")


def outside_block_text(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines, with their numbers, that are not inside a `|` or `>` text."""
    block_indent: int | None = None
    for number, line in enumerate(text.split("\n"), start=1):
        content = line.lstrip()
        indent = len(line) - len(content)
        if block_indent is not None and (not content or indent > block_indent):
            continue
        block_indent = None
        if not content.startswith("#") and _OPENS_BLOCK.search(line):
            block_indent = len(line) - len(line.lstrip(" \t\u3000-"))
        yield number, line


def repair(text: str, name: str) -> str:
    """Return the text with plain indents and punctuation. Prose is left as it is."""
    lines = text.split("\n")
    outside = dict(outside_block_text(text))
    structure = "\n".join(outside.get(number, "") for number in range(1, len(lines) + 1))
    repaired = _repair_structure(structure, name).split("\n")
    for index, line in enumerate(lines):
        if index + 1 not in outside:
            repaired[index] = _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), line)
    return "\n".join(repaired)


def _repair_structure(text: str, name: str) -> str:
    _refuse_mixed_indents(text, name)
    text = _INDENT.sub(lambda indent: indent[0].translate(_INDENT_WIDTHS), text)
    text = _WIDE_SPACE.sub(" ", text)
    text = _WIDE_COLON.sub(r"\1: ", text)
    text = _WIDE_LIST.sub(r"\1[\2]", text)
    return _WIDE_MAPPING.sub(_repair_mapping, text)


def _refuse_mixed_indents(text: str, name: str) -> None:
    indents = list(_INDENT.finditer(text))
    tabbed = next((indent for indent in indents if "\t" in indent[0]), None)
    if tabbed and any(indent[0].startswith(" ") for indent in indents):
        at = Location(name, text.count("\n", 0, tabbed.start()) + 1)
        raise UsageError(
            Message("tabs and spaces both indent this file", hint="use spaces only", at=at)
        )


def _repair_mapping(line: re.Match[str]) -> str:
    key, pairs = line.groups()
    if '"' not in pairs and "'" not in pairs:
        pairs = _WIDE_PAIR.sub(_repair_pair, pairs)
    return key + "{" + pairs + "}"


def _repair_pair(pair: re.Match[str]) -> str:
    comma, key = pair.groups()
    return f", {key}: " if comma else f"{key}: "
