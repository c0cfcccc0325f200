"""A value of a YAML file, with its place. It needs no PyYAML, which is slow to import."""

from typing import NamedTuple

from relnotes.errors import UsageError


class Node(NamedTuple):
    value: "str | list[Node] | list[tuple[Node, Node]] | None"
    is_mapping: bool
    where: str
    may_be_cut: bool = False
    """A comment follows it so closely that it may have been meant as part of the text."""

    def error(self, message: str) -> UsageError:
        return UsageError(f"{self.where}: {message}")
