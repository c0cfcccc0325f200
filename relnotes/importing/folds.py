"""The folds that a template printed, as folded topics."""

import re
from collections.abc import Container, Sequence

from relnotes.importing.frame import any_language
from relnotes.importing.lines import Changes, changed
from relnotes.rendering.languages import Language
from relnotes.written import marks
from relnotes.written.document import Block, Document, parse_document

_COUNT = "12345"


def with_fold_marks(text: str, languages: Sequence[Language]) -> str:
    """Mark each topic that is folded from its heading to its end. Other HTML stays as it is."""
    document = parse_document(text)
    summary = _summary_pattern(languages)
    changes: Changes = {}
    for heading in document.headings:
        stop = document.topic_end(heading)
        filled = [n for n in range(heading.stop, stop) if document.lines[n].strip()]
        first_lines = "".join(document.lines[n].strip() for n in filled[:2])
        if not summary.fullmatch(first_lines):
            continue
        closer = _closer(document, filled)
        if closer is None or (closer != filled[-1] and stop < len(document.lines)):
            continue
        changes[range(heading.start, filled[1] + 1)] = [folded_heading(heading)]
        # What follows the last fold stays outside it.
        changes[range(closer, closer + 1)] = [] if closer == filled[-1] else [marks.CHANGES]
    return changed(document, changes)


def with_rest_heading(text: str, languages: Sequence[Language], titles: Container[str]) -> str:
    """Give the fold of uncited changes a heading. A flat list prints it below the open ones."""
    document = parse_document(text)
    summary = _summary_pattern(languages)
    changes: Changes = {}
    for heading in document.headings:
        if heading.text not in titles:
            continue
        lines = range(heading.stop, document.own_end(heading.start))
        for number in lines[:-1]:
            opening = "".join(line.strip() for line in document.lines[number : number + 2])
            if not summary.fullmatch(opening):
                continue
            if "".join(document.lines[heading.stop : number]).strip():
                changes[range(number, number)] = [heading.prefix + heading.text, ""]
    return changed(document, changes)


def folded_heading(heading: Block) -> str:
    return f"{heading.prefix}{heading.text} {marks.FOLD}"


def _closer(document: Document, lines: Sequence[int]) -> int | None:
    depth = 0
    for number in lines:
        line = document.lines[number].strip()
        depth += line.count("<details") - line.count("</details>")
        if depth == 0:
            return number if line == "</details>" else None
    return None


def _summary_pattern(languages: Sequence[Language]) -> re.Pattern[str]:
    counts = {
        re.sub(r"\d+", _COUNT, language.ngettext("%(count)s change", "%(count)s changes", count))
        for language in languages
        for count in (1, 2, 5)
    }
    count = "|".join(map(re.escape, sorted(counts))).replace(_COUNT, r"\d[\d,.\s]*")
    details = any_language(languages, lambda language: language.gettext("Details"))
    words = rf"(?:{count})(?: / (?:{count}))*|{details}"
    return re.compile(rf"<details><summary>(?:{words})</summary>")
