"""Notes that fit a forge's limit on length."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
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
    """Drop the links, then the folds, then the listed changes from the end. Open text stays."""
    text = without_citation_links(render_document(release, release.style))
    if fits(text):
        return text, 0
    unfolded = {code: _without_folds(outline) for code, outline in written.outlines.items()}
    listed = [e for s in all_sections(next(iter(unfolded.values()))) for e in s.entries]
    listed.sort(key=lambda entry: not entry.breaking)

    def shortened(count: int) -> tuple[str, int]:
        kept = {entry: entry for entry in listed[:count]}
        outlines = {code: _keep(outline, kept) for code, outline in unfolded.items()}
        omitted = len(_changes_in(release.outline) - _changes_in(next(iter(outlines.values()))))
        short = replace(release, written=replace(written, outlines=outlines))
        text = without_citation_links(render_document(short, release.style))
        pointer = render_part("shortened.md.j2", replace(short, omitted=omitted))
        return f"{text}\n{pointer}", omitted

    counts = range(len(listed) + 1)
    too_many = bisect_right(counts, False, key=lambda count: not fits(shortened(count)[0]))
    if too_many == 0:
        raise RelnotesError(_NO_ROOM)
    return shortened(too_many - 1)


def _without_folds(sections: Sequence[Section]) -> tuple[Section, ...]:
    return tuple(replace(s, sections=_without_folds(s.sections)) for s in sections if not s.folded)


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
    return tuple(s for s in trimmed if s.entries or s.sections or s.heading or s.text)
