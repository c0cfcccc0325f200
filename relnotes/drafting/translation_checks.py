"""Holding a model's translation against its text."""

import re
import unicodedata
from collections import Counter

from relnotes.edits.translations import is_in, is_told_by_script
from relnotes.messages import Message
from relnotes.rendering.markdown import split_code
from relnotes.text import HAN_CHARACTER, has_chinese
from relnotes.written.sentences import PLACEHOLDER

_FIGURE = re.compile(r"\d+(?:\.\d+)*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_ADDRESS = re.compile(r"(?:[a-z]{2,10}://|www\.)[\w./%#?=&+~:@-]*[\w/]", re.ASCII | re.IGNORECASE)
_TARGET = re.compile(r"\]\(([^()\s]*)")
_REFERENCE = re.compile(
    r"(?:\\?[#!＃]|\bGH-)\d+|(?<![\w.])@[\w-]+|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b", re.ASCII
)
_MARKUP = re.compile(r"<[A-Za-z/!?](?:[^<>]{0,2000}>)?|!\[|\][(\[]|&#?\w+;", re.ASCII)
_BLOCK_START = re.compile(r"(?:#{1,6}|[-*+]|\d{1,9}[.)])(?:\s|$)|>|```|~~~|[-=_* ]{3,}$|\[[^]]*\]:")
_WORD = re.compile(r"[\w./+#-]*\w")
_LIST_SEPARATOR = re.compile(r"[,;:|&]|\s/\s")
_LONGEST_NAME = 3
_VERBS = frozenset(
    [
        "add",
        "added",
        "bump",
        "drop",
        "fix",
        "fixed",
        "remove",
        "removed",
        "support",
        "update",
        "use",
    ]
)


def _number_words() -> dict[str, str]:
    rows = [
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "january february march april may june july august september october november december",
        "once twice",
        "single double triple",
        "a both",
        "一 二 三 四 五 六 七 八 九 十 十一 十二",
        "单 两",
        "首 双",
    ]
    words = {"zero": "0", "零": "0", "twenty": "20", "hundred": "100", "百": "100", "千": "1000"}
    for row in rows:
        words.update({word: str(value) for value, word in enumerate(row.split(), start=1)})
    return words


_NUMBER_WORDS = _number_words()


def why_unusable(translation: str, text: str, language: str) -> Message | None:
    """Say why a model's translation cannot be used, if it cannot."""
    if not translation:
        return Message("the answer has no translation for the text")
    if "\n" in translation or len(translation) > 6 * len(text) + 40:
        return Message("the answer holds more than the translation")
    if len(translation) < len(text) / 8 - 4:
        return Message("the translation leaves out most of the text")
    return _why_unfaithful(translation, text, language)


def _why_unfaithful(translation: str, text: str, language: str) -> Message | None:
    if _code_spans(translation) != _code_spans(text):
        return Message("the translation alters a code span")
    new, old = _prose(translation), _prose(text)
    if sorted(PLACEHOLDER.findall(new)) != sorted(PLACEHOLDER.findall(old)):
        return Message("the translation alters a placeholder")
    if _addresses(new) != _addresses(old):
        return Message("the translation alters a link")
    if _lacks_figures(new, old) or _lacks_figures(old, new):
        return Message("the translation alters a number")
    if not set(_REFERENCE.findall(new)) <= set(_REFERENCE.findall(old)):
        return Message("the translation adds a citation or a mention")
    adds_block = _BLOCK_START.match(translation) and not _BLOCK_START.match(text)
    if adds_block or Counter(_MARKUP.findall(new)) - Counter(_MARKUP.findall(old)):
        return Message("the translation adds markup")
    if not _is_in_language(_words(new), _words(old), language.partition("_")[0]):
        return Message("the translation is not in the language that was asked for")
    return None


def _code_spans(text: str) -> Counter[str]:
    return Counter(part for part, is_code in split_code(text) if is_code)


def _prose(text: str) -> str:
    """Return a text with a figure-free stand-in for each code span."""
    return "".join(" _ " if is_code else part for part, is_code in split_code(text))


def _addresses(prose: str) -> set[str]:
    return {*_ADDRESS.findall(prose), *_TARGET.findall(prose)}


def _words(prose: str) -> str:
    return PLACEHOLDER.sub(" ", _ADDRESS.sub(" ", _TARGET.sub("]", prose)))


def _lacks_figures(prose: str, other: str) -> bool:
    """Whether a figure of the other text is in this one neither as a figure nor as a word."""
    words = set(re.findall(r"[a-z]+", prose.lower()))
    words.update(word for word in _NUMBER_WORDS if not word.isascii() and word in prose)
    spelled = {value for word, value in _NUMBER_WORDS.items() if word in words}
    return bool(_figures(other) - _figures(prose) - spelled)


def _figures(prose: str) -> set[str]:
    words = unicodedata.normalize("NFKC", _THOUSANDS.sub("", _words(prose)))
    return set(_FIGURE.findall(words))


def _is_in_language(new: str, old: str, language: str) -> bool:
    if not is_told_by_script(language) or is_in(new, language):
        return True
    if language == "en":  # A few characters may be quoted, or be a name.
        others, kept = re.subn(HAN_CHARACTER, "", new)
        return kept * 4 <= len(re.findall(HAN_CHARACTER, old)) and is_in(others, "en")
    if language == "ja" and has_chinese(new):
        return True
    is_unchanged = _singulars(new) == _singulars(old)
    return is_unchanged and all(map(_is_name, _LIST_SEPARATOR.split(old)))


def _singulars(text: str) -> list[str]:
    """A language without plurals writes `API` for `APIs`."""
    return [word.removesuffix("s") for word in _WORD.findall(text)]


def _is_name(phrase: str) -> bool:
    """Whether a phrase may stay as it is in any language, as `Apple Silicon` and `conv2d` do."""
    words = _WORD.findall(phrase)
    if len(words) < 2:
        return True
    ordinary = [word for word in words if word.isalpha() and word[1:].islower()]
    is_sentence = words[0].lower() in _VERBS or any(word.islower() for word in ordinary)
    return not is_sentence and len(ordinary) <= _LONGEST_NAME
