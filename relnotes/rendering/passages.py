"""Written passages as Markdown, in one language or with several paired."""

import re
from collections.abc import Iterable, Mapping, Sequence

from relnotes.model import ANY_LANGUAGE, Passage, Release
from relnotes.rendering.languages import Language

_FULL_STOP = re.compile(r"[.。!！?？]\W{0,3}$")
# Characters for private use, which carry the ends of the page's elements through the parser.
_OPEN, _CLOSE, _CITED = "\ue000", "\ue001", "\ue002"
_WRAPPED = re.compile(rf"{_OPEN}(\d+)([a-z,]*) (.*?) {_CLOSE}", re.DOTALL)
_CITATIONS = re.compile(rf" {_CITED}([#!\w ]+){_CITED}")


def translated_passages(
    release: Release, texts: Mapping[str, str], languages: Sequence[Language]
) -> tuple[Passage, ...] | None:
    """Return highlights or an introduction as passages, if a PO file has it in one of these."""
    for text in texts.values():
        passages = release.translated_prose.get(text, ())
        for passage in passages:
            if any(_text(passage, one) != passage.texts[ANY_LANGUAGE] for one in languages):
                return passages
    return None


def paired_markdown(passages: Sequence[Passage], languages: Sequence[Language]) -> str:
    """Join the passages. What is the same in all languages, as code is, stands once."""
    return "".join(_indented(_paired(passage, languages), passage) for passage in passages)


def switchable_markdown(passages: Sequence[Passage], languages: Sequence[Language]) -> str:
    """Join the passages with their languages and changes marked, for `with_language_spans`."""
    pieces = []
    for passage in passages:
        text = _switchable(passage, languages)
        if passage.cited:
            text += f" {_CITED}{' '.join(passage.cited)}{_CITED}"
        pieces.append(_indented(text, passage))
    return "".join(pieces)


def with_language_spans(html: str, languages: Sequence[Language]) -> str:
    """Turn those marks into the elements that the page's language switch and search work on."""

    def span(marked: re.Match[str]) -> str:
        index = int(marked[1]) % len(languages)
        code = languages[index].code.replace("_", "-")
        classes = marked[2].replace(",", " ")
        return f'<span class="l l{index}{classes}" lang="{code}">{marked[3]}</span>'

    return _CITATIONS.sub(r'<span data-changes="\1"></span>', _WRAPPED.sub(span, html))


def _switchable(passage: Passage, languages: Sequence[Language]) -> str:
    """A language has its citations when it is shown alone. Together, only the last has them."""
    texts = [_text(passage, language) for language in languages]
    if len(set(texts)) == 1:
        return texts[0]
    words = [language.find(passage.words) or "" for language in languages]
    layout = ",sentence" if passage.kind == "paragraph" or _is_sentence(passage, words) else ""
    spans = []
    for index, text in enumerate(texts):
        if index == len(texts) - 1 or words[index] == text:
            spans.append(f"{index}{layout} {text}")
        else:
            spans += [f"{index}{layout},together {words[index]}", f"{index},alone {text}"]
    return "".join(f"{_OPEN}{span} {_CLOSE}" for span in spans)


def _is_sentence(passage: Passage, words: Iterable[str]) -> bool:
    """Sentences read better one under the other; titles are paired as headings are."""
    return passage.kind == "item" and any(map(_FULL_STOP.search, words))


def _text(passage: Passage, language: Language) -> str:
    return language.find(passage.texts) or passage.texts[ANY_LANGUAGE]


def _paired(passage: Passage, languages: Sequence[Language]) -> str:
    texts = {language.find(passage.words) or "": _text(passage, language) for language in languages}
    *earlier, last = texts
    if not earlier:
        return texts[last]
    if passage.kind == "paragraph":
        return "\n\n".join(texts.values())
    separator = "\n" if _is_sentence(passage, texts) else " / "
    return separator.join([*earlier, texts[last]])


def _indented(text: str, passage: Passage) -> str:
    if passage.kind == "markup":
        return text
    first, *others = text.split("\n")
    later = (passage.indent + line if line else passage.indent.rstrip() for line in others)
    return "\n".join([first, *later])
