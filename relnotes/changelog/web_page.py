"""The notes on a web page, as lines of Markdown: its headings, items, text and links."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import PurePath
from urllib.parse import quote

_START = re.compile(r"\s*(?:<(?:!--|\?xml)[^>]*>\s*)*<(?:!doctype|html)", re.IGNORECASE)
_UNREAD = {"title", "script", "style", "template", "svg", "nav", "aside", "form", "pre"}
_CODE = {"code", "tt", "samp"}
_OPENERS = {"li": "- ", "tr": "- ", **{f"h{level}": "#" * level + " " for level in range(1, 7)}}
_BLOCKS = {*_OPENERS, "p", "div", "br", "ul", "ol", "dt", "dd", "section", "summary", "main"}
# The classes around what a person wrote, on the pages of GitHub, Gitea and GitLab.
_BODY_CLASSES = {"markdown-body", "markup", "md"}
# The page's text must not become Markdown's code or comments.
_NO_MARKUP = str.maketrans("`<[]~", "' () ")


@dataclass
class PageLine:
    """One block of a page."""

    number: int
    """Its line in the HTML."""
    language: str
    in_main: bool
    body: int
    """Which of the page's written bodies it is in, from 1, else 0."""
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join("".join(self.pieces).split())


def is_web_page(text: str, file_name: str) -> bool:
    """Return whether the file's suffix or its start says that it is HTML."""
    return PurePath(file_name).suffix.lower() in (".html", ".htm") or bool(_START.match(text))


def page_lines(html: str) -> list[PageLine]:
    """Return the page's one written body, else its main part, else all of it."""
    parser = _Parser()
    parser.feed(html)
    parser.close()
    lines = [line for line in parser.lines if line.text]
    lines = [line for line in lines if line.in_main] or lines
    # On a list of releases, the headings that tell them apart stand between the bodies.
    if len({line.body for line in lines if line.body}) == 1:
        return [line for line in lines if line.body]
    return lines


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[PageLine] = []
        self._depth: Counter[str] = Counter()
        self._inside: dict[str, tuple[str, int]] = {}
        """For each role such as `main`, the open element that has it: its tag and its depth."""
        self._bodies = 0
        self._language = ""
        self._address = ""
        self._opener: str | None = ""
        """What begins the next line; None while the last one goes on."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        self._depth[tag] += 1
        if tag in _BLOCKS:
            self._opener = _OPENERS.get(tag) or self._opener or ""
        if tag in _UNREAD:
            self._enter("unread", tag)
        if tag in _CODE:
            self._enter("code", tag)
        if tag == "main" or values.get("role") == "main":
            self._enter("main", tag)
        if _BODY_CLASSES.intersection(values.get("class", "").split()):
            self._bodies += self._enter("body", tag)
        if tag == "div" and "lang" in values and self._enter("language", tag):
            self._language = values["lang"]
        if tag == "a" and not values.get("href", "#").startswith("#"):
            self._address = quote(values["href"], safe="/:#?=&%", errors="replace")
            self._add("[")
        elif tag in ("td", "th") or "lang" in values:
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a" and self._address:
            self._add(f"]({self._address})")
            self._address = ""
        element = (tag, self._depth[tag])
        self._inside = {role: one for role, one in self._inside.items() if one != element}
        self._depth[tag] -= 1
        if tag in _BLOCKS:
            self._opener = ""

    def handle_data(self, data: str) -> None:
        is_code = "code" in self._inside and not self._address
        if not is_code and (data.strip() or self._opener is None):
            self._add(data.translate(_NO_MARKUP))

    def _enter(self, role: str, tag: str) -> bool:
        """Give an element a role, unless one around it has that already."""
        if role in self._inside:
            return False
        self._inside[role] = (tag, self._depth[tag])
        return True

    def _add(self, text: str) -> None:
        if "unread" in self._inside:
            return
        if self._opener is not None:
            language = self._language if "language" in self._inside else ""
            body = self._bodies if "body" in self._inside else 0
            line = PageLine(self.getpos()[0], language, "main" in self._inside, body)
            line.pieces.append(self._opener)
            self.lines.append(line)
            self._opener = None
        self.lines[-1].pieces.append(text)
