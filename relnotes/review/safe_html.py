"""Untrusted Markdown as HTML that runs nothing, loads nothing, and links only to the web."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

_WEB = re.compile(r"https?://", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)
# A document's folds. The tags are matched whole, so none has an attribute.
_FOLD_TAG = re.compile(r"&lt;(/?(?:details|summary))&gt;")
_NEW_TAB = 'target="_blank" rel="noopener noreferrer"'


def inline_html(markdown: str, definitions: Mapping[str, str] | None = None) -> str:
    """Return one block's text as HTML. `definitions` are the addresses of reference links."""
    links = {label: {"href": href, "title": ""} for label, href in (definitions or {}).items()}
    return str(_PARSER.renderInline(markdown, {"references": links}))


def document_html(markdown: str) -> str:
    """Return a whole document as HTML, with its folds."""
    return str(_PARSER.render(markdown, {"has_folds": True}))


def web_address(address: str | None) -> str | None:
    """Return the address if it is a web page's."""
    return address if address and _WEB.match(address) else None


def _raw(_: object, tokens: Sequence[Token], index: int, __: object, env: dict[str, Any]) -> str:
    text = escape(_COMMENT.sub("", tokens[index].content))
    return _FOLD_TAG.sub(r"<\1>", text) if env.get("has_folds") else text


def _link(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    address = web_address(str(tokens[index].attrs["href"]))
    return f'<a href="{escape(address)}" {_NEW_TAB}>' if address else "<a>"


def _image(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    image = tokens[index]
    return escape(f"[{image.content or image.attrs['src']}]")


def _cell(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """The page's policy allows no `style`, which is how a column is aligned."""
    return f"<{tokens[index].tag}>"


_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_PARSER.add_render_rule("html_block", _raw)
_PARSER.add_render_rule("html_inline", _raw)
_PARSER.add_render_rule("link_open", _link)
_PARSER.add_render_rule("image", _image)
_PARSER.add_render_rule("th_open", _cell)
_PARSER.add_render_rule("td_open", _cell)
