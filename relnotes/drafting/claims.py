"""What a model's sentence claims: the changes that it cites, its code spans and its figures."""

import re
from collections.abc import Collection, Iterator, Sequence

from relnotes.drafting.facts import ChangeFacts
from relnotes.drafting.untrusted import safe_inline
from relnotes.forge.site import Site
from relnotes.rendering.markdown import code_content, split_code
from relnotes.written.citations import Citation, CitationReader

_GAP = "\0"
_ADDRESS = re.compile(r"(?<=\])\([^()\s]*\)|<https?://[^<>]*>|&\w+;")
# The reader takes these for an issue or a word. A model was given none, so it made them up.
_OTHER_NUMBER = re.compile(
    r"(?<![A-Za-z0-9&])(?:[#＃]|GH-)\d+(?!\w|\.\d)"
    r"|(?<![\w./-])(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,40}\b",
    re.ASCII,
)
_SEPARATOR = r"(?:[ ,，、;/&]|\band\b)"
_GAP_RULES = (
    (re.compile(rf"{_GAP}(?:{_SEPARATOR}*{_GAP})+"), _GAP),
    (re.compile(rf" ?[(（] ?(?:\w+ )?{_GAP} ?[)）]"), _GAP),
    (re.compile(rf"{_GAP} ?[,，、] ?|(?:[,，、]| and)? ?{_GAP}"), ""),
)
_FIGURE = re.compile(r"(?<![\w.])[vV]?(\d+(?:,\d{3})*(?:\.\d+)*)(?:%|[xX]\b)?", re.ASCII)
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_WORD = re.compile(r"[\w&/]|\.\d", re.ASCII)
_FLAG_LENGTH = 60


class Claims:
    """Holds one line of safe Markdown against the release."""

    def __init__(
        self, reader: CitationReader, site: Site, facts: Sequence[ChangeFacts], known: str
    ) -> None:
        """`known` is what any sentence may say, such as the version."""
        self._reader = reader
        self._site = site
        self._facts = {change.id: change for change in facts}
        self._known = known

    def cited(self, text: str) -> set[str]:
        """Return the ids of the listed changes that the text cites."""
        return {entry.commits[0] for entry in self._reader.entries(text)}

    def has_references(self, text: str) -> bool:
        """Return whether the text cites anything, be it in the release or not."""
        citations = self._reader.find(text)
        return bool(citations or _OTHER_NUMBER.search(_prose(text, citations)))

    def keep_only(self, text: str, allowed: Collection[str]) -> tuple[str, list[str]]:
        """Return the text citing only these changes, and the references that were removed."""
        text, removed = self._remove_others(text, allowed)
        more = removed
        while more:  # What stood on both sides of a number may now spell another.
            text, more = self._remove_others(text, allowed)
            removed = removed + more
        return text, removed

    def _remove_others(self, text: str, allowed: Collection[str]) -> tuple[str, list[str]]:
        citations = self._reader.find(text)
        original = text
        edits = []
        removed = []
        for citation in citations:
            if citation.entry is None or citation.entry.commits[0] not in allowed:
                removed.append(citation.reference)
                edits.append((citation.start, citation.stop, _words_of(citation, text) + _GAP))
            elif not citation.has_words:  # A link could show one number and lead to another.
                edits.append((citation.start, citation.stop, _spaced(citation, text)))
        evidence = self._evidence(self.cited(text))
        for number in _OTHER_NUMBER.finditer(_prose(text, citations)):
            if not (number[0].isalnum() and number[0] in evidence):
                removed.append(number[0])
                edits.append((number.start(), number.end(), _GAP))
        for start, stop, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[stop:]
        for pattern, replacement in _GAP_RULES:
            text = pattern.sub(replacement, text)
        if text == original:
            return text, removed
        return safe_inline(text, self._site), removed  # The gap may have split an address.

    def unfounded(self, text: str, changes: Collection[str], code: Sequence[str]) -> list[str]:
        """Return the code spans and figures that stand in none of these changes.

        Of the lines of `code` below the text, only the first such is returned.
        """
        evidence = self._evidence(changes)
        numbers = set(_NUMBER.findall(evidence)) | set(_NUMBER.findall(evidence.replace(",", "")))
        flags = [span for span in _code_spans(text) if not _stands_in(span, evidence)]
        for figure in _FIGURE.finditer(_prose(text, self._reader.find(text))):
            if figure[1].replace(",", "") not in numbers:
                flags.append(figure[0])
        flags += [line for line in code if not _stands_in(line, evidence)][:1]
        # A flag stands in a comment, in which it must be neither markup nor a CI command.
        words = (" ".join(re.sub(r"[`#;\\]|://", " ", flag).split()) for flag in flags)
        return list(dict.fromkeys(flag[:_FLAG_LENGTH].strip() for flag in words if flag))

    def _evidence(self, changes: Collection[str]) -> str:
        texts = [self._known]
        for id_ in changes:
            change = self._facts[id_]
            entry = change.entry
            texts += [entry.title, entry.original_title or "", *entry.titles.values()]
            texts += [entry.note or "", change.description, *change.paths, *entry.tags]
            texts += [label.name for label in entry.labels]
        return " ".join(" ".join(texts).casefold().split())


def _spaced(citation: Citation, text: str) -> str:
    """Return the plain reference, apart from any word that touched the link."""
    reference = citation.entry.reference if citation.entry else citation.reference
    if text[citation.start : citation.stop] == reference:
        return reference
    before = " " if _WORD.match(text[citation.start - 1 : citation.start]) else ""
    after = " " if _WORD.match(text, citation.stop) else ""
    return before + reference + after


def _words_of(citation: Citation, text: str) -> str:
    if not citation.has_words:
        return ""
    return text[citation.start + 1 : citation.stop].rpartition("](")[0]


def _prose(text: str, citations: Sequence[Citation]) -> str:
    """Blank the code, the addresses and the citations, and keep all else in its place."""
    prose = "".join(" " * len(part) if is_code else part for part, is_code in split_code(text))
    letters = list(_ADDRESS.sub(lambda address: " " * len(address[0]), prose))
    for citation in citations:
        letters[citation.start : citation.stop] = " " * (citation.stop - citation.start)
    return "".join(letters)


def _code_spans(text: str) -> Iterator[str]:
    return (code_content(part) for part, is_code in split_code(text) if is_code)


def _stands_in(code: str, evidence: str) -> bool:
    return " ".join(code.casefold().split()).removesuffix("()") in evidence
