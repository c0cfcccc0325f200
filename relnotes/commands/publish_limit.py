"""Notes that fit a forge's limit on length."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from relnotes.errors import RelnotesError
from relnotes.model import Entry, Release, Section, all_sections
from relnotes.rendering.document import render_document, render_part


def length(text: str) -> int:
    """In UTF-16 units, the larger of the ways in which a forge may count an emoji."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def fit(release: Release, fits: Callable[[str], bool]) -> tuple[str, int]:
    """The notes, and how many entries they had to drop. Links go first: a forge links `#12`."""
    if fits(text := render_document(release, release.style)):
        return text, 0
    printed = _in_printed_order(release)

    def shortened(kept: int) -> str:
        bare = {entry: replace(entry, url=None) for entry in printed[:kept]}
        short = replace(
            release,
            entries=tuple(bare[entry] for entry in release.entries if entry in bare),
            sections=_keep(release.sections, bare),
            contributors=tuple(replace(person, url=None) for person in release.contributors),
            omitted=len(printed) - kept,
        )
        text = render_document(short, release.style)
        return f"{text}\n{render_part('shortened.md.j2', short)}" if short.omitted else text

    if fits(text := shortened(len(printed))):
        return text, 0
    kept = bisect_right(range(1, len(printed)), False, key=lambda n: not fits(shortened(n)))
    if kept == 0:
        raise RelnotesError("the release's own text leaves no room for the notes; shorten it")
    return shortened(kept), len(printed) - kept


def _in_printed_order(release: Release) -> list[Entry]:
    grouped = (entry for section in all_sections(release.sections) for entry in section.entries)
    entries = release.entries if release.style.layout == "flat" else grouped
    return sorted(entries, key=lambda entry: not entry.breaking)


def _keep(sections: Sequence[Section], kept: Mapping[Entry, Entry]) -> tuple[Section, ...]:
    trimmed = (
        replace(
            section,
            entries=tuple(kept[entry] for entry in section.entries if entry in kept),
            sections=_keep(section.sections, kept),
        )
        for section in sections
    )
    return tuple(section for section in trimmed if section.entries or section.sections)
