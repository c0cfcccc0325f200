"""How a text names a pull request: `#12`, `!12`, or its address."""

import re
from typing import Protocol

PR_PREFIXES = "#!"
DIGITS = r"\d{1,18}"
# The part of a PR's address before its number, on any forge.
PULL_FOLDER = r"(?:pulls?|merge_requests)"

_PREFIXED_NUMBER = re.compile(rf"[{PR_PREFIXES}]({DIGITS})")
_CLOSING_WORD = re.compile(
    r"(?:\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|issues?):? |(?:关闭|修复|解决)了?[:：]? ?)$",
    re.IGNORECASE | re.ASCII,
)
_LONGEST_CLOSING_WORD = 12


class PullNaming(Protocol):
    """How one project's pull requests are named."""

    @property
    def pr_prefix(self) -> str: ...

    @property
    def pulls_url(self) -> str | None: ...

    @property
    def project_path(self) -> str | None: ...


def numbers_in(text: str) -> list[int]:
    """Return the number of each `#12` and `!12` in the text."""
    return [int(number) for number in _PREFIXED_NUMBER.findall(text)]


def follows_closing_word(text: str, position: int | None = None) -> bool:
    """Return whether a word such as "fixes" stands before this place, by default the text's end."""
    end = len(text) if position is None else position
    return _CLOSING_WORD.search(text, max(end - _LONGEST_CLOSING_WORD, 0), end) is not None


def link_pattern(project: PullNaming) -> str:
    """Return a pattern for the address of one of the project's PRs, up to its number.

    A link counts only if it leads to this project: a fork's PRs cite their upstream's.
    """
    if not project.pulls_url:
        return "(?!)"
    return re.escape(project.pulls_url)


def lead_pattern(project: PullNaming) -> str:
    """Return a pattern for what stands before a PR's number: `#`, or the address."""
    return f"(?:{re.escape(project.pr_prefix)}|{link_pattern(project)})"


def qualified_lead_pattern(project: PullNaming) -> str:
    """Return a pattern like `lead_pattern` that also takes `owner/name#`."""
    path = r"\S*?"
    if project.project_path:
        path = f"(?:{re.escape(project.project_path)})?"
    return f"(?:{path}{re.escape(project.pr_prefix)}|{link_pattern(project)})"
