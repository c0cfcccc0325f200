"""The PRs that finished notes cite, in Markdown or in text copied from a page."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from markdown_it import MarkdownIt

from relnotes.changelog import markers
from relnotes.changelog.headings import is_same_release
from relnotes.changelog.markdown import read_outline
from relnotes.conventions.bodies import without_comments
from relnotes.conventions.references import DIGITS, PULL_FOLDER
from relnotes.errors import UsageError
from relnotes.forge.site import Site

_CODE_SPAN = re.compile(r"`[^`]*`(?!_)")  # With the `_`, it is a link of reStructuredText.
_DEFINITION = re.compile(r" {0,3}\[([^\]]+)\]: +(\S+)")
_CREDITS = re.compile(
    r"(?:#+ |\*\*)?(?:(?:(?:new )?contributors|新?贡献者)(?: / )?){1,2}(?:\*\*|\s*$)", re.IGNORECASE
)
# Under a heading in text or reStructuredText. Markdown would take it for a fence.
_UNDERLINE = re.compile(r"(\n\n[^~\s].*\n)~{3,}(?=\n\n)")
_PULL_PAGE = rf"(?:{PULL_FOLDER}|issues)/({DIGITS})"


class Citation(NamedTuple):
    number: int
    line: int
    document: int
    """A file may hold the notes once for each language."""
    says: int | None = None
    """The number that the link's text gives, where that is another."""


def find_citations(
    text: str, version: str, site: Site, titles: Mapping[int, str]
) -> Iterator[Citation]:
    """Of a changelog, only this version's part is read. `titles` may hold numbers themselves."""
    if text.lstrip().lower().startswith(("<!doctype", "<html")):
        raise UsageError("audit reads Markdown or text, not a web page; copy the page's text")
    text = _UNDERLINE.sub(r"\1", text)
    lines = markers.split_lines(text)
    parts = read_outline(lines, "the notes").parts
    own = [part for part in parts if is_same_release(part.name, version)]
    starts = [part.start for part in own] if own else [0]
    others = [part.start for part in parts if part not in own] if own else []
    fences = [
        range(*t.map)
        for t in MarkdownIt().disable("inline").parse(text)
        if t.type == "fence" and t.map
    ]
    skipped, reader = {n for fence in fences for n in fence}, _LineReader(site)
    document, is_own, in_credits, in_comment = 0, not others or starts[0] < others[0], False, False
    defined = {d[1].lower(): d[2] for d in map(_DEFINITION.match, lines) if d}

    def inline(link: re.Match[str]) -> str:
        return f"]({defined[link[1].lower()]})" if link[1].lower() in defined else link[0]

    for number, line in enumerate(lines):
        if number in starts or number in others:
            document, is_own, in_credits = document + 1, number not in others, False
        opens = line.rfind("<!--") > line.rfind("-->")
        visible = without_comments(("<!--" if in_comment else "") + line)
        in_comment = opens or (in_comment and "-->" not in line)
        if number in skipped or not is_own:
            continue
        # A newcomer's first PR is cited a second time on purpose.
        in_credits = bool(_CREDITS.match(visible)) or (in_credits and not re.match(r"#+ ", visible))
        visible = re.sub(r"\]\[([^\]]+)\]", inline, visible)
        found = [] if in_credits or _DEFINITION.match(visible) else reader.read(visible)
        quoted = {n for cited, _ in found for n in reader.bare(titles.get(cited, "")) if n != cited}
        yield from (Citation(n, number + 1, document, says) for n, says in found if n not in quoted)


class _LineReader:
    def __init__(self, site: Site) -> None:
        pr_prefix = re.escape(site.pr_prefix)
        self._project = f"/{site.project_path}/".lower() if site.project_path else ""
        self._bare = re.compile(rf"(?<![/&]){pr_prefix}({DIGITS})(?![A-Za-z0-9])")
        self._piece = re.compile(
            r"\[(?P<text>[^\[\]]{0,300})\]\((?P<target>[^()\s]{1,500})[^()]{0,200}\)"
            rf"|(?P<address>https?://[!-'*-~]{{1,500}})"
            rf"|(?P<project>(?<![\w.-])[A-Za-z0-9_.-]{{1,60}}/[A-Za-z0-9_.-]{{1,100}})?{self._bare.pattern}"
        )

    def bare(self, text: str) -> list[int]:
        return [int(number) for number in self._bare.findall(text)]

    def read(self, line: str) -> list[tuple[int, int | None]]:
        """Each number, with the other one that its link's text gives."""
        found: dict[int, int | None] = {}
        repeated = []
        for piece in self._piece.finditer(unicodedata.normalize("NFKC", _CODE_SPAN.sub("", line))):
            address = piece["target"] or piece["address"]
            page = re.search(_PULL_PAGE, address or "")
            if address and not (page and self._project in address.lower()):
                continue
            if page and "/issues/" in address and not piece["text"]:
                continue
            if piece["project"] and f"/{piece['project'].lower()}/" != self._project:
                continue
            number = int(page[1] if page else piece[5])
            told = re.fullmatch(r"\D{0,12}(\d{1,18})\D{0,2}", piece["text"] or "")
            says = int(told[1]) if told and int(told[1]) != number else None
            if number in found and not piece["address"]:  # `#12 (https://…/12)` cites it once.
                repeated.append((number, says))
            found.setdefault(number, says)
        return [*found.items(), *repeated]
