"""A written document's lines as passages, each with its translations."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from relnotes.model import ANY_LANGUAGE, Passage, PassageKind
from relnotes.written import marks
from relnotes.written.citations import Citation, CitationReader, unique_entries
from relnotes.written.document import Block, Document, cells, continuation
from relnotes.written.sentences import Sentence, split_sentence

Translations = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True, kw_only=True)
class CitedBlock:
    """A block with what it cites, and as it is printed."""

    block: Block
    citations: Sequence[Citation]
    sentences: Sequence[Sentence]
    """One, or one for each cell of a row."""
    passages: Sequence[Passage]


def cite_blocks(
    document: Document, reader: CitationReader, translations: Translations
) -> list[CitedBlock]:
    """Find each block's citations and translations."""
    return [_cite(block, document, reader, translations) for block in document.blocks]


def passages_between(
    document: Document,
    blocks: Sequence[CitedBlock],
    start: int,
    stop: int,
    after: Mapping[int, Sequence[Passage]] | None = None,
) -> tuple[Passage, ...]:
    """Return these lines, which hold `blocks`. `after` adds lines below a block, by its start."""
    lines = document.lines
    while start < stop and not lines[start].strip():
        start += 1
    while start < stop and not lines[stop - 1].strip():
        stop -= 1
    passages: list[Passage] = []
    for cited in blocks:
        block = cited.block
        passages.append(
            markup("".join(f"{line}\n" for line in _shown(document, start, block.start)))
        )
        passages += [markup(block.prefix), *cited.passages, markup("\n")]
        passages += (after or {}).get(block.start, ())
        start = block.stop
    passages.append(markup("\n".join(_shown(document, start, stop))))
    return tuple(passage for passage in passages if passage.texts[ANY_LANGUAGE])


def markup(text: str) -> Passage:
    texts = {ANY_LANGUAGE: text}
    return Passage("markup", texts, texts)


def _shown(document: Document, start: int, stop: int) -> list[str]:
    return ["" if n in document.idle_marks else document.lines[n] for n in range(start, stop)]


def _cite(
    block: Block, document: Document, reader: CitationReader, translations: Translations
) -> CitedBlock:
    kind: PassageKind = "line"
    if block.kind in ("item", "paragraph"):
        kind = block.kind
    # In a row, every other piece is a border.
    text = marks.without_marks(block.text)
    pieces = cells(text) if block.kind == "row" else [text]
    citations: list[Citation] = []
    sentences, passages = [], []
    for index, piece in enumerate(pieces):
        if index % 2 or not piece:
            passages.append(markup(piece))
            continue
        found = reader.find(piece, document.definitions)
        sentence = split_sentence(piece, found)
        citations += found
        sentences.append(sentence)
        references = tuple(entry.reference for entry in unique_entries(found))
        passages.append(replace(_passage(kind, sentence, block, translations), cited=references))
    return CitedBlock(block=block, citations=citations, sentences=sentences, passages=passages)


def _passage(
    kind: PassageKind, sentence: Sentence, block: Block, translations: Translations
) -> Passage:
    texts = {ANY_LANGUAGE: sentence.linked}
    words = {ANY_LANGUAGE: sentence.uncited(sentence.message_id)}
    for language, done in translations.items():
        translation = done.get(sentence.message_id)
        if translation and translation != sentence.message_id:
            if block.kind == "row":
                translation = re.sub(r"(?<!\\)\|", r"\\|", translation)
            texts[language] = sentence.cited(translation)
            words[language] = sentence.uncited(translation)
    return Passage(kind, texts, words, continuation(block.prefix))
