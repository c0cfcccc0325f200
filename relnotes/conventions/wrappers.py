"""Taking off the words that a tool or a person puts around a backport's title."""

import re
from collections.abc import Callable, Sequence

from relnotes.conventions.backports import is_backport_branch, picked_from
from relnotes.conventions.references import DIGITS, PR_PREFIXES
from relnotes.records import Change
from relnotes.regex import Regex

_BRACKETS = re.compile(r"(?:[\[【][^\[\]【】]{1,60}[\]】](?!\() ?){0,8}")
_TAG = re.compile(r"[^\[\]【】]+")
_NAMES_BRANCH = re.compile(r"\d|pick|port", re.IGNORECASE)
_NUMBERS_AT_END = re.compile(rf"(?: ?\((?:[{PR_PREFIXES}]|GH-){DIGITS}\)){{1,4}}$")
_MOST_LAYERS = 4  # A backport of a backport is wrapped twice.
_LONGEST_TITLE = 1000


def unwrap_title(
    title: str,
    change: Change,
    wrappers: Sequence[Regex],
    is_label: Callable[[str], bool],
) -> str:
    """Return the title inside a backport's, with its leading brackets. Others stay as they are."""
    if len(title) > _LONGEST_TITLE:
        return title
    brackets = ""
    text = title
    is_wrapped = False
    for _ in range(_MOST_LAYERS):
        if text.startswith(("[", "【")) and (leading := _BRACKETS.match(text)):
            brackets += leading[0]
            text = text[leading.end() :]
        inner = inside_wrapper(text, wrappers)
        if inner is None:
            break
        text = inner
        is_wrapped = True
    # Elsewhere a number at the end may be an issue's, which the reader wants to see.
    if text.endswith(")") and (is_wrapped or _has_branch(brackets, is_label) or _is_pick(change)):
        text = without_numbers(text)
    return brackets + text


def without_numbers(title: str) -> str:
    """Return a title without the `(#12)` or `(GH-12)` at its end, unless that is all of it."""
    return _NUMBERS_AT_END.sub("", title) or title


def inside_wrapper(text: str, wrappers: Sequence[Regex]) -> str | None:
    """Return what the first wrapper that fits leaves of the text."""
    for wrapper in wrappers:
        match = wrapper.search(text)
        if match is None:
            continue
        kept = match.groupdict().get("title") or ""
        inner = f"{text[: match.start()]}{kept}{text[match.end() :]}"
        inner = " ".join(inner.split())
        if any(map(str.isalpha, without_numbers(inner))):
            return inner
    return None


def _has_branch(brackets: str, is_label: Callable[[str], bool]) -> bool:
    tags = (tag.strip() for tag in _TAG.findall(brackets))
    return any(_NAMES_BRANCH.search(tag) and not is_label(tag) for tag in tags)


def _is_pick(change: Change) -> bool:
    """Return whether the commits show that the change was made elsewhere first."""
    if not change.commits:
        return False
    if picked_from(change.first_work):
        return True
    if not change.head.is_merge:
        return False
    if is_backport_branch(change.head.subject):
        return True
    return any(c.subject == change.title and c.authored != c.committed for c in change.work)
