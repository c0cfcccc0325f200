"""Reading a PR's body: the text under its headings, its release note, and what it breaks."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING

from relnotes.conventions.trailers import before_sign_offs, breaking_footers
from relnotes.model import ANY_LANGUAGE
from relnotes.text import normalize, one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_REMARK = re.compile(r"[(（]([^()（）]*)[)）]")
_LANGUAGE_NAMES = {"zh": "zh", "zhcn": "zh", "中文": "zh", "chinese": "zh"}
_LANGUAGE_NAMES |= {"en": "en", "enus": "en", "英文": "en", "english": "en"}
_LANGUAGE_LINE = re.compile(
    r"^[ \t*-]{0,6}(zh(?:[-_]cn)?|en|中文|英文|chinese|english)[:：]", re.I | re.M
)
_ITEM = re.compile(r"^[ \t]*(?:[-*+]|\d+\.)[ \t]+(?:\[([ xX])\][ \t]+)?", re.MULTILINE)
_RULE = re.compile(r"^-{3,}$", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_VALUE_SEPARATOR = re.compile(r"[,，、|;；]")
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n(?!\s{0,20}(?:zh|en|中文|英文)[:：])")
_BLANKS_BETWEEN_ITEMS = re.compile(r"\n[ \t]*\n(?=(?:[-*+]|\d+\.) (?!\[[ xX]\]))")
_SQUASHED_ITEM = re.compile(r"\n[*-] (.+)")
_SQUASHED_COMMIT = re.compile(r"\nDate: .*\n\n    (.+)")
_OVERRIDE_START, _OVERRIDE_END = "BEGIN_COMMIT_OVERRIDE", "END_COMMIT_OVERRIDE"
BETWEEN_ITEMS = " • "
_OPENER = re.compile(r"\n {0,3}(?:#|```|~~~).{0,100}")
_DENIALS = {"none", "no", "n/a", "na", "nothing", "false", "无", "否"}
_LONGEST_BODY = 70_000  # GitHub allows 65,536 characters.


@dataclass(frozen=True)
class BodyPart:
    """A heading with its text, or a code fence with its info string."""

    name: str
    text: str
    is_fence: bool = False
    is_filled: bool = True
    """Anything is under it, if only in a fence or below a lower heading."""

    @property
    def key(self) -> str:
        """`PR types(PR类型):` and `pr types` give the same."""
        return normalize(_REMARK.sub("", self.name).strip("*:：?？ "))


def without_comments(body: str) -> str:
    """Remove the HTML comments, which hold a PR template's hints."""
    first, *rest = body.split("<!--")
    return first + "".join(part.partition("-->")[2] for part in rest)


def find_parts(body: str, names: Sequence[str]) -> list[BodyPart]:
    """Return the body's parts whose names start with one of these."""
    if not may_have_part(body, names):
        return []
    keys = tuple(map(normalize, names))
    return [part for part in _parts(body[:_LONGEST_BODY]) if part.key.startswith(keys)]


def may_have_part(body: str, names: Sequence[str]) -> bool:
    """Return whether a heading or a fence holds one of the names, which takes no parsing."""
    if not names or not ("#" in body or "```" in body or "~~~" in body):
        return False
    openers = _OPENER.findall(f"\n{body[:_LONGEST_BODY]}")
    return any(normalize(name) in normalize(opener) for opener in openers for name in names)


def listed_values(body: str, headings: Sequence[str]) -> list[tuple[str, str]]:
    """Return each heading with each value under it: a list, ticked boxes, or words and commas."""
    values = []
    for part in find_parts(body, headings):
        if part.key in map(normalize, headings) and not part.is_fence:
            values += [(part.key, value) for value in _values_in(part.text)]
    return values


def _values_in(text: str) -> Iterator[str]:
    # Prose may follow the values without a heading of its own.
    first_paragraph = _BLANK_LINE.split(text.strip())[0]
    for line in first_paragraph.split("\n"):
        item = _ITEM.match(line)
        if item and item[1] == " ":
            continue  # A box that is not ticked.
        words = line[item.end() :] if item else line
        for word in _VALUE_SEPARATOR.split(words):
            value = one_line(word).strip("[]【】`*. ")
            if value:
                yield value


def release_notes(
    body: str, names: Sequence[str], template: Container[str] = ()
) -> dict[str, list[str]]:
    """Return the body's release notes by language. Those with no language are under ANY_LANGUAGE.

    `template` has the lines of the project's PR templates, which are no one's note.
    """
    notes: dict[str, list[str]] = {}
    for part in find_parts(body, names):
        language = _language_of(part, names)
        if language is None:
            continue
        answer = _without_lines(part.text, template)
        if not part.is_fence:
            answer = _answer(answer)
        for code, text in _split_by_language(answer, language):
            note = _items_apart(text)
            if note:
                notes.setdefault(code, []).append(note)
    return notes


def _without_lines(text: str, template: Container[str]) -> str:
    # A template's own `NONE` is an answer: the author let it stand.
    kept = []
    for line in text.split("\n"):
        if normalize(line) in _DENIALS or one_line(line) not in template:
            kept.append(line)
    return "\n".join(kept)


def _items_apart(text: str) -> str:
    """Return the text as one line, with a mark between the items of a list."""
    pieces = map(one_line, _ITEM.split(text)[::2])
    return BETWEEN_ITEMS.join(filter(None, pieces)).replace(f":{BETWEEN_ITEMS}", ": ", 1)


def _language_of(part: BodyPart, names: Sequence[str]) -> str | None:
    """Return the language in a name such as `Release note (zh)`; None if it is another name."""
    keys = set(map(normalize, names))
    suffixes = [part.key.removeprefix(key) for key in keys if part.key.startswith(key)]
    remarks = map(normalize, _REMARK.findall(part.name))
    for word in (*suffixes, *remarks):
        if word in _LANGUAGE_NAMES:
            return _LANGUAGE_NAMES[word]
    return ANY_LANGUAGE if part.key in keys else None


def _split_by_language(text: str, first_language: str) -> Iterator[tuple[str, str]]:
    """Yield each language with its text. A line such as `zh: …` starts another language."""
    first, *rest = _LANGUAGE_LINE.split(text)
    yield first_language, first
    for name, words in zip(rest[::2], rest[1::2], strict=True):
        yield _LANGUAGE_NAMES[normalize(name)], words


def _answer(text: str) -> str:
    """Return the first paragraph, unless it is a form's boxes or a bot's quotation."""
    text = _RULE.split(before_sign_offs(text), maxsplit=1)[0]
    if _ITEM.match(text.strip()) or _BLANK_LINE.split(text.strip())[0].endswith((":", "：")):
        text = _BLANKS_BETWEEN_ITEMS.sub("\n", text)
    first = _PARAGRAPH_END.split(text.strip(), maxsplit=1)[0]
    item = _ITEM.match(first)
    is_box = item and item[1]
    if is_box or first.startswith("<"):
        return ""
    return first


def breaking_note(bodies: Iterable[str]) -> str | None:
    """Return the `BREAKING CHANGE:` notes as one, perhaps empty. A denial like `None` is none."""
    notes = []
    for body in bodies:
        if "BREAKING" not in body:
            continue
        text = _own_words(body)
        if _SQUASHED_COMMIT.search(text):
            text = text.replace("\n    ", "\n")
        notes += [note for note in breaking_footers(text) if normalize(note) not in _DENIALS]
    if not notes:
        return None
    return BETWEEN_ITEMS.join(dict.fromkeys(filter(None, notes)))


def squashed_subjects(body: str) -> list[str]:
    """Return the subjects that a squash's message lists, in a forge's form or in git's."""
    text = _own_words(body[:_LONGEST_BODY])
    return _SQUASHED_COMMIT.findall(text) or _SQUASHED_ITEM.findall(f"\n{text}")


def commit_override(body: str) -> str:
    """Return the message that a PR's body puts in place of its commit's, if any."""
    if _OVERRIDE_START not in body:
        return ""
    lines = [line.strip() for line in without_comments(body).split("\n")]
    if _OVERRIDE_START not in lines:
        return ""
    lines = lines[lines.index(_OVERRIDE_START) + 1 :]
    if _OVERRIDE_END not in lines:
        return ""
    return "\n".join(lines[: lines.index(_OVERRIDE_END)]).strip()


def _own_words(body: str) -> str:
    """Remove code, and the changelogs that bots quote in `<details>`."""
    text = "".join(without_comments(body).split("```")[::2])
    before, _, rest = text.partition("<details")
    if "</details>" not in rest:
        return before
    return before + rest.rpartition("</details>")[2]


@dataclass(frozen=True)
class _Block:
    """A heading or a code fence, and the lines that it takes."""

    token: "Token"
    name: str
    start: int
    stop: int

    @property
    def is_fence(self) -> bool:
        return self.token.type == "fence"


def _parts(body: str) -> Iterator[BodyPart]:
    text = without_comments(body).replace("\r", "")
    lines = text.split("\n")
    blocks = list(_blocks(text))
    for block, following in zip_longest(blocks, blocks[1:]):
        if block.is_fence:
            yield BodyPart(block.name, block.token.content, is_fence=True)
        else:
            yield _heading_part(block, following, lines)


def _blocks(text: str) -> Iterator[_Block]:
    tokens = _parser().parse(text)
    for index, token in enumerate(tokens):
        if not token.map or token.level != 0:
            continue
        if token.type == "fence":
            yield _Block(token, token.info, *token.map)
        elif token.type == "heading_open":
            yield _Block(token, tokens[index + 1].content, *token.map)


def _heading_part(heading: _Block, following: _Block | None, lines: Sequence[str]) -> BodyPart:
    # A fence ends a heading's text too, so that a note in one is not read twice.
    end = following.start if following else None
    text = "\n".join(lines[heading.stop : end])
    if text.strip():
        return BodyPart(heading.name, text)
    if following and following.is_fence:
        return BodyPart(heading.name, text if following.name else following.token.content)
    has_subheading = following is not None and following.token.tag > heading.token.tag
    return BodyPart(heading.name, text, is_filled=has_subheading)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Slow to import, and most runs need none.

    # Without underlined headings: a squash's `---------` would make one of the line above it.
    return MarkdownIt("commonmark").disable(["inline", "lheading"])
