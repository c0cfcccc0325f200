"""Notes that fit a forge's limit on length."""

from bisect import bisect_right
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace

from relnotes.errors import RelnotesError
from relnotes.forge.api import Releases
from relnotes.messages import Message
from relnotes.model import Entry, Release, Section, WrittenNotes, all_sections
from relnotes.rendering.document import render_document, render_part
from relnotes.rendering.written import without_citation_links

_NO_ROOM = Message("the release's own text leaves no room for the notes", hint="shorten it")


def length(text: str) -> int:
    """Count UTF-16 units, the larger of the ways in which a forge may count an emoji."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


@dataclass(frozen=True)
class BodyLimit:
    """How long a release's text may be."""

    size: int
    is_in_bytes: bool = False

    def allows(self, text: str) -> bool:
        """Return whether the text is within the limit."""
        if self.is_in_bytes:
            return len(text.encode(errors="replace")) <= self.size
        return length(text) <= self.size

    def warning(self, dropped: int) -> Message:
        """Say that some entries were left out."""
        limit = Message("{size:,} characters", size=self.size)
        if self.is_in_bytes:
            limit = Message("{size:,} bytes", size=self.size)
        return Message(
            "{count:,} entry did not fit the limit of {limit}",
            plural="{count:,} entries did not fit the limit of {limit}",
            hint="-o FILE saves the whole notes",
            count=dropped,
            limit=limit,
        )


def body_limit(forge: Releases, stored: str) -> BodyLimit:
    """Return the forge's limit. A server that has stored more bytes has no limit on them."""
    if forge.longest_body_bytes:
        in_bytes = BodyLimit(forge.longest_body_bytes, is_in_bytes=True)
        if in_bytes.allows(stored):
            return in_bytes
    return BodyLimit(forge.longest_body)


def render_within_limit(release: Release, fits: Callable[[str], bool]) -> tuple[str, int]:
    """Render notes that `fits` accepts, and return them with the number of dropped entries.

    Links go first, since a forge links `#12` by itself.
    """
    text = render_document(release, release.style)
    if fits(text):
        return text, 0
    if release.written:
        return _shorten_written(release, release.written, fits)
    printed = _in_printed_order(release)

    def shortened(kept: int) -> str:
        bare = {entry: replace(entry, url=None) for entry in printed[:kept]}
        # A breaking change may be printed in two places.
        by_id = {entry.commits[0]: entry for entry in bare.values()}
        entries = [by_id[e.commits[0]] for e in release.entries if e.commits[0] in by_id]
        short = replace(
            release,
            entries=tuple(entries),
            sections=_keep(release.sections, bare),
            contributors=tuple(replace(person, url=None) for person in release.contributors),
            omitted=len(release.entries) - len(entries),
        )
        text = render_document(short, release.style)
        return f"{text}\n{render_part('shortened.md.j2', short)}" if short.omitted else text

    text = shortened(len(printed))
    if fits(text):
        return text, 0
    kept = bisect_right(range(1, len(printed)), False, key=lambda n: not fits(shortened(n)))
    if kept == 0:
        raise RelnotesError(_NO_ROOM)
    return shortened(kept), len(printed) - kept


def _shorten_written(
    release: Release, written: WrittenNotes, fits: Callable[[str], bool]
) -> tuple[str, int]:
    """Drop the links, then the folds, then the listed changes, from the end. Open text stays."""
    text = without_citation_links(render_document(release, release.style), release)
    if fits(text):
        return text, 0
    outlines = written.outlines
    whole = [section for outline in outlines.values() for section in outline]
    every_fold = {id(section) for section in all_sections(whole) if section.folded}
    in_view = _without(whole, every_fold)
    shown = _changes_in(in_view)
    # A fold with no change of its own stays, since the count of what is missing would not tell.
    folds = [s for s in all_sections(whole) if s.folded and _changes_in([s]) - shown]
    listed = [e for section in all_sections(in_view) for e in section.entries if not e.breaking]
    in_dropping_order = [id(part) for part in (*listed, *folds)][::-1]

    def shortened(count: int) -> tuple[str, int]:
        dropped = set(in_dropping_order[:count])
        kept = {code: _without(outline, dropped) for code, outline in outlines.items()}
        omitted = max(len(_changes_in(outlines[c]) - _changes_in(kept[c])) for c in outlines)
        short = replace(release, written=replace(written, outlines=kept))
        text = without_citation_links(render_document(short, release.style), release)
        if omitted:
            text += "\n" + render_part("shortened.md.j2", replace(short, omitted=omitted))
        return text, omitted

    counts = range(len(in_dropping_order) + 1)
    enough = bisect_right(counts, False, key=lambda count: fits(shortened(count)[0]))
    if enough == len(counts):
        raise RelnotesError(_NO_ROOM)
    return shortened(enough)


def _without(sections: Sequence[Section], dropped: Container[int]) -> tuple[Section, ...]:
    """`dropped` has the `id()` of each section and entry that goes."""
    kept = []
    for section in sections:
        entries = tuple(entry for entry in section.entries if id(entry) not in dropped)
        inner = _without(section.sections, dropped)
        has_words = section.heading or section.text or section.intro
        if id(section) not in dropped and (entries or inner or has_words):
            collapsed = section.collapsed and bool(entries)
            kept.append(replace(section, entries=entries, sections=inner, collapsed=collapsed))
    return tuple(kept)


def _changes_in(sections: Sequence[Section]) -> set[str]:
    return {e.commits[0] for s in all_sections(sections) for e in (*s.entries, *s.cited)}


def _in_printed_order(release: Release) -> list[Entry]:
    entries: list[Entry] = []
    if release.style.layout == "flat":
        entries += release.entries
    else:
        for section in all_sections(release.sections):
            entries += section.entries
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
    return tuple(s for s in trimmed if s.entries or s.sections)
