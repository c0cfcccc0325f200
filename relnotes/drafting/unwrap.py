"""The notes in a model's answer, without what models put around them."""

import re

from relnotes.drafting.writer import TooLongError, without_thinking
from relnotes.files import clean_lines

_FENCE = re.compile(r" {0,3}(?P<mark>`{3,}|~{3,}) *(?P<language>[^`\s]*) *")
_HEADING_OR_ITEM = re.compile(r" {0,3}(?:#{1,6}|[-*+]|\d{1,3}\.) ")
_ITEM = re.compile(r" *(?:[-*+]|\d{1,3}\.) ")
_FRONT_MATTER = re.compile(r"^--- *\n(?:[\w-]+ *[:：].*\n(?: +.*\n)*)+--- *$", re.MULTILINE)
_RULE = re.compile(r"\n\n(?:-{3,}|\*{3,}|_{3,}) *\n")
_NUMBERED_ITEM_OR_HEADING = re.compile(r"^ *(?:[-*+|] .*[#!＃]\d|#{1,6} )", re.MULTILINE)
_MARKDOWN = ("", "markdown", "md", "gfm", "text")


def unwrap(answer: str) -> str:
    """Return an answer without its thinking, wrapping fence, front matter and postscript."""
    try:
        text = without_thinking(clean_lines(answer))
    except TooLongError:  # It is all thinking.
        return ""
    text = _FRONT_MATTER.sub("", _without_fence(text), count=1)
    rules = list(_RULE.finditer(text))
    if rules and _NUMBERED_ITEM_OR_HEADING.search(text, 0, rules[-1].start()):
        postscript = text[rules[-1].end() :]
        if not _NUMBERED_ITEM_OR_HEADING.search(postscript):
            return text[: rules[-1].start()]
    return text


def _without_fence(text: str) -> str:
    """Models wrap notes that have code blocks in a fence of the same length, so count them."""
    lines = text.split("\n")
    fences = [number for number, line in enumerate(lines) if _FENCE.fullmatch(line)]
    if not fences or any(map(_ITEM.match, lines[: fences[0]])):
        return text
    language = lines[fences[0]].strip("`~ ").lower()
    is_closed = len(fences) % 2 == 0
    inside = lines[fences[0] + 1 : fences[-1] if is_closed else None]
    first_block = lines[fences[0] + 1 : fences[1] if len(fences) > 1 else None]
    if language in _MARKDOWN and any(map(_HEADING_OR_ITEM.match, first_block)):
        return "\n".join(inside)
    return text


def without_echo(answer: str, prompt: str) -> str:
    """Drop the lines that only repeat the prompt, as a small model does. Headings are asked for."""
    asked = {line.strip() for line in prompt.splitlines() if not re.match(r"#+ ", line)}
    lines = answer.splitlines()
    return "\n".join(line for line in lines if not line.strip() or line.strip() not in asked)
