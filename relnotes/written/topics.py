"""A written file's headings as sections, with the text under each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from relnotes.commonmark import parser
from relnotes.model import ANY_LANGUAGE, Entry, Passage, Section, SourceText
from relnotes.regex import Regex
from relnotes.rendering.raw_html import without_tags
from relnotes.text import normalize
from relnotes.written.citations import unique_entries
from relnotes.written.document import Document
from relnotes.written.passages import CitedBlock, passages_between


class KnownTitles:
    """The titles that the config has in several languages, which so need no translation."""

    def __init__(self, titles: Sequence[Mapping[str, str]]) -> None:
        self._titles: dict[str, Mapping[str, str]] = {}
        for title in titles:
            for text in title.values():
                self._titles.setdefault(normalize(text), title)

    def translations(self, heading: str) -> dict[str, str]:
        """Return a heading in the other languages, if it is one of the titles."""
        title = self._titles.get(normalize(heading), {})
        others = {
            code: text for code, text in title.items() if normalize(text) != normalize(heading)
        }
        if ANY_LANGUAGE in others:  # Beside a Chinese title, that is the English one.
            others.setdefault("en", others.pop(ANY_LANGUAGE))
        return others

    def source_texts(
        self, blocks: Sequence[CitedBlock], language: str, done_in: frozenset[str]
    ) -> Iterator[SourceText]:
        """Yield the blocks' message ids. A known title is done in the languages that it has."""
        for cited in blocks:
            known = self.translations(cited.block.text) if cited.block.kind == "heading" else {}
            references = tuple(e.url or e.reference for e in unique_entries(cited.citations))
            for sentence in cited.sentences:
                if sentence.message_id:
                    yield SourceText(
                        sentence.message_id,
                        language,
                        references,
                        done_in.union(known),
                        topic=cited.block.topic,
                        is_markdown=True,
                    )

    def applied_to(self, cited: CitedBlock) -> CitedBlock:
        """Return the block with those translations, if it is such a heading."""
        known = self.translations(cited.block.text) if cited.block.kind == "heading" else {}
        if not known:
            return cited
        [own] = cited.passages
        passage = replace(own, texts={**known, **own.texts}, words={**known, **own.words})
        return replace(cited, passages=[passage])


@dataclass
class _Topic:
    heading: CitedBlock | None
    start: int
    stop: int
    blocks: list[CitedBlock] = field(default_factory=list)
    topics: list["_Topic"] = field(default_factory=list)
    holds_rest: bool = False


def build_outline(
    document: Document,
    blocks: Sequence[CitedBlock],
    rest: Sequence[Section],
    titles: KnownTitles,
    after: Mapping[int, Sequence[Passage]],
) -> tuple[Section, ...]:
    """Return the document's topics, with `rest` at `<!-- changes -->`, else at the end."""

    def section_of(topic: _Topic, parent_id: str) -> Iterator[Section]:
        heading = titles.applied_to(topic.heading).passages[0] if topic.heading else None
        title = {code: plain(text) for code, text in heading.texts.items()} if heading else {}
        id_ = parent_id + "-".join(title.get(ANY_LANGUAGE, "").lower().replace("/", " ").split())
        inner = [section for one in topic.topics for section in section_of(one, f"{id_}/")]
        text = passages_between(document, topic.blocks, topic.start, topic.stop, after)
        if heading and topic.holds_rest:
            inner += rest
        elif topic.holds_rest:
            yield from rest
        if heading or text:
            yield Section(
                id=id_,
                title=title,
                entries=(),
                sections=tuple(inner),
                heading=heading,
                text=text,
                cited=tuple(_cited(topic)),
                folded=bool(topic.heading and topic.heading.block.has_fold_mark),
            )

    return tuple(section for top in _topics(document, blocks) for section in section_of(top, ""))


def with_same_topics_joined(outline: Sequence[Section]) -> tuple[Section, ...]:
    """Put a generated section into the open written topic of the same name."""
    written = {
        normalize(section.title[ANY_LANGUAGE]): index
        for index, section in enumerate(outline)
        if section.heading and not section.folded
    }
    joined = dict(enumerate(outline))
    for index, section in enumerate(outline):
        names = [] if section.heading or section.folded else map(normalize, section.title.values())
        same = next((written.pop(name) for name in names if name in written), None)
        if same is not None:
            del joined[index]
            joined[same] = replace(
                joined[same],
                intro=section.intro,
                entries=section.entries,
                sections=(*joined[same].sections, *section.sections),
            )
    return tuple(joined.values())


def plain(markdown: str) -> str:
    """Return inline Markdown as a title is kept: text with code spans."""

    pieces = []
    [line] = parser().parseInline(without_tags(markdown))
    for token in line.children or ():
        quote = token.markup if token.type == "code_inline" else ""
        pieces.append(f"{quote}{token.content}{quote}")
    return "".join(pieces).strip()


def _cited(topic: _Topic) -> list[Entry]:
    blocks = [topic.heading, *topic.blocks] if topic.heading else topic.blocks
    return unique_entries(citation for block in blocks for citation in block.citations)


def _topics(document: Document, blocks: Sequence[CitedBlock]) -> list[_Topic]:
    """Return the topics at the top. Text that is under no heading is a topic without one."""
    end, changes_line = len(document.lines), document.changes_line
    current = _Topic(None, document.body_start, end)
    tops = [current]
    open_topics: list[tuple[int, _Topic]] = []

    def pass_changes_line(line: int) -> _Topic:
        current.stop = line
        # Right under a heading, the uncited changes are what that heading is for.
        is_empty = not "".join(document.lines[current.start : line]).strip()
        is_open = current.heading is not None and not current.heading.block.is_folded
        current.holds_rest = is_empty and is_open
        open_topics.clear()
        tops.append(_Topic(None, line + 1, end, holds_rest=not current.holds_rest))
        return tops[-1]

    for cited in blocks:
        block = cited.block
        if changes_line is not None and changes_line < block.start:
            current = pass_changes_line(changes_line)
            changes_line = None
        if block.kind != "heading":
            current.blocks.append(cited)
            continue
        current.stop = block.start
        current = _Topic(cited, block.stop, end)
        while open_topics and open_topics[-1][0] >= block.level:
            open_topics.pop()
        siblings = open_topics[-1][1].topics if open_topics else tops
        siblings.append(current)
        open_topics.append((block.level, current))
    if changes_line is not None:
        pass_changes_line(changes_line)
    if document.changes_line is None:
        tops.append(_Topic(None, end, end, holds_rest=True))
    return tops


@lru_cache(maxsize=4096)  # The review page asks for every block after each edit.
def is_about_upgrading(topic: tuple[str, ...], words: Regex | None) -> bool:
    """Return whether one of the headings above a block makes it an upgrade note."""
    return words is not None and any(map(words.search, topic))
