"""What one of the languages lacks, and another has."""

from collections.abc import Mapping, Sequence

from relnotes.model import ANY_LANGUAGE, Section, Style, all_sections
from relnotes.rendering.languages import load_languages

_BUILT_IN = {"zh", "en"}


def language_warnings(
    sections: Sequence[Section], highlights: Mapping[str, str], style: Style
) -> list[str]:
    """One for each language that lacks section titles or highlights which another has."""
    sections, codes = all_sections(sections), set(style.languages)
    texts = [
        *(s.title for s in sections),
        *filter(None, [highlights, *(s.intro for s in sections)]),
    ]
    is_plain = codes and codes <= _BUILT_IN and not (style.catalogs and style.catalogs.exists())
    if is_plain and all(ANY_LANGUAGE in t or codes <= set(t) for t in texts):
        return []

    warnings = []
    languages = load_languages(style.languages, style.catalogs)
    for language in languages:
        ids = [s.id for s in sections if language.find(s.title) is None]
        if ids and style.layout != "flat":
            warnings.append(
                f"no '{language.code}' title for the sections {', '.join(ids)}, so another "
                "language's stands in; add it to their 'title'"
            )
        is_alone = len(languages) == 1 or style.bilingual == "stacked"
        if is_alone and (ids := [s.id for s in sections if s.intro and not language.find(s.intro)]):
            warnings.append(
                f"no '{language.code}' intro for {', '.join(ids)}; add it to their 'intro'"
            )
        if highlights and is_alone and language.find(highlights) is None:
            warnings.append(
                f"no '{language.code}' highlights, so another language's stand in; "
                f"add the release's .{language.code}.md file in .relnotes/"
            )
    return warnings
