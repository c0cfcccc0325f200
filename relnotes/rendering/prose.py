"""People's Markdown inside our documents: its headings fitted, and in other formats."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from relnotes.commonmark import block_parser, parser
from relnotes.rendering import rst

_DEEPEST = 6
_WEB_ADDRESS = re.compile(r"(\bhttps?://[^\s<>\"]+|[\w.+-]{1,64}@\w[\w.-]*)", re.ASCII)


def as_markdown(text: str, level: int) -> str:
    """Move the highest heading to `level`. Every other line stays as it was written."""
    lines = text.split("\n")
    pairs = pairwise(block_parser().parse(text))
    headings = [(token, content) for token, content in pairs if _is_heading(token)]
    shift = level - min((int(token.tag[1]) for token, _ in headings), default=level)
    for token, content in reversed(headings):
        start, stop = token.map or (0, 0)
        marks = "#" * min(int(token.tag[1]) + shift, _DEEPEST)
        lines[start:stop] = [f"{marks} {' '.join(content.content.split())}"]
    # What is left open would swallow the rest of the notes.
    text = "\n".join(lines)
    last = block_parser().parse(f"{text}\n\nend")[-1]
    closer = {"fence": last.markup, "html_block": "-->" if "<!--" in last.content else ""}
    return f"{text}\n{closer.get(last.type, '')}".rstrip()


def as_html(text: str, level: int) -> str:
    """Convert Markdown to HTML. HTML in it is shown, not run."""
    return str(parser(html=False).render(_without_comments(as_markdown(text, level))))


def as_text(text: str, level: int) -> str:
    """Underline the headings, as those of plain-text notes are, and drop the comments."""
    text = _without_comments(as_markdown(text, level))
    lines = text.split("\n")
    for token, content in pairwise(block_parser().parse(text)):
        if _is_heading(token) and token.map:
            lines[token.map[0]] = rst.heading(content.content, int(token.tag[1]))
    return "\n".join(lines)


def as_rst(text: str, level: int) -> str:
    """Convert Markdown to reStructuredText."""
    tree = SyntaxTreeNode(parser(html=False).parse(_without_comments(as_markdown(text, level))))
    depths = sorted({int(node.tag[1]) for node in tree.children if node.type == "heading"})
    blocks = []
    deepest = level - 1
    for node in tree.children:
        if node.type == "heading":
            # reStructuredText refuses a heading that skips a level.
            deepest = min(level + depths.index(int(node.tag[1])), deepest + 1)
            blocks.append(rst.heading(_inline(node.children), deepest))
        else:
            blocks.append(_block(node))
    return "\n\n".join(filter(None, blocks))


def _is_heading(token: Token) -> bool:
    return token.type == "heading_open" and token.level == 0


def _without_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    lines = text.split("\n")
    for token in reversed(block_parser().parse(text)):
        inside, closer, after = token.content.strip().partition("-->")
        is_comment = inside.startswith("<!--") and closer and not after
        if token.type == "html_block" and token.map and is_comment:
            del lines[slice(*token.map)]
    return "\n".join(lines)


def _block(node: SyntaxTreeNode) -> str:
    if node.type in ("fence", "code_block"):
        return _code_block(node)
    if node.type in ("bullet_list", "ordered_list"):
        mark = "- " if node.type == "bullet_list" else "#. "
        return "\n\n".join(_item(mark, _blocks(item.children)) for item in node.children)
    if node.type == "blockquote":
        return f"..\n\n{_indented(_blocks(node.children), '   ')}"
    if node.type == "table":
        return _table(node)
    if node.type == "hr":
        return ""
    return _inline(node.children)


def _code_block(node: SyntaxTreeNode) -> str:
    if not node.content.strip():
        return ""
    language = re.match(r"[\w+-]+", node.info or "")
    opening = f".. code:: {language[0]}" if language else "::"
    return f"{opening}\n\n{_indented(node.content.rstrip(), '   ')}"


def _table(node: SyntaxTreeNode) -> str:
    rows = []
    for head_or_body in node.children:
        for row in head_or_body.children:
            cells = [_item("- ", _inline(cell.children)) for cell in row.children]
            rows.append(_item("* ", "\n".join(cells)))
    table = "\n".join(rows)
    return f".. list-table::\n   :header-rows: 1\n\n{_indented(table, '   ')}"


def _blocks(nodes: Sequence[SyntaxTreeNode]) -> str:
    return "\n\n".join(filter(None, map(_block, nodes)))


def _item(mark: str, text: str) -> str:
    return (mark + _indented(text, " " * len(mark))[len(mark) :]).rstrip()


def _indented(text: str, indent: str) -> str:
    return "\n".join(indent + line if line else "" for line in text.split("\n"))


def _inline(nodes: Sequence[SyntaxTreeNode]) -> str:
    """reStructuredText cannot nest inline markup, so the outermost wins."""
    pieces: list[tuple[str, bool]] = []
    for node in _inline_nodes(nodes):
        words = _plain(node)
        if node.type == "code_inline":
            pieces.append(rst.literal(words))
        elif node.type in ("link", "image"):
            address = str(node.attrs.get("href") or node.attrs.get("src"))
            pieces.append((rst.link(words or address, address), True))
        elif node.type in ("strong", "em") and words.strip():
            mark = "**" if node.type == "strong" else "*"
            pieces.append((f"{mark}{rst.escape_plain(words.strip())}{mark}", True))
        else:
            pieces.append((_rst_words(words), False))
    return rst.join(pieces)


def _rst_words(words: str) -> str:
    """Only web and mail addresses stay links: reStructuredText would link `javascript:` too."""
    pieces = []
    for number, part in enumerate(_WEB_ADDRESS.split(words)):
        pieces.append(rst.escape_plain(part, keep_addresses=number % 2 == 1))
    return "".join(pieces)


def _inline_nodes(nodes: Sequence[SyntaxTreeNode]) -> Iterator[SyntaxTreeNode]:
    for node in nodes:
        if node.type == "inline":
            yield from node.children
        else:
            yield node


def _plain(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " "
    return "".join(map(_plain, node.children)) if node.children else node.content
