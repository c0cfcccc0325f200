"""Stacked notes, taken back to one language and its translations."""

from collections.abc import Container, Sequence
from difflib import SequenceMatcher

from relnotes.importing.halves import Halves, label_length
from relnotes.importing.lines import Line, key_of, lines_of, span_of
from relnotes.written.document import Document, cells, parse_document


def unstack(own: str, other: str, halves: Halves, printed: Container[str]) -> list[str]:
    """Note the translations in the other document, and return its lines that match no text.

    `printed` has the keys of what relnotes wrote, which are nobody's new words.
    """
    document = parse_document(other)
    sources, lines = lines_of(parse_document(own)), lines_of(document)
    present = {source.key for source in sources}
    matcher = SequenceMatcher(
        None,
        [_identity(line, line.text, halves) for line in sources],
        [_identity(line, halves.source_of(line.text) or line.text, halves) for line in lines],
        autojunk=False,
    )
    left: list[Line] = []
    for _, start, stop, other_start, other_stop in matcher.get_opcodes():
        ours, theirs = sources[start:stop], lines[other_start:other_stop]
        if _kinds(ours) != _kinds(theirs):
            left += theirs
            continue
        for source, line in zip(ours, theirs, strict=True):
            is_untranslated = not halves.look_right(source.text, line.text)
            if line.key in present or (line.key in printed and is_untranslated):
                continue
            if line.block is None or not _add(source, line, halves):
                left.append(line)
    new = [line for line in left if line.key not in present and line.key not in printed]
    return _as_written(document, [line for line in new if not halves.source_of(line.text)])


def _identity(line: Line, text: str, halves: Halves) -> str:
    """What a line cites is the same in both languages, however its words were changed."""
    cited = sorted(citation.reference for citation in halves.reader.find(line.text))
    return " ".join(cited) or key_of(text[label_length(text) :])


def _kinds(lines: Sequence[Line]) -> list[tuple[str, int] | None]:
    return [(line.block.kind, line.block.level) if line.block else None for line in lines]


def _add(source: Line, line: Line, halves: Halves) -> bool:
    ours, theirs = [source.text], [line.text]
    if line.block and line.block.kind == "row":
        ours, theirs = cells(source.text)[::2], cells(line.text)[::2]
    if len(ours) != len(theirs):
        return False
    for own, other in zip(ours, theirs, strict=True):
        halves.add(own, other)
    return True


def _as_written(document: Document, lines: Sequence[Line]) -> list[str]:
    found = []
    for line in lines:
        span = span_of(line)
        text = "\n".join(document.lines[span.start : span.stop]).strip()
        found.append(text if line.block else f"```\n{text}\n```")
    return found
