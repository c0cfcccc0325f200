"""A stranger's Markdown, such as a comment or a tag's message: nothing in it runs."""

import re
from typing import TYPE_CHECKING

from relnotes.commonmark import parser
from relnotes.rendering import markdown
from relnotes.text import without_ci_commands, without_controls

if TYPE_CHECKING:
    from markdown_it.token import Token

_TAG_START = re.compile(r"<(?!https?:)(?=[\w/!?])")
# A link may lead to the web, to a mailbox, or to a path, which can spell no scheme.
_OTHER_LINK = re.compile(r"\]\((?! *<?(?:https?://|mailto:)|[\w./#?=%+~-]+[) ])", re.IGNORECASE)
# A forge's link takes in a backtick that touches it, which then opens no code span.
_ADDRESS = re.compile(r"://|www\.", re.IGNORECASE)


def sanitize(text: str) -> str:
    """Return the text with no HTML, script link, link definition or command left.

    It is Markdown still, from which every format is made.
    """
    lines = without_ci_commands(without_controls(text)).split("\n")
    code_lines = _code_lines("\n".join(lines))
    for number, line in enumerate(lines):
        if number not in code_lines:
            lines[number] = _escape_outside_code(line)
    # Backticks can pair up across lines and table cells, so only a parser knows what is code.
    for number in _unsafe_lines("\n".join(lines)):
        lines[number] = _escape(lines[number])
    text = "\n".join(lines)
    if _unsafe_lines(text):
        return _escape(text)
    return text


def _code_lines(text: str) -> set[int]:
    numbers: set[int] = set()
    for token in parser(html=False).parse(text):
        if token.type in ("fence", "code_block") and token.map:
            numbers.update(range(*token.map))
    return numbers


def _unsafe_lines(text: str) -> set[int]:
    numbers: set[int] = set()
    for block in parser().parse(text):
        if block.map and _is_unsafe(block):
            numbers.update(range(*block.map))
    return numbers


def _is_unsafe(block: "Token") -> bool:
    """Whether a block holds markup that runs, or would if a forge paired its backticks apart."""
    if block.type == "html_block":
        return True
    if block.type != "inline" or _escape(block.content) == block.content:
        return False
    if any("`" in word and _ADDRESS.search(word) for word in block.content.split()):
        return True
    in_code = 0
    for token in block.children or ():
        if token.type == "code_inline":
            in_code += _count_markup(f"{token.content} ")  # The parser drops its padding.
        elif "`" in token.content:  # After a stray one, GitHub can miss the spans that follow.
            return True
    return in_code != _count_markup(block.content)


def _count_markup(text: str) -> int:
    return len(_TAG_START.findall(text)) + len(_OTHER_LINK.findall(text)) + text.count("]:")


def _escape_outside_code(line: str) -> str:
    parts = markdown.split_code(line)
    return "".join(part if is_code else _escape(part) for part, is_code in parts)


def _escape(text: str) -> str:
    text = _TAG_START.sub("&lt;", text)
    return _OTHER_LINK.sub(r"]\\(", text).replace("]:", "]\\:")
