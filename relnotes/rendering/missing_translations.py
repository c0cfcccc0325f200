"""Warnings about texts that one of the languages lacks."""

from collections.abc import Mapping, Sequence

from relnotes.messages import Message, joined
from relnotes.model import Release, all_sections
from relnotes.rendering.languages import Language
from relnotes.rendering.passages import translated_passages


def language_warnings(release: Release, languages: Sequence[Language]) -> list[Message]:
    """Warn of each language that lacks section titles, introductions or highlights."""
    style = release.style
    sections = all_sections(release.sections)
    # Beside written notes, highlights are for their own language alone.
    highlights = {} if release.written else release.highlights

    def lacks(texts: Mapping[str, str], language: Language) -> bool:
        if not texts or language.find(texts):
            return False
        return translated_passages(release, texts, [language]) is None

    # A paired document shows the prose of whichever language has it.
    has_own_document = len(languages) == 1 or style.bilingual == "stacked"
    warnings = []
    for language in languages:
        without_title = [s.id for s in sections if language.find(s.title) is None]
        if without_title and style.layout != "flat":
            warnings.append(
                Message(
                    "no '{language}' title for the sections {sections}, "
                    "so another language's stands in",
                    hint="add it to their 'title'",
                    language=language.code,
                    sections=joined(without_title),
                )
            )
        without_intro = [s.id for s in sections if lacks(s.intro, language)]
        if without_intro and has_own_document:
            warnings.append(
                Message(
                    "no '{language}' intro for {sections}",
                    hint="add it to their 'intro'",
                    language=language.code,
                    sections=joined(without_intro),
                )
            )
        if has_own_document and lacks(highlights, language):
            warnings.append(
                Message(
                    "no '{language}' highlights, so another language's stand in",
                    hint="add the release's .{language}.md file in .relnotes/",
                    language=language.code,
                )
            )
    return warnings
