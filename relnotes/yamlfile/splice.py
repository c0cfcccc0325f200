"""Changing one key in the text of a YAML file, and no other character.

Nothing here proves the result right: an alias, say, can make it wrong. The caller reads it back.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import cast

import yaml

from relnotes.files import clean_lines, line_end
from relnotes.yamlfile import emit
from relnotes.yamlfile.nodes import LINE_END, Loader, Node, read_yaml
from relnotes.yamlfile.repair import repair

_VISIBLE = re.compile(r"[^\s\ufeff]")
_LINE = re.compile(r"[^\r\n]*")
_INDENT = re.compile(r"[^\S\r\n]*")
_COMMENT = re.compile(r"#.*")


class YamlText:
    """A file's text as it was saved, and its nodes. Each change returns the new text."""

    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._line_end = line_end(text)
        self.root = read_yaml(clean_lines(text), name)
        # Nodes have their marks in the repaired text. Both have the same visible characters.
        self._repaired = repair(clean_lines(text), name)
        self._line_starts = [0, *(end.end() for end in LINE_END.finditer(self._repaired))]
        self._visible = [found.start() for found in _VISIBLE.finditer(text)]
        self._visible_repaired = [found.start() for found in _VISIBLE.finditer(self._repaired)]

    def add(self, mapping: Node, key: str, value: object) -> str:
        """Add a key at the end of a mapping, in its style. An empty file counts as a mapping."""
        pair = emit.inline({key: value})[1:-1]
        if not mapping.is_mapping:
            return append_lines(self._text, f"{pair}\n")
        if not mapping.pairs:
            place = self._start(mapping) + 1
        elif _is_flow(mapping):
            place = self._pair_end(*mapping.pairs[-1])
            pair = f", {pair}"
        else:
            place = self._end_of_line(self._end(mapping))
            pair = self._line_end + self._indent(self._start(mapping)) + pair
        return self._text[:place] + pair + self._text[place:]

    def replace(self, key: Node, old: Node, value: object) -> str:
        """Give a key another value."""
        after_colon = self._after_colon(key)
        start = self._start(old)
        end = self._pair_end(key, old)
        # A comment right after a bare text would be taken for a lost part of it.
        has_comment = self._text[end : self._end_of_line(end)].lstrip().startswith("#")
        new = emit.inline(value, emit.NOTHING if has_comment else emit.PHRASE)
        if start >= end or start > self._end_of_line(after_colon):
            start = after_colon
            new = f" {new}"
        return self._splice(start, end, new)

    def remove(self, mapping: Node, index: int) -> str:
        """Remove a mapping's key and its value, with their line unless it holds more."""
        pairs = mapping.pairs
        start = self._start(pairs[index][0])
        end = self._pair_end(*pairs[index])
        if _is_flow(mapping):
            if index + 1 < len(pairs):
                end = self._start(pairs[index + 1][0])
            elif index > 0:
                start = self._pair_end(*pairs[index - 1])
            else:
                end = self._end(mapping) - 1
            return self._splice(start, end, "")

        rest = self._text[end : self._end_of_line(end)]
        end += len(rest) - len(rest.lstrip())
        if rest.strip():
            return self._splice(start, end, "")
        if self._text.startswith("\r\n", end):
            end += 1
        return self._splice(self._start_of_line(start), end + 1, "")

    def with_line_repaired(self, node: Node) -> str:
        """Give the line where a node starts plain punctuation. Its indent stays."""
        place = self._start(node)
        start = self._start_of_line(place) + len(self._indent(place))
        line = LINE_END.split(self._repaired)[_parsed(node).start_mark.line]
        return self._text[:start] + line.lstrip() + self._text[self._end_of_line(place) :]

    def _splice(self, start: int, end: int, new: str) -> str:
        """Replace a stretch of the text. The comments in it move above its first line."""
        top = self._start_of_line(start)
        indent = self._indent(start)
        kept = ""
        for place in self._comments():
            if start <= place < end:
                # At the margin it may be a noted title. Any deeper, it might join a `|` text.
                if place > self._start_of_line(place):
                    kept += indent
                kept += self._text[place : self._end_of_line(place)] + self._line_end
        return self._text[:top] + kept + self._text[top:start] + new + self._text[end:]

    def _comments(self) -> Iterator[int]:
        """Where each comment starts. They are all that stands between YAML's tokens."""
        gap_start = 0
        for token in yaml.scan(self._repaired, Loader=Loader):
            gap_end = self._offset(token.start_mark)
            for comment in _COMMENT.finditer(self._repaired, gap_start, gap_end):
                yield self._visible[bisect_left(self._visible_repaired, comment.start())]
            gap_start = self._offset(token.end_mark)

    def _offset(self, mark: yaml.Mark) -> int:
        if mark.line >= len(self._line_starts):
            return len(self._repaired)
        return self._line_starts[mark.line] + mark.column

    def _visible_before(self, mark: yaml.Mark) -> int:
        return bisect_left(self._visible_repaired, self._offset(mark))

    def _start(self, node: Node) -> int:
        return self._next_visible(_parsed(node).start_mark)

    def _next_visible(self, mark: yaml.Mark) -> int:
        count = self._visible_before(mark)
        return self._visible[count] if count < len(self._visible) else len(self._text)

    def _end(self, node: Node) -> int:
        """Just after its last character. PyYAML's own end of a block lies past any comments."""
        if node.is_mapping and not _is_flow(node):
            return self._pair_end(*node.pairs[-1])
        if isinstance(node.value, list) and not _is_flow(node):
            return self._end(node.items[-1])
        return self._visible[self._visible_before(_parsed(node).end_mark) - 1] + 1

    def _pair_end(self, key: Node, value: Node) -> int:
        return max(self._end(key), self._end(value))

    def _after_colon(self, key: Node) -> int:
        return self._next_visible(_parsed(key).end_mark) + 1

    def _start_of_line(self, place: int) -> int:
        start = max(self._text.rfind("\n", 0, place), self._text.rfind("\r", 0, place)) + 1
        byte_order_marks = len(self._text) - len(self._text.lstrip("\ufeff"))
        return max(start, byte_order_marks)

    def _end_of_line(self, place: int) -> int:
        return cast(re.Match[str], _LINE.match(self._text, place)).end()

    def _indent(self, place: int) -> str:
        return cast(re.Match[str], _INDENT.match(self._text, self._start_of_line(place)))[0]


def append_lines(text: str, lines: str) -> str:
    """Return the text with these lines below it, ended as its own are."""
    if lines and text.lstrip("\ufeff") and not text.endswith(("\n", "\r")):
        lines = f"\n{lines}"
    return text + lines.replace("\n", line_end(text))


def _parsed(node: Node) -> yaml.Node:
    return cast(yaml.Node, node.parsed)


def _is_flow(collection: Node) -> bool:
    return bool(cast(yaml.CollectionNode, collection.parsed).flow_style)
