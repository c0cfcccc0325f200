"""A changelog's link definitions: a new release's own, and that of `[Unreleased]`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from relnotes.changelog.headings import (
    UNRELEASED,
    is_same_release,
    release_name,
    rough_key,
    without_prefix,
)
from relnotes.changelog.notes import Notes
from relnotes.changelog.order import Order
from relnotes.changelog.outline import Outline, ReleaseSection
from relnotes.changelog.syntax import Syntax
from relnotes.changelog.titles import COMPARISON, address_like, number_of, spelled_like, tag_like


@dataclass(frozen=True)
class _Definition:
    line: int
    name: str
    parts: re.Match[str]


class Links:
    """The definitions that people wrote for releases."""

    def __init__(self, lines: Sequence[str], outline: Outline, syntax: Syntax) -> None:
        self._sections = outline.sections
        self._prefix = outline.prefix
        skipped = set(outline.scan.code)
        for section in outline.sections:
            if section.block:
                skipped.update(range(section.block.start, section.block.stop))
        self._unreleased: _Definition | None = None
        self._released: list[_Definition] = []
        for number, line in enumerate(lines):
            parts = None if number in skipped else syntax.definition.match(line)
            name = release_name(parts["label"], is_inner=False) if parts else None
            if parts and name == UNRELEASED:
                self._unreleased = self._unreleased or _Definition(number, UNRELEASED, parts)
            elif parts and name == parts["label"]:
                self._released.append(_Definition(number, parts["label"], parts))
        self._by_release = {rough_key(one.name): one for one in self._released}

    def definition(self, notes: Notes, model: ReleaseSection, place: int) -> tuple[int, str] | None:
        """Return the line that the release's definition goes before, and its text.

        It gets one if its model has one. `place` is where its section goes.
        """
        if notes.name == UNRELEASED or rough_key(notes.name) in self._by_release:
            return None
        like = self._by_release.get(rough_key(model.name))
        if model.name == UNRELEASED:
            like = self._unreleased
        if like is None:
            return None
        label = number_of(notes.name)
        line = like.line + 1
        if model.name != UNRELEASED:
            bare = without_prefix(like.name, self._prefix)
            label = like.name.removesuffix(bare) + spelled_like(bare, notes.name)
            if (place <= model.start) == self._follows_the_sections():
                line = like.line
        address = self._address(like, notes)
        if address is None:
            return None
        old = like.parts
        between = old.string[old.end("label") : old.start("address")]
        closer = ">" * between.endswith("<")
        return line, f"{old.string[: old.start('label')]}{label}{between}{address}{closer}\n"

    def with_unreleased_moved(self, text: str, written: Sequence[Notes], order: Order) -> str:
        """Make `[Unreleased]` compare from the highest written release, if that is later."""
        if self._unreleased is None:
            return text
        old = self._unreleased.parts
        comparison = COMPARISON.match(old["address"])
        newest = next((notes for notes in written if notes.name != UNRELEASED), None)
        if comparison is None or newest is None:
            return text
        base = unquote(comparison["base"])
        if is_same_release(base, newest.name) or order.is_later(base, newest.name) is not False:
            return text
        start = old.start("address") + comparison.start("base")
        stop = old.start("address") + comparison.end("base")
        line = old.string.rstrip()
        new = line[:start] + tag_like(base, newest) + line[stop:]
        # Not the same words where a fence or a sentence quotes them, further up.
        above, found, below = text.rpartition(line)
        return above + new + below if found else text

    def _address(self, like: _Definition, notes: Notes) -> str | None:
        """A first release has nothing to compare with, so its address is of another kind."""
        models = [like]
        if self._unreleased and len(self._released) == 1:
            models.insert(0, self._unreleased)
        for model in [*models, *self._released[-1:]]:
            address = model.parts["address"]
            if model.name != UNRELEASED or COMPARISON.match(address):
                new = address_like(address, model.name, notes)
                if new:
                    return new
        return None

    def _follows_the_sections(self) -> bool:
        """Return whether the definitions are in the order of the sections, and not reversed."""
        found = (self._by_release.get(rough_key(section.name)) for section in self._sections)
        lines = [definition.line for definition in found if definition]
        return len(lines) < 2 or lines[0] <= lines[-1]
