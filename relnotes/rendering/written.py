"""Written notes in one document's languages and format."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from relnotes.model import ANY_LANGUAGE, Passage, Release
from relnotes.rendering.formats import TextFormat
from relnotes.rendering.languages import Language
from relnotes.rendering.passages import paired_markdown, switchable_markdown, with_language_spans
from relnotes.rendering.raw_html import without_escapes, without_html
from relnotes.text import without_ci_commands

_CITATION = re.compile(r"\[([#!]\d+|[0-9a-f]{7})\]\((https?://[^()\s]+)\)")
_LABEL = re.compile(r"\[([^\[\]]{1,999})\]")


def in_languages(release: Release, languages: Sequence[Language]) -> Release:
    """Return the release with the outline and the highlights that these languages get."""
    written = release.written
    if written is None:
        return release
    files = {code: code for code in written.outlines}
    code = languages[0].find(files) or next(iter(files))
    return replace(
        release,
        written=replace(written, outlines={code: written.outlines[code]}),
        highlights=_only_own(release.highlights, languages),
        closing=_only_own(release.closing, languages),
    )


def has_several_outlines(release: Release, languages: Sequence[Language]) -> bool:
    """Return whether the languages have written files of their own, which cannot be paired."""
    if release.written is None:
        return False
    files = {code: code for code in release.written.outlines}
    return len({language.find(files) or next(iter(files)) for language in languages}) > 1


def render_passages(
    passages: Sequence[Passage],
    level: int,
    release: Release,
    languages: Sequence[Language],
    text_format: TextFormat,
) -> str:
    """Convert passages to the format. Any headings in them start at `level`."""
    join = switchable_markdown if text_format.name == "html" else paired_markdown
    markdown = join(passages, languages)
    if text_format.name != "markdown":
        markdown = without_html(markdown)
    if text_format.name in ("html", "rst"):
        markdown += _definitions(release, markdown)
    # A draft quotes titles, and the notes may be printed in a CI job's log.
    converted = text_format.prose(without_ci_commands(markdown), level)
    if text_format.name == "html":
        return with_language_spans(converted, languages)
    if text_format.name == "text":
        converted = _CITATION.sub(lambda link: text_format.link(link[1], link[2]), converted)
        return without_ci_commands(without_escapes(converted))
    return converted


def without_citation_links(markdown: str, release: Release) -> str:
    """Return the text with bare references to the release's changes, which a forge links."""
    own = {(entry.reference, entry.url) for entry in release.entries}
    return _CITATION.sub(lambda link: link[1] if link.groups() in own else link[0], markdown)


def _only_own(texts: Mapping[str, str], languages: Sequence[Language]) -> dict[str, str]:
    return {
        code: text
        for code, text in texts.items()
        if code == ANY_LANGUAGE or any(language.find({code: text}) for language in languages)
    }


def _definitions(release: Release, markdown: str) -> str:
    """Each topic is converted by itself, and needs the link definitions that stand elsewhere."""
    known = release.written.definitions if release.written else {}
    labels = {" ".join(label.split()).upper() for label in _LABEL.findall(markdown)}
    return "".join(f"\n\n[{label}]: <{known[label]}>" for label in labels if label in known)
