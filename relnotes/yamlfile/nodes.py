"""Reading YAML into nodes that hold text and know their places."""

import re
from dataclasses import dataclass
from typing import cast

import yaml

from relnotes import limits
from relnotes.errors import UsageError
from relnotes.messages import Location, Message
from relnotes.yamlfile.repair import repair

# It reads every value as text, so `1.10`, `no` and `0123456` stay as they are written.
Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
LINE_END = re.compile("[\n\x85\u2028\u2029]")  # as YAML counts lines

_COMMENT_LINE = re.compile(r"^#[^\n\r\x85\u2028\u2029]*\n", re.MULTILINE)
_MAY_BE_CUT = re.compile(r" #|[ \t]+#\S")
_LOST_NUMBER = re.compile(r"[ \t]+#\d")
_LOOK_AHEAD = 200  # One line may hold thousands of values.
_CURLY_QUOTED = re.compile(r"[“‘]([^“”‘’]*)[”’]")


@dataclass(frozen=True)
class Node:
    """A text, a list or a mapping of a YAML file. An empty one has the value None."""

    value: "str | list[Node] | list[tuple[Node, Node]] | None"
    where: Location
    is_mapping: bool = False
    may_be_cut: bool = False
    """A comment follows it so closely that it may have been meant as part of the text."""
    parsed: yaml.Node | None = None
    """PyYAML's node, with its style and its start and end in the repaired text."""

    @property
    def pairs(self) -> "list[tuple[Node, Node]]":
        """The keys and values of a mapping; none for anything else."""
        return cast(list[tuple[Node, Node]], self.value) if self.is_mapping else []

    @property
    def items(self) -> "list[Node]":
        """The items of a list. Anything else counts as a list of itself."""
        if isinstance(self.value, list) and not self.is_mapping:
            return cast(list[Node], self.value)
        return [self]

    def error(self, message: Message) -> UsageError:
        """Return the error to raise for a mistake in this node."""
        return UsageError(message.placed(self.where))


def read_yaml(text: str, name: str, *, is_ours: bool = False) -> Node:
    """Parse a file's text. A built-in file `is_ours`, and needs no repair or depth check."""
    # `relnotes edit` writes a comment for each change, and a release may have any number.
    if len(text) > limits.YAML and len(_COMMENT_LINE.sub("", text)) > limits.YAML:
        raise UsageError(
            Message(
                "over {most:,} characters",
                hint="is it the right file?",
                at=Location(name),
                most=limits.YAML,
            )
        )
    try:
        if not is_ours:
            text = repair(text, name)
            _check_depth(text, name)
        root = yaml.compose(text, Loader=Loader)
    except yaml.YAMLError as error:
        raise UsageError(_explain(error, text, name)) from None
    if root is None:
        return Node(None, Location(name, 1))
    return _Converter(text, name).convert(root, depth=0)


def _check_depth(text: str, name: str) -> None:
    """Composing recurses, in C too, so depth is measured on the flat stream of events first."""
    depth = 0
    for event in yaml.parse(text, Loader=Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.YAML_DEPTH:
            raise UsageError(
                Message(
                    "nested over {most} levels deep",
                    hint="flatten it",
                    at=Location(name),
                    most=limits.YAML_DEPTH,
                )
            )


def _explain(error: yaml.YAMLError, text: str, name: str) -> Message:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return _explain_character(text, name)
    mark = error.problem_mark
    # An unclosed quote or bracket is only noticed later than where it opens.
    if error.context_mark and not re.search("block|document", error.context or ""):
        mark = error.context_mark
    return Message(
        "not valid YAML ({problem})",
        hint="check the indent, and put text that holds [ ] {{ }} : # * or @ in 'single quotes'",
        at=Location(name, min(mark.line + 1, len(text.splitlines()))),
        problem=", ".join(filter(None, [error.context, error.problem])),
    )


def _explain_character(text: str, name: str) -> Message:
    found = yaml.reader.Reader.NON_PRINTABLE.search(text)
    if found is None:
        return Message("not valid YAML", at=Location(name))
    return Message(
        "holds a control character, U+{code:04X}, which YAML forbids",
        hint="remove it",
        at=Location(name, text.count("\n", 0, found.start()) + 1),
        code=ord(found[0]),
    )


class _Converter:
    def __init__(self, text: str, name: str) -> None:
        self._lines = LINE_END.split(text)
        self._name = name
        self._values = 0

    def convert(self, node: yaml.Node, depth: int) -> Node:
        where = Location(self._name, node.start_mark.line + 1)
        self._values += 1
        if self._values > limits.YAML_VALUES or depth > limits.YAML_DEPTH:
            raise UsageError(
                Message(
                    "over {most:,} values, or YAML aliases expand too far here",
                    hint="use fewer",
                    at=where,
                    most=limits.YAML_VALUES,
                )
            )
        if isinstance(node, yaml.ScalarNode):
            rest = self._rest_of_line(node)
            may_be_cut = bool(_MAY_BE_CUT.match(rest))
            return Node(_scalar(node, rest, where), where, may_be_cut=may_be_cut, parsed=node)
        if isinstance(node, yaml.SequenceNode):
            return Node([self.convert(item, depth + 1) for item in node.value], where, parsed=node)
        pairs = [
            (self.convert(key, depth + 1), self.convert(value, depth + 1))
            for key, value in node.value
        ]
        return Node(pairs, where, is_mapping=True, parsed=node)

    def _rest_of_line(self, node: yaml.ScalarNode) -> str:
        """What follows a text that has no quotes."""
        end = node.end_mark
        if node.style or end.line >= len(self._lines):
            return ""
        return self._lines[end.line][end.column : end.column + _LOOK_AHEAD]


def _scalar(node: yaml.ScalarNode, rest_of_line: str, where: Location) -> str | None:
    text: str = node.value
    if not node.tag.startswith("tag:yaml.org"):
        raise UsageError(
            Message(
                "YAML reads '{tag}' as a tag", hint="put the text in quotes", at=where, tag=node.tag
            )
        )
    if node.style:
        return text
    if _LOST_NUMBER.match(rest_of_line):
        raise UsageError(
            Message(
                "YAML drops the '#' and all after it as a comment",
                hint="put the text in quotes, or a space after the '#'",
                at=where,
            )
        )
    quoted = _CURLY_QUOTED.fullmatch(text)
    if quoted:
        return quoted[1]
    return None if text in ("", "~", "null") else text
