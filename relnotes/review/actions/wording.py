"""Changing a block's citations and keeping its words, or the reverse."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence

from relnotes.change_keys import change_key
from relnotes.drafting.by_title import title_as_markdown
from relnotes.model import Entry
from relnotes.review.actions.pieces import Piece
from relnotes.review.actions.typed import row_cells
from relnotes.text import has_chinese
from relnotes.written import marks
from relnotes.written.citations import Citation, CitationReader, unique_entries
from relnotes.written.sentences import FULL_STOPS, Sentence, leads_to_citation, split_sentence

_LINK_TEXT = re.compile(r"\[(.*?)\](?:\(.*\)|\[[^\[\]]*\])?", re.DOTALL)


def cited_key(citation: Citation) -> str:
    """Return the key of the cited change, or the number of one that the release lacks."""
    change = citation.entry or citation.left_out
    return change_key(change) if change else str(citation.pr)


def joined(texts: Iterable[str]) -> str:
    """Return several sentences as one text, each once."""
    whole = ""
    for text in dict.fromkeys(filter(None, texts)):
        if whole.endswith(("。", "！", "？", "；", "：")) or not whole:
            whole += text
        elif whole.endswith((*FULL_STOPS, "?", ",")):
            whole += f" {text}"
        else:
            whole += f"；{text}" if has_chinese(whole[-1]) else f"; {text}"
    return whole


class Wording:
    """Takes the texts of one document apart, and puts them together."""

    def __init__(self, reader: CitationReader, definitions: Mapping[str, str]) -> None:
        self._reader = reader
        self._definitions = definitions

    def citations(self, text: str) -> list[Citation]:
        return self._reader.find(text, self._definitions)

    def keys(self, text: str) -> set[str]:
        return set(map(cited_key, self.citations(text)))

    def entries(self, text: str) -> list[Entry]:
        return unique_entries(self.citations(text))

    def sentence(self, text: str) -> Sentence:
        return split_sentence(text, self.citations(text))

    def message_ids(self, piece: Piece) -> list[str]:
        """Return a block's text as a PO file names it: one id, or one for each cell."""
        text = marks.without_marks(piece.text)
        texts = row_cells(text) if piece.kind == "row" else [text]
        return [self.sentence(text.strip()).message_id for text in texts]

    def words(self, text: str) -> str:
        """Return a text without the citations at its end."""
        last = self.sentence(text).last
        return text[: last.start].rstrip() + text[last.stop :].strip() if last else text

    def reworded(self, old: str, words: str) -> str:
        """Return the new words with all that the old text cited."""
        last = self.sentence(old).last
        text = words
        if last:
            ending = self.uncited(old[last.start : last.stop], self.keys(words))
            if ending and last.stop < len(old.rstrip()) and words.endswith(tuple(FULL_STOPS)):
                text = f"{words[:-1]} {ending}{words[-1]}"
            else:
                text = f"{words} {ending}".strip()
        return self.cited(text, self.entries(old))

    def merged(self, texts: Sequence[str], words: str) -> str:
        """Return the words with all that the texts cite, as they wrote it."""
        known = self.keys(words)
        references = []
        for text in texts:
            for citation in self.citations(text):
                if cited_key(citation) not in known:
                    known.add(cited_key(citation))
                    written = text[citation.start : citation.stop]
                    references.append(citation.reference if citation.has_words else written)
        return self._with_references(words, references)

    def cited(self, text: str, entries: Sequence[Entry], *, is_row: bool = False) -> str:
        """Add the changes that the text does not cite yet."""
        known = self.keys(text)
        references = [entry.reference for entry in entries if change_key(entry) not in known]
        if not is_row or not references:
            return self._with_references(text, references)
        cells = row_cells(text)
        citing = [place for place, cell in enumerate(cells) if self.citations(cell)]
        place = citing[-1] if citing else -1
        cells[place] = f" {self._with_references(cells[place].strip(), references)} "
        return f"|{'|'.join(cells)}|"

    def uncited(self, text: str, keys: Container[str]) -> str:
        """Take these changes' citations out. One that the sentence needs stays as plain text."""
        for citation in reversed(self.citations(text)):
            if citation.has_words and cited_key(citation) in keys:
                link = _LINK_TEXT.fullmatch(text, citation.start, citation.stop)
                words = self.uncited(link[1], keys) if link else ""
                text = text[: citation.start] + words + text[citation.stop :]
        citations = [citation for citation in self.citations(text) if not citation.has_words]
        sentence = split_sentence(text, citations)
        for group in filter(None, [sentence.last, *reversed(list(sentence.inner.values()))]):
            run = []
            while citations and citations[-1].start >= group.start:
                run.append(citations.pop())
            run.reverse()
            before, after = text[: group.start], text[group.stop :]
            if any(cited_key(citation) not in keys for citation in run):
                text = text[: run[0].start] + _thinned(text, run, keys) + text[run[-1].stop :]
            elif not group.is_bracketed and _is_needed(before, after):
                text = before + title_as_markdown(", ".join(c.reference for c in run)) + after
            else:
                text = before.rstrip() + after
        return text.strip()

    def _with_references(self, text: str, references: Sequence[str]) -> str:
        if not references:
            return text
        last = self.sentence(text).last
        if last is None:
            return " ".join([text, *references]).lstrip()
        place = last.stop - 1 if last.is_bracketed else last.stop
        separator = ", " if last.is_bracketed or "," in text[last.start : last.stop] else " "
        return separator.join([text[:place], *references]) + text[place:]


def _thinned(text: str, run: Sequence[Citation], keys: Container[str]) -> str:
    """Return a run of citations without some. Each that stays keeps the separator before it."""
    parts: list[str] = []
    for place, citation in enumerate(run):
        if cited_key(citation) not in keys:
            start = run[place - 1].stop if parts else citation.start
            parts.append(text[start : citation.stop])
    return "".join(parts)


def _is_needed(before: str, after: str) -> bool:
    is_subject = not before.strip() and bool(after.strip())
    return is_subject or leads_to_citation(before, len(before))
