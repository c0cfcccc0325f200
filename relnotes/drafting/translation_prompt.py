"""The prompt that asks for translations, and reading them out of an answer."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from babel import Locale
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from relnotes.messages import Message
from relnotes.resources import TEMPLATES

_EXAMPLES = 6
_EXAMPLE_LENGTHS = range(25, 250)
_TEMPLATES = Environment(
    loader=FileSystemLoader(TEMPLATES / "prompts"), undefined=StrictUndefined, trim_blocks=True
)
# Chats number the lines, make a list of them, escape the brackets or set the id in bold.
_LINE_WITH_ID = re.compile(
    r"[\s>]*(?:[-*+•]\s+|\d{1,4}[.)、]\s*)?(?P<style>[*`]{0,2})\\?[\[【［(（]?\s?"
    r"(?P<id>t[0-9a-f]{8})(?![0-9a-z])\s?\\?[\]】］)）]?(?P=style)[:：]?(?P<words>.*)",
    re.IGNORECASE,
)
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})[\w-]*\s*")
_NO_CONTINUATION = re.compile(r"\s*(?:$|#|---|[(（\[【]|[-*+]\s)")


@dataclass(frozen=True, kw_only=True)
class Item:
    """A text to translate."""

    id: str
    text: str
    topic: tuple[str, ...] = ()
    is_markdown: bool = True
    earlier: str = ""
    """The translation that it had before it was reworded."""


@dataclass(frozen=True, kw_only=True)
class Guide:
    """What every prompt says of the language and of the project."""

    locale: Locale
    glossary: Mapping[str, str]
    reviewed: Mapping[str, str]
    """Translations that people stand by, the best models first."""


def text_id(text: str, language: str) -> str:
    """Return a text's id in prompts. It holds for that wording and that language alone."""
    return "t" + hashlib.sha256(f"{language}\n{text}".encode()).hexdigest()[:8]


def batch_prompt(items: Sequence[Item], guide: Guide, faults: Mapping[str, Message]) -> str:
    """Return the prompt for these texts. `faults` says, by id, what was wrong the last time."""
    return _render("translate.md.j2", items, guide, faults)


def single_instruction(item: Item, guide: Guide, faults: Mapping[str, Message]) -> str:
    """Return the short instruction for one text, which even a small model can follow."""
    return _render("translate_one.txt.j2", [item], guide, faults)


def read_answer(answer: str) -> dict[str, list[str]]:
    """Return the lines that the answer has for each id. A wrapped line is joined again."""
    found: dict[str, list[list[str]]] = {}
    current: list[str] | None = None
    for line in answer.splitlines():
        start = _LINE_WITH_ID.fullmatch(line)
        if start:
            current = [start["words"].strip()]
            found.setdefault(start["id"].lower(), []).append(current)
        elif _FENCE.fullmatch(line) or _NO_CONTINUATION.match(line):
            current = None
        elif current is not None:
            current.append(line.strip())
    return {id_: ["\n".join(lines).strip() for lines in given] for id_, given in found.items()}


def bare_answer(answer: str) -> str:
    """Return an answer that has no id, without any fence around it."""
    return "\n".join(line for line in answer.splitlines() if not _FENCE.fullmatch(line)).strip()


def _render(name: str, items: Sequence[Item], guide: Guide, faults: Mapping[str, Message]) -> str:
    words = "\n".join(item.text for item in items).casefold()
    examples = (
        (text, translation)
        for text, translation in guide.reviewed.items()
        if len(text) in _EXAMPLE_LENGTHS and translation != text
    )
    prompt = _TEMPLATES.get_template(name).render(
        language=guide.locale.english_name or str(guide.locale),
        code=guide.locale.language,
        glossary={term: word for term, word in guide.glossary.items() if term.casefold() in words},
        examples=dict(islice(examples, _EXAMPLES)),
        items=items,
        faults={item.id: faults[item.id] for item in items if item.id in faults},
    )
    return f"{prompt}\n"
