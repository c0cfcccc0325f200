"""What differs between changelogs in Markdown, reStructuredText and plain text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from relnotes.changelog import markdown, markers, plain, rst
from relnotes.changelog.outline import Outline, Scan, outline_of
from relnotes.rendering.formats import FORMATS, TextFormat

_NOTHING = re.compile(r"(?!)")
_PLAIN_SUFFIXES = ("", ".txt", ".text")
_MARKDOWN_SIGN = re.compile(r"^(?:#{1,6} +[^\r\n]{0,60}\d\.\d|#{2,6} +\w|<!-- )", re.MULTILINE)
_MARKDOWN_TITLE = re.compile(r"\s*# [^\r\n]+\s*")
_RST_SIGN = re.compile(r"^\.\. \S|:\w+:`|>`_", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Syntax:
    """How a changelog is read and written."""

    text_format: TextFormat
    scan: Callable[[Sequence[str]], Scan]
    comment: markers.Comment | None
    """None where a reader would see it, so that there are no markers."""
    anchor: re.Pattern[str]
    """A line that belongs to the heading under it."""
    definition: re.Pattern[str]
    """A line that gives a link's `label` its `address`."""

    def read_outline(self, lines: Sequence[str], where: str, prefix: str = "") -> Outline:
        """Find each release's section, and name it without the project's `prefix`.

        `where` names the file in errors.
        """
        scan = self.scan(lines)
        blocks = []
        if self.comment:
            blocks = markers.find_blocks(lines, where, scan.code, self.comment)
        return outline_of(lines, scan, blocks, self.anchor, prefix)


MARKDOWN = Syntax(
    text_format=FORMATS["markdown"],
    scan=markdown.scan,
    comment=markers.HTML_COMMENT,
    anchor=markdown.ANCHOR,
    definition=re.compile(r" {0,3}\[(?P<label>[^\]]+)\]:\s+<?(?P<address>[^\s>]*)"),
)
RST = Syntax(
    text_format=FORMATS["rst"],
    scan=rst.scan,
    comment=markers.RST_COMMENT,
    anchor=rst.ANCHOR,
    definition=re.compile(r"\.\. _`?(?P<label>[^:`]+)`?: +(?P<address>\S+)"),
)
PLAIN = Syntax(
    text_format=FORMATS["text"], scan=plain.scan, comment=None, anchor=_NOTHING, definition=_NOTHING
)


def syntax_of(text: str, file_name: str) -> Syntax:
    """Tell the syntax by the file's suffix, or by its text if it is named like `NEWS`."""
    suffix = PurePath(file_name).suffix.lower()
    if suffix in (".rst", ".rest"):
        return RST
    if suffix not in _PLAIN_SUFFIXES:
        return MARKDOWN
    text = text.removeprefix("\ufeff")
    if _MARKDOWN_SIGN.search(text) or _MARKDOWN_TITLE.fullmatch(text):
        return MARKDOWN
    return RST if _RST_SIGN.search(text) else PLAIN
