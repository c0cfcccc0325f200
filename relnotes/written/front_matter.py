"""The front matter that makes a Markdown file the notes themselves."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import get_args

from relnotes.change_keys import KEY_ID_LENGTH, change_key
from relnotes.errors import UsageError, suggest
from relnotes.messages import Location, Message
from relnotes.model import Entry, Rest
from relnotes.text import normalize
from relnotes.written.document import Document, parse_document
from relnotes.yamlfile.decode import pairs, scalar_text
from relnotes.yamlfile.nodes import Node, read_yaml

_FRONT_MATTER = re.compile(r"\s*?---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_OPEN_FRONT_MATTER = re.compile(r"\s*?---[ \t]*\n\s*rest\s*[:：]", re.IGNORECASE)
_REST = re.compile(r"^[^\S\n]*[\"']?rest[\"']?[^\S\n]*[:：].*\n", re.IGNORECASE | re.MULTILINE)
_COVERS = re.compile(r"^covers *[:：].*\n(?:[^\S\n]+\S.*\n)*", re.IGNORECASE | re.MULTILINE)
_UNFINISHED = re.compile(r"^unfinished *[:：].*\n", re.IGNORECASE | re.MULTILINE)
_MAY_CITE = re.compile(r"(?:[#!＃]|/pulls?/|/merge_requests/)([0-9]{1,18})")
_RUN = re.compile(r"(\d{1,18})-(\d{1,18})")
_LONGEST_RUN = 1000


@dataclass(frozen=True, kw_only=True)
class WrittenFile:
    name: str
    """As its user would type it."""
    language: str
    rest: Rest
    covers: frozenset[str] | None
    """The changes that the release had when the text was drafted or imported, if it was."""
    is_unfinished: bool = False
    """A first draft that goes in parts has not come to its last one, which has the highlights."""
    document: Document

    @property
    def body(self) -> str:
        """Its Markdown, without the front matter."""
        return "\n".join(self.document.lines[self.document.body_start :])

    def is_later(self, entry: Entry) -> bool:
        """Return whether a change landed after the text was last drafted or imported."""
        if self.covers is None or str(entry.pr) in self.covers:
            return False
        return self.covers.isdisjoint(commit[:KEY_ID_LENGTH] for commit in entry.commits)


@lru_cache(maxsize=4)  # The review page reads the files again after each action.
def read_written(text: str, name: str, language: str) -> WrittenFile | None:
    """Read a Markdown file as written notes. Without the key `rest`, it is none."""
    front = _FRONT_MATTER.match(text)
    if front is None and _OPEN_FRONT_MATTER.match(text):
        hint = Message("close it with a line ---")
        raise UsageError(Message("the front matter does not end", hint=hint, at=Location(name, 1)))
    if front is None or not _REST.search(front[1]):
        return None
    lines_before = text.count("\n", 0, front.start(1))
    root = read_yaml("\n" * lines_before + front[1], name)
    found = pairs(root, Message("the front matter"), "rest")
    values = {normalize(key): value for _, key, value in found}
    if "rest" not in values:
        return None
    covers = _read_covers(values["covers"]) if "covers" in values else None
    document = parse_document(text, text.count("\n", 0, front.end(1)) + 1)
    rest = _read_rest(values["rest"])
    return WrittenFile(
        name=name,
        language=language,
        rest=rest,
        covers=covers,
        is_unfinished="unfinished" in values,
        document=document,
    )


def with_front_matter(
    text: str,
    *,
    rest: Rest | None = None,
    covers: Collection[str] | None = None,
    is_unfinished: bool | None = None,
) -> str:
    """Set these keys, and keep all else. A text that has no `rest` yet gets `fold`."""
    front = _FRONT_MATTER.match(text)
    if front and _is_mapping(front[1]):
        before, keys, after = text[: front.start(1)], front[1], text[front.end(1) :]
    else:
        before, keys, after = "---\n", "", f"---\n{text}"
    if not _REST.search(keys):
        keys = f"rest: {rest or 'fold'}\n{keys}"
    elif rest:
        keys = _REST.sub(f"rest: {rest}\n", keys, count=1)
    if is_unfinished is not None:
        keys = _UNFINISHED.sub("", keys) + ("unfinished: true\n" if is_unfinished else "")
    if covers is not None:
        line = _covers_line(covers)
        keys = _COVERS.sub(line, keys, count=1) if _COVERS.search(keys) else keys + line
    return before + keys + after


def cited_numbers(files: Iterable[WrittenFile]) -> set[int]:
    """Return every number that the files may cite, before anything is known of the release."""
    numbers: set[int] = set()
    for file in files:
        numbers.update(map(int, _MAY_CITE.findall(file.body)))
    return numbers


def keys_of(entries: Iterable[Entry]) -> set[str]:
    """Return the entries as `covers` names them: by number, which outlives a rebase, else by id."""
    return {change_key(entry) for entry in entries}


def _is_mapping(keys: str) -> bool:
    """Highlights may also begin with a rule, and have another further down."""
    return re.match(r"(?:\s*#.*\n)*\s*[\"']?[\w-]+[\"']? *[:：]", keys, re.ASCII) is not None


def _read_rest(node: Node) -> Rest:
    value = node.value if isinstance(node.value, str) else ""
    choices: tuple[Rest, ...] = get_args(Rest)
    for choice in choices:
        if normalize(value) == choice:
            return choice
    hint = suggest(value, choices)
    raise node.error(Message("rest cannot be '{value}'", hint=hint, value=value))


def _read_covers(node: Node) -> frozenset[str]:
    keys: set[str] = set()
    for word in scalar_text(node, "covers").split() if node.value else ():
        run = _RUN.fullmatch(word)
        if run and int(run[2]) - int(run[1]) < _LONGEST_RUN:
            keys.update(map(str, range(int(run[1]), int(run[2]) + 1)))
        elif re.fullmatch(r"[0-9a-fA-F]+", word):
            keys.add(word.lower())
        else:
            raise node.error(
                Message(
                    "covers holds '{word}', which is no PR's number and no commit's id",
                    hint="remove that word",
                    word=word[:40],
                )
            )
    return frozenset(keys)


def _covers_line(keys: Collection[str]) -> str:
    numbers = sorted(int(key) for key in keys if key.isdecimal() and len(key) != KEY_ID_LENGTH)
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1 and len(runs[-1]) < _LONGEST_RUN:
            runs[-1].append(number)
        else:
            runs.append([number])
    words = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    words += sorted(set(keys).difference(map(str, numbers)))
    return f'covers: "{" ".join(words)}"\n'
