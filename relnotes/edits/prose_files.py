"""Which Markdown files are a release's highlights, and which its written notes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from relnotes.edits.highlights import checked_prose, split_prose
from relnotes.edits.listing import Listing, StoredFile
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE
from relnotes.records import ResolvedRange
from relnotes.versions import parse_version
from relnotes.written.document import parse_document
from relnotes.written.front_matter import WrittenFile, read_written
from relnotes.written.merge import add_topics


@dataclass(frozen=True)
class Prose:
    highlights: dict[str, str]
    closing: dict[str, str]
    written: tuple[WrittenFile, ...]
    warnings: list[Message]


def read_prose(
    listing: Listing, resolved: ResolvedRange, read: Callable[[StoredFile], str]
) -> Prose:
    """Read the release's Markdown files: its own, else those that it inherits."""
    texts, written, candidates, inherited = {}, {}, [], []
    for file, is_own in listing.files_for(resolved):
        tag = listing.tag_of(file) if file.is_unreleased else file.stem
        if file.kind != "md" or _is_of_another_candidate(tag, resolved):
            continue
        texts[file] = checked_prose(read(file), file.shown)
        notes = read_written(texts[file], file.shown, file.language)
        if notes and not is_own:
            if not _is_later(tag, resolved):  # They would cite what this release lacks.
                inherited.append(notes)
            continue
        candidates.append((file, is_own))
        if notes:
            written[file] = notes

    chosen, warnings = _choose(candidates, texts)
    highlights, closing = {}, {}
    for language, file in chosen.items():
        if file not in written:
            highlights[language], closing[language] = split_prose(texts[file])
    own = [written[file] for file in chosen.values() if file in written]
    return Prose(
        highlights={language: text for language, text in highlights.items() if text},
        closing={language: text for language, text in closing.items() if text},
        written=tuple(own or _joined_by_language(inherited)),
        warnings=warnings,
    )


def _is_of_another_candidate(tag: str | None, resolved: ResolvedRange) -> bool:
    """Whether a file speaks of a pre-release whose changes this pre-release does not list."""
    version, other = parse_version(resolved.name or ""), parse_version(tag or "")
    if not version or not other or version.is_final or other.is_final or other == version:
        return False
    base = parse_version(resolved.previous or "")
    return not (other.precedes(version) and (base is None or base.precedes(other)))


def _is_later(tag: str | None, resolved: ResolvedRange) -> bool:
    version, other = parse_version(resolved.name or ""), parse_version(tag or "")
    return bool(version and other and version.precedes(other))


def _joined_by_language(files: Sequence[WrittenFile]) -> list[WrittenFile]:
    """Each pre-release's notes hold a part of the final release's."""
    joined: dict[str, WrittenFile] = {}
    for file in files:
        earlier = joined.get(file.language)
        if earlier:
            text = add_topics(earlier.document, file.document)
            covers = None
            if earlier.covers is not None and file.covers is not None:
                covers = earlier.covers | file.covers
            document = parse_document(text, earlier.document.body_start)
            name = f"{earlier.name} + {file.name}"
            file = replace(file, name=name, document=document, covers=covers)
        joined[file.language] = file
    return list(joined.values())


def _choose(
    files: Sequence[tuple[StoredFile, bool]], texts: Mapping[StoredFile, str]
) -> tuple[dict[str, StoredFile], list[Message]]:
    """Choose each language's file. A release's own replace all that it inherits."""
    own = [file for file, is_own in files if is_own]
    inherited = {file.language: file for file, is_own in files if not is_own}
    if not own:
        return inherited, []

    chosen = {file.language: file for file in own}
    warnings = []
    for file in own:
        winner = chosen[file.language]
        if winner != file and texts[file].strip():
            warnings.append(
                Message(
                    "{file} is not used, since {other} is for the same release",
                    hint="merge them",
                    file=file.shown,
                    other=winner.shown,
                )
            )
    for file in inherited.values():
        if not _is_rewritten(file.language, chosen) and texts[file].strip():
            warnings.append(
                Message(
                    "{file} is not used, since this release has highlights of its own",
                    hint="copy it beside {other}, under this release's name",
                    file=file.shown,
                    other=own[-1].shown,
                )
            )
    return chosen, warnings


def _is_rewritten(language: str, own: Mapping[str, StoredFile]) -> bool:
    """Whether a release's own highlights take the place of inherited ones in this language."""
    if language == ANY_LANGUAGE and len(own) > 1:
        return True
    return language in own or ANY_LANGUAGE in own
