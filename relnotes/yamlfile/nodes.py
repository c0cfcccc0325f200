"""A value of a YAML file, with its place. It needs no PyYAML, which is slow to import."""

import re
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import yaml

from relnotes import limits
from relnotes.errors import UsageError

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_INDENT = re.compile(r"^[ \t\u00a0\u3000]+", re.M)
_WIDE_COLON = re.compile(r"^( *(?:- +)?[\w.-]+)：[ \u3000]*", re.M | re.A)
_WIDE_LIST = re.compile(r"^( *(?:- +)?[\w.-]+: +)[［【](.*)[］】] *$", re.M)
_WIDE_MAPPING = re.compile(r"^( *(?:- +)?[\w.-]+: +)[{｛](.*)[}｝] *$", re.M)
_WIDE_PAIR = re.compile(r"(^|[,，]) *([A-Za-z_-]+)(?:：|: ) *")
_LINE_ENDS = "\x85\u2028\u2029"  # YAML's own
_MAY_BE_CUT = re.compile(r" #|[ \t]+#\S")
_OPENS_BLOCK = re.compile(r"[:：] *[|>][-+]? *$")
_LOST_NUMBER = re.compile(r"[ \t]+#\d")
_CURLY_QUOTED = re.compile(r"[“‘]([^“”‘’]*)[”’]")


class Node(NamedTuple):
    value: "str | list[Node] | list[tuple[Node, Node]] | None"
    is_mapping: bool
    where: str
    may_be_cut: bool = False
    """A comment follows it so closely that it may have been meant as part of the text."""

    def error(self, message: str) -> UsageError:
        return UsageError(f"{self.where}: {message}")


def read_yaml(text: str, name: str, *, is_ours: bool = False) -> Node:
    if len(text) > limits.YAML:
        raise UsageError(f"{name}: over {limits.YAML:,} characters; is it the right file?")
    text = text if is_ours else _straighten(text, name)
    try:
        if not is_ours:
            _check_depth(text, name)
        root = yaml.compose(text, Loader=_Loader)
    except yaml.YAMLError as error:
        raise _explain(error, text, name) from None
    if root is None:
        return Node(None, False, f"{name}:1")
    return _Converter(text, name).convert(root, depth=0)


def outside_block_text(text: str) -> Iterator[tuple[int, str]]:
    """The lines, by number, that are not inside a `|` or `>` text."""
    block_indent: int | None = None
    for number, line in enumerate(text.split("\n"), start=1):
        indent = len(line) - len(line.lstrip())
        if block_indent is None or (line.strip() and indent <= block_indent):
            opens = not line.lstrip().startswith("#") and _OPENS_BLOCK.search(line)
            block_indent = len(line) - len(line.lstrip(" \t\u3000-")) if opens else None
            yield number, line


def _straighten(text: str, name: str) -> str:
    """Undo what editors and input methods do to YAML's punctuation. Prose is left as it is."""
    lines, outside = text.split("\n"), dict(outside_block_text(text))
    structure = "\n".join(outside.get(number, "") for number in range(1, len(lines) + 1))
    straight = _straighten_structure(structure, name).split("\n")
    return "\n".join(
        new if number in outside else re.sub(r"^\t+", lambda tabs: "  " * len(tabs[0]), old)
        for number, (old, new) in enumerate(zip(lines, straight, strict=True), start=1)
    )


def _straighten_structure(text: str, name: str) -> str:
    indents = list(_INDENT.finditer(text))
    tabbed = next((indent for indent in indents if "\t" in indent[0]), None)
    if tabbed and any(indent[0].startswith(" ") for indent in indents):
        line = text.count("\n", 0, tabbed.start()) + 1
        raise UsageError(f"{name}:{line}: tabs and spaces both indent this file; use spaces only")
    widths = {ord("\t"): "  ", 0xA0: " ", 0x3000: "  "}
    text = _INDENT.sub(lambda indent: indent[0].translate(widths), text)
    text = re.sub(r"(?<=[:-])[\u00a0\u3000]", " ", text)
    text = _WIDE_LIST.sub(r"\1[\2]", _WIDE_COLON.sub(r"\1: ", text))
    return _WIDE_MAPPING.sub(lambda line: f"{line[1]}{{{_straighten_pairs(line[2])}}}", text)


def _straighten_pairs(text: str) -> str:
    if '"' in text or "'" in text:
        return text
    return _WIDE_PAIR.sub(lambda pair: f"{', ' if pair[1] else ''}{pair[2]}: ", text)


def _check_depth(text: str, name: str) -> None:
    """Composing recurses, in C too, so depth is measured on the flat stream of events first."""
    depth = 0
    for event in yaml.parse(text, Loader=_Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.YAML_DEPTH:
            raise UsageError(f"{name}: nested over {limits.YAML_DEPTH} levels deep; flatten it")


def _explain(error: yaml.YAMLError, text: str, name: str) -> UsageError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return UsageError(f"{name}: holds a control character, which YAML forbids; remove it")
    mark = error.problem_mark
    # An unclosed quote or bracket is only noticed later than where it opens.
    if error.context_mark and not re.search("block|document", error.context or ""):
        mark = error.context_mark
    line = min(mark.line + 1, len(text.splitlines()))
    problem = ", ".join(filter(None, [error.context, error.problem]))
    return UsageError(
        f"{name}:{line}: not valid YAML ({problem}); check the indent, and put text "
        "that holds [ ] { } : # * or @ in 'single quotes'"
    )


class _Converter:
    def __init__(self, text: str, name: str) -> None:
        self._lines = reduce(lambda t, end: t.replace(end, "\n"), _LINE_ENDS, text).split("\n")
        self._name = name
        self._values = 0

    def convert(self, node: yaml.Node, depth: int) -> Node:
        where = f"{self._name}:{node.start_mark.line + 1}"
        self._values += 1
        if self._values > limits.YAML_VALUES or depth > limits.YAML_DEPTH:
            raise UsageError(f"{where}: YAML aliases expand too far here; write the values out")
        if isinstance(node, yaml.ScalarNode):
            end = node.end_mark
            is_bare = not node.style and end.line < len(self._lines)
            after = self._lines[end.line][end.column :] if is_bare else ""
            comment = after if "#" in after else ""
            is_cut = bool(comment and _MAY_BE_CUT.match(comment))
            return Node(_scalar(node, comment, where), False, where, is_cut)
        if isinstance(node, yaml.SequenceNode):
            return Node([self.convert(item, depth + 1) for item in node.value], False, where)
        pairs = [(self.convert(k, depth + 1), self.convert(v, depth + 1)) for k, v in node.value]
        return Node(pairs, True, where)


def _scalar(node: yaml.ScalarNode, comment: str, where: str) -> str | None:
    text: str = node.value
    if not node.tag.startswith("tag:yaml.org"):
        raise UsageError(f"{where}: YAML reads '{node.tag}' as a tag; put the text in quotes")
    if node.style:
        return text
    if comment and _LOST_NUMBER.match(comment):
        raise UsageError(
            f"{where}: YAML drops the '#' and all after it as a comment; "
            "put the text in quotes, or a space after the '#'"
        )
    if text.startswith(("“", "‘")) and (quoted := _CURLY_QUOTED.fullmatch(text)):
        return quoted[1]
    return None if text in ("", "~", "null") else text
