"""How much of a changelog `--force` may replace.

People head a release in ways that are no Markdown heading, and end a file with a footer. A wrong
guess would delete those, so whatever might be one ends the section or stops the run.
The lines are Markdown: `view.py` gives another syntax that form.
"""

import re
import unicodedata
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from relnotes.changelog import markers
from relnotes.changelog.dates import is_date_line
from relnotes.changelog.headings import is_same_release, release_name
from relnotes.changelog.markdown import ANCHOR, FOOT
from relnotes.changelog.outline import ReleaseSection
from relnotes.errors import RelnotesError
from relnotes.messages import Location, Message

_TITLE_LENGTH = 200  # No title is longer, so the rest of a line is not read.
_HASHES = re.compile(r" {0,3}(#{1,6})(?!#|\d+(?![.\d]))")  # `#12` is a PR.
_HTML_HEADING = re.compile(r" {0,3}<h([1-6])\b", re.IGNORECASE)
_HTML_RULE = re.compile(r" {0,3}<hr\b", re.IGNORECASE)
_BOLD_LINE = re.compile(r"(\*\*|__|<b>|<strong>).*(\*\*|__|</b>|</strong>):?\s*")
_ITEM = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])\s+|\s*\|")
_TITLE_MARK = re.compile(r"^[\s>]*(?:#+(?!\d+\b(?!\.))|=+)|<(?:h[1-6]|summary|dt)\b", re.IGNORECASE)
_ADDRESS_OR_TAG = re.compile(r"https?://[^\s)>]*|\]\([^()]*\)|</?[a-zA-Z][^<>]*>")
_NUMBER = (
    r"(?:(?:version|release|build|版本)\W{0,3}v?\d+|[vr]\d+|\d+\.\d+|\d{4}[-/年]\d+|\d+/\d+/\d+)"
    r"[\d.]*+(?![x%])"
)
_ANY_NUMBER = re.compile(rf"(?<![a-z]){_NUMBER}|\b(?:19|20)\d\d\b", re.IGNORECASE)
_NUMBER_FIRST = re.compile(rf"[\W_]*{_NUMBER}", re.IGNORECASE)
_NUMBER_SECOND = re.compile(rf"[\W_]*\S+ {_NUMBER}(?:[\W\d_]*$|\s*[:(])", re.IGNORECASE)
_OTHER_PART = re.compile(
    r"[\W_]*(?:(?:older|earlier|previous|past|initial|first) (?:release|version|change)"
    r"|(?:licen[sc]e|archive|history|links|see also)\W*$|copyright\b"
    r"|更早|历史版本|旧版本|初始版本|首个版本|首次发布|第一个?版|许可证|版权)",
    re.IGNORECASE,
)
_ANNOUNCEMENT = re.compile(
    rf"{_NUMBER} ?(?:(?:is |was )?released|正式发布|发布)\W*$", re.IGNORECASE
)
_LINK_TO_OLDER = re.compile(
    r"\[(?:(?:older|earlier|previous|past) |更早|历史版本|旧版本)", re.IGNORECASE
)
_LISTS = ("bullet_list_open", "ordered_list_open")


def hand_written_end(
    lines: Sequence[str], section: ReleaseSection, where: str, *, is_last: bool
) -> int:
    """Return the line after a hand-written section, or refuse if that cannot be told.

    The last hand-written one may hold the file's footer, even if releases were added below it.
    """
    assert section.heading is not None
    first = section.heading.start
    own = _without_own_date(lines[first : section.stop], len(section.heading))
    blocks = _top_blocks(own)
    # An underline makes a heading of the whole paragraph above it.
    if len(blocks[0][0]) > 2:
        raise _unclear_end(section.name, where, first)
    boundary, is_sure = _find_boundary(own, blocks, section.name, len(section.heading))
    if boundary is None and is_last:
        footer = _possible_footer(blocks)
        # Anchors and one-line comments stay in any case, so they leave no doubt.
        if footer is not None and not all(map(_belongs_below, own[footer:])):
            boundary = footer
    if boundary is not None and not is_sure:
        raise _unclear_end(section.name, where, first + boundary)

    stop = section.stop if boundary is None else first + boundary
    while stop > section.heading.stop and _belongs_below(lines[stop - 1]):
        stop -= 1
    while stop < section.stop and not lines[stop].strip():
        stop += 1
    return stop


def check_edited_block(
    lines: Sequence[str], block: markers.Block, new_lines: Sequence[str], where: str
) -> None:
    """Refuse if what a person put between the markers may be another release or a footer."""
    generated = {line.strip() for line in new_lines}
    own = lines[block.start + 1 : block.stop - 1]
    typed = ["\n" if line.strip() in generated else line for line in own]
    boundary, _ = _find_boundary(typed, _top_blocks(typed), block.name, 0)
    if boundary is not None:
        raise RelnotesError(
            Message(
                "this line is between the markers of {release}, but may begin another release "
                "or a footer, so --force changes nothing",
                hint="move it outside the markers, or delete it",
                at=Location(where, block.start + boundary + 2),
                release=block.name,
            )
        )


def _without_own_date(lines: Sequence[str], heading_lines: int) -> Sequence[str]:
    """Blank a date right under the heading: it is this release's, and heads no other."""
    for number in range(heading_lines, len(lines)):
        if is_date_line(lines[number][:_TITLE_LENGTH]):
            return [*lines[:number], "\n", *lines[number + 1 :]]
        if lines[number].strip():
            break
    return lines


def _top_blocks(lines: Sequence[str]) -> list[tuple[range, Token]]:
    source = "".join(line.rstrip("\r\n") + "\n" for line in lines)
    tokens = MarkdownIt("commonmark").disable("inline").parse(source)
    return [(range(*token.map), token) for token in tokens if token.map and token.level == 0]


def _find_boundary(
    lines: Sequence[str], blocks: Sequence[tuple[range, Token]], name: str, heading_lines: int
) -> tuple[int | None, bool]:
    """Return the first line that may begin something else, and whether it surely does."""
    level = 0
    if heading_lines and blocks[0][1].type == "heading_open":
        level = int(blocks[0][1].tag[1])
    for span, token in blocks:
        if span.start < heading_lines or token.type == "fence":
            continue
        if token.type == "hr":
            return span.start, True
        is_heading = token.type == "heading_open"
        for number in span:
            line = unicodedata.normalize("NFKC", lines[number][:_TITLE_LENGTH])
            if _ends_section(line, name, level):
                if token.type == "html_block":  # It may stand in a `<div>`.
                    return span.start, number == span.start
                return number, True
            if is_heading and line.strip() == "---":  # An underline, or a rule.
                return number, False
            if _may_be_title(line, name, is_heading=is_heading):
                return number, False
    return None, False


def _ends_section(line: str, name: str, level: int) -> bool:
    hashes = _HASHES.match(line)
    if hashes:
        return len(hashes[1]) <= level
    tag = _HTML_HEADING.match(line)
    if tag:
        return int(tag[1]) <= level
    if _BOLD_LINE.fullmatch(line):
        other = release_name(line, is_inner=True)
        return other is not None and not is_same_release(other, name)
    return bool(_HTML_RULE.match(line))


def _may_be_title(line: str, name: str, *, is_heading: bool) -> bool:
    """Return whether the line may head another release or a footer."""
    item = _ITEM.match(line)
    content = line[item.end() :] if item else line
    text = _ADDRESS_OR_TAG.sub(" ", content).strip()
    named = release_name(text, is_inner=False)
    if named and is_same_release(named, name):
        return False
    if _NUMBER_FIRST.match(text) or _NUMBER_SECOND.match(text):
        return True
    if _ANNOUNCEMENT.search(text) or _LINK_TO_OLDER.match(text):
        return True
    is_marked = is_heading or _TITLE_MARK.search(content) or _BOLD_LINE.fullmatch(content)
    if not is_marked and (item or line.startswith((" ", "\t"))):
        return False
    is_sentence = not is_marked and text.endswith((".", "!", "。"))
    return bool(_OTHER_PART.match(text) or (_ANY_NUMBER.search(text) and not is_sentence))


def _possible_footer(blocks: Sequence[tuple[range, Token]]) -> int | None:
    """Return the line of what follows the last list, or with no list the first paragraph."""
    body = [(span, token) for span, token in blocks if token.type != "heading_open"]
    if not body:
        return None
    lists = [span for span, token in body if token.type in _LISTS]
    last_own = lists[-1] if lists else body[0][0]
    return next((span.start for span, _ in blocks if span.start > last_own.start), None)


def _belongs_below(line: str) -> bool:
    return bool(FOOT.fullmatch(line) or ANCHOR.fullmatch(line))


def _unclear_end(name: str, where: str, line: int) -> RelnotesError:
    return RelnotesError(
        Message(
            "cannot tell whether this line is part of {release}, so --force changes nothing",
            hint="if the section ends here, put a `----` line above it, between blank lines. "
            "Otherwise delete the section yourself, and run this again",
            at=Location(where, line + 1),
            release=name,
        )
    )
