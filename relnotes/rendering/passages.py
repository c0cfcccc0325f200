"""Written passages as Markdown, in one language or with several paired."""

import re
from collections.abc import Mapping, Sequence

from relnotes.model import ANY_LANGUAGE, Passage, Release
from relnotes.rendering.languages import Language

_FULL_STOP = re.compile(r"[.。!！?？]\W{0,3}$")
# Characters for private use, which stand for the ends of a language's words through the parser.
_OPEN, _CLOSE = "\ue000", "\ue001"
_WRAPPED = re.compile(rf"{_OPEN}(\d+) (.*?) {_CLOSE}", re.DOTALL)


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
    """Join the passages with each language's words marked, for `with_language_spans`."""
    pieces = []
    for passage in passages:
        texts = [_text(passage, language) for language in languages]
        if len(set(texts)) > 1:
            marked = (f"{_OPEN}{index} {text} {_CLOSE}" for index, text in enumerate(texts))
            texts = ["".join(marked)]
        pieces.append(_indented(texts[0], passage))
    return "".join(pieces)


def with_language_spans(html: str, languages: Sequence[Language]) -> str:
    """Turn those marks into the elements that the page's language switch shows and hides."""

    def span(marked: re.Match[str]) -> str:
        index = int(marked[1]) % len(languages)
        code = languages[index].code.replace("_", "-")
        return f'<span class="l l{index}" lang="{code}">{marked[2]}</span>'

    return _WRAPPED.sub(span, html)


def _text(passage: Passage, language: Language) -> str:
    return language.find(passage.texts) or passage.texts[ANY_LANGUAGE]


def _paired(passage: Passage, languages: Sequence[Language]) -> str:
    texts = {language.find(passage.words) or "": _text(passage, language) for language in languages}
    *earlier, last = texts
    if not earlier:
        return texts[last]
    if passage.kind == "paragraph":
        return "\n\n".join(texts.values())
    # Sentences read better one under the other; titles are paired as headings are.
    is_sentence = passage.kind == "item" and any(map(_FULL_STOP.search, texts))
    return ("\n" if is_sentence else " / ").join([*earlier, texts[last]])


def _indented(text: str, passage: Passage) -> str:
    if passage.kind == "markup":
        return text
    first, *others = text.split("\n")
    later = (passage.indent + line.lstrip() if line else passage.indent.rstrip() for line in others)
    return "\n".join([first, *later])
