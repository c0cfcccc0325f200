"""The lines of finished notes that may cite a release's changes, and the part that each is in."""

import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from relnotes.changelog import markers
from relnotes.changelog.headings import UNRELEASED, heading_prefix, is_same_release, rough_key
from relnotes.changelog.outline import ReleaseSection
from relnotes.changelog.syntax import MARKDOWN, PLAIN, RST, Syntax, syntax_of
from relnotes.changelog.web_page import is_web_page, page_lines
from relnotes.conventions.bodies import without_comments
from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.settings.schema import Headings

_MARKDOWN_SIGN = re.compile(r"^ {0,3}(?:#{1,6} |```)", re.MULTILINE)
_REFERENCE_LINK = re.compile(r"\[([^\[\]]{1,300})\](?:\[([^\[\]]{0,300})\]|(?!\())")
_CREDITS = re.compile(
    r"\W*(?::\w+: )?(?:(?:(?:new |first.time |thanks to (?:our |all )?)?contributors"
    r"|(?:新增?|感谢)?贡献者(?:名单)?)(?: / | )?){1,2}(?:\*\*|\W*(?::\w+:)?$)",
    re.IGNORECASE,
)
# A newcomer's first PR is cited a second time on purpose.
_NEWCOMER = re.compile(
    r"\bmade (?:their|his|her) first contribution|@\S{1,60} .{0,30}(?:首次|第一次)贡献|首次贡献于",
    re.IGNORECASE,
)
_TAG = re.compile(r"</?\w[^<>]{0,100}>")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)]) ")
_REFERENCE = re.compile(r"[#＃!]\d|GH-\d|`\d+`|://", re.IGNORECASE)
# A heading that is a line of plain text has no level, and is short.
_PLAIN_LEVEL = 99
_LONGEST_PLAIN_HEADING = 60


@dataclass(frozen=True, kw_only=True)
class NotesLine:
    """One line, without its comments, and with its links' addresses in place."""

    number: int
    text: str
    document: tuple[int, str]
    """A file may hold the notes once for each language."""
    summary: str = ""
    """The heading of the highlights or the upgrade notes that it is in, else empty."""
    level: int = 0
    """That of the heading that begins here, else 0."""
    title: str = ""


class AuditedRelease:
    """The release whose lines are wanted, among the project's tags."""

    def __init__(self, version: str, project: str | None, tags: Collection[str]) -> None:
        self.version = version
        self.heading_prefix = heading_prefix(project, version, tags)
        self.tag_keys: set[Hashable] = set(map(rough_key, tags))


def notes_lines(
    text: str, file_name: str, release: AuditedRelease, headings: Headings
) -> list[NotesLine]:
    """Return the release's lines of a file, without its code and its list of contributors."""
    if is_web_page(text, file_name):
        page = page_lines(text)
        lines = []
        for line in _own_lines([f"{one.text}\n" for one in page], MARKDOWN, file_name, release):
            source = page[line.number - 1]
            document = (line.document[0], source.language)
            lines.append(replace(line, number=source.number, document=document))
    else:
        syntax = _syntax(text, file_name)
        lines = list(_own_lines(markers.split_lines(text), syntax, file_name, release))
    return list(_with_summaries(_without_credits(lines), release.version, headings))


def _syntax(text: str, file_name: str) -> Syntax:
    """Text that was copied from a page is saved under any name."""
    syntax = syntax_of(text, file_name)
    if syntax is RST:
        return RST
    return MARKDOWN if _MARKDOWN_SIGN.search(text) and syntax is MARKDOWN else syntax_of(text, "")


def _own_lines(
    lines: Sequence[str], syntax: Syntax, file_name: str, release: AuditedRelease
) -> Iterator[NotesLine]:
    outline = syntax.read_outline(lines, file_name, release.heading_prefix)
    own = _own_sections(outline.sections, file_name, release)
    starts = {section.start: section in own for section in outline.sections if own}
    own_headings = {section.heading for section in own}
    headings = {one.lines.start: one for one in outline.scan.headings}
    parts = [one for one in outline.scan.headings if one.lines not in own_headings]
    has_plain_headings = syntax is PLAIN or not parts
    definitions = filter(None, map(_definition, lines))
    addresses = {found["label"].lower(): found["address"] for found in definitions}

    def inline(link: re.Match[str]) -> str:
        address = addresses.get((link[2] or link[1]).lower())
        return f"[{link[1]}]({address})" if address else link[0]

    document = 0
    is_own = next(iter(starts.values()), True)
    for index, text in enumerate(_uncommented(lines)):
        if index in starts:
            document += 1
            is_own = starts[index]
        # Copied text may have a list that is indented as code is.
        is_code = index in outline.scan.code and not (text.startswith("    ") and _ITEM.match(text))
        if is_code or not is_own or _definition(text):
            continue
        text = _REFERENCE_LINK.sub(inline, text.strip())
        line = NotesLine(number=index + 1, text=text, document=(document, ""))
        heading = headings.get(index)
        if heading and heading.lines not in own_headings:
            line = replace(line, level=heading.level, title=heading.text)
        elif not heading and (has_plain_headings or text.startswith("**")) and _is_title(text):
            line = replace(line, level=_PLAIN_LEVEL, title=text)
        yield line


def _definition(line: str) -> re.Match[str] | None:
    return MARKDOWN.definition.match(line) or RST.definition.match(line)


def _own_sections(
    sections: Sequence[ReleaseSection], file_name: str, release: AuditedRelease
) -> list[ReleaseSection]:
    """Return the release's sections, or none if the file is the notes of one release."""
    own = [one for one in sections if is_same_release(one.name, release.version)]
    if own or len(sections) < 2:
        return own
    # Headings such as "CUDA 11.8.0" make no changelog.
    if not any(rough_key(one.name) in release.tag_keys for one in sections):
        return []
    unreleased = [one for one in sections if one.name == UNRELEASED]
    if not unreleased:
        raise UsageError(
            Message(
                "{file} has other releases, but no section for {version}",
                hint="add that section, or name the release that you mean",
                file=file_name,
                version=release.version,
            )
        )
    return unreleased


def _is_title(text: str) -> bool:
    is_short = len(text) <= _LONGEST_PLAIN_HEADING and any(map(str.isalpha, text))
    is_sentence = _ITEM.match(text) or text.endswith((".", "。")) or _REFERENCE.search(text)
    return is_short and not is_sentence


def _without_credits(lines: Sequence[NotesLine]) -> Iterator[NotesLine]:
    credits: NotesLine | None = None
    for line in lines:
        # A plain line there is more likely a person's name than a heading.
        is_heading = 0 < line.level < _PLAIN_LEVEL or (line.level and line.text.startswith("**"))
        if credits and line.document != credits.document:
            credits = None
        if credits and is_heading and line.level <= credits.level:
            credits = None
        if credits and credits.level == _PLAIN_LEVEL and "</details>" in line.text:
            credits = None
        title = _TAG.sub("", line.title or line.text)
        if not credits and not _ITEM.match(line.text) and _CREDITS.match(title):
            credits = replace(line, level=line.level or _PLAIN_LEVEL)
        if not credits and not _NEWCOMER.search(line.text):
            yield line


def _with_summaries(
    lines: Iterator[NotesLine], version: str, headings: Headings
) -> Iterator[NotesLine]:
    """Give each line the part that sums up or warns which it is in."""
    highlights = [title.casefold() for title in headings.highlights.values()]

    def sums_up(title: str) -> bool:
        warns = headings.upgrade_words is not None and headings.upgrade_words.search(title)
        return bool(warns) or any(word in title.casefold() for word in highlights)

    summary = ""
    summary_level = 0
    is_opening = True
    document = 0
    for line in lines:
        if line.document[0] != document:
            document = line.document[0]
            summary = ""
            is_opening = True
        if line.level and version not in line.title:
            is_opening = False
            if line.level <= summary_level:
                summary = ""
            if not summary and sums_up(line.title):
                summary = line.title
                summary_level = line.level
        # Prose above the first heading or list is highlights that have no heading.
        is_opening = is_opening and not _ITEM.match(line.text)
        yield replace(line, summary=version if is_opening else summary)


def _uncommented(lines: Sequence[str]) -> Iterator[str]:
    """Yield each line without HTML comments, which may run over several lines."""
    in_comment = False
    for line in lines:
        yield without_comments(f"<!--{line}" if in_comment else line)
        opens = line.rfind("<!--") > line.rfind("-->")
        in_comment = opens or (in_comment and "-->" not in line)
