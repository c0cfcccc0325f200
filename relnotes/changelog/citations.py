"""The PRs that finished notes cite, in Markdown or in text copied from a page."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt

from relnotes.changelog import markers
from relnotes.changelog.headings import is_same_release
from relnotes.changelog.markdown import read_outline
from relnotes.conventions.bodies import without_comments
from relnotes.conventions.references import DIGITS, PULL_FOLDER
from relnotes.errors import UsageError
from relnotes.forge.site import Site
from relnotes.messages import Message
from relnotes.settings.schema import Headings

_CODE_SPAN = re.compile(r"`[^`]*`(?!_)")  # With the `_`, it is a link of reStructuredText.
_DEFINITION = re.compile(r" {0,3}\[([^\]]+)\]: +(\S+)")
_CREDITS = re.compile(
    r"(?:#+ |\*\*)?(?:(?:(?:new )?contributors|新?贡献者)(?: / )?){1,2}(?:\*\*|\s*$)", re.IGNORECASE
)
# Under a heading in text or reStructuredText. Markdown would take it for a fence.
_UNDERLINE = re.compile(r"(\n\n[^~\s].*\n)~{3,}(?=\n\n)")
_HEADING = re.compile(r" {0,3}(#{1,6}) +(.*)")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)]) ")
_CHINESE = re.compile(r"[\u3400-\u9fff]")
_CLOSED_ISSUE = re.compile(
    rf"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|issues?):? #({DIGITS})|/issues/({DIGITS})",
    re.IGNORECASE | re.ASCII,
)
# A heading that is a line of plain text has no level, and is short.
_PLAIN_LEVEL = 7
_LONGEST_PLAIN_HEADING = 60
_PULL_PAGE = rf"(?:{PULL_FOLDER}|issues)/({DIGITS})"


@dataclass(frozen=True)
class Citation:
    """One mention of a PR in the notes."""

    number: int
    line: int
    document: int
    """A file may hold the notes once for each language."""
    summary: str
    """The heading of the highlights or the upgrade notes that it is in, else empty."""
    is_chinese: bool
    """Paired notes say a thing once in each language."""
    may_be_issue: bool
    text_number: int | None = None
    """The number that the link's text gives, where that is another."""


def find_citations(
    text: str, version: str, site: Site, titles: Mapping[int, str], headings: Headings
) -> Iterator[Citation]:
    """Find the PRs that the notes cite. Of a changelog, only this version's section is read.

    A number that is part of a cited PR's title, as `titles` has it, is no citation.
    """
    if text.lstrip().lower().startswith(("<!doctype", "<html")):
        raise UsageError(
            Message("audit reads Markdown or text, not a web page", hint="copy the page's text")
        )
    reader = _LineReader(site)
    lines = list(_citing_lines(_UNDERLINE.sub(r"\1", text), version))
    summaries = _summaries([visible for _, _, visible in lines], version, headings, reader)
    for (line, document, visible), summary in zip(lines, summaries, strict=True):
        found = reader.read(visible)
        in_titles: set[int] = set()
        for number, _ in found:
            in_titles |= set(reader.bare(titles.get(number, ""))) - {number}
        in_titles.difference_update(map(int, re.findall(_PULL_PAGE, visible)))
        issues = {int(bare or linked) for bare, linked in _CLOSED_ISSUE.findall(visible)}
        for number, text_number in found:
            if number not in in_titles:
                yield Citation(
                    number=number,
                    line=line,
                    document=document,
                    summary=summary,
                    is_chinese=_CHINESE.search(visible) is not None,
                    may_be_issue=number in issues,
                    text_number=text_number,
                )


def _summaries(
    lines: Sequence[str], version: str, headings: Headings, reader: "_LineReader"
) -> Iterator[str]:
    """Yield for each line the part that sums up or warns which it is in, else an empty text."""
    highlights = [title.casefold() for title in headings.highlights.values()]

    def sums_up(title: str) -> bool:
        warns = headings.upgrade_words is not None and headings.upgrade_words.search(title)
        return bool(warns) or any(word in title.casefold() for word in highlights)

    has_marked_headings = any(map(_HEADING.match, lines))
    summary = ""
    summary_level = 0
    is_opening = True
    for line in lines:
        marked = _HEADING.match(line)
        level = len(marked[1]) if marked else _PLAIN_LEVEL
        title = marked[2] if marked else line.strip()
        may_be_plain = not has_marked_headings or title.startswith("**")
        is_plain = may_be_plain and _is_plain_heading(title) and not reader.read(line)
        if (marked or is_plain) and version not in title:
            is_opening = False
            if level <= summary_level:
                summary = ""
            if not summary and sums_up(title):
                summary = title
                summary_level = level
        # Prose above the first heading or list is highlights that have no heading.
        is_opening = is_opening and not _ITEM.match(line)
        yield version if is_opening else summary


def _is_plain_heading(line: str) -> bool:
    is_short = len(line) <= _LONGEST_PLAIN_HEADING and any(map(str.isalpha, line))
    return is_short and not _ITEM.match(line) and not line.endswith((".", "。"))


def _citing_lines(text: str, version: str) -> Iterator[tuple[int, int, str]]:
    """Yield the number, the document and the visible text of each line that may cite a PR."""
    lines = markers.split_lines(text)
    starts, other_starts = _section_starts(lines, version)
    fenced = _fenced_lines(text)
    addresses = {found[1].lower(): found[2] for found in map(_DEFINITION.match, lines) if found}

    def inline(link: re.Match[str]) -> str:
        address = addresses.get(link[1].lower())
        return f"]({address})" if address else link[0]

    document = 0
    is_own = not other_starts or starts[0] < other_starts[0]
    in_credits = False
    for index, visible in enumerate(_uncommented(lines)):
        if index in starts or index in other_starts:
            document += 1
            is_own = index not in other_starts
            in_credits = False
        if index in fenced or not is_own:
            continue
        # A newcomer's first PR is cited a second time on purpose.
        if _CREDITS.match(visible):
            in_credits = True
        elif re.match(r"#+ ", visible):
            in_credits = False
        visible = re.sub(r"\]\[([^\]]+)\]", inline, visible)
        if not in_credits and not _DEFINITION.match(visible):
            yield index + 1, document, visible


def _section_starts(lines: Sequence[str], version: str) -> tuple[list[int], list[int]]:
    """Return where this version's sections start, and where the others do."""
    sections = read_outline(lines, "the notes").sections
    own = [section for section in sections if is_same_release(section.name, version)]
    if not own:
        return [0], []
    others = [section for section in sections if section not in own]
    return [section.start for section in own], [section.start for section in others]


def _fenced_lines(text: str) -> set[int]:
    fenced: set[int] = set()
    for token in MarkdownIt().disable("inline").parse(text):
        if token.type == "fence" and token.map:
            fenced.update(range(*token.map))
    return fenced


def _uncommented(lines: Sequence[str]) -> Iterator[str]:
    """Yield each line without HTML comments, which may run over several lines."""
    in_comment = False
    for line in lines:
        yield without_comments(f"<!--{line}" if in_comment else line)
        opens = line.rfind("<!--") > line.rfind("-->")
        in_comment = opens or (in_comment and "-->" not in line)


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
        """Return each number that is written as `#12`."""
        return [int(number) for number in self._bare.findall(text)]

    def read(self, line: str) -> list[tuple[int, int | None]]:
        """Return each cited number, with the other one that its link's text gives."""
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
            in_text = re.fullmatch(r"\D{0,12}(\d{1,18})\D{0,2}", piece["text"] or "")
            text_number = int(in_text[1]) if in_text and int(in_text[1]) != number else None
            if number in found and not piece["address"]:  # `#12 (https://…/12)` cites it once.
                repeated.append((number, text_number))
            found.setdefault(number, text_number)
        return [*found.items(), *repeated]
