"""A new release's title and address, made from those of an older release."""

import re
import unicodedata
from collections.abc import Sequence
from urllib.parse import quote, unquote

from relnotes.changelog.dates import find_date, in_form_of
from relnotes.changelog.headings import FROM_BASE, comparable, is_same_release
from relnotes.changelog.notes import Notes

COMPARISON = re.compile(r"(?P<page>.*/compare/)(?P<base>.+?)(?P<dots>\.{2,3})(?P<head>[^?#]+)")

_NUMBER = re.compile(r"\d+\.\d.*|\d+$")
_ADDRESS = re.compile(r"(?<=\]\()[^()\s]+|https?://[^\s()<>]+")
_LINK = re.compile(
    r"\[(?P<markdown>[^\[\]]*)\]\((?P<to>[^()\s]+)\)|`(?P<rst>[^`<]*?) ?<(?P<at>[^<>]+)>`_+"
)
_REFERENCE = re.compile(r"\[(?P<text>[^\[\]]*)\]\[(?P<label>[^\[\]]+)\]")
_HIDDEN = "\0"
_CLOSERS = re.compile(r"(?:\]\(\0+\)|\]\[[^\]]*\]| ?<\0+>|</\w+>|\\?[\])）】*_`])*(?::$)?")
_WORD = re.compile(r"[^\W_]+")
_PHRASE = re.compile(r"""[\s,:&–—-]*(?:"[^"]*"|“[^”]*”|\([^()\0]*\)|[^\W_]+(?:[ .][^\W_]+)*)""")
_LEFT_IN_BRACKET = re.compile(r"(?<=\()[\s,:–—-]+")
_FLOURISH = re.compile(r"\?$| [-=*~]{2,80}$")
_USUAL_WORDS = {"release", "released", "on", "date", "version", "stable", "发布", "正式发布"}
_BRACKETS = {"(": ")", "[": "]", "（": "）"}


def title_like(model: str, model_name: str, notes: Notes, others: Sequence[str]) -> str | None:
    """Return the model with the new version, date and link, and without its own code name.

    `others` are the file's other titles. None means that the model does not fit this release.
    """
    span = FROM_BASE.search(model)
    if span is None:
        return _renamed(model, model_name, notes, others)
    base = spelled_like(span["base"], notes.previous or model_name)
    opening = model[: span.start("base")] + base + model[span.end("base") : span.end()]
    rest = _renamed(model[span.end() :], model_name, notes, others)
    return opening + rest if rest else None


def _renamed(model: str, model_name: str, notes: Notes, others: Sequence[str]) -> str | None:
    if model_name not in model:
        model = unicodedata.normalize("NFKC", model)
    is_alike = comparable(model_name, notes.name) or model_name[0] == notes.name[0]
    if model_name not in _without(_ADDRESS, model) or not is_alike:
        return None
    # A label without the version would go on leading to the older release.
    model = _REFERENCE.sub(
        lambda link: link[0] if number_of(model_name) in link["label"] else link["text"], model
    )
    title = _without_own_words(model, model_name, notes, others)
    title = with_date(title, model_name, notes, others)
    old_number = _whole(number_of(model_name))
    new_number = number_of(notes.name)

    def words(text: str) -> str:
        if model_name == number_of(model_name):
            return old_number.sub(lambda _: spelled_like(model_name, notes.name), text)
        text = text.replace(model_name, _HIDDEN)
        text = old_number.sub(lambda _: new_number, text)
        return text.replace(_HIDDEN, spelled_like(model_name, notes.name))

    pieces = []
    done = 0
    for link in _LINK.finditer(title):
        pieces += [words(title[done : link.start()]), ""]
        done = link.end()
        target = "to" if link["to"] else "at"
        address = address_like(link[target], model_name, notes)
        if address is None:
            pieces[-1] = words(link["markdown"] or link["rst"] or "")
        else:
            opening = words(title[link.start() : link.start(target)])
            pieces[-1] = opening + address + title[link.end(target) : done]
    return "".join([*pieces, words(title[done:])])


def with_date(title: str, name: str, notes: Notes, others: Sequence[str]) -> str:
    """Put the release's date in place of the one that the title has."""
    date = find_date(_hiding_version(title, name))
    if date is None:
        return title
    return title[: date.start()] + in_form_of(date, notes.date, others) + title[date.end() :]


def address_like(model: str, model_name: str, notes: Notes) -> str | None:
    """Return the address that is to the new release what `model` is to an older one."""
    comparison = COMPARISON.match(model)
    if comparison:
        if notes.previous is None:
            return None
        previous = quote(notes.previous, safe="/@")
        head = tag_like(comparison["base"], notes)
        rest = model[comparison.end() :]
        return f"{comparison['page']}{previous}{comparison['dots']}{head}{rest}"
    old_number = _whole(number_of(model_name))
    if "compare" in model.lower() or not old_number.search(model):
        return notes.compare_url
    return old_number.sub(lambda _: quote(number_of(notes.name)), model)


def tag_like(model: str, notes: Notes) -> str:
    """Return the release's tag for an address. One that is not made yet will look like `model`."""
    return quote(notes.tag or spelled_like(unquote(model), notes.name), safe="/@")


def spelled_like(model: str, name: str) -> str:
    """Return the version with the model's prefix, such as `v` or none."""
    spelled = model.removesuffix(number_of(model)) + number_of(name)
    return spelled if is_same_release(spelled, name) else name


def number_of(name: str) -> str:
    """Return a release's name without its prefix."""
    number = _NUMBER.search(name)
    return number[0] if number else name


def _whole(number: str) -> re.Pattern[str]:
    # A number with no dot could be part of the date.
    edge = r"\d" if "." in number else r"[\d/.-]"
    return re.compile(rf"(?<!{edge})(?<!\d\.){re.escape(number)}(?!{edge}|\.\d)")


def _without(pattern: re.Pattern[str], text: str) -> str:
    """Hide the matches, and keep every position."""
    return pattern.sub(lambda found: _HIDDEN * len(found[0]), text)


def _hiding_version(title: str, name: str) -> str:
    return _without(_ADDRESS, title).replace(name, _HIDDEN * len(name), 1)


def _without_own_words(model: str, name: str, notes: Notes, others: Sequence[str]) -> str:
    """Drop what follows the version, such as a code name, unless all titles have it."""
    shown = _without(_ADDRESS, model)
    shared = set(_USUAL_WORDS)
    if others:
        shared |= set.intersection(*(set(_WORD.findall(other.lower())) for other in others[:3]))
    versions = comparable(name, notes.name)
    if versions and not versions[1].is_final:
        shared.discard("stable")

    def if_shared(phrase: re.Match[str]) -> str:
        return phrase[0] if shared.issuperset(_WORD.findall(phrase[0].lower())) else ""

    end = _past_closers(shown, shown.index(name) + len(name))
    title = model[:end]
    date = find_date(_hiding_version(model, name))
    if date and date.start() >= end:
        title += _LEFT_IN_BRACKET.sub("", _PHRASE.sub(if_shared, model[end : date.start()]))
        end = _past_closers(shown, date.end())
        title += model[date.start() : end]
    for word in re.findall(r"\s*\S+", model[end:]):
        parts = _WORD.findall(word.lower())
        if not parts or not shared.issuperset(parts) or any(map(str.isdigit, word)):
            break
        title += word
    title = title.rstrip(" ,")
    for opener, closer in _BRACKETS.items():
        title += closer * (title.count(opener) - title.count(closer))
    flourish = _FLOURISH.search(model)
    return title.removesuffix(flourish[0]) + flourish[0] if flourish else title


def _past_closers(text: str, position: int) -> int:
    closers = _CLOSERS.match(text, position)
    return closers.end() if closers else position
