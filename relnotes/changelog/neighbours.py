"""A release's section, made to look like the sections around it.

A section that was written so has `level` in its marker, and from then on is its own model. One
without it keeps the template's form, so no update changes the look of what is there.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from relnotes.changelog import markers
from relnotes.changelog.dates import is_date_line
from relnotes.changelog.headings import UNRELEASED, is_same_release, release_name, without_prefix
from relnotes.changelog.notes import Notes
from relnotes.changelog.outline import Heading, Outline, ReleaseSection, between
from relnotes.changelog.style import Rendered, Style, first_bullet
from relnotes.changelog.syntax import MARKDOWN, PLAIN, RST, Syntax
from relnotes.changelog.titles import number_of, title_like, with_date
from relnotes.rendering.rst import width
from relnotes.versions import parse_version

_TEMPLATE_HEADING = re.compile(r"#{1,6} .*\n")
_NOT_OUT_YET = re.compile(r"in development|unreleased|not yet|\b(?:tb[ad]|xx|dd)\b|\?\?", re.I)
_TITLES_COMPARED = 50


@dataclass(frozen=True)
class NewSection:
    """What is written for a release."""

    heading: str
    body: str
    level: int | None = None
    """Its heading's level, if it is in the file's style and not the template's."""
    model: ReleaseSection | None = None


class Neighbours:
    """The sections of a changelog that show its style."""

    def __init__(self, lines: Sequence[str], outline: Outline, syntax: Syntax) -> None:
        self._lines = lines
        self._outline = outline
        self._syntax = syntax
        self._headings = {heading.lines: heading for heading in outline.scan.headings}
        models = [section for section in outline.sections if _shows_style(section)]
        released = [section for section in models if section.name != UNRELEASED]
        dated = [one for one in released if not _NOT_OUT_YET.search(self._heading(one).text)]
        self._models = dated or released
        if not released and all(map(_shows_style, outline.sections)):
            self._models = models
        self._titles = [self._heading(one).text for one in self._models[:_TITLES_COMPARED]]

    def new_section(self, notes: Notes, place: int) -> NewSection:
        """Lay out a section that goes before this line."""
        model = self._model(notes.name, place)
        if model is None and self._syntax is MARKDOWN:
            return as_the_template_has_it(notes)
        style = self._style_of(model) if model else self._first_style(place)
        rendered = Rendered(notes.text, self._syntax)
        own_title = _own_title(rendered, notes)
        heading = self._findable_heading(notes, model, own_title, style)
        body = self._body(notes, rendered, style, heading, model)
        return NewSection(heading, body, style.level, model)

    def updated_section(self, notes: Notes, section: ReleaseSection) -> NewSection:
        """Lay out a generated section again, in the style that it has."""
        assert section.block is not None
        if "level" not in section.block.fields and self._syntax is MARKDOWN:
            if section.heading is None and "heading" not in section.block.fields:
                return NewSection("", notes.text)
            return as_the_template_has_it(notes)
        if section.heading is None:
            return replace(self.new_section(notes, section.start), heading="")
        style = self._style_of(section)
        old = self._heading(section)
        title = with_date(old.text, number_of(notes.name), notes, self._titles)
        heading = style.heading(title, style.level)
        body = self._body(notes, Rendered(notes.text, self._syntax), style, heading, section)
        if title == old.text:
            heading = "".join(self._lines[number].rstrip() + "\n" for number in old.lines)
        return NewSection(heading, body, style.level)

    def _heading(self, section: ReleaseSection) -> Heading:
        assert section.heading is not None
        return self._headings[section.heading]

    def _model(self, name: str, place: int) -> ReleaseSection | None:
        """Return the nearest section, of the same rank where patch releases stand a level down."""
        if not self._models:
            return None
        index = bisect_left(self._models, place, key=lambda section: section.start)
        index = min(index, len(self._models) - 1)
        nearest = self._models[index]
        level = self._heading(nearest).level
        above = self._models[max(index - 1, 0)]
        if _is_patch(name):
            is_in_series = _series(above.name) == _series(name) != _series(nearest.name)
            return above if is_in_series and self._heading(above).level > level else nearest
        if _is_patch(nearest.name):
            around = [*self._models[index:], *reversed(self._models[:index])]
            minor = next((one for one in around if not _is_patch(one.name)), nearest)
            if self._heading(minor).level < level:
                return minor
        return nearest

    def _style_of(self, model: ReleaseSection) -> Style:
        heading = self._heading(model)
        span = _own_lines(model)
        inner = between(self._outline.scan.headings, span.start, span.stop)
        parts = [part for part in inner if part.level > heading.level]
        part_level = heading.level + 1
        marks = {one.level: one.mark for one in [*parts[:1], heading] if one.mark}
        if self._syntax is RST:
            marks = self._rst_marks
        elif self._syntax is MARKDOWN:
            part_level = min((part.level for part in parts), default=part_level)
        rule_length = len(self._lines[heading.lines[-1]].strip())
        bullet = first_bullet(self._lines, span, self._outline.scan.code) or self._files_bullet
        if bullet and self._syntax is not PLAIN:
            bullet = bullet.lstrip().replace("•", "-")
        return Style(
            syntax=self._syntax,
            level=heading.level,
            part_level=part_level,
            marks=marks,
            rule_length=rule_length if rule_length > width(heading.text) + 1 else 0,
            has_stars=heading.text.startswith("* "),
            bullet=bullet,
        )

    def _first_style(self, place: int) -> Style:
        """Return the style of a file's first release: right under its title, if it has one."""
        if self._syntax is PLAIN:
            return Style(syntax=PLAIN, level=2, part_level=3, marks={2: "="})
        level = 2 if between(self._outline.scan.headings, 0, place) else 1
        return Style(syntax=RST, level=level, part_level=level + 1, marks=self._rst_marks)

    @cached_property
    def _rst_marks(self) -> dict[int, str]:
        return {heading.level: heading.mark for heading in self._outline.scan.headings}

    @cached_property
    def _files_bullet(self) -> str | None:
        code = self._outline.scan.code
        bullets = (first_bullet(self._lines, _own_lines(model), code) for model in self._models)
        return next(filter(None, bullets), None)

    def _findable_heading(
        self, notes: Notes, model: ReleaseSection | None, own_title: str | None, style: Style
    ) -> str:
        """Return the heading most like the model's by which the next run finds the release."""
        name = self._syntax.text_format.escape(notes.name)
        title = self._title_like(model, notes) if model else None
        titles = [title, own_title]
        if notes.given_name and number_of(notes.name) in notes.given_name:
            titles.reverse()
        elif notes.given_name:
            titles.insert(0, f"{title or name} - {notes.given_name}")
        for candidate in filter(None, titles):
            heading = style.heading(candidate, style.level)
            if is_found_again(heading, notes.name, self._syntax, self._outline.prefix):
                return heading
        if notes.name != UNRELEASED:
            name += f" ({notes.date.isoformat()})"
        return style.heading(name, style.level)

    def _title_like(self, model: ReleaseSection, notes: Notes) -> str | None:
        text = self._heading(model).text.split("\n")[-1]
        if notes.name == UNRELEASED:
            return None
        if model.name != UNRELEASED:
            others = [title for title in self._titles if title != text]
            return title_like(text, self._name_in(text, model), notes, others)
        if text.startswith("["):  # Keep a Changelog, before its first release.
            return f"[{number_of(notes.name)}] - {notes.date.isoformat()}"
        return None

    def _name_in(self, title: str, model: ReleaseSection) -> str:
        """Return the version as the title spells it. A generated section is named for its tag."""
        found = release_name(title, is_inner=False) or ""
        spelled = without_prefix(found, self._outline.prefix)
        return spelled if model.block and is_same_release(spelled, model.name) else model.name

    def _body(
        self,
        notes: Notes,
        rendered: Rendered,
        style: Style,
        heading: str,
        model: ReleaseSection | None,
    ) -> str:
        body = rendered.body(style, heading, has_title=_own_title(rendered, notes) is not None)
        # The template's definition of its own heading's link.
        body = re.sub(rf"\n\[{re.escape(notes.name)}\]: \S+\n$", "", body)
        date_line = self._date_line(model) if model and notes.name != UNRELEASED else None
        if date_line and not body.startswith(date_line):
            return f"{with_date(date_line, notes.name, notes, ())}\n\n{body}"
        return body

    def _date_line(self, model: ReleaseSection) -> str | None:
        """Return a line like `Released 2024-02-09` that opens the section."""
        texts = (self._lines[number].rstrip() for number in _own_lines(model))
        line = next(filter(None, texts), "")
        return line if is_date_line(line) else None


def as_the_template_has_it(notes: Notes) -> NewSection:
    """Split off the first line, if it is a heading by which the section can be found again."""
    first = _TEMPLATE_HEADING.match(notes.text)
    if first and _names(first[0].lstrip("# "), notes.name):
        return NewSection(first[0], notes.text[first.end() :])
    return NewSection("", notes.text)


def is_found_again(heading: str, name: str, syntax: Syntax, prefix: str) -> bool:
    """Return whether this heading is read as the named release's."""
    sections = syntax.read_outline(markers.split_lines(heading), name, prefix).sections
    return any(is_same_release(section.name, name) for section in sections)


def _names(title: str, name: str) -> bool:
    found = release_name(title, is_inner=False)
    return found is not None and is_same_release(found, name)


def _own_title(rendered: Rendered, notes: Notes) -> str | None:
    """Return the title that the template gave the release. Some templates open with a part's."""
    if rendered.first_heading is None:
        return None
    title = rendered.first_heading.text
    is_named = (notes.given_name or notes.name) in title.replace("\\", "")
    return title if is_named or notes.given_name or _names(title, notes.name) else None


def _shows_style(section: ReleaseSection) -> bool:
    is_the_templates = section.block is not None and "level" not in section.block.fields
    return section.heading is not None and not is_the_templates


def _own_lines(section: ReleaseSection) -> range:
    if section.block:
        return range(section.block.start + 1, section.block.stop - 1)
    assert section.heading is not None
    return range(section.heading.stop, section.stop)


def _is_patch(name: str) -> bool:
    version = parse_version(name)
    return version is not None and any(version.written[2:])


def _series(name: str) -> tuple[int, ...] | None:
    version = parse_version(name)
    return version.series if version else None
