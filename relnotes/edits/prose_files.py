"""Which Markdown files are a release's highlights, and which its written notes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from relnotes.edits.highlights import checked_prose, split_prose
from relnotes.edits.listing import Listing, StoredFile, base_version
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE
from relnotes.records import ResolvedRange
from relnotes.text import has_chinese
from relnotes.versions import Version, parse_version
from relnotes.written.front_matter import WrittenFile, read_written, with_front_matter
from relnotes.written.join import join_texts, without_repeats


@dataclass(frozen=True)
class Prose:
    highlights: dict[str, str]
    closing: dict[str, str]
    written: tuple[WrittenFile, ...]
    warnings: list[Message]


@dataclass(frozen=True)
class _Text:
    file: StoredFile
    version: Version | None
    markdown: str
    notes: WrittenFile | None


def read_prose(
    listing: Listing, resolved: ResolvedRange, read: Callable[[StoredFile], str]
) -> Prose:
    """Read the release's Markdown files, and those of the pre-releases that it holds."""
    version = parse_version(resolved.name or "")
    base = base_version(resolved)
    own_texts, inherited = [], []
    for file, is_own in listing.files_for(resolved):
        other = listing.version_of(file)
        if file.kind != "md" or not (is_own or _speaks_for(other, version, base)):
            continue
        markdown = checked_prose(read(file), file.shown)
        text = _Text(file, other, markdown, read_written(markdown, file.shown, file.language))
        is_later = bool(version and other and version.precedes(other))
        if is_own:
            own_texts.append(text)
        elif not (is_later and text.notes):  # Notes would cite what this one lacks.
            inherited.append(text)

    own, warnings = _one_for_each_language(own_texts)
    own_highlights = [text for text in own.values() if not text.notes]
    written = _written_notes(own, inherited)
    carried = []
    for text in inherited:
        if text.notes or not text.markdown.strip():
            continue
        if not _is_replaced(text, own, version):
            carried.append(text)
        elif not _is_rewritten(text.file.language, own):
            warnings.append(
                Message(
                    "{file} is not used, since this release has highlights of its own",
                    hint="copy it beside {other}, under this release's name",
                    file=text.file.shown,
                    other=own_texts[-1].file.shown,
                )
            )
    for notes in written:  # A draft may have taken them in.
        carried = [replace(t, markdown=without_repeats(t.markdown, notes.body)) for t in carried]
    highlights, closing = _joined_highlights([*carried, *own_highlights])
    return Prose(highlights, closing, tuple(written), warnings)


def _speaks_for(other: Version | None, version: Version | None, base: Version | None) -> bool:
    """A pre-release says only what is new, so it repeats nothing that an earlier one has said."""
    if not version or not other or version.is_final:
        return True
    if other.is_final:
        return base is None or base.order.release != version.order.release
    return other.precedes(version) and (base is None or base.precedes(other))


def _is_replaced(text: _Text, own: Mapping[str, _Text], version: Version | None) -> bool:
    """Whether a release's own files take the place of these inherited highlights."""
    if any(mine.notes and code in (text.file.language, ANY_LANGUAGE) for code, mine in own.items()):
        return True
    # A pre-release's highlights were written for its own changes alone.
    adds_to_them = (
        version and text.version and text.version.precedes(version) and not version.is_final
    )
    return not adds_to_them and any(not mine.notes for mine in own.values())


def _joined_highlights(texts: Sequence[_Text]) -> tuple[dict[str, str], dict[str, str]]:
    """Return each language's text above and below the sections, the oldest release's first."""
    releases: dict[Version | None, dict[str, str]] = {}
    for text in texts:
        releases.setdefault(text.version, {})[text.file.language] = text.markdown
    highlights, closing = {}, {}
    for language in dict.fromkeys(text.file.language for text in texts):
        above = below = ""
        for files in releases.values():
            more_above, more_below = split_prose(files.get(language, files.get(ANY_LANGUAGE, "")))
            above = join_texts(above, more_above)
            below = join_texts(below, more_below)
        if above:
            highlights[language] = above
        if below:
            closing[language] = below
    return highlights, closing


def _written_notes(own: Mapping[str, _Text], inherited: Sequence[_Text]) -> list[WrittenFile]:
    """Each pre-release's notes hold a part of the final release's, until it has its own."""
    written = {language: text.notes for language, text in own.items() if text.notes}
    parts: dict[str, list[WrittenFile]] = {}
    for text in inherited:
        if text.notes:
            parts.setdefault(text.file.language, []).append(text.notes)
    # A draft takes over one language's notes, and the other language's still belong to them.
    if ANY_LANGUAGE not in written and written.keys() <= parts.keys():
        for language, files in parts.items():
            if language not in written:
                written[language] = reduce(_joined_notes, files)
    return list(written.values())


def _joined_notes(earlier: WrittenFile, later: WrittenFile) -> WrittenFile:
    covers = None
    if earlier.covers is not None and later.covers is not None:
        covers = earlier.covers | later.covers
    body = join_texts(earlier.body, later.body)
    text = with_front_matter(f"{body}\n", rest=later.rest, covers=covers)
    joined = read_written(text, f"{earlier.name} + {later.name}", later.language)
    assert joined is not None
    return joined


def _one_for_each_language(texts: Sequence[_Text]) -> tuple[dict[str, _Text], list[Message]]:
    chosen = {text.file.language: text for text in texts}
    warnings = []
    for text in texts:
        winner = chosen[text.file.language]
        if winner is not text and text.markdown.strip():
            warnings.append(
                Message(
                    "{file} is not used, since {other} is for the same release",
                    hint="merge them",
                    file=text.file.shown,
                    other=winner.file.shown,
                )
            )
    return chosen, warnings


def _is_rewritten(language: str, own: Mapping[str, _Text]) -> bool:
    """Whether a release's own highlights take the place of inherited ones in this language."""
    if language == ANY_LANGUAGE and len(own) > 1:
        return True
    if language in own:
        return True
    if ANY_LANGUAGE not in own:
        return False
    plain_language = "zh" if has_chinese(own[ANY_LANGUAGE].markdown) else "en"
    return language.partition("_")[0] == plain_language
