"""The last step of `compose`: written notes, topics and their translations, as one outline."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from relnotes.change_keys import index_changes
from relnotes.edits.apply import all_topics
from relnotes.edits.schema import BulletEdit, Edits, TopicEdit
from relnotes.edits.store import ReleaseEdits
from relnotes.edits.topic_checks import told_apart
from relnotes.edits.translated_prose import ProseTranslator, source_of
from relnotes.messages import Message
from relnotes.model import (
    ANY_LANGUAGE,
    Release,
    WrittenBullet,
    WrittenNotes,
    all_sections,
)
from relnotes.pipeline.collected import Collected
from relnotes.rendering.missing_translations import language_warnings
from relnotes.run_settings import RunSettings
from relnotes.settings.schema import SectionRule, Settings
from relnotes.written.citations import CitationReader, unique_entries
from relnotes.written.passages import CitedBlock, cite_blocks
from relnotes.written.rest import find_remainder
from relnotes.written.topics import KnownTitles, build_outline, with_same_topics_joined
from relnotes.written.warnings import citation_warnings, mark_warnings, mismatch_warnings


def with_outline(
    release: Release, collected: Collected, stored: ReleaseEdits, settings: RunSettings
) -> Release:
    """Add what people and models wrote to a release that has only its entries and sections."""
    edits = stored.edits
    if stored.written or edits.topics or edits.bullets or stored.highlights or stored.closing:
        if stored.written:
            release = replace(release, translations=_with_machine_translations(release, stored))
        reader = citation_reader(release, collected, settings)
        titles = known_titles(settings.config)
        release = ProseTranslator(release, reader, titles).translate(stored)
        if edits.topics:
            config = settings.config
            sections = told_apart(release.sections, config.sections, config.headings.highlights)
            release = replace(release, sections=sections)
        release = replace(release, bullets=tuple(_edited_bullets(release)))
        if stored.written:
            release = _with_written(release, collected, stored, settings, reader)
    warnings = language_warnings(release, settings.languages)
    return with_warnings(release, warnings)


def with_warnings(release: Release, warnings: Sequence[Message]) -> Release:
    """Return the release with these warnings after its own."""
    messages = (*release.messages, *warnings)
    return replace(release, messages=messages, warnings=tuple(map(str, messages)))


def _with_written(
    release: Release,
    collected: Collected,
    stored: ReleaseEdits,
    settings: RunSettings,
    reader: CitationReader,
) -> Release:
    titles = known_titles(settings.config)
    cited = {f.name: cite_blocks(f.document, reader, release.translations) for f in stored.written}
    in_editing_file = changes_in_editing_file(release, stored.edits)
    outlines = {}
    remainders = []
    definitions: dict[str, str] = {}
    warnings = list(mismatch_warnings(cited))
    for file in stored.written:
        blocks = cited[file.name]
        rest = find_remainder(release, file, blocks, in_editing_file, settings.config.headings)
        outline = build_outline(file.document, blocks, rest.sections, titles, rest.notes)
        if file.document.changes_line is None:
            outline = with_same_topics_joined(outline)
        outlines[file.language] = outline
        remainders.append(rest)
        definitions.update(file.document.definitions)
        warnings += citation_warnings(file.name, blocks, collected.released_in)
        warnings += mark_warnings(file.name, file.document)

    first = stored.written[0]
    written = WrittenNotes(
        outlines=outlines,
        rest=first.rest,
        uncited=tuple(remainders[0].uncited),
        unreviewed=sum(b.is_unreviewed for file in stored.written for b in file.document.blocks),
        unreviewed_translations=_unreviewed_translations(stored),
        definitions=definitions,
    )
    bullets = [
        bullet
        for file in stored.written
        for bullet in _written_bullets(cited[file.name], file.language)
    ]
    # A language that has a file of its own needs no translation.
    done_in = frozenset(outlines).difference([first.language])
    texts = titles.source_texts(cited[first.name], first.language, done_in)
    return replace(
        with_warnings(release, warnings),
        written=written,
        bullets=(*bullets, *release.bullets),
        source_texts=(*release.source_texts, *texts),
    )


def citation_reader(
    release: Release, collected: Collected, settings: RunSettings
) -> CitationReader:
    """Return the reader of this release's citations."""
    numbers = {c.pr: c.head.id for c in collected.changes.selection.everything if c.pr}
    return CitationReader(release, settings.site, numbers)


def known_titles(config: Settings) -> KnownTitles:
    headings = config.headings
    usual = [headings.highlights, headings.upgrade, headings.known_issues, headings.internal]
    return KnownTitles([*_section_titles(config.sections), *usual, headings.rest])


def changes_in_editing_file(release: Release, edits: Edits) -> set[str]:
    """Return the first commit of each change that a topic or a bullet of that file holds."""
    if not (edits.bullets or edits.topics):
        return set()
    entries = index_changes(release.entries)
    found = set()
    groups: list[BulletEdit | TopicEdit] = [*edits.bullets, *all_topics(edits.topics)]
    for group in groups:
        for target in group.changes:
            entry = entries.get(target)
            if entry:
                found.add(entry.commits[0])
    return found


def _section_titles(rules: Sequence[SectionRule]) -> Iterator[Mapping[str, str]]:
    for rule in rules:
        yield rule.title
        yield from _section_titles(rule.sections)


def _with_machine_translations(
    release: Release, stored: ReleaseEdits
) -> dict[str, Mapping[str, str]]:
    languages = {**stored.translations, **stored.machine_translations}
    return {
        code: {**stored.machine_translations.get(code, {}), **release.translations.get(code, {})}
        for code in languages
    }


def _unreviewed_translations(stored: ReleaseEdits) -> dict[str, frozenset[str]]:
    return {
        code: frozenset(texts).difference(stored.translations.get(code, ()))
        for code, texts in stored.machine_translations.items()
    }


def _written_bullets(blocks: Sequence[CitedBlock], language: str) -> Iterator[WrittenBullet]:
    for cited in blocks:
        if cited.block.kind == "item":
            words = dict(cited.passages[0].words)
            entries = unique_entries(cited.citations)
            yield WrittenBullet(
                topic=cited.block.topic,
                text={language: words.pop(ANY_LANGUAGE), **words},
                prs=tuple(entry.pr for entry in entries if entry.pr),
                commits=tuple(entry.commits[0] for entry in entries if not entry.pr),
                unreviewed=cited.block.is_unreviewed,
            )


def _edited_bullets(release: Release) -> Iterator[WrittenBullet]:
    titles = {s.id: source_of(s.title)[1] for s in all_sections(release.sections) if s.title}
    for section in all_sections(release.sections):
        ids = section.id.split("/")
        path = ("/".join(ids[:depth]) for depth in range(1, len(ids) + 1))
        topic = tuple(titles[id_] for id_ in path if id_ in titles)
        for bullet in section.bullets:
            if bullet.is_edited:
                translations = release.translations.items()
                found = {c: done[bullet.title] for c, done in translations if bullet.title in done}
                yield WrittenBullet(
                    topic=topic,
                    text={**found, **bullet.titles},
                    prs=tuple(entry.pr for entry in bullet.entries if entry.pr),
                    commits=tuple(entry.commits[0] for entry in bullet.entries if not entry.pr),
                )
