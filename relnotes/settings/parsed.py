"""A preset, already parsed. The wheel has one beside each YAML file, as Python has a .pyc."""

import json
from pathlib import Path
from typing import Any, cast

from relnotes.settings.nodes import Node

ENDING = ".parsed"


def dump_parsed(text: str, root: Node) -> str:
    def plain(node: Node) -> list[object]:
        value: object = node.value
        if node.is_mapping:
            value = [list(map(plain, pair)) for pair in cast(list[tuple[Node, Node]], value)]
        elif isinstance(value, list):
            value = list(map(plain, value))
        return [value, node.is_mapping, node.where.rpartition(":")[2], node.may_be_cut]

    return json.dumps([text, plain(root)])


def read_parsed(preset: Path, text: str, name: str) -> Node | None:
    """None in a checkout, when it is cut short, and when the preset's text has changed since."""

    def node(row: list[Any]) -> Node:
        value, is_mapping, line, may_be_cut = row
        if is_mapping:
            value = [(node(key), node(item)) for key, item in value]
        elif isinstance(value, list):
            value = list(map(node, value))
        return Node(value, is_mapping, f"{name}:{line}", may_be_cut)

    try:
        source, root = json.loads(preset.with_suffix(ENDING).read_bytes())
    except (OSError, ValueError):
        return None
    return node(root) if source == text else None
