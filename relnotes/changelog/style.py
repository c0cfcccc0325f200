"""Rendered notes, laid out with another file's heading levels, underlines and bullet."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from relnotes.changelog import markers
from relnotes.changelog.headings import release_name
from relnotes.changelog.outline import Heading
from relnotes.changelog.syntax import MARKDOWN, PLAIN, RST, Syntax
from relnotes.rendering.rst import width

_BULLET = re.compile(r"([ \t]{0,4}[-*+•][ \t]{1,4})(?![-*\s]*$)")
_OWN_BULLET = re.compile(r"( *)[-*+] (?![-*\s]*$)")
_UNDERLINES = "=-~^+\"'`:._*#"  # It begins as `rendering.rst` ranks them.
_DEEPEST_MARKDOWN = 6


@dataclass(frozen=True, kw_only=True)
class Style:
    """How a changelog lays out one release."""

    syntax: Syntax
    level: int
    """That of the release's heading."""
    part_level: int
    """That of the highest headings under it."""
    marks: Mapping[int, str] = field(default_factory=dict)
    """The underline of each level that has one, twice if it has an overline too."""
    rule_length: int = 0
    """That of the release's underline, where it is longer than the title."""
    has_stars: bool = False
    """Whether plain text's parts are headed `** Title`, as in GNU's NEWS."""
    bullet: str | None = None
    """With its indent and the spaces after it."""

    def heading(self, title: str, level: int) -> str:
        """Write a heading, with its line end."""
        mark = self._mark(level)
        if mark:
            length = max(width(title), 3, self.rule_length if level == self.level else 0)
            rule = mark[0] * length + "\n"
            return f"{rule * (len(mark) - 1)}{title}\n{rule}"
        if self.syntax is MARKDOWN:
            return f"{'#' * min(level, _DEEPEST_MARKDOWN)} {title}\n"
        if level == self.level:
            return f"{title}\n"
        if self.has_stars:
            return f"{'*' * (level - self.level + 1)} {title}\n"
        return f"{title}:\n"

    def _mark(self, level: int) -> str:
        if level in self.marks or self.syntax is MARKDOWN:
            return self.marks.get(level, "")
        if self.syntax is PLAIN and not self.marks:
            return ""
        unused = [mark for mark in _UNDERLINES if mark not in self.marks.values()]
        if self.marks and unused[:1] == ["="]:  # It would look higher than the release's own.
            del unused[0]
        rank = level - max(self.marks, default=0) - 1
        return unused[min(rank, len(unused) - 1)] if unused else "="


class Rendered:
    """Notes as a template printed them."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        self._lines = markers.split_lines(text)
        # Plain notes underline their headings as reStructuredText does.
        scan = (MARKDOWN if syntax is MARKDOWN else RST).scan(self._lines)
        self._code = scan.code
        self._headings = scan.headings
        self.first_heading: Heading | None = None
        if scan.headings and scan.headings[0].lines.start == 0:
            self.first_heading = scan.headings[0]

    def body(self, style: Style, heading: str, *, has_title: bool) -> str:
        """Return all but the title in this style. `heading` opens a second language's notes."""
        lines = _with_bullet(self._lines, style.bullet, self._code)
        titles = self._titles() if has_title else []
        parts = [one for one in self._headings if one not in titles]
        shift = style.part_level - min((part.level for part in parts), default=0)
        level = style.part_level - 1
        for old in self._headings:
            if old in parts:
                level = min(old.level + shift, level + 1)  # reStructuredText skips no level.
                new = style.heading(old.text, level)
            else:
                level = style.part_level - 1
                new = heading if old.lines.start and style.syntax.comment else ""
            lines[old.lines.start : old.lines.stop] = [new] + [""] * (len(old.lines) - 1)
        return "".join(lines).strip("\n") + "\n"

    def _titles(self) -> list[Heading]:
        """Return the release's heading, which stands once for each stacked language."""
        first, *others = self._headings
        name = release_name(first.text, is_inner=False)
        titles = [first]
        for other in others:
            is_alike = other.level == first.level and name is not None
            if is_alike and release_name(other.text, is_inner=False) == name:
                titles.append(other)
        return titles


def first_bullet(lines: Sequence[str], span: range, code: Collection[int]) -> str | None:
    """Return the first bullet in these lines, with its spaces."""
    for number in span:
        found = _BULLET.match(lines[number])
        if found and number not in code:
            return found[1]
    return None


def _with_bullet(lines: Sequence[str], bullet: str | None, code: Collection[int]) -> list[str]:
    """Change each item's bullet, and move the item's other lines with its text."""
    bullet = bullet or first_bullet(lines, range(len(lines)), code) or "- "
    extra = " " * (len(bullet.expandtabs(4)) - len("- "))
    result = []
    in_item = False
    for number, line in enumerate(lines):
        item = None if number in code else _OWN_BULLET.match(line)
        if line[:1].strip():
            in_item = item is not None
        if not in_item or not line.strip():
            result.append(line)
        elif item and not item[1]:
            result.append(bullet + line[item.end() :])
        elif item:
            result.append(f"{extra}{item[1]}{bullet.strip()} {line[item.end() :]}")
        else:
            result.append(extra + line)
    return result
