"""A writer's Markdown with no HTML, image, mention, command, or link outside the project.

The text is parsed and written anew in one plain spelling, on which all parsers agree. So what is
not known to be safe is not copied, however it was spelt.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Literal
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from relnotes.forge.site import Site
from relnotes.rendering.markdown import escape
from relnotes.text import one_line, without_ci_commands, without_controls
from relnotes.written import marks

_REMOVED = "…"
_DEEPEST_EMPHASIS = 10
# It holds the place of markup while the words are escaped. Like markup, it begins with punctuation.
_PLACE = "%\0"
_ADDRESS_END = r"(?:[!#-&*-;=?-_a-~]*[\w/=#])?"
_LINKED_BY_FORGES = re.compile(
    rf"(?P<address>(?:(?:https?|[a-z]{{0,12}})://|www\.|mailto:|xmpp:){_ADDRESS_END}"
    r"|[\w.+-]{1,64}@[\w.-]{1,200}\.[a-z]{2,20}\b)"
    r"|[\w./+-]{0,100}@(?:[\w./-]{0,100}\w)?"
    r"|(?P<project>[\w.-]{1,100}(?:/[\w.-]{1,100}){1,9}|[a-z][\w-]{0,100})[#!]\d+",
    re.ASCII | re.IGNORECASE,
)
_PATH = re.compile(r"(?:[/#?][\w./%#?=&+~:-]*)?", re.ASCII)
_PARENT_FOLDER = re.compile(r"/\.\.(?!\.)|\\|%2e|%5c", re.IGNORECASE)
_BRACKETED_NUMBERS = re.compile(r"\[([#!]\d+(?:[, ]+[#!]\d+)*)\]")
_BARE_TAG = re.compile(r"<(\w+)>")
_HTML_TAGS = {*block_names, "a", "b", "br", "code", "em", "i", "kbd", "pre", "span", "strong"}
_SCRIPT_TAG = re.compile(r"<(/?)(?:script|style)\b", re.IGNORECASE)
# A forge draws these, with links and images of their own.
_DRAWN_LANGUAGES = re.compile(r"mermaid|math|plantuml|kroki|(?:geo|topo)json|stl", re.IGNORECASE)


@dataclass(frozen=True)
class _Piece:
    kind: Literal["words", "code", "markup"]
    text: str


def safe_markdown(text: str, site: Site) -> str:
    """Return a document with each paragraph on one line. Only a heading's fold comment stays."""
    tree = _tree(_parser().parse(without_controls(text)))
    return "\n\n".join(_blocks(tree.children, site))


def safe_inline(text: str, site: Site) -> str:
    """Return inline Markdown as one line, which opens no block."""
    tree = _tree(_parser().parseInline(one_line(text)))
    return _line(tree.children[0], site)


@cache
def _parser() -> MarkdownIt:
    """HTML is read tag by tag, so that the Markdown between tags is kept."""
    parser = MarkdownIt("commonmark").enable("table").disable("html_block")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # Each is judged here.
    return parser


def _tree(tokens: Sequence[Token]) -> SyntaxTreeNode:
    """The parser limits how deep blocks nest, but not emphasis, which would overflow the stack."""
    for token in tokens:
        _drop_deep_emphasis(token)
    return SyntaxTreeNode(tokens)


def _drop_deep_emphasis(token: Token) -> None:
    if token.type == "image":  # Its text is never read.
        token.children = None
    elif token.children:
        token.children = [t for t in token.children if not t.nesting or t.level < _DEEPEST_EMPHASIS]
        for child in token.children:
            _drop_deep_emphasis(child)


def _blocks(nodes: Sequence[SyntaxTreeNode], site: Site) -> list[str]:
    return list(filter(None, (_block(node, site) for node in nodes)))


def _block(node: SyntaxTreeNode, site: Site) -> str:
    if node.type == "heading" and node.level == 0:
        title = _line(node.children[0], site)
        _, is_folded = marks.split_fold(node.children[0].content)
        fold = f" {marks.FOLD}" if is_folded else ""
        return f"{'#' * int(node.tag[1])} {title}{fold}" if title else ""
    if node.type in ("paragraph", "heading"):
        return _line(node.children[0], site)
    if node.type in ("fence", "code_block"):
        return _code_block(node)
    if node.type in ("bullet_list", "ordered_list"):
        return "\n".join(filter(None, _items(node, site)))
    if node.type == "table":
        return _table(node, site)
    return "\n\n".join(_blocks(node.children, site))


def _items(node: SyntaxTreeNode, site: Site) -> Iterator[str]:
    for number, item in enumerate(node.children, start=1):
        blocks = _blocks(item.children, site)
        if not blocks or blocks[0].startswith(("- ", "1. ", "```", "|")):  # It has no words.
            yield "".join(f"\n{block}\n" for block in blocks)
            continue
        mark = "- " if node.type == "bullet_list" else f"{number}. "
        text = blocks[0]
        for block in blocks[1:]:
            gap = "\n" if block.startswith("- ") and "\n" not in text else "\n\n"
            text += gap + block
        yield mark + re.sub(r"\n(?=.)", "\n" + " " * len(mark), text)


def _table(node: SyntaxTreeNode, site: Site) -> str:
    rows = []
    for head_or_body in node.children:
        for row in head_or_body.children:
            cells = [_line(cell.children[0], site, is_cell=True) for cell in row.children]
            rows.append(f"| {' | '.join(cells)} |")
            if head_or_body.type == "thead":
                rows.append("|" + " --- |" * len(cells))
    return "\n".join(rows)


def _code_block(node: SyntaxTreeNode) -> str:
    code = "\n".join(node.content.expandtabs(4).rstrip().splitlines())
    code = _without_commands(re.sub(r"`{9,}", "```", code))
    language = re.match(r"[\w+-]*", node.info.strip(), re.ASCII)
    name = language[0] if language and not _DRAWN_LANGUAGES.match(language[0]) else ""
    longest = max(map(len, re.findall(r"`+", code)), default=0)
    fence = "`" * max(longest + 1, 3)
    return f"{fence}{name}\n{code}\n{fence}" if code else ""


def _without_commands(code: str) -> str:
    """Even in code these would reach a runner, or look like one of relnotes' comments."""
    return without_ci_commands(code).replace("<!--", "<! --")


def _line(inline: SyntaxTreeNode, site: Site, *, is_cell: bool = False) -> str:
    pieces: list[_Piece] = []
    for piece in _joined(list(_pieces(inline.children, site))):
        pieces += _split_words(piece.text, site) if piece.kind == "words" else [piece]
    words = ""
    markup = []
    for piece in _joined(pieces):
        if piece.kind == "words":
            words += piece.text
            continue
        words += _PLACE
        markup.append(_code_span(piece.text, is_cell) if piece.kind == "code" else piece.text)
    first, *others = _escape(words).split(_PLACE)
    line = first
    for text, after in zip(markup, others, strict=True):
        if line.endswith("!") and text.startswith("["):  # The link would be an image.
            line = line[:-1] + "\\!"
        line += text + after
    return without_ci_commands(line)


def _pieces(nodes: Sequence[SyntaxTreeNode], site: Site) -> Iterator[_Piece]:
    is_in_script = False
    for node in nodes:
        script_tag = _SCRIPT_TAG.match(node.content) if node.type == "html_inline" else None
        if script_tag:
            is_in_script = not script_tag[1]
        elif not is_in_script:
            yield from _pieces_of(node, site)


def _pieces_of(node: SyntaxTreeNode, site: Site) -> list[_Piece]:
    if node.type == "text":
        return [_Piece("words", node.content)] if node.content else []
    if node.type == "code_inline":
        return [_Piece("code", node.content)] if one_line(node.content) else []
    if node.type in ("softbreak", "hardbreak"):
        return [_Piece("words", " ")]
    if node.type == "html_inline":
        return _words_for_tag(node.content)
    return [] if node.type == "image" else _emphasis_or_link(node, site)


def _emphasis_or_link(node: SyntaxTreeNode, site: Site) -> list[_Piece]:
    inner = list(_pieces(node.children, site))
    text = "".join(piece.text for piece in inner)
    if not one_line(text):
        return inner
    if node.markup == "__" and text.isascii() and text.isidentifier():  # As in __init__.
        return [_Piece("code", f"__{text}__")]
    if node.type != "link":
        return [_Piece("markup", node.markup), *inner, _Piece("markup", node.markup)]
    address = str(node.attrs["href"])
    if not _is_in_project(address, site):
        return inner
    if "://" in text:
        return [_Piece("markup", f"<{address}>")]
    return [_Piece("markup", "["), *inner, _Piece("markup", f"]({address})")]


def _words_for_tag(html: str) -> list[_Piece]:
    tag = _BARE_TAG.fullmatch(html)
    if tag and tag[1].lower() not in _HTML_TAGS:  # As in Vec<T>.
        return [_Piece("words", html)]
    return [_Piece("words", " ")] if html.lower().startswith("<br") else []


def _joined(pieces: Sequence[_Piece]) -> Iterator[_Piece]:
    """What stood around a removed tag is read as one, and two code spans must not touch."""
    for kind, group in groupby(pieces, key=lambda piece: piece.kind):
        yield _Piece(kind, "".join(piece.text for piece in group))


def _split_words(words: str, site: Site) -> list[_Piece]:
    """Remove addresses. Mentions and other projects' numbers become code, which no forge links."""
    words = without_controls(words).replace("`", "'")
    pieces = []
    done = 0
    for found in _LINKED_BY_FORGES.finditer(words):
        project = (found["project"] or "").lower()
        if project and project in ("pr", (site.project_path or "").lower()):
            continue
        pieces.append(_Piece("words", words[done : found.start()]))
        done = found.end()
        if not found["address"]:
            pieces.append(_Piece("code", found[0]))
        elif _is_in_project(found[0], site):
            pieces.append(_Piece("markup", f"<{found[0]}>"))
        else:
            pieces.append(_Piece("words", _REMOVED))
    pieces.append(_Piece("words", words[done:]))
    return [piece for piece in pieces if piece.text]


def _is_in_project(address: str, site: Site) -> bool:
    home = site.project.url if site.project else None
    if not home or address[: len(home)].lower() != home.lower():
        return False
    path = address[len(home) :]
    return bool(_PATH.fullmatch(path)) and not _PARENT_FOLDER.search(unquote(path))


def _code_span(code: str, is_cell: bool) -> str:
    code = _without_commands(re.sub(r"`+", "`", one_line(code)))
    if is_cell:
        code = re.sub(r"\\*\|", r"\\|", code)
    return f"`` {code} ``" if "`" in code else f"`{code}`"


def _escape(words: str) -> str:
    """Brackets too, since the file that the text goes into may define a link of that name."""
    words = _BRACKETED_NUMBERS.sub(r"(\1)", without_ci_commands(" ".join(words.split())))
    spellings = {"\\<": "&lt;", "[": "\\[", "]": "\\]", "|": "\\|"}
    return re.sub(r"\\.|[\[\]|]", lambda found: spellings.get(found[0], found[0]), escape(words))
